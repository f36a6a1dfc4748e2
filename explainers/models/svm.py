"""Support vector machines: the boundary with the widest margin, for a price C on rows inside it.

scikit-learn finds a weight, the dual coefficient, for each training row.
A query's score is the weighted sum of its similarities to the rows, plus a bias.
Only the support vectors have weights other than 0.
"""

import warnings
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from explainers.arrays import (
    Booleans,
    Floats,
    Integers,
    as_labels,
    as_matrix,
    as_vector,
    check_count,
    check_same_rows,
)
from explainers.models._refitting import RefittedSVC

# A large C on overlapping classes can keep the solver busy for minutes, so it is cut short.
MOST_STEPS = 15_000


@dataclass(frozen=True)
class Kernel:
    """A measure of similarity: "linear", "poly" with a degree, or "rbf" with a gamma."""

    name: str = "linear"
    degree: int = 3
    gamma: float = 1.0

    def __post_init__(self) -> None:
        if self.name not in ("linear", "poly", "rbf"):
            raise ValueError(f"a kernel is linear, poly or rbf, not {self.name!r}")
        if not 0 < self.gamma < np.inf:
            raise ValueError(f"gamma must be above 0, not {self.gamma!r}")
        check_count(self.degree, "degree", 1)

    @property
    def options(self) -> dict[str, str | float]:
        """The same kernel, as arguments of scikit-learn's SVC."""
        own: dict[str, dict[str, float]] = {
            "linear": {},
            "poly": {"degree": self.degree, "gamma": self.gamma, "coef0": 1},
            "rbf": {"gamma": self.gamma},
        }
        return {"kernel": self.name, **own[self.name]}

    def between(self, first: ArrayLike, second: ArrayLike) -> Floats:
        """Each row of one table's similarity to each of another's: (first rows, second rows).

        >>> Kernel("poly", degree=2).between([[1, 2]], [[3, 0]]).tolist()
        [[16.0]]
        """
        first, second = as_matrix(first, "first"), as_matrix(second, "second")
        if self.name == "rbf":
            # Numbers too small to matter are also very slow to multiply.
            return np.exp(-np.minimum(self.gamma * cdist(first, second, "sqeuclidean"), 200))
        products = first @ second.T
        if self.name == "linear":
            return products
        base = self.gamma * products + 1
        result = base.copy()
        for _ in range(self.degree - 1):  # many times faster than a general power
            result *= base
        return result


@dataclass(frozen=True)
class Machines:
    """One machine for each C, on the same rows. A score above 0 means the second class."""

    kernel: Kernel
    points: Floats  # (rows, features)
    signs: Floats  # (rows,) -1 for the first class, and 1 for the second
    dual_coefficients: Floats  # (machines, rows) each row's weight, with its class's sign
    biases: Floats  # (machines,)
    finished: Booleans  # (machines,) false where the solver was cut short

    @property
    def support(self) -> Booleans:
        """Which rows are support vectors: (machines, rows)."""
        return self.dual_coefficients != 0

    @property
    def weights(self) -> Floats:
        """A linear machine's weight on each feature: (machines, features)."""
        if self.kernel.name != "linear":
            raise ValueError("only a linear machine has a weight for each feature")
        return self.dual_coefficients @ self.points

    @property
    def widths(self) -> Floats:
        """The distance between the scores -1 and 1 of a linear machine: (machines,)."""
        return 2 / np.linalg.norm(self.weights, axis=1).clip(min=1e-100)

    @property
    def functional_margins(self) -> Floats:
        """Each training row's score times its class's sign, y f(x): (machines, rows)."""
        return self.signs * self.scores(self.points)

    def scores(self, queries: ArrayLike) -> Floats:
        """Each machine's score for each query: (machines, queries)."""
        return (
            self.dual_coefficients @ self.kernel.between(self.points, queries)
            + self.biases[:, None]
        )

    def error_rates(self, queries: ArrayLike, codes: ArrayLike) -> Floats:
        """The share of queries on the wrong side, given their classes as 0 or 1: (machines,)."""
        return ((self.scores(queries) > 0) != np.asarray(codes)).mean(axis=1)


def fit(
    features: ArrayLike,
    target: ArrayLike,
    cs: ArrayLike,
    kernel: Kernel | None = None,
    most_steps: int = MOST_STEPS,
) -> Machines:
    """A machine for each C. The kernel is linear unless one is given.

    >>> fit([0, 1, 4, 9], ["a", "a", "b", "b"], [100]).widths.round(3).tolist()
    [3.0]
    """
    features, cs, kernel = as_matrix(features, "features"), as_vector(cs, "cs"), kernel or Kernel()
    classes, codes = as_labels(target, "target")
    check_same_rows(features=features, target=codes)
    if len(classes) != 2:
        raise ValueError(f"target must hold two classes, not {len(classes)}")
    if cs.min() <= 0:
        raise ValueError(f"C must be above 0, not {cs.min():g}")
    check_count(most_steps, "most_steps", 1)
    model = RefittedSVC(max_iter=most_steps, **kernel.options)
    dual_coefficients = np.zeros((len(cs), len(features)))
    biases, finished = np.zeros(len(cs)), np.zeros(len(cs), dtype=bool)
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(assume_finite=True, skip_parameter_validation=True),  # checked above
    ):
        for place, c in enumerate(cs):
            model.C = c
            model.fit(features, codes)
            dual_coefficients[place, model.support_] = model.dual_coef_[0]
            biases[place], finished[place] = model.intercept_[0], model.fit_status_ == 0
    return Machines(kernel, features, 2.0 * codes - 1, dual_coefficients, biases, finished)


