"""Cheap, repeatable summaries of many rows, for starting points and tolerances."""

import numpy as np

from lossviz.checks import Floats, Indices

GOLDEN_RATIO = (5**0.5 - 1) / 2


def subsample(count: int, size: int) -> Indices:
    """About `size` rows, evenly spread but in step with no period that the data may have."""
    if count <= size:
        return np.arange(count)
    slots = np.arange(size)
    return ((slots + slots * GOLDEN_RATIO % 1) * (count / size)).astype(np.intp)


def middle(values: Floats) -> float:
    """A value near the median."""
    some = values[:: len(values) // 1000 + 1].copy()
    some.partition(len(some) // 2)
    return float(some[len(some) // 2])


def typical_size(values: Floats) -> float:
    """A size that outliers do not move, and that is 0 only if every value is."""
    sizes = np.abs(values)
    return middle(sizes) or float(sizes.mean())
