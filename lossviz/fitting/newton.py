"""Newton's method with a line search, for losses with a continuous gradient."""

import math
from typing import NamedTuple

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import Loss

# A step may end where this share of its first slope is left, or where this share has come back
# as a rise. Tighter bounds would take fewer steps, but more trials in each.
LEFT = 0.3
RISEN = 0.1


class Trial(NamedTuple):
    length: float
    slope: float


def minimise(
    rows: Floats,
    y: Floats,
    loss: Loss,
    start: Floats,
    max_steps: int = 300,
    caution: float = 0.1,
    tolerance: float = 1e-12,
    blur: float = 0,
) -> tuple[Floats, Floats]:
    """Go downhill from `start` until the pulls balance. Gives the weights, and those pulls.

    `caution` runs from 0, pure Newton steps, to 1, the safe steps of reweighted least squares.
    `blur` says that the loss's gradient is its average slope over r ± blur.
    """
    weights = start.copy()
    r = weights.dot(rows) - y
    pulls = loss.gradient(r)
    for _ in range(max_steps):
        slope = rows.dot(pulls)
        if not math.hypot(*slope.tolist()) > tolerance * math.sqrt(pulls.dot(pulls)):
            break
        step = _step(rows, _stiffness(loss, r, pulls, caution, blur), slope)
        length, r, pulls = _line_search(loss, r, step.dot(rows), pulls, blur)
        weights += length * step
        moved = length * math.hypot(*step.tolist())
        size = math.hypot(*weights.tolist())
        if moved <= max(1e-16 * size, 1e-6 * blur) and (length or caution == 1):
            break  # The step was lost in rounding, and no warier one is left to try.
        caution = _next_caution(caution, length)
    return weights, pulls


def _stiffness(loss: Loss, r: Floats, pulls: Floats, caution: float, blur: float) -> Floats:
    """How firmly each point resists a move of the curve."""
    curvature = loss.curvature(r)
    if not caution and loss.convex:
        return curvature
    # A straight stretch of the loss has no curvature, so Newton alone can overshoot.
    return np.maximum(curvature, caution * np.abs(pulls) / (np.abs(r) + (blur or 1e-300)))


def _step(rows: Floats, stiffness: Floats, slope: Floats) -> Floats:
    """The step to the bottom of the bowl that has this slope and this stiffness."""
    hessian = (rows * stiffness).dot(rows.T)
    ridge = (1e-14 * hessian.item(0) or 1.0) + 1e-300  # Keeps it solvable.
    hessian.flat[:: len(rows) + 1] += ridge
    return np.linalg.solve(hessian, -slope)


def _next_caution(caution: float, length: float) -> float:
    """Grow bolder after a step that could be taken whole, and warier after one cut short."""
    if length == 1:
        return caution / 100 if caution > 0.01 else 0
    return caution / 30 if length > 1 else min(10 * caution + 1e-4, 1)


def _line_search(
    loss: Loss, r: Floats, move: Floats, pulls: Floats, blur: float
) -> tuple[float, Floats, Floats]:
    """How far along `move` the loss levels out, with the residuals and pulls there.

    Slopes guide it, since one huge outlier would drown a change in value. Only a loss that is
    not convex needs its value checked as well: it also levels out far uphill.
    """
    ceiling = None if loss.convex else _ceiling(loss.value(r).sum(), pulls, blur)
    at_start = pulls.dot(move)
    short = Trial(0.0, at_start)  # The longest length known to fall short,
    far = Trial(math.inf, 0.0)  # and the shortest known to overshoot.
    length = 1.0
    for trial in range(60):
        moved = r + (move if length == 1 else length * move)
        moved_pulls = loss.gradient(moved)
        slope = moved_pulls.dot(move)
        uphill = (
            ceiling is not None
            and slope <= -RISEN * at_start
            and not loss.value(moved).sum() <= ceiling
        )
        if uphill or not math.isfinite(slope):
            slope = -10 * at_start  # Count it as a steep overshoot.
        if LEFT * at_start <= slope <= -RISEN * at_start:
            return length, moved, moved_pulls
        if slope < 0:
            short = Trial(length, slope)
        else:
            far = Trial(length, slope)
        bracket = far.length - short.length
        if blur and bracket * np.abs(move).max() < blur / 100:
            break  # A blurred slope can tell nothing finer.
        if far.length == math.inf:
            length *= 3
        elif trial % 3 == 2 or far.slope == short.slope:  # The secant alone can crawl.
            length = (short.length + far.length) / 2
        else:
            length = short.length + bracket * short.slope / (short.slope - far.slope)
    moved = r + short.length * move
    return short.length, moved, loss.gradient(moved)


def _ceiling(total: float, pulls: Floats, blur: float) -> float:
    """The most that a step downhill can seem to cost, given rounding and blur."""
    return total + 1e-12 * abs(total) + blur * np.abs(pulls).sum()
