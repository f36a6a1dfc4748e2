import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, root_mean_squared_error

from explainers.networks import activations, mlp

each_activation = pytest.mark.parametrize("name", ["sigmoid", "tanh", "relu"])
INPUTS = np.linspace(100, 900, 40)
TARGET = 50 + 20 * np.sin(INPUTS / 130)


def random_task(width, rows=12):
    pixels = np.random.default_rng(0).normal(5, 3, (rows, width))
    return activations.pixel_task(pd.DataFrame(pixels), np.arange(rows) % 3)


@each_activation
def test_slopes_match_finite_differences_away_from_the_kink(name):
    sums = np.linspace(-5, 5, 40)
    above, below = (activations.value_and_slope(name, sums + by)[0] for by in (1e-6, -1e-6))
    slopes = activations.value_and_slope(name, sums)[1]
    assert slopes == pytest.approx((above - below) / 2e-6, abs=1e-8)


@each_activation
def test_gradient_sizes_match_nudged_biases(name):
    task = random_task(5)
    network = task.network(name, 3)
    parameters = activations.start(network, 0.8, seed=3) + 0.01

    def loss(at):
        return log_loss(task.wanted, mlp.forward(network, at, task.inputs).output)

    totals = mlp.forward(network, parameters, task.inputs).totals
    assert min(np.abs(total).min() for total in totals) > 1e-4
    nudges = 1e-6 * np.eye(network.size)
    slopes = [(loss(parameters + nudge) - loss(parameters - nudge)) / 2e-6 for nudge in nudges]
    sizes = [np.linalg.norm(layer.biases) / 5**0.5 for layer in mlp.unflatten(network, slopes)[:-1]]
    flow = activations.flow(task, network, parameters)
    assert flow.gradients == pytest.approx(sizes, rel=1e-5)
    assert flow.factor**2 == pytest.approx(sizes[0] / sizes[-1], rel=1e-5)


@pytest.mark.parametrize(
    ("name", "spread", "factor"),
    [
        ("relu", activations.he_spread(400), 1),
        ("identity", activations.xavier_spread(400, 400), 1),
        ("relu", activations.xavier_spread(400, 400), 0.5**0.5),
    ],
)
def test_wide_layers_scale_values_as_theory_says(name, spread, factor):
    task = random_task(400)
    network = task.network(name, 4)
    flow = activations.flow(task, network, activations.start(network, spread, seed=0))
    assert flow.values[1:] / flow.values[:-1] == pytest.approx([factor] * 3, rel=0.1)


def test_no_gradient_or_one_layer_has_no_factor():
    task = random_task(5)
    deep, shallow = task.network("tanh", 3), task.network("tanh", 1)
    assert activations.flow(task, deep, activations.start(deep, 0, 0)).factor is None
    assert activations.flow(task, shallow, activations.start(shallow, 1, 0)).factor is None


def test_training_reports_standing_still_learning_and_divergence():
    task = random_task(16)
    runs = activations.train_from_spreads(
        task, task.network("relu", 3), [0, 0.35, 30], learning_rate=0.1, steps=100, batch=12, seed=0
    )
    assert runs["accuracy"][:2] == pytest.approx([1 / 3, 1])
    assert runs["diverged"].tolist() == [False, False, True]


@pytest.mark.parametrize("name", ["sigmoid", "tanh", "relu"])
def test_single_precision_learns_and_diverges_where_double_does(name):
    task = random_task(16)
    plan = {"learning_rate": 0.05, "steps": 60, "batch": 12, "seed": 0}
    spreads = [0.25, 0.35, *[30, 500] * (name == "relu")]  # the last overflows
    double, single = (
        activations.train_from_spreads(task, task.network(name, 12), spreads, **plan, dtype=dtype)
        for dtype in (np.float64, np.float32)
    )
    assert single["diverged"].tolist() == double["diverged"].tolist()
    assert single["accuracy"][:2] == pytest.approx(double["accuracy"][:2])


def test_a_spread_that_has_not_begun_has_no_accuracy():
    task, answers = random_task(16), iter([False, False, True, True])
    plan = {"learning_rate": 0.1, "steps": 100, "batch": 12, "seed": 0}
    runs = activations.train_from_spreads(
        task, task.network("relu", 3), [0.35, 0.5], **plan, watch=lambda *_: next(answers)
    )
    assert np.isnan(runs["accuracy"]).tolist() == [False, True]


@each_activation
def test_curves_fit_in_the_tables_own_units(name):
    one, many = activations.fit_curves(INPUTS, TARGET, name, [1, 10], seed=0)
    error = root_mean_squared_error(TARGET, many.predict(INPUTS))
    assert many.error(INPUTS, TARGET) == pytest.approx(error)
    assert error < one.error(INPUTS, TARGET) / 5
    places, heights = many.bends()
    assert many.weights * places == pytest.approx(-many.biases)
    assert np.diag(many.parts(places)) == pytest.approx(heights, abs=1e-9)


@pytest.mark.parametrize("name", ["sigmoid", "tanh", "relu"])
def test_each_curve_gets_the_gradient_that_it_would_alone(name):
    random, owners = np.random.default_rng(0), np.repeat([0, 1, 2], [1, 4, 2])
    parameters, (inputs, target) = random.normal(size=3 * 7 + 3), random.normal(size=(2, 30))
    together = activations.curves_gradient(parameters, owners, inputs, target, name)
    for place, width in enumerate(np.bincount(owners)):
        own = np.r_[np.tile(owners, 3), 0:3] == place
        alone = mlp.gradient(
            mlp.Network((1, width, 1), name, "identity"), parameters[own], inputs, target
        )
        assert together[own] == pytest.approx(alone)


@pytest.mark.parametrize("rows", [9, 80, 81, 98])
def test_units_that_start_alike_stay_alike_to_the_last_digit(rows):
    inputs = np.linspace(-2, 2, rows)
    for curve in activations.fit_curves(inputs, inputs**3, "tanh", [3, 7, 12], seed=0, alike=True):
        assert not np.ptp([curve.weights, curve.biases, curve.heights], axis=1).any()


def test_training_beside_wider_networks_changes_nothing():
    [alone] = activations.fit_curves(INPUTS, TARGET, "tanh", [2], seed=0, steps=60)
    stacked, _ = activations.fit_curves(INPUTS, TARGET, "tanh", [2, 7], seed=0, steps=60)
    assert stacked.parts(INPUTS) == pytest.approx(alone.parts(INPUTS))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: activations.value_and_slope("swish", [0]), "activation must be"),
        (lambda: activations.he_spread(0), "inputs"),
        (lambda: activations.start(mlp.Network((1, 1)), -1, 0), "spread"),
        (lambda: activations.pixel_task([[1], [1]], [0, 1]), "must vary"),
        (lambda: activations.fit_curves([1, 2], [1], "relu", [1], seed=0), "rows differ"),
        (lambda: activations.fit_curves([1, 2], [1, 2], "relu", [0], seed=0), "width"),
    ],
)
def test_bad_arguments_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
