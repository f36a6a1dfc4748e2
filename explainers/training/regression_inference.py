"""How far a fitted slope can be trusted: standard errors, intervals and p-values.

The usual formulas assume independent rows, a straight trend, and noise that is equally large
everywhere. In small samples the noise must also be about normal. Leading axes, written "...",
hold separate samples, so that many are fitted at once.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from explainers.arrays import (
    Booleans,
    Floats,
    Integers,
    as_matrix,
    as_numbers,
    as_samples,
    as_vector,
    check_count,
    check_same_rows,
)
from explainers.foundations.sampling import draw_rows


@dataclass(frozen=True)
class Estimate:
    """A value worked out from a sample, and how far such values typically miss."""

    value: Floats
    standard_error: Floats
    freedom: int  # degrees of freedom: the rows, less the parameters fitted

    def multiplier(self, level: float = 0.95) -> float:
        """How many standard errors an interval reaches to each side."""
        if not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1, not {level}")
        return float(stats.t.ppf((1 + level) / 2, self.freedom))

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        margin = self.multiplier(level) * self.standard_error
        return self.value - margin, self.value + margin

    def p_value(self) -> Floats:
        """If the truth were 0, the chance of a value as many standard errors from 0, or more."""
        if np.any(self.standard_error == 0):
            raise ValueError("a perfect fit has no p-value")
        return 2 * stats.t.sf(np.abs(self.value / self.standard_error), self.freedom)


@dataclass(frozen=True)
class Line:
    """A least-squares line. Each array is (...), and `place` is a value of the feature."""

    rows: int
    mean_feature: Floats
    mean_target: Floats
    variation: Floats  # the sum of the feature's squared gaps from its mean
    slope: Estimate
    noise: Floats  # a typical residual, s

    def predict(self, place: Floats | float) -> Floats:
        return self.mean_target + self.slope.value * (place - self.mean_feature)

    def leverage(self, place: Floats | float) -> Floats:
        return 1 / self.rows + (place - self.mean_feature) ** 2 / self.variation


def fit_line(feature: ArrayLike, target: ArrayLike) -> Line:
    """Fit each sample's line. Both arrays are (..., rows).

    >>> slope = fit_line([0, 1, 2, 3], [1, 3, 3, 5]).slope
    >>> [round(float(v), 3) for v in (slope.value, slope.standard_error, slope.p_value())]
    [1.2, 0.283, 0.051]
    """
    x, y = as_samples(feature, target)
    rows, across, up = x.shape[-1], _centred(x), _centred(y)
    variation = (across**2).sum(axis=-1)
    slope = (across * up).sum(axis=-1) / variation
    residuals = up - slope[..., None] * across
    noise = np.sqrt((residuals**2).sum(axis=-1) / (rows - 2))
    estimate = Estimate(slope, noise / np.sqrt(variation), rows - 2)
    return Line(rows, x.mean(axis=-1), y.mean(axis=-1), variation, estimate, noise)


def mean_at(line: Line, place: Floats | float) -> Estimate:
    """The mean target at a place. Its intervals make the confidence band."""
    doubt = line.noise * np.sqrt(line.leverage(place))
    return Estimate(line.predict(place), doubt, line.slope.freedom)


def new_row_at(line: Line, place: Floats | float) -> Estimate:
    """One new row's target at a place. Its intervals make the prediction band."""
    doubt = line.noise * np.sqrt(1 + line.leverage(place))  # the 1 is the row's own noise
    return Estimate(line.predict(place), doubt, line.slope.freedom)


def robust_slope(feature: ArrayLike, target: ArrayLike) -> Estimate:
    """The same slope, with a standard error that allows for uneven noise (known as HC3).

    Each row's noise is judged by its own miss from a line that was fitted without it.
    """
    x, y = as_samples(feature, target)
    line, x, y = fit_line(x, y), np.moveaxis(x, -1, 0), np.moveaxis(y, -1, 0)
    # A row of leverage 1 has no residual, and the other rows cannot judge it.
    misses = (y - line.predict(x)) / np.maximum(1 - line.leverage(x), 1e-6)
    influences = (x - line.mean_feature) * misses / line.variation
    return Estimate(line.slope.value, np.sqrt((influences**2).sum(axis=0)), line.slope.freedom)


