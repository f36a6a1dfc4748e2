from itertools import product

import numpy as np
import pytest

from explainers.models import forests
from explainers.models.trees import error_rate
from lessonkit.charts.palette import CLASSES
from tests.claims import claim, headline
from tests.lessons import every_frame, lesson, scene, setup
from tests.pages.checks import check_script
from tests.pages.test_decision_tree import beyond_float32

SLUG = "random-forest"


@claim("random-forest", "drawing-with-replacement", general=False)
def test_a_sample_holds_about_two_thirds_of_the_points(at):
    assert all(0.55 < frame.distinct_share < 0.72 for frame in at.frames())
    assert at(tree=49).mean_share == pytest.approx(at().expected_share, abs=0.01)


@claim("random-forest", "bootstrap", general=False)
def test_the_formula_gives_the_chance_of_being_left_out(at):
    assert at().miss_chance == pytest.approx((1 - 1 / at().rows) ** at().rows)
    assert at().distinct + at().left_out == at().rows


@claim("random-forest", "vote", general=False)
def test_the_vote_on_penguins_beats_a_tree(at):
    assert at().validation_error < at().single_error


@claim("random-forest", "outvoted")
def test_the_vote_beats_the_average_tree(at):
    assert at().validation_error < at().single_error - 0.02


@headline(SLUG, "outvoted")
def test_the_vote_shown_gains_about_as_much_as_usual(at):
    return at().single_error - at().validation_error


@claim("random-forest", "too-many-trees")
def test_more_trees_level_the_error_off(at):
    assert at().validation_error == pytest.approx(at.before().validation_error, abs=0.021)
    assert 0.05 < at().validation_error < np.mean([f.validation_error for f in at.frames()[:3]])


@claim("random-forest", "alike")
def test_most_bagged_trees_start_from_three_features(at):
    counts = at.scene().panels["roots"].layers[0].columns["x2"].values[-1]
    assert np.sort(counts)[-3:].sum() > at().trees / 2


@claim("random-forest", "hiding-features")
def test_hiding_features_varies_the_trees_and_does_the_vote_no_harm(at):
    assert at().forest_roots > at().bagging_roots and at().forest_unlike > at().bagging_unlike
    assert at().forest_error <= at().bagging_error
    assert (at().columns, at().offered) == (13, 3)


@headline(SLUG, "hiding-features")
def test_hiding_features_gains_about_as_much_as_usual(at):
    return at().bagging_error - at().forest_error


@claim("random-forest", "hiding-features")
def test_hiding_features_tends_to_worsen_each_tree(at):
    assert at().forest_alone > at().bagging_alone


@claim("random-forest", "trusting-the-training-error")
def test_the_training_error_says_nothing(at):
    assert at().training_error < 0.01 and at().validation_error > 0.1


@claim("random-forest", "out-of-bag")
def test_out_of_bag_error_is_near_the_validation_error(at):
    assert at().oob_error == pytest.approx(at().validation_error, rel=1 / 3)


def test_the_marks_on_the_small_maps_add_up_to_the_verdict():
    colors = scene(SLUG).panels["miniatures"].layers[-1].columns["color"]
    for frame in every_frame(SLUG):
        assert frame.top_votes == max((colors[: frame.trees] == c).sum() for c in CLASSES)
        assert frame.newest == ("Class A", "Class B")[CLASSES.index(colors[frame.trees - 1])]


def test_out_of_bag_error_tends_to_be_gloomy_with_few_trees():
    early = [f for seed in range(1, 9) for f in every_frame(SLUG, view="oob", seed=seed)[2:10]]
    assert np.mean([frame.oob_error - frame.validation_error for frame in early]) > 0


@pytest.mark.parametrize(
    ("view", "fits"), [("vote", 1), ("bootstrap", 1), ("oob", 1), ("features", 2)]
)
def test_a_sweep_comes_from_one_fit_of_each_forest(view, fits, monkeypatch):
    fitted, fit = [], forests.fit
    monkeypatch.setattr(forests, "fit", lambda *a, **k: fitted.append(1) or fit(*a, **k))
    setup(SLUG, {"view": view}).build()
    assert len(fitted) == fits


def test_a_table_beyond_float32_is_learnt_by_the_page_and_its_script():
    *_, out_of_bag = beyond_float32(SLUG)
    assert out_of_bag.facts.training_error < 0.05
    check_script(out_of_bag)


def test_the_questions_answers():
    left_out = np.mean([0 not in sample for sample in product(range(3), repeat=3)])
    assert lesson(SLUG).questions[0].answer == pytest.approx(left_out)
    assert error_rate(100 * np.eye(2)[[0, 0, 0, 0, 1]], [0] * 5) == 0.2


def test_each_error_curve_has_its_own_dot_and_shares_its_name():
    layers = scene(SLUG, view="oob").panels["errors"].layers
    curves = {layer.name: layer.columns["y"] for layer in layers if layer.mark == "line"}
    dots = {layer.name: layer.columns["y"].values for layer in layers if layer.mark == "points"}
    assert len(curves) == 4 and dots.keys() == curves.keys()
    assert all(np.array_equal(dots[name], curves[name]) for name in curves)
