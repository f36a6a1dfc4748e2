"""The tree that XGBoost grows in each round, on one feature that may have missing values.

A row is known only by the slope (gradient) and curvature (hessian) of its loss. For XGBoost's
squared error, the gradient is minus the residual and the hessian is 1. This follows the library's
`tree_method="exact"`, with `min_child_weight=0`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from explainers.arrays import (
    Booleans,
    Floats,
    as_numbers,
    as_vector,
    check_choice,
    check_count,
    check_same_rows,
)


@dataclass(frozen=True)
class Penalties:
    """XGBoost's `reg_lambda`, `reg_alpha` and `gamma`."""

    l2: float = 0
    l1: float = 0
    gamma: float = 0

    def __post_init__(self) -> None:
        if not all(0 <= value < np.inf for value in (self.l2, self.l1, self.gamma)):
            raise ValueError(f"penalties must be finite and not negative: {self}")

    def weight(self, gradient: ArrayLike, hessian: ArrayLike) -> Floats:
        """What a leaf with these sums predicts. L1 shrinks the gradient's sum, and L2 divides it.

        >>> float(Penalties(l2=1, l1=4).weight(gradient=-12, hessian=3))
        2.0
        """
        shrunk = -np.sign(gradient) * np.maximum(np.abs(gradient) - self.l1, 0)
        return shrunk / np.add(hessian, self.l2)

    def score(self, gradient: ArrayLike, hessian: ArrayLike) -> Floats:
        """How far that weight lowers the penalised sum of squared errors."""
        return self.weight(gradient, hessian) ** 2 * np.add(hessian, self.l2)


def leaf_weights(
    feature: Floats, residuals: Floats, depth: int, penalties: Penalties
) -> list[float]:
    """The plain version of `fit`, for squared error and no missing values: left to right."""

    def score(rows: Floats) -> float:
        return float(penalties.score(-rows.sum(), len(rows)))

    def gain(left: Booleans) -> float:
        return score(residuals[left]) + score(residuals[~left]) - score(residuals)

    leaf = [float(penalties.weight(-residuals.sum(), len(residuals)))]
    splits = [feature < value for value in np.unique(feature)[1:]]
    if depth == 0 or not splits or gain(left := max(splits, key=gain)) <= 0:
        return leaf
    below = [
        weight
        for side in (left, ~left)
        for weight in leaf_weights(feature[side], residuals[side], depth - 1, penalties)
    ]
    # A weak split is pruned, unless a split below it was kept.
    return leaf if gain(left) < penalties.gamma and len(below) == 2 else below


def split_gains(
    feature: Floats, residuals: Floats, threshold: float, penalties: Penalties
) -> list[float]:
    """One split's gain with the missing rows sent left, and sent right. The larger is kept."""

    def score(rows: Floats) -> float:
        return float(penalties.score(-rows.sum(), len(rows)))

    below = feature < threshold
    return [
        score(residuals[left]) + score(residuals[~left]) - score(residuals)
        for left in (below | np.isnan(feature), below)
    ]


@dataclass(frozen=True)
class Candidates:
    """Every split of some rows. Row 0 of each table sends missing values left, and row 1 right."""

    thresholds: Floats  # (splits,)
    gains: Floats  # (2, splits)
    left_weights: Floats  # (2, splits)
    right_weights: Floats  # (2, splits)


@dataclass(frozen=True)
class Node:
    """A leaf, or a split whose left child takes the values below `threshold`."""

    gradient: float
    hessian: float
    weight: float
    gain: float = 0
    threshold: float = np.inf
    missing_left: bool = True
    children: tuple["Node", ...] = ()

    def goes_left(self, feature: Floats) -> Booleans:
        """Which rows the left child gets."""
        return np.where(np.isnan(feature), self.missing_left, feature < self.threshold)

    def predict(self, feature: ArrayLike) -> Floats:
        """The weight of each row's leaf: (rows,)."""
        feature = as_numbers(feature, "feature")
        if not self.children:
            return np.full(feature.shape, self.weight)
        return np.where(self.goes_left(feature), *(c.predict(feature) for c in self.children))

    def walk(self, number: int = 1) -> Iterator[tuple[int, "Node"]]:
        """Every node with its number: the root is 1, and n's children are 2n and 2n + 1."""
        yield number, self
        for side, child in enumerate(self.children):
            yield from child.walk(2 * number + side)

    def leaves(
        self, low: float = -np.inf, high: float = np.inf
    ) -> list[tuple[float, float, "Node"]]:
        """Each leaf from left to right, after the two ends of its stretch of the feature."""
        if not self.children:
            return [(low, high, self)]
        left, right = self.children
        return left.leaves(low, self.threshold) + right.leaves(self.threshold, high)


