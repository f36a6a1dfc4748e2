import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from explainers.models.gradient_boosting import boosted_predictions, early_stop, fit, rising_wave


@pytest.mark.parametrize(("seed", "rate", "depth"), [(0, 1, 1), (1, 0.3, 2), (2, 0.03, 4)])
def test_each_round_equals_a_separate_fit_and_a_tree_on_the_residuals(seed, rate, depth):
    features, target = (part.to_numpy() for part in rising_wave(60, seed))
    boosted = fit(features, target, 12, rate, depth)
    sums, trees = boosted.sums(features), boosted.trees(features)
    assert sums[0] == pytest.approx(target.mean())
    for rounds in (1, 5, 12):
        model = GradientBoostingRegressor(n_estimators=rounds, learning_rate=rate, max_depth=depth)
        assert sums[rounds] == pytest.approx(model.fit(features, target).predict(features))
        tree = DecisionTreeRegressor(max_depth=depth).fit(features, target - sums[rounds - 1])
        assert trees[rounds - 1] == pytest.approx(tree.predict(features), abs=1e-9)
    assert (np.diff(boosted.errors(features, target)) <= 1e-12).all()


@pytest.mark.parametrize("seed", range(5))
def test_equally_good_cuts_are_chosen_as_scikit_learn_chooses_them(seed):
    random = np.random.default_rng(seed)
    features, target = random.integers(4, size=(30, 5)), random.integers(3, size=30)
    queries = random.uniform(0, 3, (50, 5))
    model = GradientBoostingRegressor(n_estimators=20, learning_rate=0.3, random_state=0)
    theirs = [*model.fit(features, target).staged_predict(queries)]
    assert fit(features, target, 20, 0.3, 3).sums(queries)[1:] == pytest.approx(np.array(theirs))


def test_queries_need_the_same_columns():
    with pytest.raises(ValueError, match="1 columns, not 2"):
        fit([[0, 1], [1, 0]], [0, 1], 1, 1, 1).sums([0, 1])


def test_early_stopping_waits_for_its_patience_and_no_longer():
    assert early_stop([9, 5, 6, 7, 1], 2) == (1, 3)
    assert early_stop([9, 5, 6, 7, 1], 3) == (4, None)
    assert early_stop([1, 1, 1], 2) == (0, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 2], [1], 1, 1, 1), "rows"),
        (([1, 2], [1, 2], 1, 0, 1), "rate"),
        (([1], [1], 0, 1, 1), "rounds"),
        (([1, 1e39], [1, 2], 1, 1, 1), "too large"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        fit(*arguments)


def test_boosted_predictions_equals_the_fitted_models():
    features, target = (part.to_numpy() for part in rising_wave(60, 0))
    queries = np.linspace(0, 10, 30)[:, None]
    expected = fit(features, target, 12, 0.3, 2).sums(queries)[-1]
    assert boosted_predictions(features, target, queries, 12, 0.3, 2) == pytest.approx(expected)
