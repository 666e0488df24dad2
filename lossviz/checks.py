"""Checks on what callers pass in. Each failure is a ValueError that names its cause."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


def real_array(name: str, values: ArrayLike) -> Floats:
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values: leave those rows out")
    array = np.asarray(values)
    if array.dtype.kind not in "biufO":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype.name}")
    try:
        return array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from None


def finite_array(name: str, values: ArrayLike, dimensions: int = 1) -> Floats:
    array = real_array(name, values)
    if array.ndim != dimensions:
        raise ValueError(f"{name} must be {dimensions}-dimensional, not of shape {array.shape}")
    if not array.size:
        raise ValueError(f"{name} is empty")
    if np.count_nonzero(np.isfinite(array)) < array.size:
        position = np.argwhere(~np.isfinite(array))[0][0]
        raise ValueError(f"{name} must be finite, but has NaN or infinity at position {position}")
    return array


def same_length(**arrays: Floats) -> None:
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = " and ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise ValueError(f"lengths must be equal, but {lengths}")


def between(name: str, value: float, low: float, high: float = math.inf) -> None:
    """Both ends are excluded."""
    if not (isinstance(value, Real) and low < value < high):
        span = f"above {low:g}" if high == math.inf else f"strictly between {low:g} and {high:g}"
        kind = "a finite number" if low == -math.inf else f"a finite number {span}"
        raise ValueError(f"{name} must be {kind}, not {value!r}")


def fraction(name: str, value: float) -> None:
    if not (isinstance(value, Real) and 0 <= value < 1):
        raise ValueError(f"{name} must be at least 0 and below 1, not {value!r}")


def whole(name: str, value: int, low: int, high: int) -> None:
    if not (isinstance(value, (int, Integral)) and low <= value <= high):
        raise ValueError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")
