"""Logistic regression, and the perceptron that came before it.

Both give a row a score: a weighted sum of its features, plus a bias. The perceptron looks only at
the score's sign. Logistic regression turns it into a probability with the sigmoid.

A model's parameters are its bias and then its weights. Targets are 0 or 1.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog
from scipy.special import expit

from explainers.arrays import Floats, Integers, as_matrix, as_vector, check_count, check_same_rows
from explainers.training.gradient_descent import predictions


def probabilities(parameters: ArrayLike, features: ArrayLike) -> Floats:
    """Each model's probability of class 1: (..., 1 + features) and (rows, features) to (..., rows).

    >>> probabilities([0, 1], [0, np.log(3)]).round(2).tolist()
    [0.5, 0.75]
    """
    return expit(predictions(parameters, features))


def log_loss(parameters: ArrayLike, features: ArrayLike, target: ArrayLike) -> Floats:
    """The mean of -ln(the probability given to a row's own class), for each model: (...)."""
    _, signs = _prepared(features, target)
    # This form of -ln(sigmoid) stays exact where the probability itself would round to 0 or 1.
    return np.logaddexp(0, -signs * predictions(parameters, features)).mean(axis=-1)


def likelihood_per_row(parameters: ArrayLike, features: ArrayLike, target: ArrayLike) -> Floats:
    """The likelihood's n-th root, for n rows: the geometric mean of their probabilities, (...)."""
    return np.exp(-log_loss(parameters, features, target))


def error_rate(parameters: ArrayLike, features: ArrayLike, target: ArrayLike) -> Floats:
    """The share of rows on the wrong side of each model's boundary: (...)."""
    _, signs = _prepared(features, target)
    return ((predictions(parameters, features) > 0) != (signs > 0)).mean(axis=-1)


def descend(
    features: ArrayLike,
    target: ArrayLike,
    start: ArrayLike,
    learning_rate: float,
    steps: int,
    alpha: float = 0,
) -> Floats:
    """Gradient descent on log loss + alpha × the sum of squared weights: (steps + 1, 1 + features)."""
    design, signs = _prepared(features, target)
    check_count(steps, "steps", 0)
    if not learning_rate > 0 or not alpha >= 0:
        raise ValueError(
            f"learning_rate must be above 0 and alpha at least 0, not {learning_rate} and {alpha}"
        )
    path = np.empty((steps + 1, design.shape[1]))
    path[0] = _start(start, design)
    target, averaging = (signs + 1) / 2, design.T / len(design)
    penalty = np.r_[0, np.full(design.shape[1] - 1, 2 * alpha)]  # the bias is free
    for step in range(steps):
        probability = expit(design @ path[step])  # the sigmoid, 1 / (1 + e ** -score)
        gradient = averaging @ (probability - target) + penalty * path[step]
        path[step + 1] = path[step] - learning_rate * gradient
    return path


def fit_many(tables: ArrayLike, target: ArrayLike, c: float = 1) -> Floats:
    """What scikit-learn's LogisticRegression(C=c) finds, for many tables at once.

    `tables` is (tables, rows, features), all with the same `target`, (rows,). The result is
    (tables, 1 + features). Newton's method uses the cost's curvature, and so needs few steps.
    """
    tables = np.asarray(tables, dtype=float)
    if tables.ndim != 3 or not np.isfinite(tables).all() or not c > 0:
        raise ValueError("tables must be finite, (tables, rows, features), and c above 0")
    _, signs = _prepared(tables[0], target)
    if len(set(signs)) < 2:
        raise ValueError("target must hold both classes")
    rows = np.insert(tables, 0, 1, axis=2) * signs[:, None]
    charge = np.r_[0, np.full(tables.shape[2], 1 / c)]
    parameters = np.zeros((len(tables), len(charge)))
    moving = np.arange(len(tables))
    for _ in range(100):
        current = parameters[moving]
        misses = expit(rows @ -current[..., None])
        gradient = charge * current - (misses.mT @ rows)[:, 0]
        curvature = (rows * (misses * (1 - misses))).mT @ rows + np.diag(charge + 1e-12)
        step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
        # The curvature holds only nearby, so a step that expects a large gain is shortened.
        decrement = (gradient * step).sum(axis=1, keepdims=True)
        parameters[moving] -= step / np.sqrt(np.maximum(decrement / len(signs), 1))
        if not (is_moving := decrement[:, 0] > 1e-8).any():
            break
        if not is_moving.all():
            moving, rows = moving[is_moving], rows[is_moving]
    return parameters


@dataclass(frozen=True)
class Corrections:
    """A perceptron's run. Once every row is right, it stands still."""

    parameters: Floats  # (steps + 1, 1 + features)
    next_rows: Integers  # (steps + 1,) the wrong row that it meets next, or -1 if there is none


def perceptron(features: ArrayLike, target: ArrayLike, start: ArrayLike, steps: int) -> Corrections:
    """Go round the rows in order. At each wrong one, add it to the weights, or subtract it for a 0.

    >>> perceptron([-1, 2], [0, 1], start=[0, -1], steps=2).parameters.tolist()
    [[0.0, -1.0], [-1.0, 0.0], [0.0, 2.0]]
    """
    design, signs = _prepared(features, target)
    check_count(steps, "steps", 0)
    signed = design * signs[:, None]
    parameters, row = _start(start, design), -1
    path, next_rows = [], []
    for _ in range(steps + 1):
        wrong = np.flatnonzero(signed @ parameters <= 0)
        row = wrong[np.searchsorted(wrong, row + 1) % len(wrong)] if len(wrong) else -1
        path.append(parameters)
        next_rows.append(row)
        if row >= 0:
            parameters = parameters + signed[row]
    return Corrections(np.array(path), np.array(next_rows))


def is_separable(features: ArrayLike, target: ArrayLike) -> bool:
    """Whether some flat boundary has every row strictly on its own side."""
    design, signs = _prepared(features, target)
    nothing, ones = np.zeros(design.shape[1]), np.ones(len(design))
    return bool(linprog(nothing, -design * signs[:, None], -ones, bounds=(None, None)).success)


@dataclass(frozen=True)
class SideView:
    """Models seen along their boundaries, so that only the direction of the weights is left."""

    sizes: Floats  # (models,) the length of the weights, which is the sigmoid's steepness
    biases: Floats  # (models,)
    positions: Floats  # (models, rows) how far each row lies in the direction of the weights

    def sigmoids(self, positions: ArrayLike) -> Floats:
        """Each model's probability of class 1 at these positions: (models, positions)."""
        return expit(self.sizes[:, None] * np.asarray(positions) + self.biases[:, None])


def side_view(parameters: ArrayLike, features: ArrayLike) -> SideView:
    """Look at (models, 1 + features) from the side."""
    parameters, features = as_matrix(parameters, "parameters"), as_matrix(features, "features")
    sizes = np.linalg.norm(parameters[:, 1:], axis=1)
    directions = parameters[:, 1:] / sizes.clip(min=1e-100)[:, None]
    return SideView(sizes, parameters[:, 0], directions @ features.T)


def _prepared(features: ArrayLike, target: ArrayLike) -> tuple[Floats, Floats]:
    """The features after a column of ones for the bias, and the target as -1 or 1."""
    features, target = as_matrix(features, "features"), as_vector(target, "target")
    check_same_rows(features=features, target=target)
    if not np.isin(target, (0, 1)).all():
        raise ValueError("target must hold only 0 and 1")
    return np.insert(features, 0, 1, axis=1), 2 * target - 1


def _start(start: ArrayLike, design: Floats) -> Floats:
    start = as_vector(start, "start")
    if len(start) != design.shape[1]:
        raise ValueError(f"start must hold a bias and {design.shape[1] - 1} weights")
    return start
