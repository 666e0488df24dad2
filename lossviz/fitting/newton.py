"""Fits for losses with a continuous gradient, by Newton's method with a line search."""

import math

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import Loss


def minimise(
    rows: Floats, y: Floats, loss: Loss, start: Floats, max_steps: int = 300, caution: float = 0.1
) -> tuple[Floats, bool]:
    """Go downhill from `start`. Gives the weights, and whether the pulls on them balance.

    `caution` runs from 0, pure Newton steps, to 1, the safe steps of reweighted least squares.
    """
    weights = start.copy()
    r = weights.dot(rows) - y
    pull = loss.gradient(r)
    for _ in range(max_steps):
        slope, strength = rows.dot(pull), np.abs(pull)
        strongest = strength.argmax()
        if math.hypot(*slope.tolist()) <= 1e-12 * strength[strongest]:
            return weights, True
        rounding = 1e-16 * math.hypot(*weights.tolist())
        if abs(r[strongest]) <= rounding and np.abs(r[strength > 0]).max() <= rounding:
            return weights, True  # The curve passes through every point that pulls.
        stiffness = loss.curvature(r)
        if caution or not loss.convex:
            # A straight stretch of the loss has no curvature, so Newton alone can overshoot.
            stiffness = np.maximum(stiffness, caution * strength / (np.abs(r) + 1e-300))
        hessian = (rows * stiffness).dot(rows.T)
        diagonal = hessian.ravel()[:: len(rows) + 1]
        diagonal += (1e-14 * sum(diagonal.tolist()) or 1.0) + 1e-300  # Keeps it solvable.
        step = np.linalg.solve(hessian, -slope)
        length, r, pull = _line_search(loss, r, step.dot(rows), pull)
        if length == 0 and caution == 1:
            break
        weights += length * step
        if length == 1:
            caution = caution / 100 if caution > 0.01 else 0
        else:
            caution = caution / 30 if length > 1 else min(10 * caution + 1e-4, 1)
    return weights, False


def _line_search(loss: Loss, r: Floats, move: Floats, pull: Floats) -> tuple[float, Floats, Floats]:
    """How far along `move` the loss levels out, with the residuals and pulls there.

    Slopes guide it, since one huge outlier would drown a change in value. Only a loss that is
    not convex needs its value checked as well: it also levels out far uphill.
    """
    ceiling = math.inf if loss.convex else loss.value(r).sum() * (1 + 1e-12)
    at_start = pull.dot(move)
    short, short_slope, far, far_slope = 0.0, at_start, math.inf, 0.0
    length = 1.0
    for trial in range(100):
        moved = r + (move if length == 1 else length * move)
        moved_pull = loss.gradient(moved)
        slope = moved_pull.dot(move)
        if ceiling < math.inf and loss.value(moved).sum() > ceiling:
            slope = -10 * at_start  # Count it as a steep overshoot.
        if 0.3 * at_start <= slope <= -0.1 * at_start:
            return length, moved, moved_pull
        if slope < 0:
            short, short_slope = length, slope
        else:
            far, far_slope = length, slope
        if far == math.inf:
            length *= 3
        elif trial % 3 == 2 or far_slope == short_slope:  # The secant alone can crawl.
            length = (short + far) / 2
        else:
            length = short + (far - short) * short_slope / (short_slope - far_slope)
    moved = r + short * move
    return short, moved, loss.gradient(moved)
