"""Where to start, for a loss that may have several minima.

Outliers can lead the squared and the absolute fit into the same wrong valley. So try many curves
through a few points each, since some of those sets hold no outlier, and let them compete: all
take a few steps downhill together, and only the best go on (Salibian-Barrera and Yohai 2006).
"""

from functools import partial

import numpy as np

from lossviz.checks import Floats, Indices
from lossviz.fitting.basis import least_squares
from lossviz.fitting.sampling import middle, scatter, subsample
from lossviz.losses import Loss

# More rows, places or steps would miss fewer minima, and slow every drag of such a loss.
HEAT_POINTS = 240
FINAL_POINTS = 2000


def trial_count(degree: int) -> int:
    """With half the points bad, each further coefficient halves the chance of a clean set."""
    return min(max(50 * 2**degree, 150), 2000)


def best_starts(rows: Floats, y: Floats, loss: Loss) -> Floats:
    """A few curves, each in a valley of its own. The best comes first."""
    few_rows, few_y = _sample(rows, y, HEAT_POINTS)
    heat = partial(_heat, few_rows, few_y, loss)
    curves = np.vstack([least_squares(few_rows, few_y), _through_few(few_rows, few_y)])
    curves = heat(curves, places=len(curves) // 6 + 25, steps=2)
    curves = heat(curves, places=40, steps=5)
    rivals = heat(_neighbours(few_rows, few_y, loss, curves[:3]), places=30, steps=4)
    curves = heat(np.vstack([curves, rivals]), places=12, steps=8)
    if len(y) > HEAT_POINTS:
        curves = _heat(*_sample(rows, y, FINAL_POINTS), loss, curves, places=6, steps=5)
    if len(y) > FINAL_POINTS:
        curves = _heat(rows, y, loss, curves[:3], places=1, steps=0)
    return curves


def reweighted(rows: Floats, y: Floats, loss: Loss, curve: Floats) -> Floats:
    """As `best_starts`, from one curve alone."""
    return _heat(*_sample(rows, y, FINAL_POINTS), loss, curve[None], places=1, steps=8)


def _sample(rows: Floats, y: Floats, size: int) -> tuple[Floats, Floats]:
    """In order of x, and with the points that tell the rows apart."""
    chosen = subsample(len(y), size)
    if len(y) > size:
        chosen = np.union1d(chosen, [*np.abs(rows).argmax(axis=1), rows[:2].sum(axis=0).argmin()])
    chosen = chosen[rows[:2].sum(axis=0)[chosen].argsort(kind="stable")]
    return rows[:, chosen], y[chosen]


def _through_few(rows: Floats, y: Floats) -> Floats:
    """Curves through as many points as they have coefficients."""
    size = len(rows)
    count = trial_count(len(rows) - 1)
    places = scatter(count * size).reshape(count, size).copy()
    # Points that are spread along x make a steadier curve, so most sets take one from each part.
    places[count // 4 :] = (places[count // 4 :] + np.arange(size)) / size
    trust = np.zeros((count, len(y)))
    np.put_along_axis(trust, (places * len(y)).astype(np.intp), 1, axis=1)
    return _weighted_steps(rows, trust, trust * y)


def _neighbours(rows: Floats, y: Floats, loss: Loss, curves: Floats) -> Floats:
    """Each curve bent to meet each point, with least harm to the points that it trusts."""
    r = curves.dot(rows) - y
    bends = np.linalg.inv(_hessians(rows, _trust(loss, r))) @ rows
    bends *= (r / (bends * rows).sum(axis=1))[:, None]
    return (curves[:, :, None] - bends).transpose(0, 2, 1).reshape(-1, len(rows))


def _heat(rows: Floats, y: Floats, loss: Loss, curves: Floats, places: int, steps: int) -> Floats:
    """The best few curves, best first, after some steps of reweighted least squares."""
    scores = total_losses(rows, y, loss, curves)
    best = _ranking(scores)[:places]
    curves = curves[best]
    scores = scores[best]
    if not steps:
        return curves
    moved = curves
    for _ in range(steps):
        r = moved.dot(rows) - y
        trust = _trust(loss, r)
        moved = moved - _weighted_steps(rows, trust, trust * r)
    moved_scores = total_losses(rows, y, loss, moved)
    curves = np.where((moved_scores < scores)[:, None], moved, curves)
    return curves[_ranking(np.minimum(moved_scores, scores))]


def _ranking(scores: Floats) -> Indices:
    """Lowest first. Curves that score all but the same are in one valley, so only one goes on."""
    order = scores.argsort(kind="stable")
    ordered = scores[order]
    return order[np.append(True, ordered[1:] > ordered[:-1] + 1e-5 * np.abs(ordered[:-1]))]


def _trust(loss: Loss, r: Floats) -> Floats:
    """The weights under which least squares would pull as the loss does."""
    r = r + 1e-12 * middle(np.abs(r[0])) + 1e-100  # Just beside zero, where the ratio is 0 / 0.
    return np.fmin(np.abs(loss.gradient(r) / r), 1e100)


def _weighted_steps(rows: Floats, trust: Floats, pulls: Floats) -> Floats:
    return np.linalg.solve(_hessians(rows, trust), pulls.dot(rows.T)[..., None])[..., 0]


def _hessians(rows: Floats, trust: Floats) -> Floats:
    size = len(rows)
    hessians = trust.dot((rows[:, None] * rows).reshape(size * size, -1).T)
    hessians[:, :: size + 1] += 1e-12 * hessians[:, :1] + 1e-200  # Too few points may be trusted.
    return hessians.reshape(-1, size, size)


def total_losses(rows: Floats, y: Floats, loss: Loss, curves: Floats) -> Floats:
    return np.fmin(loss.value(curves.dot(rows) - y).sum(axis=1), np.inf)  # NaN counts as worst.
