"""Cross-validation: cut the rows into folds, and score each with a model trained without it.

scikit-learn's splitters decide which rows go where. Their answer is kept as two tables of true and
false, with a line for each round, so that a round's score is a mean over one line.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    RepeatedKFold,
    StratifiedKFold,
    TimeSeriesSplit,
)

from explainers.arrays import (
    Booleans,
    Floats,
    Integers,
    as_labels,
    as_matrix,
    check_choice,
    check_count,
)

SPLITTERS = {
    "plain": lambda folds, seed: KFold(folds),
    "shuffled": lambda folds, seed: KFold(folds, shuffle=True, random_state=seed),
    "stratified": lambda folds, seed: StratifiedKFold(folds, shuffle=True, random_state=seed),
    "grouped": lambda folds, seed: GroupKFold(folds, shuffle=True, random_state=seed),
    "time-series": lambda folds, seed: TimeSeriesSplit(folds),
}


@dataclass(frozen=True)
class Rounds:
    """What each row does in each round. Only a time-series split leaves rows out of both."""

    training: Booleans  # (rounds, rows)
    validation: Booleans  # (rounds, rows)


def k_fold(
    rows: int,
    folds: int,
    splitter: str = "shuffled",
    seed: int = 0,
    *,
    classes: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Rounds:
    """One round for each fold. "stratified" needs each row's class, and "grouped" its group.

    >>> k_fold(4, 2, "plain").validation.astype(int).tolist()
    [[1, 1, 0, 0], [0, 0, 1, 1]]
    """
    check_count(folds, "folds", 2, rows)
    check_choice(splitter, "splitter", SPLITTERS)
    if splitter == "stratified" and classes is None:
        raise ValueError("a stratified split needs classes")
    groups = groups if splitter == "grouped" else None
    return _rounds(
        list(SPLITTERS[splitter](folds, seed).split(np.arange(rows), classes, groups)), rows
    )


def repeated_k_fold(rows: int, folds: int, repeats: int, seed: int = 0) -> Rounds:
    """Shuffled k-fold several times over, with a new shuffle each time: repeats * folds rounds."""
    check_count(folds, "folds", 2, rows)
    check_count(repeats, "repeats", 1)
    splitter = RepeatedKFold(n_splits=folds, n_repeats=repeats, random_state=seed)
    return _rounds(list(splitter.split(np.arange(rows))), rows)


def leave_one_out(rows: int) -> Rounds:
    """A round for each row, which is validated alone."""
    check_count(rows, "rows", 2)
    return _rounds(list(LeaveOneOut().split(np.arange(rows))), rows)


def cross_validate(
    error: Callable[..., ArrayLike], features: Floats, target: np.ndarray, rounds: Rounds
) -> Floats:
    """Each round's error: (rounds,), or (rounds, models) if `error` scores several models.

    `error` fits a fresh model to its first two arguments, and scores it on the other two.
    """
    errors = []
    for train, held in zip(rounds.training, rounds.validation, strict=True):
        errors.append(error(features[train], target[train], features[held], target[held]))
    return np.array(errors)


def one_standard_error(errors: Floats) -> tuple[int, int, float]:
    """The best model, the simplest within one standard error of it, and that standard error.

    `errors` is (rounds, models), with the simplest model last.

    >>> one_standard_error(np.array([[9, 1, 3, 8], [7, 5, 5, 6]]))
    (1, 2, 2.0)
    """
    means = errors.mean(axis=0).round(12)  # so that equal means tie
    best = means.argmin()
    standard_error = np.sqrt(errors[:, best].var(ddof=1) / len(errors))
    simplest = np.flatnonzero(means <= means[best] + standard_error)[-1]
    return int(best), int(simplest), float(standard_error)


def fold_errors(losses: ArrayLike, rounds: Rounds) -> Floats:
    """Each round's mean loss on its own validation rows: (rounds,).

    `losses` is (rounds, rows): how wrong each round's model is on each row. For classes, that is 1
    for a mistake and 0 otherwise.

    >>> fold_errors([[1, 0, 1, 1], [1, 1, 0, 0]], k_fold(4, 2, "plain")).tolist()
    [0.5, 0.0]
    """
    losses = as_matrix(losses, "losses")
    if losses.shape != rounds.validation.shape:
        raise ValueError(f"losses must have shape {rounds.validation.shape}, not {losses.shape}")
    return losses.mean(axis=1, where=rounds.validation)


def mean_and_spread(errors: ArrayLike) -> tuple[float, float]:
    """The folds' mean error, and their standard deviation (dividing by the number of folds).

    The spread says how much folds differ. It is not the uncertainty of the mean.
    """
    errors = as_matrix(errors, "errors")
    return float(errors.mean()), float(errors.std())


def familiar_rows(rounds: Rounds, groups: ArrayLike) -> Integers:
    """How many of each round's validation rows have their group among its training rows."""
    _, codes = as_labels(groups, "groups")
    pairs = zip(rounds.training, rounds.validation, strict=True)
    return np.array([np.isin(codes[held], codes[train]).sum() for train, held in pairs])


def future_rows(rounds: Rounds) -> Integers:
    """How many of each round's training rows come after its first validation row."""
    validation_has_begun = np.logical_or.accumulate(rounds.validation, axis=1)
    return (rounds.training & validation_has_begun).sum(axis=1)


def _rounds(splits: list[tuple[Integers, Integers]], rows: int) -> Rounds:
    training, validation = np.zeros((2, len(splits), rows), dtype=bool)
    for number, (train, held) in enumerate(splits):
        training[number, train] = validation[number, held] = True
    return Rounds(training, validation)
