"""Fits for a loss known only by its values, kinks and all.

Averaging the loss over a short stretch rounds its kinks, so that Newton's method works. Then the
stretch is shortened step by step, and the minimum followed as it moves (Madsen and Nielsen 1993).
"""

from dataclasses import dataclass, replace

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import newton, vertex_search
from lossviz.fitting.basis import least_squares
from lossviz.fitting.discontinuities import find_breaks
from lossviz.fitting.loss_checks import (
    check_loss,
    looks_convex,
    overflow_error,
    overflows,
    residual_grid,
)
from lossviz.fitting.multistart import best_starts, reweighted
from lossviz.fitting.optimality import is_minimum
from lossviz.fitting.sampling import middle, typical_size
from lossviz.losses.loss import Loss, call

BLURS = 10.0 ** -np.arange(1, 8)  # As shares of the residuals' spread.
BOTH_ENDS = np.array([-1.1, -0.9, 0.9, 1.1])  # In blurs: where curvature measures two slopes.
TOLERANCE = 1e-5  # Slopes that come from differences have fewer digits than true ones.


@dataclass(frozen=True)
class Smoothed(Loss):
    """`loss`, moved so that it is least near r = 0, and averaged over r ± blur."""

    loss: Loss
    blur: float
    shift: float = 0

    def value(self, r: Floats) -> Floats:
        return call(self.loss.value, r + self.shift)

    def gradient(self, r: Floats) -> Floats:
        blur = self._blur(r)
        left, right = call(self.loss.value, [r + (self.shift - blur), r + (self.shift + blur)])
        return (right - left) / (2 * blur)

    def curvature(self, r: Floats) -> Floats:
        blur = self._blur(r)
        a, b, c, d = call(self.loss.value, r + self.shift + np.multiply.outer(BOTH_ENDS, blur))
        return ((d - c) - (b - a)) / (0.4 * blur**2)

    def _blur(self, r: Floats) -> Floats:
        return np.maximum(self.blur, 1e-8 * np.abs(r))  # Any less is lost in rounding.


@np.errstate(all="ignore")  # Trial curves may stray to where the loss overflows.
def solve(rows: Floats, y: Floats, loss: Loss) -> tuple[Floats, Floats, bool]:
    """The best weights found, their residuals, and whether they are a minimum."""
    shift = check_loss(loss, y)
    breaks = find_breaks(loss, y)
    plain_fit = least_squares(rows, y)
    smoothed = Smoothed(loss, 1e-6 * _spread(rows, y, plain_fit), shift)
    converged = False
    if not len(breaks) and looks_convex(loss, y):  # It has one valley, so any start should do.
        starts = reweighted(rows, y, smoothed, plain_fit)
        weights, converged = _polish(rows, y, smoothed, starts[0])
    if not converged:
        starts = best_starts(rows, y, smoothed)
        if not np.isfinite(_total(rows, y, smoothed, starts[0])):
            _blame_overflow(loss, y)
            raise ValueError("the loss is infinite or NaN at some point, on every curve tried")
        weights, converged = _polish(rows, y, smoothed, starts[0])
    if not converged:
        _blame_overflow(loss, y)
    curves = np.vstack([weights, starts])
    curves[:, 0] += shift
    weights = curves[0]
    if len(breaks):
        weights = vertex_search.search(rows, y, replace(smoothed, shift=0), breaks, curves)
        converged = False
    return weights, weights.dot(rows) - y, converged


def _blame_overflow(loss: Loss, y: Floats) -> None:
    """Raises ValueError if the loss overflows within the data's own range."""
    span = float(np.ptp(y))
    r = residual_grid(span or 1.0)
    lost = r[(np.abs(r) <= span) & ~np.isfinite(call(loss.value, r))]
    if len(lost) and overflows(loss, lost):
        raise overflow_error(lost[np.abs(lost).argmin()])


def _polish(rows: Floats, y: Floats, loss: Smoothed, start: Floats) -> tuple[Floats, bool]:
    """A wide blur finds the way soonest, but it may also wash out the valley of the start."""
    at_start = _total(rows, y, loss, start)
    blurs = BLURS * _spread(rows, y, start)
    finest = replace(loss, blur=blurs[-1])
    best = start
    for skipped in 0, 2, 4:
        found, pulls = _follow(rows, y, loss, start, blurs[skipped:])
        if _total(rows, y, loss, found) <= at_start + 1e-7 * abs(at_start):
            best = found
            if _is_minimum(rows, y, finest, found, pulls):
                return found, True
    return best, _is_minimum(rows, y, finest, best, finest.gradient(best.dot(rows) - y))


def _follow(
    rows: Floats, y: Floats, loss: Smoothed, start: Floats, blurs: Floats
) -> tuple[Floats, Floats]:
    """Follow the minimum as the blur shrinks. Near the end it moves along a straight line."""
    path = [start]
    for blur in blurs:
        guess = path[-1] if len(path) < 3 else path[-1] + (path[-1] - path[-2]) / 10
        caution = 0.1 if len(path) == 1 else 1e-4
        weights, pulls = newton.minimise(
            rows, y, replace(loss, blur=blur), guess, 40, caution, TOLERANCE / 10, blur
        )
        path.append(weights)
    unblurred = path[-1] + (path[-1] - path[-2]) / 9
    return min(unblurred, path[-1], key=lambda each: _total(rows, y, loss, each)), pulls


def _is_minimum(rows: Floats, y: Floats, loss: Smoothed, weights: Floats, pulls: Floats) -> bool:
    return is_minimum(rows, weights.dot(rows) - y, loss, pulls, 3 * loss.blur, TOLERANCE)


def _total(rows: Floats, y: Floats, loss: Loss, weights: Floats) -> float:
    return float(loss.value(weights.dot(rows) - y).sum())


def _spread(rows: Floats, y: Floats, weights: Floats) -> float:
    """Of the residuals, or if the curve meets most points exactly, a little of that of y."""
    r = weights.dot(rows) - y
    return max(middle(np.abs(r - middle(r))), 1e-3 * typical_size(y)) or 1.0
