from unittest.mock import patch

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from explainers.models.penalised_tree import Penalties
from lessonkit.declaration import frames
from lessonkit.resources import ROOT
from pages.models.gradient_boosting.runs import ROUNDS
from tests.claims import claim, headline
from tests.lessons import dataset, every_frame, facts, lesson, scene, setup

SLUG = "gradient-boosting"


def first_step(at, round):
    return frames.at(at.scene().panels["residuals"].layers[2].columns["x2"], {"round": round - 1})[
        0
    ]


@claim("gradient-boosting", "staircase", general=False)
def test_every_round_brings_the_line_closer(at):
    assert all(frame.training_error < frame.error_before for frame in at.frames())


@claim("gradient-boosting", "the-mean", general=False)
def test_the_sum_starts_from_the_mean(at):
    assert at().sum_before == pytest.approx(at().mean)


@claim("gradient-boosting", "first-tree", general=False)
def test_the_first_tree_removes_much_of_the_error(at):
    assert at().training_error < 0.6 * at().error_before


@claim("gradient-boosting", "the-second-tree")
def test_the_second_tree_splits_elsewhere(at):
    assert abs(first_step(at, 1) - first_step(at, 2)) > 100
    _, dots, _, dashes = at.scene().panels["residuals"].layers
    assert dashes.columns["x"] == pytest.approx([first_step(at, 1)])
    left, residuals = dots.columns["x"] <= first_step(at, 1), dots.columns["y"].values[1]
    assert [residuals[left].mean(), residuals[~left].mean()] == pytest.approx([0, 0], abs=1e-6)
    assert at().training_error < at().error_before


@claim("gradient-boosting", "gradient-boosting", general=False)
def test_all_of_each_tree_is_added(at):
    assert at().sum_after == pytest.approx(at().sum_before + at().tree_output)


@claim("gradient-boosting", "more-trees-must-be-better")
def test_too_many_rounds_overfit(at):
    assert at().validation_error > 1.1 * at.before().validation_error
    assert at().training_error < at.before().training_error


@headline(SLUG, "more-trees-must-be-better")
def test_the_cars_shown_overfit_about_as_much_as_usual(at):
    return at().validation_error - at.before().validation_error


@claim("gradient-boosting", "early-stopping")
def test_the_best_round_comes_early(at):
    assert at().above_best == 0 and 1 < at().round < 30


@claim("gradient-boosting", "small-steps")
def test_small_steps_start_behind_and_end_ahead(at):
    assert at.before().validation_error > at.before().full_error
    assert at().validation_error < 0.9 * at().full_error


@headline(SLUG, "small-steps")
def test_small_steps_gain_about_as_much_as_usual(at):
    return at().full_error - at().validation_error


@claim("gradient-boosting", "a-penalty-on-leaves")
def test_l2_takes_the_largest_share_from_small_leaves(at):
    kept = at().leaf_rows / (at().leaf_rows + at().l2)
    assert at.before().leaf_weight == pytest.approx(at.before().leaf_mean)
    assert at().leaf_weight == pytest.approx(kept * at().leaf_mean)
    assert at().leaf_weight == pytest.approx(at().leaf_sum / (at().leaf_rows + at().l2))
    assert Penalties(l2=at().l2).weight([-5, -50], [5, 50]) == pytest.approx(
        [1 / 3, 5 / 6], rel=0.05
    )


@claim("gradient-boosting", "a-penalty-on-leaves")
def test_l2_makes_some_leaves_not_worth_making(at):
    assert at().leaves < at().free_leaves == at.before().leaves


@claim("gradient-boosting", "a-threshold-on-gain")
def test_the_gain_threshold_prunes_and_does_not_shrink(at):
    shown = at.frames()
    assert all(frame.leaf_weight == pytest.approx(frame.leaf_mean) for frame in shown)
    assert (np.diff([frame.leaves for frame in shown]) <= 0).all() and shown[-1].leaves == 1
    assert at().leaves < at.before().leaves


@claim("gradient-boosting", "no-value")
def test_missing_values_follow_their_like(at):
    assert at().side == "left" and at().gain_left > at().gain_right
    assert at(lacking="low").side == "right"


@claim(SLUG, "challenge")
def test_the_challenge_can_be_met_on_a_typical_sample(at):
    assert not at.before().solved
    assert any(at(rate=0.3, depth=depth).solved for depth in (4, 2)) or at(rate=1, depth=1).solved


def test_l1_sets_a_weight_to_zero_in_a_tree_that_still_splits():
    frames = every_frame(SLUG, view="leaves", penalty="l1")
    assert any(frame.zeros and frame.leaves > 1 for frame in frames)


def test_the_worked_sum_adds_up_and_training_error_never_rises():
    for frame in every_frame(SLUG):
        assert frame.sum_after == pytest.approx(frame.sum_before + frame.rate * frame.tree_output)
        assert frame.training_error <= frame.error_before


def test_the_whole_sweep_comes_from_one_fit():
    fit = DecisionTreeRegressor.fit
    with patch.object(DecisionTreeRegressor, "fit", autospec=True, side_effect=fit) as watched:
        setup(SLUG).build()
    assert watched.call_count == ROUNDS


def test_the_app_never_imports_xgboost():
    for package in ("explainers", "lessonkit", "pages"):
        for file in (ROOT / package).rglob("*.py"):
            source = file.read_text(encoding="utf-8")
            assert "import xgboost" not in source and "from xgboost" not in source, file


def test_the_questions_answers():
    assert Penalties(l2=1).weight(-12, 3) == lesson(SLUG).questions[0].answer
    assert facts(SLUG, rate=0.03).best_round > 4 * facts(SLUG, rate=0.3).best_round


@pytest.mark.parametrize("name", ["wave", "cars"])
def test_the_drawn_steps_give_the_captions_training_error(name):
    built = scene(SLUG, dataset=name, depth=4)
    data = dataset(SLUG, dataset=name)
    feature, target = data.table.to_numpy(float)[data.parts[0]].T
    for position in built.positions():
        stairs = built.panels["sum"].layers[-1].columns
        ends, heights = (frames.at(stairs[name], position)[::2] for name in ("x2", "y"))
        error = np.mean((target - heights[np.searchsorted(ends, feature)]) ** 2)
        assert error == pytest.approx(built.facts_at(position).training_error)


def test_a_tree_whose_residuals_cancel_says_0():
    outputs = [frame.tree_output for frame in every_frame(SLUG, view="rounds", rate=1)]
    assert 0 in outputs and all(output == 0 or abs(output) > 1e-12 for output in outputs)
