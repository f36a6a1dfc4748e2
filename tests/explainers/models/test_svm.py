import numpy as np
import pytest
from scipy.optimize import differential_evolution
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from explainers.models import svm

KERNELS = [svm.Kernel(), svm.Kernel("poly", degree=3, gamma=0.5), svm.Kernel("rbf", gamma=2)]
each_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)


def clouds(seed, gap=1.5, rows=40):
    codes = np.arange(rows) % 2
    return np.random.default_rng(seed).normal(size=(rows, 2)) + gap * codes[:, None], codes


@each_kernel
@pytest.mark.parametrize("seed", range(2))
def test_scores_and_losses_equal_scikit_learns(kernel, seed):
    (points, codes), (queries, answers) = clouds(seed), clouds(seed + 10)
    machines = svm.fit(points, codes, [0.1, 5], kernel)
    for place, c in enumerate([0.1, 5]):
        model = SVC(C=c, **kernel.options).fit(points, codes)
        assert machines.scores(queries)[place] == pytest.approx(model.decision_function(queries))
        assert machines.error_rates(queries, answers)[place] == pytest.approx(
            1 - model.score(queries, answers)
        )
        assert set(np.flatnonzero(machines.support[place])) == set(model.support_)
        assert svm.hinge(machines.functional_margins[place]).mean() == pytest.approx(
            hinge_loss(codes, model.decision_function(points))
        )


@each_kernel
def test_the_support_vectors_are_the_rows_that_touch_the_margin_and_they_suffice(kernel):
    points, codes = clouds(0)
    machines = svm.fit(points, codes, [1], kernel)
    [support], [leads] = machines.support, machines.functional_margins
    assert leads[support].max() < 1.002 and leads[~support].min() > 0.998
    alone = svm.fit(points[support], codes[support], [1], kernel)
    assert alone.scores(points) == pytest.approx(machines.scores(points), rel=0.01, abs=0.01)


def test_the_line_minimises_hinge_loss_plus_the_penalty():
    points, codes = clouds(1)
    machines = svm.fit(points, codes, [0.5])

    def cost(line):
        losses = svm.hinge(machines.signs * (points @ line[1:] + line[0]))
        return losses.mean() + line[1:] @ line[1:] / (2 * len(points) * 0.5)

    best = differential_evolution(cost, [(-5, 5)] * 3, seed=0, tol=1e-5, popsize=8)
    assert cost(np.r_[machines.biases, machines.weights[0]]) == pytest.approx(best.fun, abs=1e-3)


def test_a_hopeless_fit_is_cut_short_and_says_so():
    points, codes = clouds(0, gap=0, rows=200)
    assert svm.fit(points, codes, [0.01, 1e9]).finished.tolist() == [True, False]


def test_the_second_degree_kernel_is_a_dot_product_of_built_features():
    points, _ = clouds(0)
    x, y = points.T
    built = np.column_stack([np.ones(40), *(2**0.5 * np.array([x, y, x * y])), x**2, y**2])
    assert svm.Kernel("poly", degree=2).between(points, points) == pytest.approx(built @ built.T)


def test_a_plane_cuts_a_cube_in_a_regular_hexagon_or_misses_it():
    edges = svm.box_edges([-1, -1, -1], [1, 1, 1])
    corners = svm.section([1, 1, 1], 0, edges)
    assert corners.sum(axis=1) == pytest.approx(np.zeros(6))
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1) == pytest.approx(2**0.5)
    assert len(svm.section([0, 0, 1], 5, edges)) == 0


def test_height_shows_from_the_side_and_not_from_above():
    raised = svm.lifted([[3, 4]], 0.2)
    assert svm.seen_from(raised, tilt=0, turn=0)[0] == pytest.approx([3, 5])
    assert svm.seen_from(raised, tilt=90, turn=0)[0] == pytest.approx([3, 4])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: svm.fit([1, 2, 3], [0, 1, 2], [1]), "two classes"),
        (lambda: svm.fit([1, 2], [0, 1], [0]), "above 0"),
        (lambda: svm.Kernel("cosine"), "linear, poly or rbf"),
        (lambda: svm.Kernel("rbf", gamma=0), "gamma"),
        (lambda: svm.Kernel("poly", degree=2.5), "degree"),
        (lambda: svm.fit([1, 2], [0, 1], [1], most_steps=0), "most_steps"),
        (lambda: svm.fit([1, 2], [0, 1], [1], svm.Kernel("rbf")).weights, "only a linear"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("seed", range(3))
def test_trying_every_angle_finds_the_hard_margin(seed):
    points, codes = clouds(seed, gap=6)
    machine, angles = svm.fit(points, codes, [1e4]), np.arange(0, 360, 0.02)
    widths = svm.streets(points, codes, angles).widths
    assert widths.max() == pytest.approx(machine.widths[0], rel=0.002)
    assert angles[widths.argmax()] == pytest.approx(svm.angle_of(machine.weights[0]), abs=0.2)


def test_a_street_needs_two_classes_in_a_plane():
    with pytest.raises(ValueError, match="two classes and two features"):
        svm.streets([[0, 0, 0], [1, 1, 1]], ["a", "b"], [0])


@each_kernel
@pytest.mark.parametrize("c", [0.1, 5])
def test_smo_equals_scikit_learns_solver(kernel, c):
    points, codes = clouds(0)
    gram = kernel.between(points, points)
    dual, bias = svm.smo(gram, 2.0 * codes - 1, c)
    expected = svm.fit(points, codes, [c], kernel).scores(points)[0]
    assert gram @ dual + bias == pytest.approx(expected, abs=0.02, rel=0.01)
