"""One run of descent."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from lossviz.checks import Floats, Indices, real_array, whole
from lossviz.display import summary
from lossviz.fitting import Fit
from lossviz.training.judge import LOOK_AHEAD, Judge, Status
from lossviz.training.loop import record
from lossviz.training.problem import Problem

WOBBLE_EPOCHS = 100


@dataclass(frozen=True, eq=False)
class Run:
    """`weights[e]` holds the weights after e epochs. They end early if they ran away."""

    optimum: Fit
    weights: Floats = field(repr=False)
    problem: Problem = field(repr=False)
    judge: Judge = field(repr=False)

    @property
    def ran_away(self) -> bool:
        return len(self.weights) == len(self.judge.path)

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
        x = real_array("x", x)
        basis = self.optimum.basis
        if self.problem.rescaled:
            return (self.weights[-1] @ basis.whitening @ basis.at(x.ravel())).reshape(x.shape)[()]
        return polyval(x, self.weights[-1])

    def until(self, epoch: int) -> Run:
        """The same run, stopped early."""
        whole("epoch", epoch, 0, 2**63 - 1)
        return replace(self, weights=self.weights[: epoch + 1])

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
        curves = self.weights[-WOBBLE_EPOCHS:].dot(self.problem.features)
        return float((curves.max(axis=0) - curves.min(axis=0)).max())

    @cached_property
    def gap(self) -> float:
        """The RMS distance, at the data, from the optimum."""
        distance = rms(self.residuals() - self.optimum.residuals)
        # Where several curves share the minimum, the run may be on another of them.
        return 0.0 if distance > self.yardstick and self.status == "converged" else distance

    @cached_property
    def status(self) -> Status:
        return self.judge.verdict(self.epochs)

    def _repr_html_(self) -> str:
        rows: dict[str, object] = {
            "Status": self.status,
            "Mean loss": f"{self._mean_loss(-1):.6g}",
            "At the optimum": f"{self.optimum.objective:.6g}",
            "From the optimum": f"{self.gap:.3g}",
            "Wobble": f"{self.wobble:.3g}",
        }
        return summary(f"{self.optimum.loss.title} run of {self.epochs:,} epochs", rows)

    def _mean_loss(self, epochs: Indices | int) -> Floats:
        with np.errstate(over="ignore"):
            return self.optimum.loss.value(self.residuals(epochs)).mean(axis=-1)


def finished_run(optimum: Fit, problem: Problem, trained: Floats, in_batches: bool = False) -> Run:
    """The run whose weights `record_ahead` gave."""
    judge = Judge(optimum, problem, trained, in_batches)
    return Run(optimum, judge.path[: len(trained) - LOOK_AHEAD], problem, judge)


def record_ahead(steps: Iterator[Floats], epochs: int) -> Floats:
    """The weights after 0, 1, … epochs, and as many more as the judge needs."""
    return record(steps, epochs, extra=LOOK_AHEAD)


def rms(values: Floats) -> float:
    return float(values.dot(values) / len(values)) ** 0.5
