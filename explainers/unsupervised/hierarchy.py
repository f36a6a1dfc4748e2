"""Hierarchical clustering: a tree of clusters, from single points up to one that holds them all.

Trees are kept as SciPy keeps them. The n points are nodes 0 to n - 1, and merge i makes node n + i.
"""

import heapq
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import linkage as scipy_linkage
from scipy.spatial.distance import cdist

from explainers.arrays import Floats, Integers, as_matrix, check_choice, check_count
from explainers.unsupervised import kmeans

LINKAGES = ("single", "complete", "average", "ward")


@dataclass(frozen=True)
class Tree:
    """Merges, lowest first."""

    children: Integers  # (points - 1, 2) the two nodes that each merge joins
    heights: Floats  # (points - 1,)

    @property
    def size(self) -> int:
        """The number of points."""
        return len(self.heights) + 1

    @cached_property
    def members(self) -> list[list[int]]:
        """The points under each node, from left to right."""
        members = [[point] for point in range(self.size)]
        for left, right in self.children:
            members.append(members[left] + members[right])
        return members

    @cached_property
    def lineages(self) -> Integers:
        """A number for each node, which the larger side of a merge passes up: (nodes,).

        The lineages that grow largest get the lowest numbers.
        """
        sizes = np.array([len(points) for points in self.members])
        last_nodes = np.arange(len(sizes))
        for merge, pair in reversed(list(enumerate(self.children))):
            last_nodes[pair[sizes[pair].argmax()]] = last_nodes[self.size + merge]
        ends = sorted(set(last_nodes), key=lambda node: (-sizes[node], -node))
        numbers = np.zeros(len(sizes), dtype=np.intp)
        numbers[ends] = np.arange(len(ends))
        return numbers[last_nodes]

    def count_at(self, height: float) -> int:
        """How many clusters a cut at this height leaves."""
        return self.size - int(np.searchsorted(self.heights, height, side="right"))

    def cut(self, clusters: int) -> Integers:
        """The lineage of the cluster that each node is in, or -1 above the cut: (nodes,)."""
        check_count(clusters, "clusters", 1, self.size)
        made = self.size - clusters
        labels = self.lineages.tolist()
        for merge, (left, right) in reversed(list(enumerate(self.children[:made].tolist()))):
            labels[left] = labels[right] = labels[self.size + merge]
        return np.array(labels[: self.size + made] + [-1] * (clusters - 1))

    def labels(self, clusters: int) -> Integers:
        """Each point's cluster, when there are so many: (points,)."""
        return self.cut(clusters)[: self.size]

    def sides(self, merge: int) -> tuple[list[int], list[int]]:
        """The points of the two clusters that a merge joins."""
        left, right = self.children[merge]
        return self.members[left], self.members[right]

    def layout(self) -> Floats:
        """Where a dendrogram puts each node, as (place, height): (nodes, 2)."""
        places = np.argsort(self.members[-1]).astype(float).tolist()
        for left, right in self.children:
            places.append((places[left] + places[right]) / 2)
        return np.column_stack([places, np.append(np.zeros(self.size), self.heights)])


def cluster_distance(first: Floats, second: Floats, linkage: str) -> float:
    """How far apart two clusters are. Each is (points, features)."""
    if linkage == "ward":
        sizes = 2 * len(first) * len(second) / (len(first) + len(second))
        return float(np.sqrt(sizes) * np.linalg.norm(first.mean(axis=0) - second.mean(axis=0)))
    pairs = cdist(first, second)
    return float({"single": pairs.min(), "complete": pairs.max(), "average": pairs.mean()}[linkage])


def agglomerate(points: Floats, linkage: str, count: int) -> tuple[list[list[int]], list[float]]:
    """Merge the two closest clusters until `count` are left: their rows, and each merge's height.

    This is the plain version of `bottom_up`.

    >>> agglomerate(np.array([[0], [1], [5]]), "single", 2)
    ([[2], [0, 1]], [1.0])
    """
    clusters, heights = [[row] for row in range(len(points))], []
    while len(clusters) > count:
        height, first, second = min(
            (cluster_distance(points[first], points[second], linkage), first, second)
            for first, second in combinations(clusters, 2)
        )
        clusters = [rows for rows in clusters if rows not in (first, second)] + [first + second]
        heights.append(height)
    return clusters, heights