def candidates(
    feature: ArrayLike, gradients: ArrayLike, hessians: ArrayLike, penalties: Penalties
) -> Candidates:
    """Try a split between each two neighbouring values, with the missing rows on each side."""
    return _candidates(*_checked(feature, gradients, hessians), penalties)


def fit(
    feature: ArrayLike, gradients: ArrayLike, hessians: ArrayLike, depth: int, penalties: Penalties
) -> Node:
    """Take the best split at each node, then prune upwards those that gain less than gamma."""
    check_count(depth, "depth", 0)
    return _grow(*_checked(feature, gradients, hessians), depth, penalties)


def first_gradients(target: ArrayLike) -> tuple[Floats, Floats]:
    """The gradients and hessians of squared error in round 1, when every prediction is the mean."""
    target = as_vector(target, "target")
    return target.mean() - target, np.ones(len(target))


def rows_to_hide(target: ArrayLike, among: str, seed: int) -> Booleans:
    """A fifth of the rows, drawn from the "high" or "low" two fifths of targets, or from "all"."""
    order = np.argsort(as_vector(target, "target"), kind="stable")
    count = len(order) // 5
    pools = {"low": order[: 2 * count], "high": order[::-1][: 2 * count], "all": order}
    check_choice(among, "among", pools)
    hidden = np.random.default_rng(seed).choice(pools[among], count, replace=False)
    return np.isin(np.arange(len(order)), hidden)


def _candidates(
    feature: Floats, gradients: Floats, hessians: Floats, penalties: Penalties
) -> Candidates:
    missing = np.isnan(feature)
    values, places = np.unique(feature[~missing], return_inverse=True)

    def sums_on_left(numbers: Floats) -> Floats:
        below = np.bincount(places, numbers[~missing]).cumsum()[:-1]
        return np.array([below + numbers[missing].sum(), below])

    whole = gradients.sum(), hessians.sum()
    left = sums_on_left(gradients), sums_on_left(hessians)
    right = whole[0] - left[0], whole[1] - left[1]
    gains = penalties.score(*left) + penalties.score(*right) - penalties.score(*whole)
    thresholds = (values[:-1] + values[1:]) / 2
    return Candidates(thresholds, gains, penalties.weight(*left), penalties.weight(*right))


def _grow(
    feature: Floats, gradients: Floats, hessians: Floats, depth: int, penalties: Penalties
) -> Node:
    whole = float(gradients.sum()), float(hessians.sum())
    leaf = node = Node(*whole, float(penalties.weight(*whole)))
    if depth == 0:
        return leaf
    tried = _candidates(feature, gradients, hessians, penalties)
    if tried.gains.size:
        side, place = np.unravel_index(tried.gains.argmax(), tried.gains.shape)
        gain, threshold = float(tried.gains[side, place]), float(tried.thresholds[place])
        node = replace(leaf, gain=gain, threshold=threshold, missing_left=bool(side == 0))
    missing = np.isnan(feature)
    if missing.any() and not missing.all():
        # One more split is possible: the rows that have a value against those that have none.
        parts = (
            penalties.score(gradients[r].sum(), hessians[r].sum()) for r in (missing, ~missing)
        )
        gain = float(sum(parts) - penalties.score(*whole))
        if gain > node.gain:
            node = replace(leaf, gain=gain, missing_left=False)
    # A gain this small is only rounding.
    if node.gain <= 1e-12 * (gradients**2 / hessians).sum():
        return leaf
    left = node.goes_left(feature)
    children = tuple(
        _grow(feature[rows], gradients[rows], hessians[rows], depth - 1, penalties)
        for rows in (left, ~left)
    )
    if node.gain < penalties.gamma and not any(child.children for child in children):
        return leaf
    return replace(node, children=children)


def _checked(
    feature: ArrayLike, gradients: ArrayLike, hessians: ArrayLike
) -> tuple[Floats, Floats, Floats]:
    feature = as_numbers(feature, "feature")
    gradients, hessians = as_vector(gradients, "gradients"), as_vector(hessians, "hessians")
    if feature.ndim != 1 or np.isinf(feature).any():
        raise ValueError("feature must be one column, with no infinite values")
    check_same_rows(feature=feature, gradients=gradients, hessians=hessians)
    if (hessians <= 0).any():
        raise ValueError("hessians must be above 0")
    return feature, gradients, hessians
