"""A regression project from start to finish: choose by cross-validation, then test once.

`develop` makes every choice, and is never handed a test row. `judge` makes none.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import sklearn
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from explainers.arrays import Floats, Integers, as_vector, check_count, check_same_rows
from explainers.evaluation.cross_validation import k_fold
from explainers.evaluation.holdout import standardiser
from explainers.preparation.mixed_table import as_table, prepared, preparer

FOLDS = 5
# Each family's values run from stiff to flexible.
NEIGHBOURS, DEPTHS, GAMMAS = (25, 10, 5, 2, 1), (1, 2, 4, 8, 16), (0.001, 0.01, 0.1, 1, 10)
BASELINE, LINEAR = 0, 1


def candidates() -> dict[str, Any]:
    """The unfitted models to choose among. They expect a standardised target."""
    return {
        "the mean": DummyRegressor(),
        "a linear model": Ridge(),
        **{f"kNN with k = {k}": KNeighborsRegressor(k) for k in NEIGHBOURS},
        **{
            f"a tree of depth {depth}": DecisionTreeRegressor(max_depth=depth, random_state=0)
            for depth in DEPTHS
        },
        **{f"an SVM with gamma = {gamma}": SVR(C=3, gamma=gamma, tol=1e-6) for gamma in GAMMAS},
    }


def choose_and_refit(
    prepare: Any, models: list[Any], features: pd.DataFrame, target: Floats, seed: int
) -> Pipeline:
    """The pipeline with the lowest cross-validated RMSE, refitted. Pass the training rows only."""
    pipelines = [
        make_pipeline(prepare, TransformedTargetRegressor(model, transformer=StandardScaler()))
        for model in models
    ]
    folds, scoring = KFold(FOLDS, shuffle=True, random_state=seed), "neg_root_mean_squared_error"
    errors = [-cross_val_score(p, features, target, cv=folds, scoring=scoring) for p in pipelines]
    return pipelines[np.mean(errors, axis=1).argmin()].fit(features, target)


@dataclass(frozen=True)
class Development:
    """All that the training rows decide. Errors are RMSE, in the target's units."""

    folds: Integers  # (rows,): the fold in which each row is validated
    predictions: Floats  # (candidates, rows): each made without that row's fold
    fold_errors: Floats  # (candidates, folds)
    deciding_errors: Floats  # (candidates,): the validation or training errors that chose
    chosen: int
    pipeline: Pipeline  # the chosen candidate, refitted on all the training rows

    @property
    def validation_errors(self) -> Floats:
        """Each candidate's mean error over the folds: (candidates,)."""
        return self.fold_errors.mean(axis=1)


def develop(
    features: ArrayLike,
    target: ArrayLike,
    seed: int,
    choose_by: Literal["validation", "training"] = "validation",
) -> Development:
    """Score every candidate, choose one and refit it. Pass the training rows only.

    This is `choose_and_refit`, made faster, and keeping its workings. `features` is (rows, columns),
    and may hold text and gaps. Choosing by "training" is a mistake, offered so that it can be seen
    to fail.
    """
    table, target = as_table(features), as_vector(target, "target")
    check_same_rows(features=table, target=target)
    check_count(len(table), "the number of training rows", 32)
    if choose_by not in ("validation", "training"):
        raise ValueError(f"choose_by must be validation or training, not {choose_by!r}")
    rounds = k_fold(len(table), FOLDS, seed=seed)
    predictions = np.zeros((len(candidates()), len(table)))
    trials = [*zip(rounds.training, rounds.validation, strict=True)]
    if choose_by == "training":
        trials.insert(0, (everyone := np.ones(len(table), dtype=bool), everyone))
    # An SVM is fitted outside Python, which can meanwhile get on with another fold.
    with ThreadPoolExecutor(2) as threads:
        results = [*threads.map(lambda rows: _predictions(table, target, *rows), trials)]
    for held, predicted in zip(rounds.validation, results[-FOLDS:], strict=True):
        predictions[:, held] = predicted
    fold_errors = np.column_stack([rmse((predictions - target)[:, h]) for h in rounds.validation])
    errors = rmse(results[0] - target) if choose_by == "training" else fold_errors.mean(axis=1)
    # Of errors that differ only by rounding, the first is taken.
    chosen = int(np.argmax(errors <= errors.min() + 1e-9 * errors.max()))
    model = TransformedTargetRegressor(
        list(candidates().values())[chosen], transformer=StandardScaler(), check_inverse=False
    )
    pipeline = make_pipeline(preparer(table), model).fit(table, target)
    folds = rounds.validation.argmax(axis=0)
    return Development(folds, predictions, fold_errors, errors, chosen, pipeline)


