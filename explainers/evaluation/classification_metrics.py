"""Judging a yes-or-no classifier that gives each row a score.

A row is flagged as positive when its score is at or above a threshold. `actual` is true, or 1, for
the rows that really are positive. A share of nothing is undefined, and is given as None.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from explainers.arrays import (
    Booleans,
    Floats,
    Integers,
    as_matrix,
    as_vector,
    check_choice,
    check_count,
    check_same_rows,
)

UNDEFINED_WHEN = {
    "accuracy": "there are no rows",
    "precision": "nothing is flagged",
    "recall": "there are no positives",
    "specificity": "there are no negatives",
    "f1": "nothing is positive or flagged",
}
NEIGHBOURS = 10


@dataclass(frozen=True)
class Confusion:
    """The four ways in which a prediction can turn out, counted.

    >>> counts = Confusion(tp=18, fn=1, fp=6, tn=452)
    >>> counts.precision, round(counts.recall, 3)
    (0.75, 0.947)
    """

    tp: int  # true positives: flagged, rightly
    fn: int  # false negatives: missed
    fp: int  # false positives: false alarms
    tn: int  # true negatives: cleared, rightly

    def __post_init__(self) -> None:
        for name, count in vars(self).items():
            check_count(count, name, 0)

    @property
    def accuracy(self) -> float | None:
        """The share of all rows that are classified rightly."""
        return _share(self.tp + self.tn, self.tp + self.fn + self.fp + self.tn)

    @property
    def precision(self) -> float | None:
        """The share of flagged rows that are positive."""
        return _share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        """The share of positives that are flagged."""
        return _share(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> float | None:
        """The share of negatives that are cleared."""
        return _share(self.tn, self.tn + self.fp)

    @property
    def false_positive_rate(self) -> float | None:
        """The share of negatives that are flagged."""
        return _share(self.fp, self.tn + self.fp)

    @property
    def f1(self) -> float | None:
        """The harmonic mean of precision and recall, in a form that needs neither to be defined."""
        return _share(2 * self.tp, 2 * self.tp + self.fp + self.fn)


def total_cost(counts: Confusion, miss: float) -> float:
    """What the mistakes cost, if a false alarm costs 1 and a missed positive costs `miss`."""
    return miss * counts.fn + counts.fp


def with_negatives_times(counts: Confusion, factor: int) -> Confusion:
    """The same test, used where negatives are so many times as common."""
    return Confusion(counts.tp, counts.fn, counts.fp * factor, counts.tn * factor)


def confusion(actual: ArrayLike, scores: ArrayLike, threshold: float) -> Confusion:
    """Count the outcomes at one threshold. `actual` and `scores` are (rows,)."""
    actual, scores = _scored(actual, scores)
    if np.isnan(threshold):
        raise ValueError("threshold must be a number")
    flagged = scores >= threshold
    outcomes = (actual & flagged, actual & ~flagged, ~actual & flagged, ~actual & ~flagged)
    return Confusion(*(int(rows.sum()) for rows in outcomes))


@dataclass(frozen=True)
class Curves:
    """One point for each distinct score, as the threshold falls. All arrays are (points,)."""

    thresholds: Floats
    false_positive_rate: Floats
    recall: Floats
    precision: Floats

    @property
    def roc(self) -> tuple[Floats, Floats]:
        """Recall against the false positive rate, from the corner where nothing is flagged."""
        return np.append(0, self.false_positive_rate), np.append(0, self.recall)

    @property
    def auc(self) -> float:
        """The area under that: how often a positive outscores a negative, a tie counting half."""
        across, up = self.roc
        return float(np.trapezoid(up, across))

    @property
    def precision_steps(self) -> tuple[Floats, Floats]:
        """Precision against recall, as a staircase: a slope between points would be too hopeful."""
        return np.append(0, np.repeat(self.recall, 2)[:-1]), np.repeat(self.precision, 2)

    @property
    def average_precision(self) -> float:
        """The area under that staircase."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)


