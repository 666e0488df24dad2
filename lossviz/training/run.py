"""One run of descent, and the verdict on it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from lossviz.checks import Floats, Indices, whole
from lossviz.display import summary
from lossviz.fitting import Fit

Status = Literal["converged", "unfinished", "oscillating", "diverged"]

WINDOW = 100  # The verdict looks at this many last epochs.
RUNAWAY = 1e30  # A curve this many times larger than the data has diverged: the history ends.


@dataclass(frozen=True, eq=False)
class Problem:
    """What a run is trained on. Its weights multiply `features`, one row for each."""

    features: Floats
    y: Floats
    yardstick: float
    rescaled: bool


@dataclass(frozen=True, eq=False)
class Run:
    """`weights[e]` holds the weights after e epochs. They end early if they ran away."""

    optimum: Fit
    ran_away: bool
    weights: Floats = field(repr=False)
    problem: Problem = field(repr=False)

    @property
    def epochs(self) -> int:
        return len(self.weights) - 1

    @property
    def yardstick(self) -> float:
        """How near counts as there, in the units of y. It is the same for every loss."""
        return self.problem.yardstick

    @cached_property
    def history(self) -> Floats:
        """The coefficients of ascending powers of x, after each epoch."""
        basis = self.optimum.basis
        if self.problem.rescaled:
            return self.weights @ basis.whitening @ basis.powers()
        return self.weights

    @property
    def coefficients(self) -> Floats:
        return self.history[-1]

    def predict(self, x: ArrayLike) -> Floats:
        x, basis = np.asarray(x, dtype=float), self.optimum.basis
        if self.problem.rescaled:
            return (self.weights[-1] @ basis.whitening @ basis.at(x.ravel())).reshape(x.shape)[()]
        return polyval(x, self.weights[-1])

    def until(self, epoch: int) -> "Run":
        """The same run, stopped early."""
        whole("epoch", epoch, 0, 2**63 - 1)
        ran_away = self.ran_away and epoch >= self.epochs
        return replace(self, weights=self.weights[: epoch + 1], ran_away=ran_away)

    def residuals(self, epochs: Indices | slice | int = -1) -> Floats:
        return self.weights[epochs].dot(self.problem.features) - self.problem.y

    @cached_property
    def losses(self) -> Floats:
        """The mean loss after each epoch."""
        block_count = self.epochs * len(self.problem.y) // 2**20 + 1  # Keeps memory small.
        blocks = np.array_split(np.arange(self.epochs + 1), block_count)
        return np.concatenate([self._mean_loss(block) for block in blocks])

    @cached_property
    def wobble(self) -> float:
        """The curve's largest peak-to-peak movement over the last 100 epochs."""
        return float(np.ptp(self._last_curves, axis=0).max())

    @cached_property
    def gap(self) -> float:
        """The RMS distance, at the data, from the optimum."""
        distance = rms(self.residuals() - self.optimum.residuals)
        # Where several curves share the minimum, the run may be on another of them.
        best = self.optimum.objective
        if distance > self.yardstick and self._mean_loss(-1) <= best + 1e-12 * abs(best):
            return 0.0
        return distance

    @cached_property
    def status(self) -> Status:
        if self.ran_away or self._is_blowing_up():
            return "diverged"
        if self._is_bouncing():
            return "oscillating"
        return "converged" if self.gap <= self.yardstick else "unfinished"

    def _repr_html_(self) -> str:
        rows: dict[str, object] = {
            "Status": self.status,
            "Mean loss": f"{self._mean_loss(-1):.6g}",
            "At the optimum": f"{self.optimum.objective:.6g}",
            "From the optimum": f"{self.gap:.3g}",
            "Wobble": f"{self.wobble:.3g}",
        }
        return summary(f"{self.optimum.loss.title} run of {self.epochs:,} epochs", rows)

    def _is_blowing_up(self) -> bool:
        """Each step is longer than the last, with no cap on the pull to end that."""
        lengths = self._step_lengths
        if self.optimum.loss.capped or len(lengths) < 2:
            return False
        growing = (lengths[1:] > lengths[:-1] * (1 + 1e-9)).all()
        return bool(growing and self._mean_loss(-1) > self._mean_loss(-len(lengths) - 1))

    def _is_bouncing(self) -> bool:
        """The steps mostly undo each other, and matter beside the distance still to go."""
        if self.wobble <= max(self.yardstick, self.gap / 5):
            return False
        progress = rms(self._last_curves[-1] - self._last_curves[0])
        return bool(self._step_lengths.sum() > 4 * progress)

    @cached_property
    def _last_curves(self) -> Floats:
        return self.weights[-WINDOW:].dot(self.problem.features)

    @cached_property
    def _step_lengths(self) -> Floats:
        steps = self._last_curves[1:] - self._last_curves[:-1]
        return np.sqrt(np.square(steps).mean(axis=1))

    def _mean_loss(self, epochs: Indices | int) -> Floats:
        with np.errstate(over="ignore"):
            return self.optimum.loss.value(self.residuals(epochs)).mean(axis=-1)


def finished_run(optimum: Fit, problem: Problem, weights: Floats) -> Run:
    """The run with these weights, cut short where they ran away."""
    limit = RUNAWAY * (np.abs(problem.y).max() + np.abs(weights[0]).max() or 1)
    with np.errstate(over="ignore", invalid="ignore"):
        sane = np.abs(weights).dot(np.abs(problem.features).max(axis=1)) <= limit
    sane[0] = True
    ran_away = not sane.all()
    return Run(optimum, ran_away, weights[: sane.argmin()] if ran_away else weights, problem)


def rms(values: Floats) -> float:
    return float(values.dot(values) / len(values)) ** 0.5
