"""Turn arguments into checked NumPy arrays, or say what is wrong with them."""

from collections.abc import Collection, Sized
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """A float array of any shape, with NaN for each missing value."""
    try:
        array = np.asarray(values)
        if array.dtype == object:
            array = np.where(_is_missing(array), np.nan, array)
        return array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers only ({error})") from None


def as_floats(values: ArrayLike, name: str) -> Floats:
    """As `as_numbers`, but an array in single precision stays so: its arithmetic is twice as fast."""
    if isinstance(values, np.ndarray) and values.dtype == np.float32:
        return values
    return as_numbers(values, name)


def as_matrix(values: ArrayLike, name: str) -> Floats:
    """A finite (rows, columns) array. A flat input is one column."""
    array = _finite(values, name)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have rows and columns, not shape {array.shape}")
    return array.reshape(len(array), -1)


def as_vector(values: ArrayLike, name: str) -> Floats:
    """A finite (rows,) array. A table of one column will do."""
    return _flat(_finite(values, name), name)


def as_samples(feature: ArrayLike, target: ArrayLike) -> tuple[Floats, Floats]:
    """Two finite (..., rows) arrays, with enough in each sample to fit a line and see its misses."""
    x, y = _finite(feature, "feature"), _finite(target, "target")
    if x.shape != y.shape or x.ndim == 0 or x.shape[-1] < 3:
        raise ValueError(f"need 3 or more rows of feature and target, not {x.shape} and {y.shape}")
    if np.any(np.ptp(x, axis=-1) == 0):
        raise ValueError("a feature has only one value, so it has no slope")
    return x, y


def as_labels(values: ArrayLike, name: str) -> tuple[NDArray[Any], Integers]:
    """The sorted classes, and each row's place among them."""
    array = _flat(np.asarray(values), name)
    if _is_missing(array).any():
        raise ValueError(f"{name} has missing values")
    try:
        return np.unique(array, return_inverse=True)
    except TypeError:
        raise ValueError(f"{name} mixes text and numbers") from None


def check_same_rows(**arrays: Sized) -> None:
    """Refuse arrays of different lengths."""
    if len({len(array) for array in arrays.values()}) > 1:
        counts = ", ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise ValueError(f"the numbers of rows differ: {counts}")


def check_count(value: int, name: str, least: int, most: int | None = None) -> None:
    """Refuse anything but a whole number within the bounds."""
    if not isinstance(value, Integral) or value < least or (most is not None and value > most):
        bounds = f"at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number, {bounds}, not {value!r}")


def check_choice(value: str, name: str, choices: Collection[str]) -> None:
    """Refuse anything but one of these."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _is_missing(array: NDArray[Any]) -> Booleans:
    # Loading pandas would double the memory of a process that only trains networks.
    import pandas as pd

    return pd.isna(array)


def _finite(values: ArrayLike, name: str) -> Floats:
    array = as_numbers(values, name)
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} has missing or infinite values")
    return array


def _flat(array: NDArray[Any], name: str) -> NDArray[Any]:
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise ValueError(f"{name} must be one column, not shape {array.shape}")
    return array.reshape(-1)