def holds(estimate: Estimate, truth: Floats | float, level: float = 0.95) -> Booleans:
    """Whether each interval reaches the truth."""
    low, high = estimate.interval(level)
    return (low <= truth) & (high >= truth)


def luck_curve(estimate: Estimate, values: ArrayLike) -> Floats:
    """How often each value would turn up if the truth were 0, as a share of how often 0 would.

    This is Student's t distribution, stretched by the standard error.
    """
    scores = as_numbers(values, "values") / estimate.standard_error
    return stats.t.pdf(scores, estimate.freedom) / stats.t.pdf(0, estimate.freedom)


def draw_samples(
    feature: ArrayLike, target: ArrayLike, samples: int, sizes: ArrayLike, seed: int
) -> Integers:
    """Rows picked with replacement, as (samples, largest size). The first n are a sample of n.

    A sample whose smallest part lies on one straight line shows no noise, and is passed over.
    """
    x, y = as_vector(feature, "feature"), as_vector(target, "target")
    check_same_rows(feature=x, target=y)
    smallest, largest = np.min(sizes), np.max(sizes)
    check_count(smallest, "the smallest size", 3)
    rows = draw_rows(len(x), 2 * samples, largest, seed)
    # Measured from the first row, equal values differ by exactly 0.
    across, up = (v[rows[:, :smallest]] - v[rows[:, :1]] for v in (x, y))
    lengths = (across**2).sum(axis=1) * (up**2).sum(axis=1)
    scattered = rows[(across * up).sum(axis=1) ** 2 < (1 - 1e-10) * lengths]
    if len(scattered) < samples:
        raise ValueError(
            "Most small samples of these rows lie exactly on a line: there is no noise."
        )
    return scattered[:samples]


def every_pairing(feature: ArrayLike, target: ArrayLike) -> tuple[Floats, Floats]:
    """Each feature value with each target: a population in which the two have no link at all.

    >>> [column.tolist() for column in every_pairing([1, 2], [5, 7])]
    [[1.0, 1.0, 2.0, 2.0], [5.0, 7.0, 5.0, 7.0]]
    """
    x, y = as_vector(feature, "feature"), as_vector(target, "target")
    return np.repeat(x, len(y)), np.tile(y, len(x))


def fit_slopes(features: ArrayLike, target: ArrayLike) -> Estimate:
    """The slopes of (..., rows, columns) features, fitted together with an intercept: (..., columns)."""
    table, y = as_numbers(features, "features"), as_numbers(target, "target")
    if table.ndim < 2 or table.shape[:-1] != y.shape:
        raise ValueError(f"features of shape {table.shape} do not match a target of {y.shape}")
    # The copy puts each column's values side by side, where sums are far quicker.
    x, y = as_samples(table.mT.copy(), np.broadcast_to(y[..., None, :], table.mT.shape))
    across, up = _centred(x), _centred(y[..., 0, :])
    columns, rows = x.shape[-2:]
    check_count(rows, "the number of rows", columns + 2)
    if np.any(np.linalg.matrix_rank(across / across.std(axis=-1, keepdims=True)) < columns):
        raise ValueError(
            "a feature is an exact mix of the others, so the slopes have no one answer"
        )
    inverse, freedom = np.linalg.inv(across @ across.mT), rows - columns - 1
    slopes = np.matvec(inverse, np.matvec(across, up))
    noise = np.sqrt(((up - np.vecmat(slopes, across)) ** 2).sum(axis=-1) / freedom)
    return Estimate(slopes, noise[..., None] * np.sqrt(np.linalg.diagonal(inverse)), freedom)


def variance_inflation(features: ArrayLike) -> Floats:
    """For each of (rows, columns), 1 / (1 - R²), where the other columns predict it: (columns,).

    >>> variance_inflation([[0, 0], [1, 2], [2, 1], [3, 3]]).round(2).tolist()
    [2.78, 2.78]
    """
    table = as_matrix(features, "features")
    if np.ptp(table, axis=0).min() == 0:
        raise ValueError("a feature has only one value")
    correlations = np.atleast_2d(np.corrcoef(table.T))
    if np.linalg.matrix_rank(correlations) < len(correlations):
        raise ValueError("a feature is an exact mix of the others")
    return np.linalg.inv(correlations).diagonal().astype(float)


def _centred(values: Floats) -> Floats:
    return values - values.mean(axis=-1, keepdims=True)
