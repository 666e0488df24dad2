"""The five losses that the lessons are about."""

from dataclasses import dataclass

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import latex
from lossviz.losses.loss import Loss
from lossviz.losses.parameters import DELTA, TAU, WIDTH


@dataclass(frozen=True)
class Squared(Loss):
    """½r²: least squares (Legendre 1805), halved so that the gradient is r."""

    def value(self, r: Floats) -> Floats:
        return np.square(r, dtype=float) / 2

    def gradient(self, r: Floats) -> Floats:
        return np.positive(r, dtype=float)

    def curvature(self, r: Floats) -> Floats:
        return np.ones_like(r, dtype=float)

    name, label, best_constant = "squared", "Squared", "mean"
    colours = "#b84a00", "#ff9248"
    shape, convex = "parabola", True
    formula = r"\tfrac{1}{2} r^2"


@dataclass(frozen=True)
class Absolute(Loss):
    """|r|: least absolute deviations (Boscovich 1757)."""

    def value(self, r: Floats) -> Floats:
        return np.abs(r, dtype=float)

    def gradient(self, r: Floats) -> Floats:
        return np.sign(r, dtype=float)

    name, label, best_constant = "absolute", "Absolute", "median"
    colours, dashes = ("#007455", "#35d0a0"), (0.01, 0.42)
    shape, convex, capped, kinks = "wedge", True, True, (0.0,)
    power, robustness = 1, 1
    formula = r"\lvert r \rvert"


@dataclass(frozen=True)
class Huber(Loss):
    """½r² within δ, and δ(|r| − δ/2) beyond: the two meet with equal value and slope.

    Huber, "Robust Estimation of a Location Parameter", 1964.
    """

    delta: float = 1.0

    def value(self, r: Floats) -> Floats:
        size, delta = np.abs(r, dtype=float), self.delta
        return np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))[()]

    def gradient(self, r: Floats) -> Floats:
        return np.asarray(r, dtype=float).clip(-self.delta, self.delta)

    def curvature(self, r: Floats) -> Floats:
        return (np.abs(r) <= self.delta).astype(float)

    name, label, best_constant = "huber", "Huber", "Huber estimate"
    colours = "#0063a6", "#56b4e9"
    shape, convex, capped = "smooth", True, True
    parameters, robustness = (DELTA,), 3

    @property
    def seams(self) -> tuple[float, ...]:
        return -self.delta, self.delta

    @property
    def formula(self) -> str:
        line = rf"{latex.number(self.delta)} (\lvert r \rvert - {latex.number(self.delta / 2)})"
        return latex.by_size(self.delta, r"\tfrac{1}{2} r^2", line)


@dataclass(frozen=True)
class Pinball(Loss):
    """(1 − τ)r when too high, and −τr when too low.

    Koenker and Bassett, "Regression Quantiles", 1978, who write it on −r.
    """

    tau: float = 0.5

    def value(self, r: Floats) -> Floats:
        too_high, too_low = np.maximum(r, 0), np.maximum(np.negative(r), 0)
        return (1 - self.tau) * too_high + self.tau * too_low

    def gradient(self, r: Floats) -> Floats:
        too_high, too_low = np.greater(r, 0), np.less(r, 0)
        return (1 - self.tau) * too_high - self.tau * too_low

    name, label, best_constant = "pinball", "Pinball", "τ-quantile"
    colours = "#a0337f", "#f09bd0"
    shape, convex, capped, kinks = "wedge", True, True, (0.0,)
    parameters, power = (TAU,), 1

    @property
    def formula(self) -> str:
        return latex.by_side(f"{latex.number(1 - self.tau)} r", f"-{latex.number(self.tau)} r")


@dataclass(frozen=True)
class Threshold(Loss):
    """0 within w, and 1 beyond.

    Chernoff, "Estimation of the Mode", 1964.
    """

    width: float = 1.0

    def value(self, r: Floats) -> Floats:
        return (np.abs(r) > self.width).astype(float)

    def gradient(self, r: Floats) -> Floats:
        return np.zeros_like(r, dtype=float)

    name, label, best_constant = "threshold", "Threshold", "fullest window"
    colours = "#7d6200", "#f0e442"
    shape, capped = "step", True
    parameters, power = (WIDTH,), 0

    @property
    def kinks(self) -> tuple[float, ...]:
        return -self.width, self.width

    @property
    def formula(self) -> str:
        return latex.by_size(self.width, "0", "1")
