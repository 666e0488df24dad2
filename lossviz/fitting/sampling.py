"""Cheap, repeatable summaries of many rows, for starting points and tolerances."""

from functools import lru_cache

import numpy as np

from lossviz.checks import Floats, Indices

GOLDEN_RATIO = (5**0.5 - 1) / 2


def subsample(count: int, size: int) -> Indices:
    """About `size` rows, evenly spread but in step with no period that the data may have."""
    if count <= size:
        return np.arange(count)
    slots = np.arange(size)
    return ((slots + slots * GOLDEN_RATIO % 1) * (count / size)).astype(np.intp)


def scatter(count: int) -> Floats:
    """Fixed numbers spread over [0, 1), with no pattern that a curve could follow.

    They come from no random generator, since a user's data may have come from the same one.
    """
    return _scatter(1 << count.bit_length())[:count]


@lru_cache(maxsize=8)
def _scatter(count: int) -> Floats:
    return np.sin(np.arange(1.0, count + 1)) * 31_337.7 % 1


def middle(values: Floats) -> float:
    """A value near the median."""
    some = values[:: len(values) // 1000 + 1].copy()
    some.partition(len(some) // 2)
    return some.item(len(some) // 2)


def typical_size(values: Floats) -> float:
    """A size that outliers do not move, and that is 0 only if every value is."""
    sizes = np.abs(values)
    return middle(sizes) or float(sizes.mean())
