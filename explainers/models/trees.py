"""Decision trees: ask whether one feature is at most a threshold, then ask again on each side.

scikit-learn grows the trees. `cuts` writes out the search that it makes at every node.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from explainers.arrays import (
    Floats,
    Integers,
    as_labels,
    as_matrix,
    as_numbers,
    as_vector,
    check_choice,
    check_count,
    check_same_rows,
)
from explainers.evaluation.holdout import Scaler

# scikit-learn's trees take values about this close together to be equal.
SMALLEST_GAP = 2.5e-7
LARGEST_VALUE = 1e35


@dataclass(frozen=True)
class Cuts:
    """Every way to cut the rows in two along one feature. Side 0 is at or below the threshold."""

    thresholds: Floats  # (cuts,)
    counts: Integers  # (cuts, 2, classes)
    shares: Floats  # (cuts, 2) each side's share of the rows
    impurities: Floats  # (cuts, 2)
    before: float  # the impurity of all the rows together
    gains: Floats  # (cuts,)


@dataclass(frozen=True)
class Tree:
    """A fitted tree, read in the features' own units. Node 0 is the root; parents come first."""

    model: DecisionTreeClassifier
    scaler: Scaler

    @cached_property
    def children(self) -> Integers:
        """Where "yes" and "no" lead from each node, or -1 at a leaf: (nodes, 2)."""
        return np.column_stack([self.model.tree_.children_left, self.model.tree_.children_right])

    @cached_property
    def forks(self) -> Integers:
        """The nodes that ask a question."""
        return np.flatnonzero(self.children[:, 0] >= 0)

    @cached_property
    def leaves(self) -> Integers:
        """The nodes that give an answer, in order from the "yes" side to the "no" side."""
        return np.flatnonzero(self.children[:, 0] < 0)

    @cached_property
    def feature(self) -> Integers:
        """The column that each node asks about: (nodes,). It means nothing at a leaf."""
        return np.maximum(self.model.tree_.feature, 0)

    @cached_property
    def threshold(self) -> Floats:
        """The value that each node compares its feature with: (nodes,)."""
        stretched = self.model.tree_.threshold * self.scaler.spread[self.feature]
        return np.asarray(stretched + self.scaler.centre[self.feature])

    @cached_property
    def shares(self) -> Floats:
        """Each class's share of the training rows that reach each node: (nodes, classes)."""
        return np.asarray(self.model.tree_.value[:, 0])

    @cached_property
    def sizes(self) -> Floats:
        """How many training rows reach each node, counting weights: (nodes,)."""
        return np.asarray(self.model.tree_.weighted_n_node_samples)

    @cached_property
    def impurities(self) -> Floats:
        """How mixed each node's classes are: (nodes,)."""
        return np.asarray(self.model.tree_.impurity)

    @cached_property
    def routes(self) -> list[str]:
        """The answers that lead to each node: "" for the root, "yn" for yes and then no."""
        routes = [""] * len(self.children)
        for node, (yes, no) in enumerate(self.children.tolist()):
            if yes >= 0:
                routes[yes], routes[no] = routes[node] + "y", routes[node] + "n"
        return routes

    @property
    def leaf_impurity(self) -> float:
        """The leaves' mean impurity, each leaf counting by its size."""
        return float(np.average(self.impurities[self.leaves], weights=self.sizes[self.leaves]))

    def leaf_of(self, queries: ArrayLike) -> Integers:
        """The leaf that each row of `queries`, (queries, features), ends in: (queries,)."""
        return np.asarray(self.model.tree_.apply(as_float32(queries, self.scaler)))

    def votes(self, queries: ArrayLike) -> Floats:
        """The classes' shares in each query's leaf: (queries, classes), classes sorted."""
        return self.shares.take(self.leaf_of(queries), axis=0)

    def path(self, query: ArrayLike) -> Integers:
        """The nodes that one query passes, from the root to its leaf."""
        route = self.routes[self.leaf_of(np.reshape(query, (1, -1)))[0]]
        return np.flatnonzero([route.startswith(start) for start in self.routes])

    def boxes(self, low: ArrayLike, high: ArrayLike) -> Floats:
        """Each node's part of the box from corner `low` to corner `high`: (nodes, 2, features)."""
        boxes = np.tile(np.array([low, high], dtype=float), (len(self.children), 1, 1))
        for node in self.forks:
            yes, no = self.children[node]
            boxes[yes] = boxes[no] = boxes[node]
            boxes[yes, 1, self.feature[node]] = self.threshold[node]
            boxes[no, 0, self.feature[node]] = self.threshold[node]
        return boxes


