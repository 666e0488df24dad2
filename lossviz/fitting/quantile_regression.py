"""Exact fits for pinball and absolute loss, on tied data and on very many rows."""

import numpy as np

from lossviz.checks import Floats, Indices
from lossviz.fitting.sampling import scatter, subsample
from lossviz.fitting.simplex import first_anchors, walk

MAX_ROUNDS = 80  # Of zooming in on ties. One is usual, and each gains a factor of 10 or more.
MANY_POINTS = 3000  # From here on, fitting a sample first saves more than it costs.


def minimise(rows: Floats, y: Floats, tau: float) -> tuple[Floats, Floats]:
    """The weights that minimise pinball loss, and the pulls that balance there."""
    weights = np.zeros(len(rows))
    r = -y
    reach = np.abs(y).max() or 1.0
    for _ in range(MAX_ROUNDS):
        # Ties would stall the walk, so a fixed, minute jitter breaks them.
        jittered = 2e-8 * scatter(len(y)) - r.clip(-reach, reach) / reach
        find_anchors = _few_rows if len(y) < MANY_POINTS else _many_rows
        anchors = find_anchors(rows, jittered, tau)
        through = np.linalg.inv(rows.take(anchors, axis=1))
        too_high = jittered[anchors].dot(through).dot(rows) > jittered
        weights -= r[anchors].dot(through)
        r = weights.dot(rows) - y
        too_high[anchors] = r[anchors] > 0
        # Only points that the jitter moved across the curve can have misled the walk.
        misled = np.abs(r[too_high != (r > 0)])
        if not misled.size or misled.max() <= 2e-14 * np.abs(weights).max():
            break
        reach = min(1e3 * misled.max(), reach / 10)  # Zoom in on them, and fit what is left.
    pulls = too_high - tau
    pulls[anchors] -= through.dot(rows.dot(pulls))  # The anchors take up what the rest leave.
    return weights, pulls


def _few_rows(rows: Floats, y: Floats, tau: float) -> Indices:
    """Start near the least-squares curve, shifted until a share tau of the points is below it."""
    projection = np.linalg.inv(rows.dot(rows.T)).dot(rows)
    r = projection.dot(y).dot(rows) - y
    rank = int((1 - tau) * (len(y) - 1))
    r -= np.partition(r, rank)[rank]
    # With enough points the loss is nearly smooth, and Newton steps are cheaper than swings.
    for _ in range(5 if len(y) > 500 else 0):
        band = 2 * np.partition(np.abs(r), len(y) // 10)[len(y) // 10]  # Holds a tenth of them.
        r -= 10 * band * projection.dot((r > 0) - tau).dot(rows)
    return walk(rows, y, tau, first_anchors(rows, r))


def _many_rows(rows: Floats, y: Floats, tau: float) -> Indices:
    """A point far from the curve matters only by its side (Portnoy and Koenker 1997).

    So fit a sample, keep the points near that curve, merge each side's others into one, and
    check that none of them changed sides.
    """
    size = int(len(y) ** (2 / 3) * len(rows) ** 0.5 / 2)
    sample = np.union1d(subsample(len(y), size), np.abs(rows).argmax(axis=1))
    anchors = sample[_few_rows(rows[:, sample], y[sample], tau)]
    r = _residuals(rows, y, anchors)
    too_high = r > 0
    distance = np.abs(r) / _uncertainty(rows, sample)
    near = _nearest(distance, 3 * size)
    while True:
        near[anchors] = True
        kept = np.flatnonzero(near)
        merged = np.array([too_high & ~near, ~too_high & ~near], dtype=float)
        few_rows = np.hstack([rows[:, kept], rows @ merged.T])
        few_y = np.append(y[kept], merged @ y)
        found = walk(few_rows, few_y, tau, np.searchsorted(kept, anchors))
        if found.max() >= len(kept):  # It anchored on a merged point: too few were kept.
            near |= _nearest(distance, 2 * len(kept))
            continue
        anchors = kept[found]
        crossed = ((_residuals(rows, y, anchors) > 0) != too_high) & ~near
        if not crossed.any():
            return anchors
        near |= crossed


def _uncertainty(rows: Floats, sample: Indices) -> Floats:
    """How far off, at each point, a curve fitted to the sample is likely to be."""
    some = rows[:, sample]
    whitened = np.linalg.inv(np.linalg.cholesky(some @ some.T)) @ rows
    return np.sqrt(np.einsum("ij,ij->j", whitened, whitened))


def _nearest(distance: Floats, count: int) -> np.ndarray:
    rank = min(count, len(distance) - 1)
    return distance <= np.partition(distance, rank)[rank]


def _residuals(rows: Floats, y: Floats, anchors: Indices) -> Floats:
    return np.linalg.solve(rows[:, anchors].T, y[anchors]).dot(rows) - y
