"""k-nearest neighbours: the k training points closest to a query vote on its class.

`predict` is the whole algorithm. The rest answers every k at once, by sorting the neighbours once:
the votes at k are those at k - 1 and one more.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from explainers.arrays import (
    Floats,
    Integers,
    as_labels,
    as_matrix,
    check_choice,
    check_count,
    check_same_rows,
)

# Both are (sum of |difference| ** power) ** (1 / power).
POWERS = {"euclidean": 2, "manhattan": 1}


@dataclass(frozen=True)
class Neighbourhood:
    """One query's neighbours, nearest first."""

    rows: Integers  # (points,) their rows among the training points
    distances: Floats  # (points,)
    outlines: Floats  # (points, corners, 2) the closed curve of places exactly that far away


def predict(features: Floats, target: np.ndarray, query: Floats, k: int, power: int = 2) -> Any:
    """The class that wins the vote of the k rows nearest to one query.

    `features` is (rows, features), `target` is (rows,) and `query` is (features,). A `power` of 2
    gives Euclidean distance, and 1 gives Manhattan. A tie goes to the class that sorts first.

    >>> str(predict(np.array([[0], [1], [5]]), np.array(["a", "b", "b"]), np.array([0.2]), k=3))
    'b'
    """
    distances = (np.abs(features - query) ** power).sum(axis=1) ** (1 / power)
    voters = distances.argsort()[:k]
    classes, votes = np.unique(target[voters], return_counts=True)
    return classes[votes.argmax()]


def nearest(points: ArrayLike, queries: ArrayLike, k: int, metric: str = "euclidean") -> Integers:
    """The rows of each query's k nearest points, nearest first: (queries, k).

    Points at distances that are equal, but for rounding, come in no promised order.
    """
    points, queries = as_matrix(points, "points"), as_matrix(queries, "queries")
    check_count(k, "k", 1, len(points))
    check_choice(metric, "metric", POWERS)
    if points.shape[1] != queries.shape[1]:
        raise ValueError(f"points have {points.shape[1]} columns, queries {queries.shape[1]}")
    if 8 * k < len(points):
        # A tree finds a few neighbours without measuring the distance to every point.
        return KDTree(points).query(queries, k, p=POWERS[metric])[1].reshape(-1, k)
    distances = cdist(queries, points, "cityblock" if metric == "manhattan" else "sqeuclidean")
    # `sort` is three times quicker than `argsort`, so each distance carries its row in its last bits.
    last_bits = 2 ** len(points).bit_length() - 1
    tagged = distances.view(np.int64)
    tagged &= ~last_bits
    tagged |= np.arange(len(points))
    tagged.sort(axis=1)
    return tagged[:, :k] & last_bits


def vote_counts(
    points: ArrayLike, labels: ArrayLike, queries: ArrayLike, max_k: int, metric: str = "euclidean"
) -> np.ndarray:
    """Each class's votes for k = 1 to max_k: (max_k, queries, classes), classes sorted."""
    points = as_matrix(points, "points")
    classes, codes = as_labels(labels, "labels")
    check_same_rows(points=points, labels=codes)
    check_count(max_k, "max_k", 1, len(points))
    ballots = np.eye(len(classes), dtype=np.int16 if max_k < 2**15 else np.int64)[codes]
    votes = ballots.take(nearest(points, queries, max_k, metric).T, axis=0)
    for k in range(1, max_k):
        votes[k] += votes[k - 1]
    return votes


def vote_shares(
    points: ArrayLike, labels: ArrayLike, queries: ArrayLike, max_k: int, metric: str = "euclidean"
) -> Floats:
    """Each class's share of the vote for k = 1 to max_k: (max_k, queries, classes), classes sorted.

    `points` is (rows, features), `labels` is (rows,) and `queries` is (queries, features).
    `metric` is "euclidean" or "manhattan".

    >>> vote_shares([[0], [1], [5]], ["a", "b", "b"], [[0.2]], max_k=2)[:, 0].tolist()
    [[1.0, 0.0], [0.5, 0.5]]
    """
    counts = vote_counts(points, labels, queries, max_k, metric)
    return counts / np.arange(1, max_k + 1)[:, None, None]


def error_rates(
    points: ArrayLike,
    labels: ArrayLike,
    queries: ArrayLike,
    answers: ArrayLike,
    max_k: int,
    metric: str = "euclidean",
) -> Floats:
    """The share of queries whose vote differs from their answer, for k = 1 to max_k: (max_k,).

    A tied vote goes to the class that sorts first, as in scikit-learn.
    """
    classes, _ = as_labels(labels, "labels")
    predicted = classes[vote_counts(points, labels, queries, max_k, metric).argmax(axis=2)]
    answers = np.ravel(answers)
    check_same_rows(queries=predicted[0], answers=answers)
    return (predicted != answers).mean(axis=1)


def neighbourhood(points: ArrayLike, query: ArrayLike, metric: str = "euclidean") -> Neighbourhood:
    """All the points of a plane in order of distance from one query, with a curve through each.

    The curves are circles by Euclidean distance and diamonds by Manhattan distance.
    """
    points, query = as_matrix(points, "points"), as_matrix(query, "query").reshape(1, -1)
    if points.shape[1] != 2:
        raise ValueError(f"points must have 2 columns, not {points.shape[1]}")
    rows = nearest(points, query, len(points), metric)[0]
    distances = np.linalg.norm(points[rows] - query, POWERS[metric], axis=1)
    angles = np.linspace(0, 2 * np.pi, 49 if metric == "euclidean" else 5)
    unit_curve = np.column_stack([np.cos(angles), np.sin(angles)])
    return Neighbourhood(rows, distances, query + distances[:, None, None] * unit_curve)