def impurity(counts: ArrayLike, criterion: str = "entropy") -> Floats:
    """How mixed a group is, from its classes' counts on the last axis. A pure group scores 0.

    >>> impurity([[4, 4], [8, 0]]).tolist(), impurity([6, 2], "gini").tolist()
    ([1.0, 0.0], 0.375)
    """
    counts = as_numbers(counts, "counts")
    totals = counts.sum(axis=-1, keepdims=True)
    if not ((counts >= 0).all() and (totals > 0).all()):
        raise ValueError("counts must not be negative, and each group needs a row")
    shares = counts / totals
    if criterion == "entropy":
        return np.asarray(entr(shares).sum(axis=-1) / np.log(2))  # entr(p) is -p ln p
    if criterion == "gini":
        return np.asarray(1 - (shares**2).sum(axis=-1))
    raise ValueError(f"criterion must be entropy or gini, not {criterion!r}")


def cuts(values: ArrayLike, target: ArrayLike, criterion: str = "entropy") -> Cuts:
    """Try a threshold midway between each two neighbouring values. Both arguments are (rows,).

    >>> found = cuts([1, 2, 3, 4], ["a", "a", "b", "b"])
    >>> found.thresholds.tolist(), found.gains.round(2).tolist()
    ([1.5, 2.5, 3.5], [0.31, 1.0, 0.31])
    """
    values = as_vector(values, "values")
    classes, codes = as_labels(target, "target")
    check_same_rows(values=values, target=codes)
    order = values.argsort()
    rising = values[order]
    gaps = np.flatnonzero(np.diff(rising) > 0)
    running = np.eye(len(classes), dtype=np.intp)[codes[order]].cumsum(axis=0)
    counts = np.stack([running[gaps], running[-1] - running[gaps]], axis=1)
    shares, impurities = counts.sum(axis=2) / len(values), impurity(counts, criterion)
    before = float(impurity(running[-1], criterion))
    # A gain is never negative, but rounding can make it look so.
    gains = np.maximum(before - (shares * impurities).sum(axis=1), 0)
    return Cuts((rising[gaps] + rising[gaps + 1]) / 2, counts, shares, impurities, before, gains)


def fit(
    features: ArrayLike,
    target: ArrayLike,
    *,
    criterion: str = "entropy",
    depth: int | None = None,
    alpha: float = 0,
    seed: int = 0,
) -> Tree:
    """A tree that asks at most `depth` questions in a row, pruned at a price of `alpha` a leaf.

    `features` is (rows, features) and `target` is (rows,). `seed` chooses among equally good cuts.
    """
    points, codes, scaler = training_table(features, target)
    check_choice(criterion, "criterion", ("entropy", "gini", "log_loss"))
    if depth is not None:
        check_count(depth, "depth", 1)
    if not 0 <= alpha < np.inf:
        raise ValueError(f"alpha must be at least 0, not {alpha!r}")
    model = DecisionTreeClassifier(
        criterion=criterion, max_depth=depth, ccp_alpha=alpha, random_state=seed
    )
    # All is checked already, and checking again takes longer than growing a small tree.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return Tree(model.fit(points, codes, check_input=False), scaler)


