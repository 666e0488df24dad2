"""Plain gradient descent: what an optimiser reaches, as opposed to what the loss wants."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from lossviz.checks import Floats, Indices, finite_array, whole
from lossviz.fitting import Fit, fit
from lossviz.fitting.sampling import typical_size
from lossviz.losses import Loss
from lossviz.stepping import take_steps

Status = Literal["converged", "unfinished", "oscillating", "diverged"]

WINDOW = 100  # The verdict looks at this many last epochs.
RUNAWAY = 1e30  # A curve this many times larger than the data has diverged: the history ends.


@dataclass(frozen=True, eq=False)
class Run:
    """`history[e]` holds the coefficients after e epochs. It ends early if they ran away."""

    optimum: Fit
    ran_away: bool
    history: Floats = field(repr=False)
    powers: Floats = field(repr=False)
    y: Floats = field(repr=False)

    @property
    def epochs(self) -> int:
        return len(self.history) - 1

    @property
    def coefficients(self) -> Floats:
        return self.history[-1]

    def predict(self, x: ArrayLike) -> Floats:
        return polyval(np.asarray(x, dtype=float), self.coefficients)

    def until(self, epoch: int) -> "Run":
        """The same run, stopped early."""
        whole("epoch", epoch, 0, np.iinfo(int).max)
        ran_away = self.ran_away and epoch >= self.epochs
        return replace(self, history=self.history[: epoch + 1], ran_away=ran_away)

    def residuals(self, epochs: Indices | slice | int = -1) -> Floats:
        return self.history[epochs].dot(self.powers) - self.y

    @cached_property
    def losses(self) -> Floats:
        """The mean loss after each epoch."""
        blocks = np.array_split(
            np.arange(len(self.history)), self.epochs * len(self.y) // 2**20 + 1
        )
        value = self.optimum.loss.value
        return np.concatenate([value(self.residuals(block)).mean(axis=1) for block in blocks])

    @cached_property
    def wobble(self) -> float:
        """The curve's largest peak-to-peak movement over the last 100 epochs."""
        return float(np.ptp(self.history[-WINDOW:].dot(self.powers), axis=0).max())

    @cached_property
    def gap(self) -> float:
        """The RMS distance, at the data, from the optimum."""
        return rms(self.residuals() - self.optimum.residuals)

    @cached_property
    def status(self) -> Status:
        if self.ran_away:
            return "diverged"
        loss, best = self.optimum.loss, self.optimum.objective
        reached = loss.value(self.residuals()).mean()
        # Near enough: within a tenth of the noise, and within 0.01% of the least loss.
        near = 0.1 * typical_size(self.optimum.residuals) + 1e-6 * np.ptp(self.y)
        near += 1e-12 * typical_size(self.y)
        steps = np.diff(self.history[-WINDOW:].dot(self.powers), axis=0)
        lengths = np.sqrt(np.einsum("ij,ij->i", steps, steps) / len(self.y))
        if len(steps) > 1 and (np.diff(lengths) > 1e-9 * lengths[1:]).all() and self._unbounded():
            return "diverged"
        # Steps that mostly undo each other, and matter beside the distance still to go.
        overshoots = lengths.sum() > 4 * rms(steps.sum(axis=0)) and lengths.max() > near / 10
        if overshoots and self.wobble > self.gap / 5:
            return "oscillating"
        close = self.gap <= near and reached <= best * (1 + 1e-4) + loss.value(np.array(near / 10))
        return "converged" if close or reached <= best * (1 + 1e-9) else "unfinished"

    def _unbounded(self) -> bool:
        """Growing steps go on growing only if larger misses always pull harder."""
        far = self.optimum.loss.gradient(np.array([1e50, 2e50]))
        return bool(far[1] > 1.99 * far[0] > 0)


def descend(
    x: ArrayLike,
    y: ArrayLike,
    loss: Loss,
    degree: int = 3,
    learning_rate: float = 0.05,
    epochs: int = 4000,
) -> Run:
    """Full-batch descent on the mean loss, in raw powers of x, from all-zero coefficients."""
    x, y = finite_array("x", x), finite_array("y", y)
    return descend_towards(fit(x, y, loss, degree), x, y, learning_rate, epochs)


def descend_towards(optimum: Fit, x: Floats, y: Floats, learning_rate: float, epochs: int) -> Run:
    """`descend`, for many runs that share their data and loss."""
    powers = _powers(x, len(optimum.weights) - 1)
    start = np.zeros(len(powers))
    history = take_steps(optimum.loss.gradient, powers, y, start, learning_rate, epochs)
    with np.errstate(over="ignore", invalid="ignore"):
        sane = np.abs(history).dot(np.abs(powers).max(axis=1)) <= RUNAWAY * np.abs(y).max()
    ran_away = not sane.all()
    return Run(optimum, ran_away, history[: sane.argmin()] if ran_away else history, powers, y)


def stable_rate(x: ArrayLike, degree: int = 3) -> float:
    """Above this learning rate, 2 / λmax, descent on squared loss diverges."""
    powers = _powers(finite_array("x", x), degree)
    return float(2 / np.linalg.eigvalsh(powers @ powers.T / powers.shape[1])[-1])


def rms(values: Floats) -> float:
    return float(values.dot(values) / len(values)) ** 0.5


def _powers(x: Floats, degree: int) -> Floats:
    with np.errstate(over="ignore"):
        powers = np.vander(x, degree + 1, increasing=True).T
    if not np.isfinite(powers).all():
        raise ValueError(f"x is too large: its power {degree} overflows")
    return powers
