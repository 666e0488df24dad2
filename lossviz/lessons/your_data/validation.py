"""Cross-validation: what a fit's mistakes cost on points that it has not seen."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Basis, Fit, fit_basis, newton
from lossviz.fitting.basis import least_squares
from lossviz.fitting.sampling import scatter, subsample, typical_size
from lossviz.losses import Loss
from lossviz.scene.controls import Settings
from lossviz.scene.stops import log_stops
from lossviz.scene.text import least, listed, number, told_apart

FOLDS = 5  # With more, each fit sees more of the points, but there are more fits to make.
MOST_ROWS = 2000  # More would narrow the standard error, but slow every frame.
COSTS = {"size": "Its size", "square": "Its square", "sides": "One side more"}
RATIOS = log_stops(0.1, 10)


class Estimate(NamedTuple):
    mean: float
    error: float  # The standard error of that mean.

    @classmethod
    def of(cls, values: Floats) -> Estimate:
        return cls(float(values.mean()), float(values.std(ddof=1) / len(values) ** 0.5))

    def __str__(self) -> str:
        return f"{number(self.mean)} ± {number(self.error, 2)}"


class Folds:
    """The points dealt into five parts. Each is predicted by a fit to the other four."""

    def __init__(self, x: Floats, y: Floats, degree: int) -> None:
        some = subsample(len(x), MOST_ROWS)
        self.x, self.y = x[some], y[some]
        dealt = scatter(len(some)).argsort() % FOLDS
        self.unseen = [dealt == fold for fold in range(min(FOLDS, len(some)))]
        is_enough = all(len(set(self.x[~each].tolist())) > degree for each in self.unseen)
        self.bases = [Basis(self.x[~each], degree) for each in self.unseen] if is_enough else []
        self.misses = lru_cache(maxsize=12)(self._misses)

    def _misses(self, loss: Loss, near: Fit | None = None) -> Floats:
        """`near` skips the search among minima. That is quicker, but it has seen every point."""
        predicted = np.empty(len(self.x))
        for unseen, basis in zip(self.unseen, self.bases, strict=True):
            x, y = self.x[unseen], self.y[~unseen]
            if near:
                start = least_squares(basis.rows, near.predict(basis.x) - near.level)
                weights, _ = newton.minimise(
                    basis.rows, y - near.level, loss, start, 8, tolerance=1e-6
                )
                predicted[unseen] = weights @ basis.at(x) + near.level
            else:
                predicted[unseen] = fit_basis(basis, y, loss).predict(x)
        misses = predicted - self.y
        return np.where(np.abs(misses) > 1e-12 * typical_size(self.y), misses, 0)  # Not rounding.


def cost(misses: Floats, settings: Settings) -> Floats:
    if settings["cost"] == "square":
        return misses**2
    too_low = settings["ratio"] if settings["cost"] == "sides" else 1
    return np.where(misses < 0, -too_low * misses, misses)


def estimates[Key](costs: Mapping[Key, Floats]) -> dict[Key, str]:
    """Each mean cost and its standard error, with the digits that tell the means apart."""
    found = {key: Estimate.of(each) for key, each in costs.items()}
    means = told_apart({key: each.mean for key, each in found.items()})
    return {key: f"{means[key]} ± {number(each.error, 2)}" for key, each in found.items()}


def verdict(costs: dict[str, Floats]) -> str:
    """Fits are compared point by point, which is far surer than comparing two means."""
    best, *others = sorted(costs, key=lambda name: costs[name].mean())
    if not others:
        return f"On points that it has not seen, {best} costs {Estimate.of(costs[best])}."
    tied = least({name: float(each.mean()) for name, each in costs.items()})
    if len(tied) > 1:
        return f"On points that they have not seen, {listed(tied)} cost all but the same."
    lead = Estimate.of(costs[others[0]] - costs[best])
    sureness = "more than chance explains" if lead.mean > 2 * lead.error else "which may be chance"
    return (
        f"On points that they have not seen, {best} costs least. "
        f"Point for point, it beats {others[0]} by {lead}, {sureness}."
    )
