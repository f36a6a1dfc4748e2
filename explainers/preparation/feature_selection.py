"""Filters that choose a table's columns, and a cross-validated score for what is left."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

from explainers.arrays import Booleans, Floats, as_matrix, as_vector, check_choice, check_same_rows
from explainers.evaluation.cross_validation import Rounds
from explainers.evaluation.holdout import standardiser

FILTERS = ("variance", "ranged variance", "relevance", "redundancy", "importance")
NEIGHBOURS = 7
# A small forest, to be quick. A real project would grow hundreds of trees.
FOREST = {"n_estimators": 12, "min_samples_leaf": 5, "max_features": 0.6, "random_state": 0}


def made_up_table(rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Ten columns, of which only Strong, Tiny units and Curved go into the target."""
    random = np.random.default_rng(seed)
    strong, tiny, curved, *noises = random.uniform(-2, 2, (8, rows))
    table = pd.DataFrame(
        {
            "Strong": strong,
            "Near copy": strong + random.normal(0, 0.35, rows),
            "Tiny units": tiny / 30,
            "Curved": curved,
            "Rare flag": (random.permutation(rows) < rows // 30) * 1.0,
            **{f"Noise {n}": noise * (n + 1) for n, noise in enumerate(noises, start=1)},
        }
    )
    target = 2 * strong + 1.5 * tiny + 1.5 * curved**2 + random.normal(0, 0.6, rows)
    return table.round(5), pd.Series(target.round(4), name="Target")


def correlation_matrix(features: ArrayLike) -> Floats:
    """Each pair of columns' correlation: (columns, columns). A constant column gets 0."""
    table = as_matrix(features, "features")
    scaled = standardiser(table).apply(table) * (np.ptp(table, axis=0) > 0)
    return (scaled.T @ scaled / len(table)).clip(-1, 1)


def ranged_variances(table: Floats) -> Floats:
    """Each column's variance, once it is stretched to run from 0 to 1: (columns,)."""
    ranges = np.ptp(table, axis=0)
    return ((table - table.min(axis=0)) / np.where(ranges > 0, ranges, 1)).var(axis=0)


def relevances(table: Floats, target: Floats) -> Floats:
    """The size of each column's correlation with the target: (columns,)."""
    return np.abs(correlation_matrix(np.column_stack([table, target]))[-1, :-1])


def importances(table: Floats, target: Floats) -> Floats:
    """Each column's share of the squared error that a random forest's splits remove: (columns,)."""
    return RandomForestRegressor(**FOREST).fit(table, target).feature_importances_


def scores(features: ArrayLike, target: ArrayLike, kind: str) -> Floats:
    """A number for each column, by which a filter judges it alone: (columns,).

    `kind` is "variance", in the column's own units, "ranged variance", "relevance" or "importance".

    >>> scores([[0, 5], [4, 5]], [1, 2], "variance").tolist()
    [4.0, 0.0]
    """
    table, target = as_matrix(features, "features"), as_vector(target, "target")
    check_same_rows(features=table, target=target)
    if kind == "variance":
        return table.var(axis=0)
    if kind == "ranged variance":
        return ranged_variances(table)
    if kind == "relevance":
        return relevances(table, target)
    if kind == "importance":
        return importances(table, target)
    raise ValueError(
        f"kind must be variance, ranged variance, relevance or importance, not {kind!r}"
    )


def passing(column_scores: ArrayLike, thresholds: ArrayLike, kind: str) -> Booleans:
    """Which columns each threshold keeps: (thresholds, columns).

    As in scikit-learn, a variance must exceed the threshold; other scores need only reach it.
    """
    found, bars = as_vector(column_scores, "column_scores"), as_vector(thresholds, "thresholds")
    return found > bars[:, None] if kind.endswith("variance") else found >= bars[:, None]


def without_repeats(correlations: ArrayLike, limit: float) -> Booleans:
    """Going left to right, drop each column that is too like one already kept: (columns,).

    >>> without_repeats([[1, 0.9, 0.7], [0.9, 1, 0.9], [0.7, 0.9, 1]], 0.8).tolist()
    [True, False, True]
    """
    too_alike = np.abs(as_matrix(correlations, "correlations")) > limit
    if too_alike.shape[0] != too_alike.shape[1]:
        raise ValueError(f"correlations must be square, not shape {too_alike.shape}")
    keep = np.zeros(len(too_alike), dtype=bool)
    for column, alike in enumerate(too_alike):
        keep[column] = not alike[keep].any()
    return keep


def borderline_pair(correlations: ArrayLike, keep: ArrayLike) -> tuple[int, int]:
    """The column that was most narrowly dropped, and the earlier kept column most like it.

    If none was dropped, this is the most alike pair: the first that a lower limit would split.

    >>> borderline_pair([[1, 0.9, 0.7], [0.9, 1, 0.8], [0.7, 0.8, 1]], [True, False, False])
    (2, 0)
    """
    keep = np.asarray(keep, dtype=bool)
    if len(keep) < 2:
        raise ValueError("a pair needs at least two columns")
    earlier_and_kept = np.tri(len(keep), k=-1, dtype=bool) & keep
    sizes = np.where(earlier_and_kept, np.abs(as_matrix(correlations, "correlations")), -1)
    closest = sizes.max(axis=1)
    column = closest.argmax() if keep.all() else np.where(keep, np.inf, closest).argmin()
    return int(column), int(sizes[column].argmax())


def select(features: ArrayLike, target: ArrayLike, kind: str, thresholds: ArrayLike) -> Booleans:
    """Fit one of the `FILTERS`, and say which columns it keeps: (thresholds, columns)."""
    check_choice(kind, "kind", FILTERS)
    if kind == "redundancy":
        matrix = correlation_matrix(features)
        return np.array([without_repeats(matrix, t) for t in as_vector(thresholds, "thresholds")])
    return passing(scores(features, target, kind), thresholds, kind)


@dataclass(frozen=True)
class Trial:
    """Cross-validation of a filter and two models. Errors are RMSE over all validation rows."""

    kept: Booleans  # (rounds, thresholds, columns)
    neighbours: Floats  # (thresholds,)
    linear: Floats  # (thresholds,)

    def at(self, chosen: Booleans) -> "Trial":
        """The same trial, at only the `chosen` thresholds: (thresholds,)."""
        return Trial(self.kept[:, chosen], self.neighbours[chosen], self.linear[chosen])


def cross_validate(
    features: ArrayLike, target: ArrayLike, kind: str, thresholds: ArrayLike, rounds: Rounds
) -> Trial:
    """In each round, fit the filter, a scaler and the models to that round's training rows alone.

    With no column left, a model can only predict the mean of the training targets.
    """
    table, target = as_matrix(features, "features"), as_vector(target, "target")
    check_same_rows(features=table, target=target, rounds=rounds.training.T)
    if rounds.training.sum(axis=1).min() < NEIGHBOURS:
        raise ValueError(f"each round needs at least {NEIGHBOURS} training rows")
    kept, squares = [], []
    for train, held in zip(rounds.training, rounds.validation, strict=True):
        kept.append(select(table[train], target[train], kind, thresholds))
        scaled = StandardScaler().fit(table[train]).transform(table)
        # Many thresholds keep the same columns, so each choice is fitted only once.
        choices, which = np.unique(kept[-1], axis=0, return_inverse=True)
        guesses = [
            _predict(scaled[train][:, c], target[train], scaled[held][:, c]) for c in choices
        ]
        squares.append(np.square(np.array(guesses) - target[held]).sum(axis=-1)[which.ravel()])
    return Trial(np.array(kept), *np.sqrt(np.sum(squares, axis=0) / rounds.validation.sum()).T)


def _predict(centred: Floats, target: Floats, queries: Floats) -> Floats:
    """By nearest neighbours, and by least squares: (2, queries)."""
    if centred.shape[1] == 0:
        return np.full((2, len(queries)), target.mean())
    with config_context(assume_finite=True, skip_parameter_validation=True):
        by_neighbours = KNeighborsRegressor(NEIGHBOURS).fit(centred, target).predict(queries)
    weights = np.linalg.lstsq(centred, target - target.mean(), rcond=1e-6)[0]
    return np.array([by_neighbours, target.mean() + queries @ weights])
