"""A row that is labelled Total or Mean is left out only if its numbers bear that out."""

import numpy as np

from lossviz.checks import Floats, Indices

TOLERANCE = 0.005  # Rounded parts miss their total. Any wider would admit more coincidences.


def unproved(labelled: dict[int, float], rows: Indices, y: Floats) -> int | None:
    """The first labelled row, if any, that is not a total or mean of the points, nor beside one."""
    blocks: dict[int, list[int]] = {}  # By how many points lie above them.
    for row in sorted(labelled):
        blocks.setdefault(int(np.searchsorted(rows, row)), []).append(row)
    total, start = y.sum(), 0
    for end, block in blocks.items():
        claims = np.array([labelled[row] for row in block])
        sums = [total, y[start:end].sum()] if end - start > 1 else [total]
        is_sum = np.isclose(claims[:, None], sums, rtol=TOLERANCE, atol=0).any()
        # Among the points, one that is called Average may just be average.
        is_mean = end in (0, len(y)) and any(_rounds_to(y.mean(), claim) for claim in claims)
        if not (is_sum or is_mean):
            return block[0]
        start = end
    return None


def _rounds_to(exact: float, shown: float) -> bool:
    decimals = len(f"{shown:.8f}".rstrip("0").partition(".")[2])
    return abs(exact - shown) <= 0.51 * 10**-decimals
