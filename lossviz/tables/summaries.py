"""A row that is labelled Total or Mean is left out only if its numbers bear that out."""

import numpy as np

from lossviz.checks import Floats, Indices

TOLERANCE = 0.005  # Rounded parts miss their total. Any wider would admit more coincidences.


@np.errstate(all="ignore")  # A sum that overflows proves nothing.
def unproved(labelled: list[int], claims: Floats, rows: Indices, values: Floats) -> int | None:
    """The first labelled row, if any, that is no total or mean of the values, nor under one."""
    total = values.sum()
    start = -1
    for row, claim in sorted(zip(labelled, claims, strict=True)):
        end = int(np.searchsorted(rows, row))  # How many points lie above it.
        part = values[max(start, 0) : end]
        sums = [total, part.sum()] if len(part) > 1 else [total]
        is_sum = np.isclose(claim, sums, rtol=TOLERANCE, atol=0).any()
        # Among the points, one that is called Average may just be average.
        is_mean = end in (0, len(values)) and _rounds_to(values.mean(), claim)
        if not (is_sum or is_mean or end == start):
            return row
        start = end
    return None


def _rounds_to(exact: float, shown: float) -> bool:
    decimals = len(f"{shown:.8f}".rstrip("0").partition(".")[2])
    return abs(exact - shown) <= 0.51 * 10**-decimals