def _predictions(table: pd.DataFrame, target: Floats, train: Any, held: Any) -> Floats:
    numbers, scaler = prepared(table, np.flatnonzero(train)), standardiser(target[train])
    scaled = scaler.apply(target[train])
    distances = cdist(numbers, numbers[train], "sqeuclidean")

    def predict(model: Any) -> Floats:
        inputs = numbers
        if isinstance(model, SVR):
            # The SVMs are the slow part, and their kernels can all share one table of distances.
            inputs, model = np.exp(-model.gamma * distances), model.set_params(kernel="precomputed")
        return model.fit(inputs[train], scaled).predict(inputs[held])

    with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
        return scaler.undo([predict(model) for model in candidates().values()])


def rmse(errors: ArrayLike) -> Floats:
    """The root of the mean square, along the last axis.

    >>> rmse([1, -7]).item()
    5.0
    """
    return np.sqrt(np.mean(np.square(errors), axis=-1))


@dataclass(frozen=True)
class Verdict:
    """What the test rows say of a finished pipeline."""

    predictions: Floats  # (rows,)
    errors: Floats  # (rows,): predicted minus actual
    error: float  # their RMSE
    resampled: Floats  # (1000,): the RMSE of as many rows, drawn from them with replacement
    interval: Floats  # (2,): the middle 95% of those


def judge(pipeline: Pipeline, features: ArrayLike, target: ArrayLike, seed: int) -> Verdict:
    """Score a fitted pipeline on the test rows, with a percentile bootstrap interval."""
    table, target = as_table(features), as_vector(target, "target")
    check_same_rows(features=table, target=target)
    predictions = pipeline.predict(table)
    errors = predictions - target
    resampled = rmse(np.random.default_rng(seed).choice(errors, size=(1000, len(errors))))
    interval = np.quantile(resampled, [0.025, 0.975])
    return Verdict(predictions, errors, float(rmse(errors)), resampled, interval)


def strongest_column(features: ArrayLike, target: ArrayLike) -> Any:
    """The numeric column whose ranks follow the target's most closely, or None if there is none."""
    ranks = as_table(features).select_dtypes("number").rank(pct=True)
    if ranks.empty:
        return None
    target_ranks = pd.Series(as_vector(target, "target"), index=ranks.index).rank(pct=True)
    return (ranks - ranks.mean()).mul(target_ranks, axis=0).sum().abs().idxmax()


def groups(column: pd.Series) -> tuple[list[Any], Integers]:
    """Sort rows into a few groups, to compare their errors: the groups, and each row's place.

    Numbers are cut into thirds, each given as its (lowest, highest) value. Text keeps its three
    commonest values, and the rest become "others". Gaps are a group, "missing".

    >>> groups(pd.Series([1, 2, 3, None]))[1].tolist()
    [0, 1, 2, 3]
    """
    present, places = column.dropna(), np.zeros(len(column), dtype=int)
    names: list[Any] = []
    if pd.api.types.is_any_real_numeric_dtype(column):
        thirds = np.ceil(present.rank(pct=True) * 3)
        names = [(part.min(), part.max()) for _, part in present.groupby(thirds)]
        codes = np.unique(thirds, return_inverse=True)[1]
    else:
        commonest = present.value_counts().index[:3]
        codes = commonest.get_indexer(present) % 4
        names = [*map(str, commonest), *["others"] * bool((codes == 3).any())]
    places[column.notna()], places[column.isna()] = codes, len(names)
    return names + ["missing"] * bool(column.isna().any()), places
