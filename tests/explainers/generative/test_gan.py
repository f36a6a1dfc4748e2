import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import energy_distance
from sklearn.metrics import log_loss

from explainers.generative import gan
from explainers.networks import mlp

SIZE = gan.GENERATOR.size


def case(seed):
    random = np.random.default_rng(seed)
    parameters = gan.random_start(random)
    parameters += random.normal(0, 0.2, parameters.shape)
    return parameters, random.normal(size=(7, 2)), random.normal(size=(7, 2))


@pytest.mark.parametrize("seed", range(3))
def test_losses_are_scikit_learns_cross_entropy(seed):
    parameters, real, made = case(seed)
    verdicts = gan.discriminate(parameters, np.vstack([real, made]))
    assert gan.discriminator_losses(parameters, real, made).mean() == pytest.approx(
        log_loss([1] * 7 + [0] * 7, verdicts)
    )
    assert gan.generator_loss(parameters, made) == pytest.approx(
        log_loss([1] * 7, verdicts[7:], labels=[0, 1])
    )


@pytest.mark.parametrize("seed", range(2))
def test_each_network_gets_the_finite_difference_slope_of_its_own_loss(seed):
    parameters, real, noise = case(seed)
    made = gan.generate(parameters, noise)

    def generators(own):
        return gan.generator_loss(parameters, gan.generate(np.r_[own, parameters[SIZE:]], noise))

    def discriminators(own):
        return gan.discriminator_losses(np.r_[parameters[:SIZE], own], real, made).mean()

    expected = np.r_[
        approx_fprime(parameters[:SIZE], generators),
        approx_fprime(parameters[SIZE:], discriminators),
    ]
    assert gan.gradients(parameters, real, noise) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_the_push_is_the_way_down_the_generators_loss(seed):
    parameters, points, _ = case(seed)
    slopes = [approx_fprime(p, lambda q: gan.generator_loss(parameters, [q])) for p in points]
    assert gan.push(parameters, points) == pytest.approx(-np.array(slopes), abs=1e-6)


def test_a_stack_of_parameters_gives_a_stack_of_results():
    (one, points, _), (other, _, _) = case(0), case(1)
    for function in (gan.generate, gan.discriminate, gan.push, gan.generator_loss):
        assert function([one, other], points)[1] == pytest.approx(function(other, points))


def test_a_guessing_discriminator_gives_both_losses_ln_2_and_no_push():
    parameters, real, made = case(0)
    parameters[SIZE:] = 0
    assert gan.discriminator_losses(parameters, real, made) == pytest.approx(gan.GUESSING)
    assert gan.generator_loss(parameters, made) == pytest.approx(gan.GUESSING)
    assert not gan.push(parameters, made).any()


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_training_brings_the_two_samples_together(dtype):
    real, noise = np.random.default_rng(0).normal(size=(2, 300, 2))
    real = real * [1, 0.3] + [0, 1]
    path = (
        gan.train(real, [0, 1000], seed=1, generator_rate=0.001, dtype=dtype)["thousandths"] / 1000
    )
    lines = np.array([[1, 0], [0, 1], [0.7, 0.7], [0.7, -0.7]])
    before, after = (
        sum(energy_distance(points @ line, real @ line) for line in lines)
        for points in gan.generate(path, noise)
    )
    assert after < before / 3


def test_single_precision_begins_the_same_game():
    double, single = (
        gan.train(case(0)[1], [0, 50], seed=1, dtype=dtype)["thousandths"]
        for dtype in (np.float64, np.float32)
    )
    assert np.abs(single - double).max() <= 1 < np.abs(double[1] - double[0]).mean()


def test_training_is_seeded_and_can_be_stopped():
    real = case(0)[1]
    first, again, other = (gan.train(real, [0, 9], seed=seed)["thousandths"] for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()
    stopped = gan.train(real, [0, 9], seed=1, watch=lambda step, steps: True)["thousandths"]
    assert (stopped == first[0]).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gan.train(np.ones((5, 3)), [1], seed=0), "2 columns"),
        (lambda: gan.train([[0, np.nan]], [1], seed=0), "missing"),
        (lambda: gan.train(np.eye(2), [1], seed=0, generator_rate=0), "above 0"),
        (lambda: gan.train(np.eye(2), [], seed=0), "at least one"),
        (lambda: gan.generate([1, 2], np.eye(2)), "parameters"),
        (lambda: gan.gradients(case(0)[0], np.eye(2), np.ones((3, 2))), "shape of noise"),
    ],
)
def test_bad_arguments_are_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def both_networks(parameters):
    parts = np.split(parameters, [gan.GENERATOR.size])
    plans = zip((gan.GENERATOR, gan.DISCRIMINATOR), parts, strict=True)
    return [[tuple(layer) for layer in mlp.unflatten(*plan)] for plan in plans]


def test_forward_equals_generate():
    random = np.random.default_rng(0)
    parameters, noise = gan.random_start(random), random.normal(size=(9, 2))
    generator, _ = both_networks(parameters)
    assert gan.forward(generator, noise) == pytest.approx(gan.generate(parameters, noise))


def test_adversarial_gradients_equals_the_gradients_worked_by_hand():
    random = np.random.default_rng(0)
    parameters, (real, noise) = gan.random_start(random), random.normal(size=(2, 9, 2))
    plain = gan.adversarial_gradients(*both_networks(parameters), real, noise)
    flat = np.concatenate([part.ravel() for net in plain for layer in net for part in layer])
    assert flat == pytest.approx(gan.gradients(parameters, real, noise))
