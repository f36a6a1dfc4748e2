"""Searching for good hyperparameters, and how far to trust the winner.

Every candidate is scored first, into a table called the surface. A search is then only an order in
which to look at its cells, so many searches can be compared for the price of one surface. Cells are
numbered row by row.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt, prod

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import ndtr
from sklearn import config_context

from explainers.arrays import (
    Booleans,
    Floats,
    Integers,
    as_labels,
    as_matrix,
    as_vector,
    check_choice,
    check_count,
    check_same_rows,
)
from explainers.evaluation.cross_validation import Rounds
from explainers.evaluation.holdout import standardiser
from explainers.evaluation.score_luck import leaders
from explainers.models._refitting import RefittedSVC

RANDOM_STARTS = 4
# The Bayesian search expects scores to be alike within this share of a hyperparameter's range,
LENGTH_SCALE = 0.25
# and puts this share of their variance down to luck.
NOISE = 0.01


def predict(
    features: ArrayLike, labels: ArrayLike, queries: ArrayLike, cs: ArrayLike, gammas: ArrayLike
) -> Integers:
    """Each candidate's class, 0 or 1, for each query: (gammas, cs, queries).

    A candidate is a scaler and an RBF support vector machine, both fitted to `features`.
    """
    features, (classes, codes) = as_matrix(features, "features"), as_labels(labels, "labels")
    cs, gammas = as_vector(cs, "cs"), as_vector(gammas, "gammas")
    check_same_rows(features=features, labels=codes)
    if len(classes) != 2:
        raise ValueError("labels must have two classes, both among the training rows")
    if min(cs.min(), gammas.min()) <= 0:
        raise ValueError("every C and gamma must be above 0")
    points = standardiser(features).apply(np.vstack([features, as_matrix(queries, "queries")]))
    distances = cdist(points, points[: len(features)], "sqeuclidean")
    # It is handed the kernel's values, which as "precomputed" it would check before every fit.
    svm = RefittedSVC(kernel=lambda values, _: values)

    def at_each_c(gamma: float) -> Booleans:
        # All values of C share one kernel.
        known, new = np.split(np.exp(-gamma * distances), [len(features)])
        weights, intercepts = np.zeros((len(cs), len(known))), np.zeros((len(cs), 1))
        for place, c in enumerate(cs):
            # C caps each row's weight. If no row has reached a cap, raising it changes nothing.
            if not (place and np.abs(svm.dual_coef_).max() < svm.C <= c):
                svm.C = c
                svm.fit(known, codes)
            weights[place, svm.support_], intercepts[place] = svm.dual_coef_[0], svm.intercept_
        return np.asarray(weights @ new.T + intercepts >= 0)

    with config_context(assume_finite=True, skip_parameter_validation=True):
        return np.array([at_each_c(gamma) for gamma in gammas], dtype=int)


def right_answers(
    features: ArrayLike,
    labels: ArrayLike,
    training: ArrayLike,
    held: ArrayLike,
    cs: ArrayLike,
    gammas: ArrayLike,
) -> Booleans:
    """Whether each candidate, fitted to `training`, gets each held row right: (gammas, cs, held)."""
    features, (classes, codes) = as_matrix(features, "features"), as_labels(labels, "labels")
    training, held = np.asarray(training), np.asarray(held)
    check_same_rows(features=features, labels=codes)
    if len(classes) != 2:
        raise ValueError("labels must have two classes")
    return predict(features[training], codes[training], features[held], cs, gammas) == codes[held]


def surface(
    features: ArrayLike, labels: ArrayLike, rounds: Rounds, cs: ArrayLike, gammas: ArrayLike
) -> Floats:
    """Each candidate's cross-validated accuracy: (gammas, cs)."""
    check_same_rows(features=as_matrix(features, "features"), rounds=rounds.training.T)
    folds = [
        right_answers(features, labels, training, held, cs, gammas).mean(axis=2)
        for training, held in zip(rounds.training, rounds.validation, strict=True)
    ]
    # Rounding keeps equal scores equal, in whatever order their folds were added.
    return np.mean(folds, axis=0).round(12)


def grid_search(scores: ArrayLike, budget: int, seed: int) -> Integers:
    """The cells of an evenly spaced square grid, row by row: (budget,).

    Where a grid happens to fall is luck too, so the seed shifts it by part of one gap.
    """
    scores = as_matrix(scores, "scores")
    check_count(budget, "budget", 1, min(scores.shape) ** 2)
    side = isqrt(budget)
    if side**2 != budget:
        raise ValueError(f"a square grid cannot spend exactly {budget} trials")
    random = np.random.default_rng(seed)
    rows, columns = (
        ((np.arange(side) + random.uniform()) * length / side).astype(int)
        for length in scores.shape
    )
    return (rows[:, None] * scores.shape[1] + columns).ravel()


