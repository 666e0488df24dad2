"""The best constant for a loss that is free within a window and flat outside it."""

import numpy as np

from lossviz.checks import Floats


def fullest(y: Floats, width: float) -> float:
    """The centre of the window that holds most points, by the arithmetic that will score it."""
    first = np.sort(y)
    ends = _ends(first, 2 * width + _rounding(first, width))
    last = first[ends - 1]
    centres = first / 2 + last / 2
    # Points 2 × width apart may share a window or not, by the last digit of the centre.
    spills = np.maximum(centres - first, last - centres) > width
    ends[spills] = first.searchsorted(last[spills])
    best = np.argmax(ends - np.arange(len(y)))
    return float(first[best] / 2 + first[ends[best] - 1] / 2)


def is_fullest(y: Floats, centre: float, width: float) -> bool:
    """Whether no window clearly holds more points than the one around `centre`."""
    first = np.sort(y)
    most = (_ends(first, 2 * width - _rounding(first, width)) - np.arange(len(y))).max()
    return bool(np.count_nonzero(np.abs(centre - y) <= width) >= most)


def _ends(ordered: Floats, length: Floats) -> np.ndarray:
    return ordered.searchsorted(ordered + length, side="right")


def _rounding(values: Floats, width: float) -> Floats:
    return 2 * np.spacing(np.abs(values) + 2 * width)
