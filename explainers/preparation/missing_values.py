"""Hide values on purpose, fill the gaps, and measure the harm.

Gaps are NaN, and are all in a table's first column. The other columns are complete.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.tree import DecisionTreeRegressor

from explainers.arrays import Booleans, Floats, as_numbers, as_vector, check_choice, check_same_rows
from explainers.evaluation.holdout import standardiser
from explainers.training import least_squares

CAUSES = ("chance", "other", "own")
FILLS = ("mean", "zero", "regression")
METHODS = ("drop", *FILLS, "indicator", "leave")
SMALLEST_LEAF = 10


def made_up_customers(rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Income, which rises with age, and spending, which depends on income alone."""
    random = np.random.default_rng(seed)
    age = random.uniform(20, 65, rows)
    income = 25 + 0.7 * age + random.normal(0, 9, rows)
    spending = 0.6 * income + random.normal(0, 3, rows)
    features = pd.DataFrame({"Income (thousands)": income, "Age (years)": age})
    return features.round(2), pd.Series(spending.round(2), name="Spending (thousands)")


def hide(features: ArrayLike, training: ArrayLike, share: float, cause: str, seed: int) -> Floats:
    """A copy of a (rows, columns) table, with about this share of its first column hidden.

    Each row gets a ticket, and the highest tickets lose their value. A ticket is pure "chance", or
    rises with the "other" (second) column, or with the hidden column's "own" value. The `training`
    rows alone set the cut, and a larger share hides all that a smaller one did. Gaps that the table
    already has stay, and the share is then of its complete rows.
    """
    table = as_numbers(features, "features").copy()
    if table.ndim != 2 or table.shape[1] < 2:
        raise ValueError("features must have at least two columns")
    check_choice(cause, "cause", CAUSES)
    if not 0 <= share < 1:
        raise ValueError(f"share must be at least 0 and below 1, not {share!r}")
    training = np.arange(len(table))[np.asarray(training)]
    training = training[~np.isnan(table[training]).any(axis=1)]
    if not len(training):
        raise ValueError("every training row has a gap, so there is nothing to learn from")
    tickets = np.random.default_rng(seed).normal(size=len(table))
    if cause != "chance":
        scaler = standardiser(table[training])
        tickets += 3 * ((table - scaler.centre) / scaler.spread)[:, 0 if cause == "own" else 1]
    if share > 0:
        table[tickets > np.quantile(tickets[training], 1 - share), 0] = np.nan
    return table


def gaps(features: ArrayLike) -> Booleans:
    """Which rows lack their first value: (rows,)."""
    return np.isnan(_with_gaps(features)[:, 0])


@dataclass(frozen=True)
class Imputer:
    """Fills a gap with `base`, plus a weighted sum of the row's other values."""

    base: float
    weights: Floats  # (columns - 1,) all 0, except in a regression

    def fill(self, features: ArrayLike) -> Floats:
        """A copy of the (rows, columns) table, with no gaps."""
        table = _with_gaps(features).copy()
        missing = np.isnan(table[:, 0])
        table[missing, 0] = self.base + table[missing, 1:] @ self.weights
        return table


def imputer(training_features: ArrayLike, fill: str) -> Imputer:
    """Learn what to put in a gap, from the training rows that have none.

    "mean" and "zero" are scikit-learn's `SimpleImputer`. "regression" is its `IterativeImputer`
    with a `LinearRegression`, which needs only one round when only one column has gaps.

    >>> table = [[2, 1], [4, 2], [np.nan, 5]]
    >>> [imputer(table, fill).fill(table)[2, 0].round(6).item() for fill in FILLS]
    [3.0, 0.0, 10.0]
    """
    check_choice(fill, "fill", FILLS)
    table = _with_gaps(training_features)
    complete = table[_complete(table)]
    if fill == "regression":
        line = least_squares.fit(complete[:, 1:], complete[:, 0])
        return Imputer(line.intercept, line.coefficients)
    return Imputer(complete[:, 0].mean() if fill == "mean" else 0.0, np.zeros(table.shape[1] - 1))


def with_indicator(table: Floats, filler: Imputer) -> Floats:
    """Fill the gaps, and add a column that is 1 where they were: (rows, columns + 1)."""
    return np.column_stack([filler.fill(table), np.isnan(table[:, 0])])


def repaired(training_features: ArrayLike, method: str) -> Floats:
    """The first column, after a fill or after dropping ("drop") the rows with gaps."""
    table = _with_gaps(training_features)
    if method == "drop":
        return table[_complete(table), 0]
    return imputer(table, method).fill(table)[:, 0]


def predict(
    training_features: ArrayLike, target: ArrayLike, queries: ArrayLike, method: str, model: str
) -> Floats:
    """Deal with the gaps, fit a "linear" model or a "tree", and predict: (queries,).

    Besides the fills, a method may be:
        drop       learn from complete rows; a query with a gap just gets the target's mean
        indicator  fill with the mean, and add a column that is 1 where the gap was
        leave      keep the gaps: each question in a tree learns which way to send them
    """
    table, queries = _with_gaps(training_features), _with_gaps(queries)
    target = as_vector(target, "target")
    check_same_rows(training_features=table, target=target)
    check_choice(method, "method", METHODS)
    if model not in ("linear", "tree"):
        raise ValueError(f"model must be linear or tree, not {model!r}")
    if method == "leave":
        if model == "linear":
            raise ValueError("a linear model cannot take gaps: fill them, or use a tree")
        return _fit_and_predict(table, target, queries, model)
    complete, missing = _complete(table), gaps(queries)
    filler = imputer(table, method if method in FILLS else "mean")
    if method == "indicator" and not complete.all():
        table, queries = with_indicator(table, filler), with_indicator(queries, filler)
    else:
        table, queries = filler.fill(table), filler.fill(queries)
    if method == "drop":
        predictions = _fit_and_predict(table[complete], target[complete], queries, model)
        return np.where(missing, target.mean(), predictions)
    return _fit_and_predict(table, target, queries, model)


def _fit_and_predict(table: Floats, target: Floats, queries: Floats, model: str) -> Floats:
    if model == "tree":
        tree = DecisionTreeRegressor(min_samples_leaf=SMALLEST_LEAF, random_state=0)
        return tree.fit(table, target).predict(queries)
    return least_squares.fit(table, target).predict(queries)


def _complete(table: Floats) -> Booleans:
    complete = ~np.isnan(table[:, 0])
    if not complete.any():
        raise ValueError("every training row has a gap, so there is nothing to learn from")
    return complete


def _with_gaps(features: ArrayLike) -> Floats:
    table = as_numbers(features, "features")
    if table.ndim != 2 or table.shape[1] < 2:
        raise ValueError(
            f"features must have rows and two or more columns, not shape {table.shape}"
        )
    if np.isinf(table).any() or np.isnan(table[:, 1:]).any():
        raise ValueError("features must be finite, apart from gaps in the first column")
    return table
