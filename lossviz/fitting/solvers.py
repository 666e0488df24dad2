"""Which method finds the minimum of each shape of loss.

A method proposes answers, quickest first, and the first that proves to be a minimum is taken.
"""

import math
from collections.abc import Iterator

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import newton, wedge
from lossviz.fitting.basis import least_squares
from lossviz.fitting.optimality import is_minimum
from lossviz.fitting.sampling import subsample
from lossviz.fitting.starts import best_starts
from lossviz.losses import Loss

SAMPLE_ROWS = 3000

Proposals = Iterator[tuple[Floats, Floats]]  # Weights, and the pulls that should balance there.


def solve(rows: Floats, y: Floats, loss: Loss) -> tuple[Floats, Floats, bool]:
    """The best weights, their residuals, and whether they are confirmed to be a minimum."""
    for weights, pulls in METHODS[loss.shape](rows, y, loss):
        r = weights.dot(rows) - y
        if is_minimum(rows, r, loss, pulls, slack=1e-13 * math.hypot(*weights.tolist()) + 1e-300):
            return weights, r, True
    return weights, r, False


def _parabola(rows: Floats, y: Floats, loss: Loss) -> Proposals:
    weights = least_squares(rows, y)
    yield weights, y
    yield newton.minimise(rows, y, loss, weights, caution=0)


def _wedge(rows: Floats, y: Floats, loss: Loss) -> Proposals:
    """Two straight sides that meet at zero are pinball loss, times a constant."""
    falling, rising = loss.gradient(np.array([-1.0, 1.0])).tolist()
    weights, pulls = wedge.minimise(rows, y, tau=-falling / (rising - falling))
    yield weights, pulls * (rising - falling)


def _smooth(rows: Floats, y: Floats, loss: Loss) -> Proposals:
    if not loss.convex:
        yield newton.minimise(rows, y, loss, best_starts(rows, y, loss)[0])
        return
    start: Floats = np.zeros(len(rows))
    caution = 1.0
    if len(y) > 2 * SAMPLE_ROWS:
        sample = subsample(len(y), SAMPLE_ROWS)
        start, caution = newton.minimise(rows[:, sample], y[sample], loss, start, 15)[0], 0.0
    yield newton.minimise(rows, y, loss, start, 15, caution)
    # Newton is slow when the rounded part of the loss is narrow. Such a loss is nearly absolute
    # loss, and if that part is narrower than rounding error, the two cannot be told apart.
    start, pulls = wedge.minimise(rows, y, 0.5)
    yield start, 2 * pulls * np.abs(loss.gradient(start.dot(rows) - y)).max()
    yield newton.minimise(rows, y, loss, start)


METHODS = {"parabola": _parabola, "wedge": _wedge, "smooth": _smooth}
