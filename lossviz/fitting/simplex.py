"""The simplex method of Barrodale and Roberts (1973), for pinball and absolute loss.

Their mean loss is made of flat faces, so a minimum lies at a vertex: a curve through as many
points (its anchors) as it has coefficients. Release the anchor that helps most, swing the curve
until the loss stops falling, anchor it at the point it has just met, and repeat.

The walk needs data without ties, and is slow on many rows: quantile_regression.py sees to both.
"""

import numpy as np

from lossviz.checks import Floats, Indices
from lossviz.fitting.sampling import typical_size

MAX_SWINGS = 2000  # Only so that rounding cannot make a cycle last for ever.


def walk(rows: Floats, y: Floats, tau: float, anchors: Indices) -> Indices:
    """The anchors of the best curve, starting from those given."""
    for _ in range(MAX_SWINGS):
        # swings[j] is how the curve moves at every point when anchor j alone rises by 1.
        swings = np.linalg.inv(rows.take(anchors, axis=1)).dot(rows)
        r = y[anchors].dot(swings) - y
        pulls = (r > 0) - tau
        pulls[anchors] = 0.5 - tau
        slopes = swings.dot(pulls)
        # Leaving an anchor costs a further ½ either way, so only a steeper slope is a gain.
        gains = np.abs(slopes) - 0.5
        steepness = gains / np.abs(swings).sum(axis=1)
        best = steepness.argmax()
        if steepness[best] <= 1e-14:
            break
        r[anchors] = 0
        swing = swings[best] if slopes[best] < 0 else -swings[best]
        met = _point_met(r, swing, gains[best])
        if met is None:
            break
        anchors[best] = met
    return anchors


def _point_met(r: Floats, swing: Floats, gain: float) -> int | None:
    """Each point passed turns from pulling to resisting: stop where they use up the gain."""
    ahead = (r * swing < 0).nonzero()[0]
    if not len(ahead):
        return None
    speed = np.abs(swing[ahead])
    order = (np.abs(r[ahead]) / speed).argsort()
    passed = int(speed[order].cumsum().searchsorted(gain))
    return ahead.item(order[min(passed, len(order) - 1)])


def first_anchors(rows: Floats, r: Floats) -> Indices:
    """Points with small residuals, each as unlike those already chosen as possible."""
    size = np.abs(r)
    closeness = 1 / (np.minimum(size / (typical_size(size) or 1.0), 10) + 0.1)
    left = rows * closeness
    anchors = np.empty(len(rows), dtype=np.intp)
    for k in range(len(rows)):  # Gaussian elimination, pivoting on the largest entry.
        anchors[k] = pivot = np.abs(left[0]).argmax()
        if len(left) > 1:
            left = left[1:] - left[1:, pivot, None] * (left[0] / left[0, pivot])
    return anchors
