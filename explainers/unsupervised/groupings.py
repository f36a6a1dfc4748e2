"""Measure and compare ways of putting points into clusters, whatever made them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from explainers.arrays import Booleans, Floats, Integers, as_labels, as_matrix, check_same_rows


def means(points: ArrayLike, labels: ArrayLike) -> Floats:
    """Each cluster's mean, in the sorted order of the labels: (clusters, features)."""
    points, (names, codes) = as_matrix(points, "points"), as_labels(labels, "labels")
    check_same_rows(points=points, labels=codes)
    members = codes == np.arange(len(names))[:, None]
    return members @ points / members.sum(axis=1, keepdims=True)


def inertia(points: ArrayLike, labels: ArrayLike) -> float:
    """The sum of squared distances from points to the means of their clusters.

    >>> inertia([1, 3, 10], ["a", "a", "b"])
    2.0
    """
    own_means = means(points, labels)[as_labels(labels, "labels")[1]]
    return float(((as_matrix(points, "points") - own_means) ** 2).sum())


def silhouette(points: ArrayLike, labels: ArrayLike) -> float | None:
    """The mean of (b - a) / max(a, b). None for one cluster, or a cluster for every point.

    A point's mean distance to the rest of its cluster is a, and to the next nearest cluster b.
    """
    points, (names, codes) = as_matrix(points, "points"), as_labels(labels, "labels")
    check_same_rows(points=points, labels=codes)
    if not 1 < len(names) < len(points):
        return None
    is_own = codes[:, None] == np.arange(len(names))  # (points, clusters)
    sizes, totals = is_own.sum(axis=0), cdist(points, points) @ is_own
    others = sizes[codes] - 1
    a = totals[is_own] / others.clip(min=1)
    b = np.where(is_own, np.inf, totals / sizes).min(axis=1)
    # By convention, a point alone in its cluster scores 0.
    scored = (others > 0) & (a != b)
    return float(np.divide(b - a, np.maximum(a, b), out=0 * a, where=scored).mean())


def renumbered(labels: ArrayLike, reference: ArrayLike) -> Integers:
    """The same clusters, numbered to agree with the reference on as many points as can be.

    A cluster's number means nothing, so this comes before any comparison.

    >>> renumbered([1, 1, 0, 2], [0, 0, 1, 1]).tolist()
    [0, 0, 1, 2]
    """
    codes, _, overlaps = _overlaps(labels, reference)
    return linear_sum_assignment(overlaps, maximize=True)[1][codes]


def steadied(clusterings: Iterable[ArrayLike]) -> list[Integers]:
    """Ever finer clusterings, numbered from 0 so that each agrees with the last where it can.

    >>> [labels.tolist() for labels in steadied([[0, 0, 0, 1], [2, 2, 1, 0]])]
    [[0, 0, 0, 1], [0, 0, 2, 1]]
    """
    found: list[Integers] = []
    for labels in clusterings:
        found.append(renumbered(labels, found[-1] if found else labels))
    return found


def agreement(labels: ArrayLike, groups: ArrayLike) -> float:
    """The share of points in the right cluster, when clusters and groups pair off at their best."""
    return float((renumbered(labels, groups) == as_labels(groups, "groups")[1]).mean())


def strays(finer: ArrayLike, coarser: ArrayLike) -> Booleans:
    """The points that come from another coarse cluster than most of their fine cluster does.

    There are none when the fine clusters nest inside the coarse ones.
    """
    codes, origins, overlaps = _overlaps(finer, coarser)
    return overlaps.argmax(axis=1)[codes] != origins


def _overlaps(labels: ArrayLike, reference: ArrayLike) -> tuple[Integers, Integers, Floats]:
    codes, others = as_labels(labels, "labels")[1], as_labels(reference, "reference")[1]
    check_same_rows(labels=codes, reference=others)
    overlaps = np.zeros((max(codes.max(), others.max()) + 1,) * 2)
    np.add.at(overlaps, (codes, others), 1)
    return codes, others, overlaps
