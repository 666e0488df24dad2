"""Exact fits for pinball and absolute loss.

Their mean loss is made of flat faces, so a minimum lies at a vertex: a curve through as many
points (its anchors) as it has coefficients. Release the anchor that helps most, swing the curve
until the loss stops falling, anchor it at the point it has just met, and repeat.
"""

import numpy as np

from lossviz.checks import Floats, Indices
from lossviz.fitting.sampling import subsample, typical_size

MAX_ROUNDS = 80
MAX_SWINGS = 2000
MANY_ROWS = 3000
JITTER = np.random.default_rng(0).uniform(-1, 1, MANY_ROWS)


def minimise(rows: Floats, y: Floats, tau: float) -> tuple[Floats, bool]:
    """Weights of `rows` that minimise pinball loss, and whether the minimum was reached."""
    weights, r = np.zeros(len(rows)), -y
    reach = np.abs(y).max()
    if reach == 0:
        return weights, True
    for _ in range(MAX_ROUNDS):
        # Ties would stall the walk, so a fixed, minute jitter breaks them.
        jittered = 1e-8 * _jitter(len(y)) - np.minimum(np.maximum(r, -reach), reach) / reach
        anchors, converged = _solve(rows, jittered, tau)
        through = np.linalg.inv(rows[:, anchors])
        sides = jittered[anchors].dot(through).dot(rows) > jittered
        weights -= r[anchors].dot(through)
        fitted = weights.dot(rows)
        r = fitted - y
        sides[anchors] = r[anchors] > 0
        # Only points that the jitter moved across the curve can have misled the walk.
        misled = np.abs(r[sides != (r > 0)])
        if not misled.size or misled.max() <= 2e-14 * np.abs(fitted).max():
            return weights, converged
        reach = min(1e3 * misled.max(), reach / 10)  # Zoom in on them, and fit what is left.
    return weights, False


def _solve(rows: Floats, y: Floats, tau: float) -> tuple[Indices, bool]:
    if len(y) < MANY_ROWS:
        r = rows.dot(y).dot(rows) - y
        rank = int((1 - tau) * (len(y) - 1))
        return _walk(rows, y, tau, _spread_anchors(rows, r - np.partition(r, rank)[rank]))

    # A point far from the curve matters only by its side. So fit a sample, keep the points near
    # that curve, merge each side's others into one, and check that none changed sides.
    size = int(len(y) ** (2 / 3) * len(rows) ** 0.5 / 2)
    leverage = np.sqrt(np.einsum("ij,ij->j", rows, rows))
    sample = np.union1d(subsample(len(y), size), _spread_anchors(rows, np.ones_like(y)))
    part = rows[:, sample]
    anchors = sample[_walk(part, y[sample], tau, _spread_anchors(part, y[sample]))[0]]
    r = _residuals(rows, y, anchors)
    distance = np.abs(r) / leverage
    near = distance <= np.partition(distance, 3 * size)[3 * size]
    sides = np.array([r > 0, r <= 0])
    while True:
        near[anchors] = True
        kept, merged = np.flatnonzero(near), 1.0 * (sides & ~near)
        part = np.hstack([rows[:, kept], rows @ merged.T])
        found, converged = _walk(
            part, np.append(y[kept], merged @ y), tau, np.searchsorted(kept, anchors)
        )
        if found.max() >= len(kept):  # It anchored on a merged point: too few were kept.
            size = min(2 * size, (len(y) - 1) // 3)
            wider = distance <= np.partition(distance, 3 * size)[3 * size]
            near |= wider if (wider & ~near).any() else True
            continue
        anchors = kept[found]
        crossed = ((_residuals(rows, y, anchors) > 0) != sides[0]) & ~near
        if not crossed.any():
            return anchors, converged
        near |= crossed


def _walk(rows: Floats, y: Floats, tau: float, anchors: Indices) -> tuple[Indices, bool]:
    for _ in range(MAX_SWINGS):
        # swings[j] is how the curve moves at every point when anchor j alone rises by 1.
        swings = np.linalg.inv(rows.take(anchors, axis=1)).dot(rows)
        r = y[anchors].dot(swings) - y
        pull = (r > 0) - tau
        pull[anchors] = 0.5 - tau
        slopes = swings.dot(pull)
        # Leaving an anchor costs a further ½ either way, so only a steeper slope is a gain.
        gains = (np.abs(slopes) - 0.5) / np.abs(swings).sum(axis=1)
        best = gains.argmax()
        if gains[best] <= 1e-14:
            return anchors, True
        swing = swings[best] if slopes[best] < 0 else -swings[best]
        r[anchors] = 0
        ahead = (r * swing < 0).nonzero()[0]
        speed = swing[ahead]
        order = (r[ahead] / -speed).argsort()
        # Each point passed turns from pulling to resisting: stop at the weighted median.
        stop = np.abs(speed[order]).cumsum().searchsorted(abs(slopes[best]) - 0.5)
        if not len(order):
            break
        anchors[best] = ahead[order[min(stop, len(order) - 1)]]
    return anchors, False


def _spread_anchors(rows: Floats, r: Floats) -> Indices:
    """Points with small residuals, each as unlike those already chosen as possible."""
    size = np.abs(r)
    closeness = 1 / (np.minimum(size / (typical_size(size) or 1.0), 10) + 0.1)
    left = rows * closeness
    anchors = np.empty(len(rows), dtype=np.intp)
    for k in range(len(rows)):  # Gaussian elimination, pivoting on the largest entry.
        anchors[k] = pivot = np.abs(left[0]).argmax()
        left = left[1:] - left[1:, pivot, None] * (left[0] / left[0, pivot])
    return anchors


def _residuals(rows: Floats, y: Floats, anchors: Indices) -> Floats:
    return np.linalg.solve(rows[:, anchors].T, y[anchors]).dot(rows) - y


def _jitter(count: int) -> Floats:
    return JITTER[:count] if count <= MANY_ROWS else np.random.default_rng(0).uniform(-1, 1, count)
