"""Precision, recall and F1 for more than two classes: each class in turn is the positive one."""

import numpy as np

from explainers.arrays import Integers, check_choice


def one_against_rest(matrix: Integers) -> Integers:
    """Each class's TP, FN, FP and TN, (classes, 4), from a confusion matrix of (actual, predicted).

    >>> one_against_rest(np.array([[5, 1, 0], [2, 3, 0], [0, 0, 4]]))[1].tolist()
    [3, 2, 1, 9]
    """
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"a confusion matrix must be square, not of shape {matrix.shape}")
    tp = matrix.diagonal()
    fn, fp = matrix.sum(axis=1) - tp, matrix.sum(axis=0) - tp
    return np.transpose([tp, fn, fp, matrix.sum() - tp - fn - fp])


def macro_average(counts: Integers, metric: str) -> float:
    """The plain mean of the classes' own scores, so every class counts equally."""
    return float(np.mean([score(own, metric) for own in counts]))


def micro_average(counts: Integers, metric: str) -> float:
    """The score of all the classes' counts added up, so every row counts equally."""
    return score(counts.sum(axis=0), metric)


def score(counts: Integers, metric: str) -> float:
    """One metric of a TP, FN, FP and TN. To be averaged, an undefined one counts as 0."""
    tp, fn, fp, _ = counts
    mistakes = {"precision": fp, "recall": fn, "f1": (fp + fn) / 2}
    check_choice(metric, "metric", mistakes)
    return float(tp / (tp + mistakes[metric])) if tp else 0.0
