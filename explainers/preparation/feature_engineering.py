"""Feature engineering: compute new columns from old ones, so that a linear model can bend.

The model is still a weighted sum of its columns, and is still fitted by least squares.
"""

from collections.abc import Callable
from itertools import combinations_with_replacement
from math import comb

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from explainers.arrays import (
    Floats,
    as_matrix,
    as_vector,
    check_choice,
    check_count,
    check_same_rows,
)

# Each makes one new column from two positive ones.
RECIPES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "A + B": lambda a, b: a + b,
    "A²": lambda a, b: a**2,
    "log B": lambda a, b: np.log(b),
    "A × B": lambda a, b: a * b,
    "A ÷ B": lambda a, b: a / b,
}
# The names of A, B and the target; the recipe that the target follows; and its multiplier.
STORIES = {
    "rugs": ("width (m)", "length (m)", "Price of the rug (£)", "A × B", 30),
    "walks": ("distance (km)", "time (hours)", "Measured speed (km/h)", "A ÷ B", 1),
    "bags": ("first bag (kg)", "second bag (kg)", "Weighed together (kg)", "A + B", 1),
}


def fit_weights(columns: ArrayLike, target: ArrayLike) -> Floats:
    """The least-squares intercept, then a weight for each of (rows, columns): (1 + columns,).

    >>> fit_weights([[1, 1], [2, 4], [3, 9]], [2, 8, 16]).round(6).tolist()  # x and its square
    [-2.0, 3.0, 1.0]
    """
    columns, target = as_matrix(columns, "columns"), as_vector(target, "target")
    check_same_rows(columns=columns, target=target)
    return np.linalg.lstsq(np.column_stack([np.ones(len(target)), columns]), target)[0]


def with_recipe(pairs: ArrayLike, recipe: str | None) -> Floats:
    """The columns A and B of (rows, 2), and then the recipe's column, if there is one.

    >>> with_recipe([[6, 2]], "A ÷ B").tolist()
    [[6.0, 2.0, 3.0]]
    """
    pairs = as_matrix(pairs, "pairs")
    if pairs.shape[1] != 2:
        raise ValueError(f"pairs must have 2 columns, not {pairs.shape[1]}")
    if recipe is None:
        return pairs
    check_choice(recipe, "recipe", RECIPES)
    return np.column_stack([pairs, RECIPES[recipe](*_positive(pairs).T)])


def term_count(inputs: int, degree: int) -> int:
    """How many different products there are of 1 to `degree` inputs, with repeats allowed.

    >>> term_count(inputs=2, degree=2)  # a, b, a², ab, b²
    5
    """
    check_count(inputs, "inputs", 1)
    check_count(degree, "degree", 1)
    return comb(inputs + degree, degree) - 1


def polynomial_terms(features: ArrayLike, degree: int) -> Floats:
    """All those products, lowest degree first: (rows, terms).

    Standardise the features first: high powers of large numbers are lost to rounding.

    >>> polynomial_terms([[2, 3]], degree=2).tolist()
    [[2.0, 3.0, 4.0, 6.0, 9.0]]
    """
    columns = as_matrix(features, "features").T
    check_count(degree, "degree", 1)
    return np.column_stack(
        [
            np.prod(factors, axis=0)
            for size in range(1, degree + 1)
            for factors in combinations_with_replacement(columns, size)
        ]
    )


def true_rule(story: str, pairs: ArrayLike) -> Floats:
    """A story's target for each row of (rows, 2), without noise: (rows,)."""
    check_choice(story, "story", STORIES)
    *_, recipe, multiplier = STORIES[story]
    return multiplier * with_recipe(pairs, recipe)[:, -1]


def made_up_pairs(story: str, rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Two features and a noisy target that follows one of the `STORIES`."""
    check_count(rows, "rows", 2)
    random = np.random.default_rng(seed)
    pairs = random.uniform(1, 5, (rows, 2))
    truth = true_rule(story, pairs)
    target = truth + random.normal(0, 0.08 * truth.std(), rows)
    a, b, name, *_ = STORIES[story]
    return pd.DataFrame(pairs, columns=[f"A: {a}", f"B: {b}"]), pd.Series(target, name=name)


def made_up_doublings(rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Players whose skill rises by 10, plus noise, each time their hours of practice double."""
    check_count(rows, "rows", 1)
    random = np.random.default_rng(seed)
    doublings = random.uniform(0, 8, rows)
    skill = pd.Series(10 + 10 * doublings + random.normal(0, 4, rows), name="Skill")
    return pd.DataFrame({"Practice (hours)": 2**doublings}), skill


def made_up_throw(rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Noisy sightings of a ball thrown upwards, whose height is 2 + 20 t - 4.9 t² at time t."""
    check_count(rows, "rows", 1)
    random = np.random.default_rng(seed)
    # Whole tenths of a second, so that their squares can be checked by hand.
    times = np.linspace(0.1, 4, rows).round(1)
    heights = 2 + 20 * times - 4.9 * times**2 + random.normal(0, 1, rows)
    return pd.DataFrame({"Time (s)": times}), pd.Series(heights.round(1), name="Ball's height (m)")


def _positive(values: Floats) -> Floats:
    if (values <= 0).any():
        raise ValueError("logarithms and ratios need values above 0")
    return values