def pruning_prices(
    features: ArrayLike, target: ArrayLike, *, criterion: str = "entropy", seed: int = 0
) -> Floats:
    """Rising values of alpha, one for each tree on the way from the whole tree to a single leaf."""
    points, codes, _ = training_table(features, target)
    model = DecisionTreeClassifier(criterion=criterion, random_state=seed)
    limits = np.unique(model.cost_complexity_pruning_path(points, codes).ccp_alphas.round(10))
    limits = limits[limits > 0]
    if not len(limits):
        raise ValueError("No cut makes these training points purer, so there is nothing to prune.")
    # At a limit two trees cost the same, so take a price between each limit and the next.
    return np.array([limits[0] / 2, *np.sqrt(limits[:-1] * limits[1:]), limits[-1] * 1.5])


def without_a_few(rows: int, dropped: int, seed: int) -> Integers:
    """The row numbers that remain when `dropped` of them are taken out at random."""
    check_count(dropped, "dropped", 0, rows - 1)
    return np.sort(np.random.default_rng(seed).permutation(rows)[dropped:])


def new_questions(tree: Tree, original: Tree) -> Integers:
    """The forks of `tree` at whose place `original` does not ask the same question."""

    def question(of: Tree, node: np.intp) -> tuple[str, int, float]:
        return of.routes[node], of.feature[node], of.threshold[node]

    asked = {question(original, node) for node in original.forks}
    return np.array([node for node in tree.forks if question(tree, node) not in asked], np.intp)


def error_rate(votes: ArrayLike, codes: ArrayLike) -> Floats:
    """How often the leading class is wrong. `votes` is (..., rows, classes); gives (...).

    `codes` is each row's place among the sorted classes. A tie goes to the class that sorts first.
    """
    return np.asarray((np.argmax(votes, axis=-1) != np.asarray(codes)).mean(axis=-1))


def float32_scaler(features: ArrayLike) -> Scaler:
    """A shift and stretch for columns whose values scikit-learn's trees could not tell apart.

    Its trees keep about seven digits, and ignore gaps under 1e-7, so 1e12 + 1 equals 1e12 + 2 and
    1e-12 equals 2e-12. Only order matters to a tree, so moving such a column does no harm.

    >>> float32_scaler([[1, 1e12], [2, 1e12 + 4], [3, 1e12 + 8]]).apply([[1, 1e12]]).tolist()
    [[1.0, -1.0]]
    """
    features = as_matrix(features, "features")
    centre, spread = np.zeros(features.shape[1]), np.ones(features.shape[1])
    rising = np.sort(features.T)
    as_stored = rising.clip(-LARGEST_VALUE, LARGEST_VALUE).astype(np.float32)
    merged = (np.diff(as_stored) < SMALLEST_GAP) & (rising[:, 1:] > rising[:, :-1])
    for column in np.flatnonzero(merged.any(axis=1)):
        values = np.unique(rising[column])
        centre[column], spread[column] = np.median(values), np.median(np.diff(values))
    return Scaler(centre, spread)


def as_float32(queries: ArrayLike, scaler: Scaler) -> NDArray[np.float32]:
    """Rows as scikit-learn's trees take them: (queries, features)."""
    queries = as_matrix(queries, "queries")
    if queries.shape[1] != len(scaler.centre):
        raise ValueError(f"queries have {queries.shape[1]} columns, not {len(scaler.centre)}")
    return scaler.apply(queries).clip(-LARGEST_VALUE, LARGEST_VALUE).astype(np.float32)


def training_table(features: ArrayLike, target: ArrayLike) -> tuple[NDArray[Any], Integers, Scaler]:
    """Checked rows for a tree to learn from, their classes' numbers, and the scaler used."""
    features = as_matrix(features, "features")
    _, codes = as_labels(target, "target")
    check_same_rows(features=features, target=codes)
    scaler = float32_scaler(features)
    return as_float32(features, scaler), codes, scaler