def smo(gram: Floats, signs: Floats, c: float, tolerance: float = 1e-6) -> tuple[Floats, float]:
    """Sequential minimal optimisation: a plain version of the solver behind `fit`.

    `gram` is the kernel between the training rows, (rows, rows), and `signs` their classes, -1 or 1.
    Gives the dual coefficients and the bias: the rows' scores are `gram @ dual + bias`.
    """
    dual = np.zeros(len(signs))
    lowest, highest = np.minimum(0, c * signs), np.maximum(0, c * signs)
    while True:
        # For each row, the bias that would put it exactly on its edge of the margin.
        biases = signs - gram @ dual
        up = np.where(dual < highest, biases, -np.inf).argmax()
        down = np.where(dual > lowest, biases, np.inf).argmin()
        gap = biases[up] - biases[down]
        if gap < tolerance:
            return dual, float(biases[up] + biases[down]) / 2
        # Move the two rows that disagree most, until they agree or one meets its limit.
        curvature = max(gram[up, up] + gram[down, down] - 2 * gram[up, down], 1e-12)
        step = min(gap / curvature, highest[up] - dual[up], dual[down] - lowest[down])
        dual[up] += step
        dual[down] -= step


@dataclass(frozen=True)
class Streets:
    """For each angle, the widest strip that runs that way between two classes in a plane."""

    facing: Floats  # (angles, 2) a step of length 1 across the strip, towards the second class
    kerbs: Floats  # (angles, 2) how many such steps lead from the origin to each of its edges
    touching: Integers  # (angles, 2) the row of each class that stops it widening

    @property
    def widths(self) -> Floats:
        """The gap between the edges, below 0 where no line at that angle parts the classes."""
        return self.kerbs[:, 1] - self.kerbs[:, 0]


def streets(features: ArrayLike, target: ArrayLike, angles: ArrayLike) -> Streets:
    """`angles` are degrees from the first axis. Looking that way, the second class is on the right.

    >>> streets([[0, 0], [3, 4]], ["a", "b"], [90, 180]).widths.round(3).tolist()
    [3.0, 4.0]
    """
    features, (classes, codes) = as_matrix(features, "features"), as_labels(target, "target")
    check_same_rows(features=features, target=codes)
    if len(classes) != 2 or features.shape[1] != 2:
        raise ValueError("a street needs two classes and two features")
    turns = np.radians(as_vector(angles, "angles"))
    facing = np.column_stack([np.sin(turns), -np.cos(turns)])
    across = facing @ features.T
    last = np.where(codes == 0, across, -np.inf).argmax(axis=1)
    first = np.where(codes == 1, across, np.inf).argmin(axis=1)
    touching = np.column_stack([last, first])
    return Streets(facing, np.take_along_axis(across, touching, axis=1), touching)


def angle_of(weights: ArrayLike) -> float:
    """The angle of the line that two weights draw, from 0 to 360 degrees, as `streets` takes it."""
    first, second = as_vector(weights, "weights")
    return float(np.degrees(np.arctan2(first, -second)) % 360)


def hinge(functional_margins: ArrayLike) -> Floats:
    """The slack: how far each functional margin falls short of 1.

    >>> hinge([2, 0.5, -1]).tolist()
    [0.0, 0.5, 2.0]
    """
    return np.maximum(0, 1 - np.asarray(functional_margins, dtype=float))


def lifted(features: ArrayLike, lift: float) -> Floats:
    """The points with one more feature: `lift` times their squared distance from the origin."""
    features = as_matrix(features, "features")
    return np.column_stack([features, lift * (features**2).sum(axis=1)])


def box_edges(low: ArrayLike, high: ArrayLike) -> Floats:
    """The edges of the box between two opposite corners: (12, 2 ends, 3)."""
    corners = np.array(list(product(*np.column_stack([low, high]))), dtype=float)
    return corners[[(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]]


def section(weights: ArrayLike, bias: float, edges: Floats) -> Floats:
    """Where the plane of score 0 cuts a box's edges, in order round it: (0 to 6 corners, 3)."""
    weights = as_vector(weights, "weights")
    scores = edges @ weights + bias
    cut = (scores[:, 0] > 0) != (scores[:, 1] > 0)
    if not cut.any():
        return np.empty((0, 3))
    shares = scores[cut, :1] / (scores[cut, :1] - scores[cut, 1:])
    corners = edges[cut, 0] + shares * (edges[cut, 1] - edges[cut, 0])
    across, up = np.delete(corners - corners.mean(axis=0), np.abs(weights).argmax(), axis=1).T
    return corners[np.arctan2(up, across).argsort()]


def seen_from(places: ArrayLike, tilt: float, turn: float = 25) -> Floats:
    """(..., 3) as seen on a page, (..., 2), from `tilt` degrees above the side: 90 looks down."""
    up, around = np.radians([tilt, turn])
    right = [np.cos(around), -np.sin(around), 0]
    upward = [np.sin(around) * np.sin(up), np.cos(around) * np.sin(up), np.cos(up)]
    return np.asarray(places, dtype=float) @ np.transpose([right, upward])
