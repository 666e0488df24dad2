"""Whether an answer is a minimum. Every solver's answer is put to these same tests."""

import math

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import Loss


def is_minimum(
    rows: Floats, r: Floats, loss: Loss, pulls: Floats, slack: float, tolerance: float = 1e-10
) -> bool:
    """Whether the pulls balance at residuals r, each known to within `slack`.

    That proves a convex loss's minimum. Any other loss must also not curve downwards there.
    `pulls` is the solver's own proposal, which is checked and not trusted.
    """
    balanced = not loss.kinks and _cancel(rows, loss.gradient(r), tolerance)
    balanced = balanced or _can_balance(rows, r, loss, pulls, slack, tolerance)
    return balanced and (loss.convex or not _is_saddle(rows, r, loss))


def _cancel(rows: Floats, pulls: Floats, tolerance: float) -> bool:
    net = math.hypot(*rows.dot(pulls).tolist())
    return net <= tolerance * math.sqrt(pulls.dot(pulls)) < math.inf


def _can_balance(
    rows: Floats, r: Floats, loss: Loss, pulls: Floats, slack: float, tolerance: float
) -> bool:
    """A point at a kink may pull with any slope between those on its two sides."""
    left = loss.gradient(r - slack)
    right = loss.gradient(r + slack)
    low, high = (left, right) if loss.convex else (np.minimum(left, right), np.maximum(left, right))
    for _ in range(6):
        pulls = np.minimum(np.maximum(pulls, low), high)
        if _cancel(rows, pulls, tolerance):
            return True
        room = high - low
        if not (np.isfinite(pulls) & np.isfinite(room)).all():
            return False
        # Share what is left over among the points, by the room that each has.
        shares = np.linalg.lstsq((rows * room).dot(rows.T), rows.dot(pulls))[0]
        pulls = pulls - room * shares.dot(rows)
    return bool((low <= 0).all() and (high >= 0).all())  # No point need pull at all.


def _is_saddle(rows: Floats, r: Floats, loss: Loss) -> bool:
    """Whether the loss falls on both sides along the direction in which it curves least."""
    curvatures, directions = np.linalg.eigh((rows * np.nan_to_num(loss.curvature(r))).dot(rows.T))
    if curvatures[0] >= 0:
        return False
    nudge = 1e-4 * np.median(np.abs(r)) * directions[:, 0].dot(rows)
    here = loss.value(r)
    change = (loss.value(r + nudge) - here).sum() + (loss.value(r - nudge) - here).sum()
    return bool(change < -1e-12 * np.abs(here).sum())
