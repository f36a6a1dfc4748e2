"""AdaBoost: fit a one-question tree, make the rows that it gets wrong heavier, and fit another.

The rule is the one called SAMME. `fit` finds the same stumps as scikit-learn's `AdaBoostClassifier`,
and also keeps the rows' weights in every round.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from explainers.arrays import Booleans, Floats, Integers, as_labels, as_numbers, check_count
from explainers.models.trees import Tree, as_float32, training_table

SMALLEST_WEIGHT = np.finfo(float).eps


def boosted_votes(features: Floats, target: Integers, queries: Floats, rounds: int) -> Floats:
    """Each class's total vote weight: (queries, classes). The largest wins.

    This is the plain version of `fit` and `Boosted`. `features` is (rows, features), and `target`
    is (rows,) with classes counted from 0.
    """
    classes = target.max() + 1
    weights = np.full(len(target), 1 / len(target))
    votes = np.zeros((len(queries), classes))
    for _ in range(rounds):
        stump = DecisionTreeClassifier(max_depth=1, random_state=0)
        stump.fit(features, target, sample_weight=weights)
        missed = stump.predict(features) != target
        error = weights[missed].sum()
        if error >= 1 - 1 / classes:  # no better than guessing
            break
        alpha = np.log((1 - error) / error) + np.log(classes - 1) if error else 1
        votes[np.arange(len(queries)), stump.predict(queries)] += alpha
        if error == 0:
            break
        weights[missed] *= np.exp(alpha)
        weights /= weights.sum()
    return votes


@dataclass(frozen=True)
class Boosted:
    """The history of one fit. It ends early at a perfect stump, or before one no better than chance."""

    stumps: list[Tree]
    errors: Floats  # (rounds,) the share of the weight that each stump got wrong
    alphas: Floats  # (rounds,) each stump's weight in the vote
    missed: Booleans  # (rounds, rows)
    weights: Floats  # (rounds + 1, rows) before each round and after the last; each sums to 1

    def answers(self, queries: ArrayLike) -> Integers:
        """Each stump's class for each query, counting the sorted classes: (rounds, queries)."""
        return _answers(self.stumps, queries)

    def votes(self, queries: ArrayLike) -> Floats:
        """Each class's total vote weight after 1, 2, 3... rounds: (rounds, queries, classes)."""
        classes = np.arange(self.stumps[0].shares.shape[1])
        totals = (self.answers(queries) == classes[:, None, None]) * self.alphas[:, None]
        for later in range(1, len(self.alphas)):
            totals[:, later] += totals[:, later - 1]
        return np.moveaxis(totals, 0, -1)

    def predict(self, queries: ArrayLike) -> Integers:
        """The class that leads after the last round: (queries,)."""
        return self.votes(queries)[-1].argmax(axis=1)


def fit(features: ArrayLike, target: ArrayLike, rounds: int, seed: int = 0) -> Boosted:
    """Up to `rounds` stumps. `features` is (rows, features) and `target` is (rows,).

    `seed` chooses among equally good stumps.

    >>> boosted = fit([1, 2, 3, 4, 5], ["a", "a", "b", "b", "a"], rounds=1)
    >>> boosted.weights.round(3).tolist()
    [[0.2, 0.2, 0.2, 0.2, 0.2], [0.125, 0.125, 0.125, 0.125, 0.5]]
    """
    check_count(rounds, "rounds", 1)
    points, codes, scaler = training_table(features, target)
    check_count(codes.max() + 1, "the number of classes", 2)
    classes, random = codes.max() + 1, np.random.RandomState(seed)
    weights, history = [np.full(len(codes), 1 / len(codes))], []
    for stump_seed in random.randint(2**31 - 1, size=rounds):
        random.seed(stump_seed)  # far quicker than a new generator
        stump = DecisionTreeClassifier(max_depth=1, random_state=random)
        # The rows are checked already, and checking takes longer than fitting.
        with config_context(assume_finite=True, skip_parameter_validation=True):
            stump.fit(points, codes, weights[-1].clip(SMALLEST_WEIGHT), check_input=False)
        missed = stump.predict(points, check_input=False) != codes
        error = np.average(missed, weights=weights[-1])
        if error >= 1 - 1 / classes:
            break
        alpha = np.log((1 - error) / error) + np.log(classes - 1) if error else 1.0
        history.append((Tree(stump, scaler), error, alpha, missed))
        raised = np.exp(np.log(weights[-1].clip(SMALLEST_WEIGHT)) + alpha * missed)
        weights.append(raised / raised.sum())
        if error == 0:
            break
    if not history:
        raise ValueError("No single cut does better than chance, so boosting cannot start.")
    stumps, errors, alphas, misses = zip(*history, strict=True)
    return Boosted([*stumps], *map(np.array, (errors, alphas, misses, weights)))


def confidence(votes: ArrayLike) -> Floats:
    """Totals of vote weight, (..., classes), as shares that sum to 1. An alpha is a logarithm of odds."""
    votes = np.moveaxis(as_numbers(votes, "votes"), -1, 0).copy()  # faster with classes first
    odds = np.exp(votes - votes.max(axis=0))
    return np.moveaxis(odds / odds.sum(axis=0), 0, -1)


def mislabelled(labels: ArrayLike, count: int, seed: int) -> np.ndarray:
    """The labels, with `count` of them, chosen at random, changed to another class: (rows,)."""
    classes, codes = as_labels(labels, "labels")
    check_count(count, "count", 0, len(codes))
    check_count(len(classes), "the number of classes", 2)
    random = np.random.default_rng(seed)
    chosen = random.permutation(len(codes))[:count]
    codes[chosen] += random.integers(1, len(classes), size=count)
    return classes[codes % len(classes)]


def _answers(stumps: list[Tree], queries: ArrayLike) -> Integers:
    points = as_float32(queries, stumps[0].scaler)
    return np.array([s.shares.argmax(axis=1).take(s.model.tree_.apply(points)) for s in stumps])
