"""Where a user's loss has a jump or a cusp.

A slope shows neither: it is blind to a jump, and at a cusp every curve through a few points is a
minimum. So for such a loss, balanced pulls prove nothing.
"""

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting.loss_checks import residual_grid
from lossviz.fitting.sampling import typical_size
from lossviz.losses.loss import Loss, call

PARTS = 24  # Each zoom cuts a stretch into this many, and keeps three.
ZOOMS = 7
MOST_SUSPECTS = 16  # Stretches that are zoomed in on. One break is enough to tell.
MOST_BREAKS = 4  # A staircase has hundreds, and the search for a fit slows with each.


def find_breaks(loss: Loss, y: Floats) -> Floats:
    """A residual on the cheap side of each place where the slope grows with every closer look."""
    left, right = _suspects(loss, float(np.ptp(y)) or 1.0)
    each = np.arange(len(left))[:, None]
    shares = np.linspace(0, 1, PARTS + 1)
    slopes = []
    for _ in range(ZOOMS):
        places = left + (right - left) * shares
        values = call(loss.value, places)
        steepest = np.abs(np.diff(values)).max(axis=1)
        slopes.append(steepest / (right - left).ravel())
        sharpest = np.fmax(np.abs(np.diff(values, 2)), 0).argmax(axis=1)[:, None]  # NaN is 0.
        kept = np.minimum(sharpest, PARTS - 3) + np.arange(4)
        places = places[each, kept]
        values = values[each, kept]
        left = places[:, :1]
        right = places[:, -1:]
    is_real = np.isfinite(steepest) & (steepest > _rounding(loss, y, values[:, 0]))
    is_break = is_real & (slopes[-1] > 1.2 * slopes[-4])
    found = places[each.ravel(), values.argmin(axis=1)][is_break]
    return _cheapest(loss, found) if len(found) else found


def _suspects(loss: Loss, span: float) -> tuple[Floats, Floats]:
    """The two ends, as columns, of the stretches on which the loss is least like a parabola."""
    r = residual_grid(span)
    r = r[(np.abs(r) > 1e-2 * min(span, 1)) & (np.abs(r) < 4 * span)][:, None]
    left = r[:-2]
    right = r[2:]  # The stretches overlap, so no break lies only at an end.
    values = call(loss.value, left + (right - left) * np.linspace(0, 1, 6))
    size = np.ptp(values, axis=1) + 1e-6 * np.abs(values).max(axis=1)
    unevenness = np.nan_to_num(np.abs(np.diff(values, 3)).max(axis=1) / size)
    chosen = np.argsort(-unevenness)[:MOST_SUSPECTS]
    return left[chosen], right[chosen]


def _rounding(loss: Loss, y: Floats, heights: Floats) -> Floats:
    """Smaller steps are only rounding, such as that of cosh(r) beside 1 in log(cosh(r))."""
    usual = float(np.ptp(call(loss.value, (typical_size(y) or 1) * np.array([-1, 0, 1]))))
    return 1e-9 * (np.abs(heights) + usual) + min(1e-14, 1e-4 * usual)


def _cheapest(loss: Loss, found: Floats) -> Floats:
    """Each break once. A cusp's very tip is usually at a round number, which a zoom only nears."""
    rounded, firsts = np.unique(found.round(6), return_index=True)
    found = found[firsts]
    found = np.where(call(loss.value, rounded) < call(loss.value, found), rounded, found)
    return found[call(loss.value, found).argsort()[:MOST_BREAKS]]
