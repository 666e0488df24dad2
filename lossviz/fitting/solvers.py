"""The one place where a loss's shape chooses the method that finds its minimum.

Here `rows` is a matrix, with a row for each polynomial of the basis and a column for each point.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import newton, quantile_regression, sliding_window, smoothing
from lossviz.fitting.basis import least_squares
from lossviz.fitting.flat import flat_stretch
from lossviz.fitting.multistart import best_starts
from lossviz.fitting.optimality import is_minimum
from lossviz.fitting.sampling import middle, subsample
from lossviz.losses import Loss

SAMPLE_POINTS = 3000  # A larger sample starts Newton's method nearer the answer, but costs more.
QUICK_STEPS = 15  # Newton steps before the simplex method is tried. A usual fit takes under 10.

Proposals = Iterator[tuple[Floats, Floats]]  # Weights, and the pulls that should balance there.


class Solution(NamedTuple):
    """The curve is weights · rows + level."""

    weights: Floats
    level: float
    residuals: Floats
    converged: bool
    stretch: tuple[float, float] | None = None


def solve(rows: Floats, y: Floats, loss: Loss) -> Solution:
    level = middle(y)  # Taken out first, so that an offset in y costs no digits.
    centred = y - level
    match loss.shape:
        case "quadratic":
            found = _first_proved(rows, centred, loss, _normal_equations(rows, centred, loss))
        case "piecewise linear":
            found = _first_proved(rows, centred, loss, _simplex(rows, centred, loss))
        case "smooth":
            found = _first_proved(rows, centred, loss, _newton(rows, centred, loss))
        case "unknown":
            found = smoothing.solve(rows, centred, loss)
        case "step":
            return _sliding_window(rows, y, loss)
    weights, residuals, converged = found
    if len(rows) == 1:  # A constant: many may tie, and then their middle is the answer.
        low, high = flat_stretch(y, loss, weights.item() + level)
        if low < high:
            centre = low / 2 + high / 2
            return Solution(np.zeros(1), centre, centre - y, converged, (low, high))
    return Solution(weights, level, residuals, converged)


def _first_proved(
    rows: Floats, y: Floats, loss: Loss, proposals: Proposals
) -> tuple[Floats, Floats, bool]:
    """A method proposes answers, quickest first. If none proves to be a minimum, the last."""
    for weights, pulls in proposals:
        r = weights.dot(rows) - y
        rounding = 1e-13 * math.hypot(*weights.tolist()) + 1e-300
        if is_minimum(rows, r, loss, pulls, slack=rounding):
            return weights, r, True
    return weights, r, False


def _normal_equations(rows: Floats, y: Floats, loss: Loss) -> Proposals:
    weights = least_squares(rows, y)
    yield weights, weights.dot(rows) - y
    yield newton.minimise(rows, y, loss, weights, caution=0)


def _simplex(rows: Floats, y: Floats, loss: Loss) -> Proposals:
    """Two straight sides that meet at zero are pinball loss, times a constant."""
    falling, rising = loss.gradient(np.array([-1.0, 1.0])).tolist()
    weights, pulls = quantile_regression.minimise(rows, y, tau=-falling / (rising - falling))
    yield weights, pulls * (rising - falling)


def _newton(rows: Floats, y: Floats, loss: Loss) -> Proposals:
    if not loss.convex:
        yield newton.minimise(rows, y, loss, best_starts(rows, y, loss)[0])
        return
    start: Floats = np.zeros(len(rows))
    # Where most points start in the bowl of the loss, bold steps are safe, and one may be enough.
    caution = 0.0 if loss.knots and middle(np.abs(y)) < max(loss.knots) / 2 else 1.0
    if len(y) > 2 * SAMPLE_POINTS:
        sample = subsample(len(y), SAMPLE_POINTS)
        start, _ = newton.minimise(rows[:, sample], y[sample], loss, start, QUICK_STEPS)
        caution = 0.0
    yield newton.minimise(rows, y, loss, start, QUICK_STEPS, caution)
    # Newton is slow when the rounded part of the loss is narrow. Such a loss is nearly absolute
    # loss, and if that part is narrower than rounding error, the two cannot be told apart.
    start, pulls = quantile_regression.minimise(rows, y, tau=0.5)
    cap = np.abs(loss.gradient(start.dot(rows) - y)).max()
    yield start, 2 * cap * pulls  # The median's pulls are ±½, and this loss's are ±cap.
    yield newton.minimise(rows, y, loss, start)


def _sliding_window(rows: Floats, y: Floats, loss: Loss) -> Solution:
    if len(rows) > 1:
        raise ValueError(f"{loss.name} loss has no slope to follow, so it fits degree 0 only")
    width = max(loss.kinks)
    centre = sliding_window.fullest(y, width)
    held = y[np.abs(centre - y) <= width]
    low = float(held.max() - width)
    high = float(held.min() + width)
    stretch = (low, high) if high - low > 1e-12 * width else None
    converged = sliding_window.is_fullest(y, centre, width)
    return Solution(np.zeros(1), centre, centre - y, converged, stretch)