def random_search(scores: ArrayLike, budget: int, seed: int) -> Integers:
    """Cells drawn at random, none twice: (budget,)."""
    scores = as_matrix(scores, "scores")
    check_count(budget, "budget", 1, scores.size)
    return np.random.default_rng(seed).permutation(scores.size)[:budget]


def bayesian_search(scores: ArrayLike, budget: int, seed: int) -> Integers:
    """A few random cells, then always the one expected to improve most on the best: (budget,)."""
    scores = as_matrix(scores, "scores")
    tried = random_search(scores, budget, seed)[:RANDOM_STARTS]
    kernel = rbf_kernel(*scores.shape)
    while len(tried) < budget:
        seen = scores.take(tried)
        improvement = expected_improvement(*posterior(kernel, tried, seen), seen.max())
        improvement[tried] = -np.inf
        tried = np.append(tried, improvement.argmax())
    return tried


SEARCHES = {"grid": grid_search, "random": random_search, "bayesian": bayesian_search}


def rbf_kernel(rows: int, columns: int) -> Floats:
    """How alike each two cells' scores are expected to be, from 0 to 1: (cells, cells)."""
    places = np.indices((rows, columns)).reshape(2, -1).T / [rows, columns]
    return np.exp(-cdist(places, places, "sqeuclidean") / (2 * LENGTH_SCALE**2))


def posterior(kernel: Floats, tried: Integers, seen: Floats) -> tuple[Floats, Floats]:
    """A Gaussian process's mean and standard deviation for every cell's score: (cells,) each."""
    weights = np.linalg.inv(kernel[tried][:, tried] + NOISE * np.eye(len(tried))) @ kernel[tried]
    mean = seen.mean() + (seen - seen.mean()) @ weights
    unexplained = 1 - (weights * kernel[tried]).sum(axis=0)
    # While all scores are equal, any spread will do: the search goes where it knows least.
    return mean, (seen.std() if np.ptp(seen) else 1) * np.sqrt(unexplained)


def expected_improvement(mean: Floats, deviation: Floats, best: float) -> Floats:
    """The mean of max(score - best, 0), if the score is normal with this mean and deviation."""
    z = (mean - best) / deviation
    return deviation * (z * ndtr(z) + np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi))


def best_so_far(scores: ArrayLike, search: str, budget: int, seeds: Sequence[int]) -> Floats:
    """The best score after each trial, in one search for each seed: (seeds, budget)."""
    check_choice(search, "search", SEARCHES)
    scores = as_matrix(scores, "scores")
    cells = [SEARCHES[search](scores, budget, seed) for seed in seeds]
    return np.maximum.accumulate(scores.take(cells), axis=1)


def grid_size(values: Sequence[int], folds: int) -> tuple[int, int]:
    """The candidates and fits of a grid with so many values of each hyperparameter.

    >>> grid_size([7, 2], folds=5)
    (14, 70)
    """
    for count in values:
        check_count(count, "a number of values", 1)
    check_count(folds, "folds", 2)
    return prod(values), prod(values) * folds


@dataclass(frozen=True)
class Contests:
    """Random searches, each judged on its own validation rows. All are (contests, candidates)."""

    validation: Floats  # each trial's accuracy on the rows that pick the winner
    test: Floats  # and on all the other held rows
    winners: Integers  # the best trial so far

    @property
    def winning_scores(self) -> tuple[Floats, Floats]:
        """The winner's validation and test accuracy after each trial, over all the contests."""
        validation, test = (
            np.take_along_axis(scores, self.winners, axis=1).mean(axis=0)
            for scores in (self.validation, self.test)
        )
        return validation, test


def contests(right: ArrayLike, validation_rows: int, count: int, seed: int) -> Contests:
    """Draw validation rows and an order of trials, `count` times. `right` is (candidates, rows).

    No candidate was trained on any of the rows, so a gap between the two scores that lasts over
    many contests can come only from picking the winner.
    """
    right = as_matrix(right, "right")
    candidates, rows = right.shape
    check_count(validation_rows, "validation_rows", 1, rows - 1)
    check_count(count, "count", 1)
    random = np.random.default_rng(seed)
    judging = random.permuted(np.tile(np.arange(rows) < validation_rows, (count, 1)), axis=1)
    order = random.permuted(np.tile(np.arange(candidates), (count, 1)), axis=1)
    validation, test = (
        np.take_along_axis(part @ right.T / part[0].sum(), order, axis=1)
        for part in (judging, ~judging)
    )
    return Contests(validation, test, np.array([leaders(scores) for scores in validation]))
