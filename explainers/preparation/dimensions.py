"""The curse of dimensionality: what many columns do to distances, volumes and nearest neighbours."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from explainers.arrays import (
    Booleans,
    Floats,
    Integers,
    as_matrix,
    as_vector,
    check_choice,
    check_count,
)
from explainers.models import knn, trees
from explainers.models.knn import POWERS


@dataclass(frozen=True)
class Box:
    """A cube in the middle of the unit cube, with a fixed share of its volume, as columns are added."""

    sides: Floats  # (columns,) its side in 1, 2, 3... dimensions
    inside: Booleans  # (columns, rows)


def cloud(rows: int, columns: int, seed: int, hidden: int | None = None) -> Floats:
    """Random points, (rows, columns), with every column uniform from 0 to 1 and independent.

    With `hidden`, only that many such values are drawn for each row, and every column is a mix of
    them. The points then lie on a flat sheet, however many columns describe it.
    """
    check_count(rows, "rows", 1)
    check_count(columns, "columns", 1)
    random = np.random.default_rng(seed)
    if hidden is None:
        return random.random((rows, columns))
    check_count(hidden, "hidden", 1)
    return random.random((rows, hidden)) @ random.normal(size=(hidden, columns))


def growing_distances(points: ArrayLike, query: ArrayLike, metric: str = "euclidean") -> Floats:
    """Each point's distance from the query in the first 1, 2, 3... columns: (columns, rows).

    >>> growing_distances([[3, 4]], [0, 0]).tolist()
    [[3.0], [5.0]]
    """
    points, query = as_matrix(points, "points"), as_vector(query, "query")
    check_choice(metric, "metric", POWERS)
    if points.shape[1] != len(query):
        raise ValueError(f"points have {points.shape[1]} columns, the query {len(query)}")
    power = POWERS[metric]
    return (np.abs(points - query) ** power).cumsum(axis=1).T ** (1 / power)


def nearest_over_farthest(distances: ArrayLike) -> Floats:
    """The smallest over the largest of each row of (cases, points). At 1, "nearest" means nothing."""
    distances = as_matrix(distances, "distances")
    if (distances < 0).any() or not distances.any(axis=1).all():
        raise ValueError("distances must not be negative, nor all be zero")
    return distances.min(axis=1) / distances.max(axis=1)


def central_box(points: ArrayLike, share: float) -> Box:
    """The box with this share of the volume, and which points of the unit cube fall in it.

    A cube's volume is its side to the power of the dimensions, so the side is that root of the share.

    >>> central_box([[0.5, 0.9]], 0.25).sides.tolist()
    [0.25, 0.5]
    """
    if not 0 < share <= 1:
        raise ValueError(f"share must be above 0 and at most 1, not {share}")
    reach = _reach(points)
    sides = share ** (1 / np.arange(1, len(reach) + 1))
    return Box(sides, reach <= sides[:, None] / 2)


def near_a_wall(points: ArrayLike, depth: float) -> tuple[Floats, Floats]:
    """The share of the unit cube within `depth` of a wall, in 1, 2, 3... dimensions.

    Returns the exact share, and the share of these points: each (columns,).
    """
    if not 0 <= depth <= 0.5:
        raise ValueError(f"depth must be from 0 to 0.5, not {depth}")
    reach = _reach(points)
    return 1 - (1 - 2 * depth) ** np.arange(1, len(reach) + 1), (reach > 0.5 - depth).mean(axis=1)


def padded(scaled_features: ArrayLike, extra: int, seed: int, *, copies: bool = False) -> Floats:
    """The features, (rows, columns), followed by `extra` columns of normal noise of variance 1.

    With `copies`, each new column is a fresh noisy reading of one feature, taken in turn: half of
    its variance is that feature's, and half is noise.
    """
    features = as_matrix(scaled_features, "scaled_features")
    check_count(extra, "extra", 0)
    # Drawn a column at a time, so that asking for more leaves the earlier ones as they were.
    added = np.random.default_rng(seed).normal(size=(extra, len(features))).T
    if copies:
        added = (added + features[:, np.arange(extra) % features.shape[1]]) / np.sqrt(2)
    return np.hstack([features, added])


@dataclass(frozen=True)
class Widening:
    """Two models on ever more of a table's columns, judged on held-back rows."""

    neighbours: Integers  # (widths, held rows, k) places among the training rows
    wrong: Booleans  # (widths, held rows) where those neighbours vote wrongly
    tree_errors: Floats  # (widths,)

    @property
    def retained(self) -> Floats:
        """The share of the neighbours that were neighbours at the first width too: (widths,)."""
        near = self.neighbours
        return (near[..., None] == near[0][:, None]).any(axis=3).mean(axis=(1, 2))


def widen(
    table: Floats,
    codes: Integers,
    split: tuple[Integers, Integers],
    widths: Iterable[int],
    k: int,
    depth: int,
) -> Widening:
    """Fit k nearest neighbours and a tree to the first so many columns of (rows, columns).

    `codes` is each row's class, from 0. `split` is the training rows, and those held back.
    """
    train, held = split
    tables = [table[:, :width] for width in widths]
    near = np.array([knn.nearest(part[train], part[held], k) for part in tables])
    votes = np.eye(codes.max() + 1)[codes[train][near]].sum(axis=2)
    leaves = [
        trees.fit(part[train], codes[train], depth=depth).votes(part[held]) for part in tables
    ]
    return Widening(
        near, votes.argmax(axis=2) != codes[held], trees.error_rate(leaves, codes[held])
    )


def _reach(points: ArrayLike) -> Floats:
    """Each point's largest gap from the middle among the first 1, 2, 3... columns: (columns, rows)."""
    return np.maximum.accumulate(np.abs(as_matrix(points, "points") - 0.5), axis=1).T
