"""Random forests: grow many trees, each on its own resampled rows, and let them vote.

One fit answers every size of forest, since the votes of t trees are those of t - 1 and one more.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from explainers.arrays import Floats, Integers, as_numbers, check_count
from explainers.models.trees import Tree, as_float32, training_table


def forest_votes(
    features: Floats,
    target: Integers,
    queries: Floats,
    count: int,
    *,
    bagging: bool = False,
    seed: int = 0,
) -> tuple[Floats, Floats]:
    """The votes of `count` trees, (queries, classes), and out of bag, (rows, classes).

    This is the plain version of `fit` and `Forest`. `features` is (rows, features), and `target`
    is (rows,) with classes counted from 0. The class with the most votes wins.
    """
    rows, classes = len(target), target.max() + 1
    votes, out_of_bag = np.zeros((len(queries), classes)), np.zeros((rows, classes))
    for tree_seed in np.random.RandomState(seed).randint(2**31 - 1, size=count):
        bootstrap = np.random.RandomState(tree_seed).randint(rows, size=rows)  # with replacement
        times_drawn = np.bincount(bootstrap, minlength=rows)
        offered = None if bagging else "sqrt"  # how many features each fork may choose among
        tree = DecisionTreeClassifier(max_features=offered, random_state=tree_seed)
        tree.fit(features, target, sample_weight=times_drawn)
        votes += tree.predict_proba(queries)
        unseen = times_drawn == 0
        out_of_bag[unseen] += tree.predict_proba(features)[unseen]
    return votes, out_of_bag


@dataclass(frozen=True)
class Forest:
    """Whole, unpruned trees, and the bootstrap sample that each learnt from."""

    trees: list[Tree]
    draws: Integers  # (trees, rows) how many times each training row was drawn for each tree

    def ballots(self, queries: ArrayLike) -> Floats:
        """Each tree's vote on each query: (trees, queries, classes), classes sorted.

        A vote goes whole to one class, unless the leaf holds equal rows of different classes.
        """
        points = as_float32(queries, self.trees[0].scaler)
        return np.array([t.shares.take(t.model.tree_.apply(points), axis=0) for t in self.trees])

    def votes(self, queries: ArrayLike) -> Floats:
        """The tally after 1, 2, 3... trees: (trees, queries, classes)."""
        return self.ballots(queries).cumsum(axis=0)

    def predict(self, queries: ArrayLike) -> Integers:
        """The class that all the trees elect, counting the sorted classes: (queries,)."""
        return (self.ballots(queries).sum(axis=0) / len(self.trees)).argmax(axis=1)

    def out_of_bag_votes(self, training_features: ArrayLike) -> Floats:
        """As `votes`, but each tree votes only on the training rows that it never saw."""
        ballots = self.ballots(training_features)
        if ballots.shape[:2] != self.draws.shape:
            raise ValueError(f"the forest had {self.draws.shape[1]} training rows")
        return (ballots * (self.draws == 0)[..., None]).cumsum(axis=0)


def fit(
    features: ArrayLike, target: ArrayLike, count: int, *, bagging: bool = False, seed: int = 0
) -> Forest:
    """A forest of `count` trees. `features` is (rows, features) and `target` is (rows,).

    Each fork chooses among a random few features, the square root of their number. With
    `bagging`, it chooses among them all, and only the rows are random. The trees are those of
    scikit-learn's `RandomForestClassifier`.
    """
    check_count(count, "count", 1)
    points, codes, scaler = training_table(features, target)
    random, rows, trees, draws = np.random.RandomState(seed), len(codes), [], []
    # Checking the rows again, or making a generator for each tree, takes longer than growing it.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for tree_seed in random.randint(2**31 - 1, size=count):
            random.seed(tree_seed)
            draws.append(np.bincount(random.randint(rows, size=rows), minlength=rows))
            random.seed(tree_seed)
            tree = DecisionTreeClassifier(
                max_features=None if bagging else "sqrt", random_state=random
            )
            trees.append(Tree(tree.fit(points, codes, draws[-1], check_input=False), scaler))
    return Forest(trees, np.array(draws))


def expected_distinct_share(rows: int) -> float:
    """The mean share of the rows that a bootstrap sample holds. It tends to 1 - 1/e, about 63%.

    One draw misses a given row with chance 1 - 1/n, and all n draws with that to the power n.

    >>> expected_distinct_share(2)
    0.75
    """
    check_count(rows, "rows", 1)
    return 1 - (1 - 1 / rows) ** rows


def draw_counts(draws: ArrayLike, most: int) -> tuple[Integers, Floats]:
    """How many rows were drawn 0, 1, ... times, up to `most` or more.

    `draws` is (samples, rows). Gives the counts, (samples, most + 1), and what chance expects.
    """
    check_count(most, "most", 1)
    capped, times = np.minimum(draws, most), np.arange(most + 1)
    rows = capped.shape[-1]
    chances = binom.pmf(times, rows, 1 / rows)
    chances[-1] = binom.sf(most - 1, rows, 1 / rows)
    return (capped[..., None] == times).sum(axis=-2), rows * chances


def out_of_bag_errors(votes: ArrayLike, codes: ArrayLike) -> tuple[np.ndarray, np.ndarray, Floats]:
    """Which rows have a vote yet, which of those are wrong, and the share that is wrong.

    `votes` is (trees, rows, classes); the results are (trees, rows), the same, and (trees,). A row
    that every tree so far has seen is left out, where scikit-learn would guess the first class.
    The share is NaN until some row has a vote.
    """
    votes = as_numbers(votes, "votes")
    judged = np.asarray(votes.any(axis=-1))
    wrong = judged & (votes.argmax(axis=-1) != np.asarray(codes))
    with np.errstate(invalid="ignore"):
        return judged, wrong, wrong.sum(axis=-1) / judged.sum(axis=-1)


def disagreement(ballots: ArrayLike) -> Floats:
    """How often two trees answer differently: the mean over the pairs among the first 2, 3... trees.

    `ballots` is (trees, queries, classes); the result is (trees - 1,).

    >>> disagreement([[[1, 0]], [[1, 0]], [[0, 1]]]).round(2).tolist()
    [0.0, 0.67]
    """
    ballots = as_numbers(ballots, "ballots")
    check_count(len(ballots), "the number of trees", 2)
    tallies = np.eye(ballots.shape[-1])[ballots.argmax(axis=-1)].cumsum(axis=0)[1:]
    trees = np.arange(2, len(ballots) + 1)
    agreeing_pairs = (tallies * (tallies - 1)).sum(axis=-1).mean(axis=-1)
    return np.asarray(1 - agreeing_pairs / (trees * (trees - 1)))


def running_mean(values: ArrayLike) -> Floats:
    """The mean of the first 1, 2, 3... values."""
    values = as_numbers(values, "values")
    return values.cumsum() / np.arange(1, len(values) + 1)
