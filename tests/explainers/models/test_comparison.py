import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from explainers.models import comparison
from explainers.preparation.mixed_table import preparer
from lessonkit.datasets.mixed_tables import whole_penguins


def test_scores_equal_a_pipeline_for_each_model_on_text_and_gaps():
    data = whole_penguins()
    assert data.features.isna().any().sum() >= 5
    rounds = comparison.shared_rounds(data.target, 1, seed=2)[:2]
    cut = [(train[:40], held) for train, held in rounds]
    expected = [
        cross_val_score(
            make_pipeline(preparer(data.features), model), data.features, data.target, cv=cut
        )
        for model in comparison.contenders(3).values()
    ]
    found = comparison.race(data.features, data.target, rounds, [20, 40], trees=3)["right"]
    assert found[1] / [len(held) for _, held in rounds] == pytest.approx(np.array(expected))


def test_a_race_that_is_stopped_has_the_first_scores_of_a_whole_one():
    def watch(step, _steps):
        return step >= 11

    features, target = comparison.three_problems(60, seed=0)["Sum of 8"]
    given = features, target, comparison.shared_rounds(target, 1, 0)[:2], [20, 40], 2
    whole = comparison.race(*given, watch)["right"]
    watch.follow = lambda run: run
    part = comparison.race(*given, watch)["right"]
    scored = part >= 0
    assert whole.min() >= 0 and (part[scored] == whole[scored]).all()
    assert scored.sum(axis=1).tolist() == [[2, 0], [9, 0]]


def test_a_prediction_depends_on_no_other_held_back_row():
    data = whole_penguins()
    train, held = comparison.shared_rounds(data.target, 1, seed=0)[0]
    features, target = data.features.copy(), data.target.copy()
    features.iloc[held[20:], :4], target.iloc[held] = 1e6, "Emperor"
    before = comparison.predictions(data.features, data.target, (train, held[:20]), 3)
    assert (comparison.predictions(features, target, (train, held[:20]), 3) == before).all()


@pytest.mark.parametrize("seed", range(5))
def test_rounds_validate_each_row_once_and_start_with_every_class(seed):
    target = np.repeat([0, 1, 2], [80, 15, 5])
    rounds = comparison.shared_rounds(target, 1, seed)
    assert sorted(np.concatenate([held for _, held in rounds])) == list(range(100))
    for train, held in rounds:
        assert sorted([*train, *held]) == list(range(100))
        assert set(target[train[:3]]) == {0, 1, 2}
        assert np.bincount(target[train[:20]]) == pytest.approx([16, 3, 1], abs=1)


def test_rows_that_teach_nothing_still_give_every_model_an_answer():
    exclusive_or = np.array([[0, 0], [1, 1], [0, 1], [1, 0]] * 2)
    for features in (exclusive_or, np.zeros((8, 2))):
        models = comparison.fitted(features, [0, 0, 1, 1] * 2, trees=3)
        assert [len(model.predict(features)) for model in models] == [8] * 9


def test_numbers_kept_by_hand():
    models = comparison.fitted(np.arange(6), [0, 0, 0, 1, 1, 1], trees=2)
    kept = dict(zip(comparison.contenders(2), map(comparison.numbers_kept, models), strict=True))
    expected = {"Baseline": 1, "Logistic": 2, "Naive Bayes": 6, "kNN": 12, "Tree": 4, "AdaBoost": 5}
    assert kept.items() >= expected.items()
    assert kept["SVM"] == 2 * len(models[4].support_) + 1


def test_refuses_bad_arguments():
    with pytest.raises(ValueError, match="5 or more rows"):
        comparison.shared_rounds([0] * 9 + [1] * 4, 1, 0)
    target = np.arange(20) % 2
    with pytest.raises(ValueError, match="size"):
        comparison.race(target, target, comparison.shared_rounds(target, 1, 0), [17], 3)


@pytest.mark.parametrize("seed", range(6))
def test_fitted_equals_the_quicker_models_of_a_trial(seed):
    size, classes = [12, 40, 90][seed % 3], 2 + seed // 3
    features, codes = make_classification(
        200, 5, n_informative=4, n_redundant=0, n_classes=classes, random_state=seed
    )
    features = features.round(seed % 2 * 3)  # whole numbers make many cuts equally good
    models = comparison.fitted(features[:size], codes[:size], trees=8)
    accuracy, kept = comparison.trial(features, codes, size, fresh=100, trees=8)
    assert accuracy == pytest.approx([model.score(features[100:], codes[100:]) for model in models])
    assert kept.tolist() == [comparison.numbers_kept(model) for model in models]


def test_a_trial_keeps_the_classes_apart_when_the_first_is_not_yet_seen():
    codes = np.array([1, 2] * 10 + [0] + [1, 2] * 5)
    accuracy, _ = comparison.trial(codes, codes, size=20, fresh=10, trees=3)
    assert accuracy.tolist() == [0.5] + [1] * 8


def test_a_trial_survives_rows_that_teach_nothing():
    exclusive_or, codes = np.array([[0, 0], [1, 1], [0, 1], [1, 0]] * 3), [0, 0, 1, 1] * 3
    boosting = list(comparison.contenders(3)).index("AdaBoost")
    assert comparison.trial(exclusive_or, codes, 8, 4, trees=3)[0][boosting] == 0.5
    assert comparison.trial(0 * exclusive_or, codes, 8, 4, trees=3)[0].tolist() == [0.5] * 9
