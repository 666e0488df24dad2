"""Which method finds each loss's minimum, and where it starts."""

from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import newton, vertex
from lossviz.fitting.sampling import subsample, typical_size
from lossviz.losses import Absolute, Loss, Pinball, Squared, Threshold

SAMPLE_ROWS = 1500
TRIAL_CURVES = 300
REFINED_TRIALS = 4


def solve(rows: Floats, y: Floats, loss: Loss) -> tuple[Floats, bool]:
    """The best weights for orthonormal `rows`, and whether the method converged."""
    match loss:
        case Squared():
            return rows.dot(y), True
        case Absolute():
            return vertex.minimise(rows, y, 0.5)
        case Pinball():
            return vertex.minimise(rows, y, loss.tau)
        case Threshold():
            return _fullest_window(rows, y, loss.width), True
    return _convex(rows, y, loss) if loss.convex else _best_of_many_starts(rows, y, loss)


def _convex(rows: Floats, y: Floats, loss: Loss) -> tuple[Floats, bool]:
    start: Floats = np.zeros(len(rows))
    caution = 1.0
    if len(y) > 4 * SAMPLE_ROWS:
        sample = subsample(len(y), 2 * SAMPLE_ROWS)
        rough, converged = newton.minimise(rows[:, sample], y[sample], loss, start, 15)
        if converged:
            start, caution = rough, 0.0
    weights, converged = newton.minimise(rows, y, loss, start, 15, caution)
    if converged:
        return weights, True
    # Newton is slow when the rounded part of the loss is narrow. Such a loss is nearly absolute
    # loss, and if that part is narrower than rounding error, the two cannot be told apart.
    start, converged = vertex.minimise(rows, y, 0.5)
    near, far = loss.gradient(np.array([1e-13, 1]) * typical_size(y))
    return (start, converged) if near == far else newton.minimise(rows, y, loss, start)


def _best_of_many_starts(rows: Floats, y: Floats, loss: Loss) -> tuple[Floats, bool]:
    """Outliers can lead the squared and the absolute fit into the same wrong valley.

    So also try curves through a few points each: some of those sets hold no outlier.
    """
    sample = subsample(len(y), SAMPLE_ROWS)
    some_rows, some_y = rows[:, sample], y[sample]
    picks = (_draws(len(rows)) * len(sample)).astype(np.intp)
    through = some_rows.T[picks]
    across = through.transpose(0, 2, 1)
    ridge = 1e-13 / len(y) * np.eye(len(rows))  # A set may repeat an x.
    trials = np.linalg.solve(across @ through + ridge, across @ some_y[picks, None])[..., 0]
    judges = subsample(len(sample), 200)
    scores = loss.value(trials @ some_rows[:, judges] - some_y[judges]).sum(axis=1)
    starts = [rows.dot(y), vertex.minimise(rows, y, 0.5)[0]]
    starts += list(trials[scores.argsort(kind="stable")[:REFINED_TRIALS]])
    found = [newton.minimise(some_rows, some_y, loss, start, 30)[0] for start in starts]
    best = min(starts + found, key=lambda weights: loss.value(weights.dot(rows) - y).sum())
    return newton.minimise(rows, y, loss, best)


@lru_cache
def _draws(points: int) -> Floats:
    return np.random.default_rng(0).random((TRIAL_CURVES, points))


def _fullest_window(rows: Floats, y: Floats, width: float) -> Floats:
    if len(rows) > 1:
        raise ValueError("threshold loss has no slope to follow, so it fits degree 0 only")
    ordered = np.sort(y)
    ends = np.searchsorted(ordered, ordered + 2 * width, side="right")
    first = np.argmax(ends - np.arange(len(y)))
    return (ordered[first] + ordered[ends[first] - 1]) / 2 / rows[:, 0]
