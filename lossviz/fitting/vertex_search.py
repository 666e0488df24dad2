"""A search among the curves that put a few points exactly on a loss's jumps or cusps."""

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting.multistart import total_losses
from lossviz.fitting.simplex import first_anchors
from lossviz.losses import Loss

# Larger numbers would miss fewer minima, and slow a drag.
VISITS = 24  # Curves whose neighbours are tried.
NEIGHBOURS = 80  # For each, nearest first.
MOST_POINTS = 2000  # With more, neighbouring minima hardly differ.


def search(rows: Floats, y: Floats, loss: Loss, breaks: Floats, curves: Floats) -> Floats:
    """The best curve found, by always trying the neighbours of the best that is still untried."""
    totals = total_losses(rows, y, loss, curves)
    visited = np.zeros(0)
    for _ in range(VISITS if len(y) <= MOST_POINTS else 0):
        # One curve is reached by many ways, and is known by its total.
        is_new = (np.abs(totals[:, None] - visited) > 1e-6 * np.abs(visited)).all(axis=1)
        if not is_new.any():
            break
        best = np.flatnonzero(is_new)[totals[is_new].argmin()]
        visited = np.append(visited, totals[best])
        trials = _neighbours(rows, y, breaks, curves[best])
        curves = np.vstack([curves, trials])
        totals = np.append(totals, total_losses(rows, y, loss, trials))
        kept = totals.argsort(kind="stable")[: 4 * VISITS]
        curves = curves[kept]
        totals = totals[kept]
    return curves[totals.argmin()]


def _neighbours(rows: Floats, y: Floats, breaks: Floats, weights: Floats) -> Floats:
    """Hold all but one of the curve's anchors, and swing it until another point meets a break."""
    to_breaks = breaks[:, None] - (weights.dot(rows) - y)
    anchors = first_anchors(rows, np.abs(to_breaks).min(axis=0))
    swings = np.linalg.inv(rows[:, anchors])  # Row j moves anchor j, and no other.
    lengths = to_breaks[:, :, None] / swings.dot(rows).T
    sizes = np.abs(lengths).ravel()
    nearest = sizes.argsort()[:NEIGHBOURS]
    nearest = nearest[np.isfinite(sizes[nearest])]  # A swing never meets a point that it holds.
    return weights + lengths.ravel()[nearest, None] * swings[nearest % len(rows)]
