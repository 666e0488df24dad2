"""Observations that a visitor can move, add and remove, and the fits to them."""

import math
from functools import lru_cache, partial

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Basis, Fit, fit_basis
from lossviz.fitting.sampling import middle, subsample, typical_size
from lossviz.fitting.solvers import solve
from lossviz.losses import Loss
from lossviz.scene.edits import read_edits


class Points:
    """The data after its edits, with y multiplied by `scale`. `ids` are the original positions."""

    def __init__(
        self, x: Floats, y: Floats, degree: int, edits: str = "", scale: float = 1
    ) -> None:
        self.edits = read_edits(edits)
        self.scale = scale
        count = len(x)
        changes = {i: place for i, place in self.edits.items() if i >= 0}
        added = sorted(i for i in changes if i >= count)
        ids = np.append(np.arange(count), np.array(added, dtype=np.intp))
        blanks = [math.nan] * len(added)
        x = np.append(x, blanks)
        y = np.append(y, blanks)
        for i, place in changes.items():
            for values, value in zip((x, y), place or (math.nan, math.nan), strict=True):
                if value is not None:
                    values[ids.searchsorted(i)] = value
        kept = ~(np.isnan(x) | np.isnan(y))
        self.x = x[kept]
        self.y = y[kept] * scale
        self.ids = ids[kept]
        self.basis = Basis(self.x, degree)
        self.rounding = 1e-10 * typical_size(self.y - middle(self.y)) + 1e-13 * np.abs(self.y)
        # Dragging one slider leaves most fits as they were.
        self.fit = lru_cache(maxsize=12)(partial(fit_basis, self.basis, self.y))

    def rough_fit(self, loss: Loss, count: int) -> Fit:
        """The fit to this many of the points, with the residuals of all."""
        some = subsample(len(self.x), count)
        weights, level, _, converged, _ = solve(self.basis.rows[:, some], self.y[some], loss)
        residuals = weights.dot(self.basis.rows) + level - self.y
        return Fit(loss, converged, residuals, self.basis, weights, level)

    def position(self, point_id: int) -> int | None:
        index = int(self.ids.searchsorted(point_id))
        return index if index < len(self.ids) and self.ids[index] == point_id else None
