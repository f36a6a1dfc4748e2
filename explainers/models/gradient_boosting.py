"""Gradient boosting: start from the mean, then add small trees, each fitted to what is left over."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from explainers.arrays import Floats, as_matrix, as_vector, check_count, check_same_rows


def boosted_predictions(
    features: Floats,
    target: Floats,
    queries: Floats,
    rounds: int,
    learning_rate: float,
    depth: int,
) -> Floats:
    """The plain version of `fit` and `Boosted`: a prediction for each query, (queries,).

    `features` is (rows, features) and `target` is (rows,).
    """
    fitted, predictions = np.full(len(target), target.mean()), np.full(len(queries), target.mean())
    for _ in range(rounds):
        residuals = target - fitted
        tree = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(features, residuals)
        fitted += learning_rate * tree.predict(features)
        predictions += learning_rate * tree.predict(queries)
    return predictions


@dataclass(frozen=True)
class Boosted:
    """One fit. The model after any earlier round is just the first part of its sum."""

    mean: float
    fitted: list[DecisionTreeRegressor]
    learning_rate: float

    def sums(self, features: ArrayLike) -> Floats:
        """The predictions after 0, 1, 2, ... rounds: (rounds + 1, rows)."""
        steps = self.learning_rate * self.trees(features)
        return np.insert(steps, 0, self.mean, axis=0).cumsum(axis=0)

    def trees(self, features: ArrayLike) -> Floats:
        """What each round's tree predicts, before it is shrunk: (rounds, rows)."""
        points, columns = _as_points(features), self.fitted[0].n_features_in_
        if points.shape[1] != columns:
            raise ValueError(f"features have {points.shape[1]} columns, not {columns}")
        return np.array([each.tree_.predict(points)[:, 0] for each in self.fitted])

    def thresholds(self) -> Floats:
        """Every value at which some tree splits the first feature, in rising order.

        >>> fit([0, 1], [0, 8], rounds=2, learning_rate=0.5, depth=1).thresholds().tolist()
        [0.5]
        """
        fitted = [each.tree_ for each in self.fitted]
        return np.unique(np.concatenate([tree.threshold[tree.feature == 0] for tree in fitted]))

    def residuals(self, features: ArrayLike, target: ArrayLike) -> Floats:
        """The target less the prediction, after 0, 1, 2, ... rounds: (rounds + 1, rows)."""
        features, target = as_matrix(features, "features"), as_vector(target, "target")
        check_same_rows(features=features, target=target)
        return target - self.sums(features)

    def errors(self, features: ArrayLike, target: ArrayLike) -> Floats:
        """The mean squared error after 0, 1, 2, ... rounds: (rounds + 1,)."""
        return (self.residuals(features, target) ** 2).mean(axis=1)


def fit(
    features: ArrayLike, target: ArrayLike, rounds: int, learning_rate: float, depth: int
) -> Boosted:
    """Each round fits a tree to the residuals, and adds `learning_rate` times its prediction to the sum.

    The trees are those of scikit-learn's `GradientBoostingRegressor`.

    >>> fit([0, 1], [0, 8], rounds=2, learning_rate=0.5, depth=1).sums([1]).ravel().tolist()
    [4.0, 6.0, 7.0]
    """
    points, target = _as_points(features), as_vector(target, "target")
    check_same_rows(features=points, target=target)
    check_count(rounds, "rounds", 1)
    check_count(depth, "depth", 1)
    if not 0 < learning_rate <= 1:
        raise ValueError(f"learning_rate must be above 0 and at most 1, not {learning_rate!r}")
    sums, fitted, random = np.full(len(target), target.mean()), [], np.random.RandomState(0)
    # Checking the arguments again in each round takes ten times as long as growing its tree.
    with config_context(skip_parameter_validation=True):
        for _ in range(rounds):
            tree = DecisionTreeRegressor(max_depth=depth, random_state=random)
            fitted.append(tree.fit(points, target - sums, check_input=False))
            sums += learning_rate * tree.tree_.predict(points)[:, 0]
    return Boosted(target.mean(), fitted, learning_rate)


def _as_points(features: ArrayLike) -> NDArray[np.float32]:
    """scikit-learn's trees work in single precision."""
    features = as_matrix(features, "features")
    if np.abs(features).max() > np.finfo(np.float32).max:
        raise ValueError("features has values too large for a tree")
    return features.astype(np.float32)


def early_stop(validation_errors: ArrayLike, patience: int) -> tuple[int, int | None]:
    """The round to keep, and the round that ends training: `patience` rounds with no new low.

    The second is None if the errors run out first.

    >>> early_stop([9, 5, 6, 7, 1], patience=2)
    (1, 3)
    """
    errors = as_vector(validation_errors, "validation_errors")
    check_count(patience, "patience", 1)
    best = 0
    for now, error in enumerate(errors):
        if error < errors[best]:
            best = now
        elif now - best >= patience:
            return best, now
    return best, None


def rising_wave(rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """A made-up feature, and a target that climbs in waves, with noise of variance 1."""
    check_count(rows, "rows", 1)
    random = np.random.default_rng(seed)
    feature = random.uniform(0, 10, rows)
    target = 3 + 0.7 * feature + 2 * np.sin(1.2 * feature) + random.normal(size=rows)
    return pd.DataFrame({"Feature": feature.round(3)}), pd.Series(target.round(3), name="Target")