def divide(points: Floats, count: int) -> list[Integers]:
    """Split the cluster of most inertia until there are `count`. The plain version of `top_down`."""
    clusters = [np.arange(len(points))]
    while len(clusters) < count:
        clusters.sort(key=lambda rows: (points[rows].var(axis=0).sum() * len(rows), len(rows)))
        clusters += _halves(points, clusters.pop())
    return clusters


def bottom_up(points: ArrayLike, linkage: str) -> Tree:
    """Merge the two closest clusters until one is left. The linkage says what closest means.

    >>> bottom_up([0, 1, 5], "complete").heights.tolist()
    [1.0, 5.0]
    """
    points = _two_or_more(points)
    check_choice(linkage, "linkage", LINKAGES)
    merges = scipy_linkage(points, linkage)
    return Tree(merges[:, :2].astype(np.intp), merges[:, 2])


def top_down(points: ArrayLike) -> Tree:
    """Split the cluster of most inertia in two by k-means, until every point is alone.

    A split's height is that inertia. Each k-means starts from the cluster's two farthest points.
    """
    points = _two_or_more(points)
    count = len(points)
    children, heights = np.zeros((count - 1, 2), dtype=np.intp), np.zeros(count - 1)

    def spread(rows: Integers) -> float:
        return float(points[rows].var(axis=0).sum() * len(rows))

    # Each entry is (minus its inertia, the merge above it, its side of that merge, its rows).
    waiting = [(-spread(np.arange(count)), count, 0, np.arange(count))]
    for merge in reversed(range(count - 1)):
        priority, parent, side, rows = heapq.heappop(waiting)
        heights[merge] = -priority
        if parent < count:
            children[parent, side] = count + merge
        for side, half in enumerate(_halves(points, rows)):
            if len(half) == 1:
                children[merge, side] = half[0]
            else:
                heapq.heappush(waiting, (-spread(half), merge, side, half))
    return Tree(children, heights)


def measured_between(first: ArrayLike, second: ArrayLike, linkage: str) -> Floats:
    """The strokes that a linkage measures between two clusters: (strokes, 2 ends, features).

    Single takes the shortest, complete the longest, and average the mean of all. Ward takes the one
    between the means, times sqrt(2ab / (a + b)) for clusters of a and b points.
    """
    first, second = as_matrix(first, "first"), as_matrix(second, "second")
    check_choice(linkage, "linkage", LINKAGES)
    if linkage == "ward":
        return np.array([[first.mean(axis=0), second.mean(axis=0)]])
    lengths = cdist(first, second)
    chosen = {"single": [lengths.argmin()], "complete": [lengths.argmax()]}
    starts, ends = np.unravel_index(chosen.get(linkage, np.arange(lengths.size)), lengths.shape)
    return np.stack([first[starts], second[ends]], axis=1)


def bridges(points: ArrayLike, tree: Tree) -> Integers:
    """For each merge, the closest two points from its two sides: (merges, 2)."""
    points = as_matrix(points, "points")
    if len(points) != tree.size:
        raise ValueError(f"the tree has {tree.size} points, not {len(points)}")
    pairs = []
    for left, right in map(tree.sides, range(tree.size - 1)):
        start, end = divmod(int(cdist(points[left], points[right]).argmin()), len(right))
        pairs.append((left[start], right[end]))
    return np.array(pairs)


def _halves(points: Floats, rows: Integers) -> tuple[Integers, Integers]:
    cluster = points[rows]
    if len(rows) > 2:
        farthest = divmod(int(cdist(cluster, cluster).argmax()), len(rows))
        second = kmeans.fit(cluster, cluster[list(farthest)]).labels[-1] == 1
        if 0 < second.sum() < len(rows):
            return rows[~second], rows[second]
    # A pair, or copies of one point: every split is as good as any other.
    return rows[:1], rows[1:]


def _two_or_more(points: ArrayLike) -> Floats:
    points = as_matrix(points, "points")
    if len(points) < 2:
        raise ValueError("a tree needs two or more points")
    return points