def curves(actual: ArrayLike, scores: ArrayLike) -> Curves:
    """Lower the threshold past each score in turn. Tied rows are flagged together.

    >>> curves([0, 1, 0, 1], [0.1, 0.5, 0.5, 0.9]).auc
    0.875
    """
    actual, scores = _scored(actual, scores)
    if actual.all() or not actual.any():
        raise ValueError("the curves are undefined without both positives and negatives")
    rising, place = np.unique(scores, return_inverse=True)
    tp, fp = (
        np.bincount(place[rows], minlength=len(rising))[::-1].cumsum() for rows in (actual, ~actual)
    )
    return Curves(rising[::-1], fp / fp[-1], tp / tp[-1], tp / (tp + fp))


@dataclass(frozen=True)
class Reliability:
    """Rows grouped by their predicted chance. Arrays are (groups,), without the empty groups."""

    predicted: Floats  # the mean chance given
    observed: Floats  # the share that were positive
    rows: Integers


def reliability(actual: ArrayLike, chances: ArrayLike, groups: int = 10) -> Reliability:
    """Cut 0 to 1 into equal ranges. A chance on an edge goes into the lower one."""
    actual, chances = _scored(actual, _chances(chances))
    check_count(groups, "groups", 1)
    group = np.searchsorted(np.linspace(0, 1, groups + 1)[1:-1], chances)
    _, place, rows = np.unique(group, return_inverse=True, return_counts=True)
    return Reliability(np.bincount(place, chances) / rows, np.bincount(place, actual) / rows, rows)


def brier_score(actual: ArrayLike, chances: ArrayLike) -> float:
    """The mean squared gap between each chance and what happened, 0 or 1."""
    actual, chances = _scored(actual, _chances(chances))
    return float(np.mean((chances - actual) ** 2))


def sharpened(chances: ArrayLike, power: float) -> Floats:
    """Raise the odds to a power: above 1 is bolder, below 1 more timid. The order is kept.

    >>> sharpened([0.5, 0.75], 2).tolist()
    [0.5, 0.9]
    """
    chances = _chances(chances)
    if not 0 < power <= 100:
        raise ValueError(f"power must be above 0 and at most 100, not {power!r}")
    return chances**power / (chances**power + (1 - chances) ** power)


def predicted_chances(
    features: ArrayLike, actual: ArrayLike, queries: ArrayLike, model: str = "logistic"
) -> Floats:
    """Fit a model to scaled features, and give each query's chance of being positive: (queries,).

    "balanced" is logistic regression that weighs both classes equally, however rare one is.
    "neighbours" is a vote of ten, so many of its scores tie.
    """
    features, actual = as_matrix(features, "features"), _yes_or_no(actual)
    check_same_rows(features=features, actual=actual)
    if actual.all() or not actual.any():
        raise ValueError("training needs both positives and negatives")
    models = {
        "logistic": LogisticRegression(),
        "balanced": LogisticRegression(class_weight="balanced"),
        "neighbours": KNeighborsClassifier(min(NEIGHBOURS, len(features))),
    }
    check_choice(model, "model", models)
    fitted = make_pipeline(StandardScaler(), models[model]).fit(features, actual)
    return fitted.predict_proba(as_matrix(queries, "queries"))[:, 1]


def screening(rows: int, share_ill: float, seed: int) -> tuple[Floats, Booleans]:
    """A made-up blood test, and who is ill. The test is equally good however rare the illness is."""
    check_count(rows, "rows", 1)
    if not 0 <= share_ill <= 1:
        raise ValueError(f"share_ill must be from 0 to 1, not {share_ill!r}")
    ill = np.arange(rows) < round(rows * share_ill)
    return np.random.default_rng(seed).normal(loc=5 + 1.5 * ill), ill


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _yes_or_no(actual: ArrayLike) -> Booleans:
    values = as_vector(actual, "actual")
    if not np.isin(values, (0, 1)).all():
        raise ValueError("actual must hold only true and false, or 1 and 0")
    return values == 1


def _chances(chances: ArrayLike) -> Floats:
    values = as_vector(chances, "chances")
    if values.min() < 0 or values.max() > 1:
        raise ValueError("chances must lie from 0 to 1")
    return values


def _scored(actual: ArrayLike, scores: ArrayLike) -> tuple[Booleans, Floats]:
    actual, scores = _yes_or_no(actual), as_vector(scores, "scores")
    check_same_rows(actual=actual, scores=scores)
    return actual, scores
