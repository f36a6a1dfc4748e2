from itertools import islice

import numpy as np
import pytest
from scipy.signal import lfilter
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from explainers.training.optimizers import (
    Adagrad,
    Adam,
    Memory,
    Momentum,
    Plain,
    RMSProp,
    batches,
    minimise,
)

RULES = [Plain, Momentum, Adagrad, RMSProp, Adam]
GRADIENTS = np.random.default_rng(0).normal(size=(60, 7))


def moves(rule, gradients):
    gradients = np.asarray(gradients, dtype=float)
    path = minimise(rule, lambda _, step: gradients[step], 0 * gradients[0], len(gradients))
    return np.diff(path, axis=0)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (Plain(0.1), [-0.3, 0.4]),
        (Momentum(0.1), [-0.3, 0.4 - 0.27]),
        (Adagrad(0.1), [-0.1, 0.4 / 5]),
        (RMSProp(0.1), [-0.3 / 0.9**0.5, 0.4 / 2.41**0.5]),
        (Adam(0.1), [-0.1, 0.1 * (0.13 / 0.19) / (0.024991 / 0.001999) ** 0.5]),
    ],
)
def test_two_worked_steps_with_gradients_of_3_and_minus_4(rule, expected):
    assert moves(rule, [[3], [-4]])[:, 0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rule", "reference", "options"),
    [
        (Plain(0.03), SGDOptimizer, {"momentum": 0, "nesterov": False}),
        (Momentum(0.03, 0.8), SGDOptimizer, {"momentum": 0.8, "nesterov": False}),
        # scikit-learn adds its epsilon before the bias correction, so it is left out here.
        (Adam(0.03, 0.8, 0.99), AdamOptimizer, {"beta_1": 0.8, "beta_2": 0.99, "epsilon": 0}),
    ],
)
def test_rules_agree_with_scikit_learns(rule, reference, options):
    parameters = [np.zeros(7)]
    theirs = reference(parameters, learning_rate_init=0.03, **options)
    for gradient, ours in zip(GRADIENTS, moves(rule, GRADIENTS).cumsum(axis=0), strict=True):
        theirs.update_params(parameters, [gradient])
        assert ours == pytest.approx(parameters[0], abs=1e-7)


def test_adagrad_and_rmsprop_agree_with_their_closed_forms():
    sums, means = np.cumsum(GRADIENTS**2, axis=0), lfilter([0.2], [1, -0.8], GRADIENTS**2, axis=0)
    assert moves(Adagrad(0.5), GRADIENTS) == pytest.approx(-0.5 * GRADIENTS / np.sqrt(sums))
    assert moves(RMSProp(0.5, 0.8), GRADIENTS) == pytest.approx(-0.5 * GRADIENTS / np.sqrt(means))


@pytest.mark.parametrize("rule", RULES)
def test_a_stack_of_runs_equals_each_alone_and_no_gradient_means_no_move(rule):
    stacked = moves(rule(np.array([[0.1], [0.5]])), np.stack([GRADIENTS] * 2, axis=1))
    assert stacked[:, 1] == pytest.approx(moves(rule(0.5), GRADIENTS))
    assert not rule(0.1).step(np.zeros(3), Memory())[0].any()


def test_a_diverged_run_stays_put():
    path = minimise(Plain(2), lambda w, _: 2 * w, [1], 5, bound=10)
    assert path[:, 0].tolist() == [1, -3, 9, -27, -27, -27]


def test_a_run_in_single_precision_stays_so_and_stops_once_it_overflows():
    asked = []

    def gradient(w, step):
        asked.append(step)
        return w * np.float32("nan" if step else 1)

    path = minimise(Plain(0.5), gradient, np.ones(1, np.float32), 50)
    assert path.dtype == np.float32 and path[1] == 0.5 and asked == [0, 1, 2]


def test_each_epoch_deals_every_row_once_in_a_new_order():
    dealt = list(islice(batches(10, 4, seed=0), 6))
    first, second = np.concatenate(dealt[:3]).tolist(), np.concatenate(dealt[3:]).tolist()
    assert [len(batch) for batch in dealt] == [4, 4, 2] * 2
    assert first != second and sorted(first) == sorted(second) == list(range(10))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Plain(0), "rate"),
        (lambda: Adam(0.1, square_decay=1), "square_decay"),
        (lambda: batches(5, 6, 0), "size"),
        (lambda: minimise(Plain(1), lambda w, _: w, [np.nan], 1), "start"),
        (lambda: minimise(Plain(1), lambda w, _: w[:1], [1, 2], 1), "shape"),
    ],
)
def test_bad_arguments_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
