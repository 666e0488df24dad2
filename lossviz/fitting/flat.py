"""The stretch of constants that share a minimum. A median of an even count is its middle."""

from collections.abc import Callable

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting.sampling import middle, typical_size
from lossviz.fitting.smoothing import Smoothed
from lossviz.losses import Loss

FIRST_STEP = 1e-6  # Of the residuals' size. A narrower stretch is taken for a point.
FURTHEST = 1e12  # Times that first step. A stretch that goes on beyond has no end.


@np.errstate(all="ignore")  # The search for an end may stray to where the loss overflows.
def flat_stretch(y: Floats, loss: Loss, best: float) -> tuple[float, float]:
    """Its two ends, which are both `best` if no neighbour ties with it, or if there is no end."""
    if loss.shape == "piecewise linear":
        return _between_ranks(y, loss, best)
    tolerance = 1e-12  # The pulls count as balanced if they cancel to within this.
    if loss.shape == "unknown":  # Slopes that come from differences have fewer digits.
        tolerance = 1e-7
        loss = Smoothed(loss, tolerance * (typical_size(y - middle(y)) or 1))
    values = loss.value(best - y)
    ceiling = values.sum() + tolerance * np.abs(values).sum()

    def ties(constant: float) -> bool:
        pulls = loss.gradient(constant - y)
        is_balanced = abs(pulls.sum()) <= tolerance * np.abs(pulls).sum()
        return bool(is_balanced and loss.value(constant - y).sum() <= ceiling)

    step = FIRST_STEP * (float(np.median(np.abs(best - y))) or float(np.ptp(y)) or 1.0)
    low = _last_tie(ties, best, -step)
    high = _last_tie(ties, best, step)
    if low == high or not np.isfinite(high - low) or not ties(low / 2 + high / 2):
        return best, best
    return low, high


def _between_ranks(y: Floats, loss: Loss, best: float) -> tuple[float, float]:
    """Pinball's pulls balance between two points if exactly a share τ lies below."""
    falling, rising = loss.gradient(np.array([-1.0, 1.0])).tolist()
    below = len(y) * -falling / (rising - falling)
    rank = round(below)
    if abs(below - rank) > 1e-13 * len(y) or not 0 < rank < len(y):
        return best, best
    low, high = np.partition(y, [rank - 1, rank])[rank - 1 : rank + 1].tolist()
    return low, high


def _last_tie(ties: Callable[[float], bool], best: float, step: float) -> float:
    """Stride outwards until the tie ends, and then halve the last stride again and again."""
    inside = best
    outside = best + step
    while ties(outside):
        if abs(outside - best) > FURTHEST * abs(step):
            return step * np.inf
        inside = outside
        outside = best + 2 * (outside - best)
    if inside == best:
        return best
    for _ in range(40):
        halfway = inside / 2 + outside / 2
        if ties(halfway):
            inside = halfway
        else:
            outside = halfway
    return inside
