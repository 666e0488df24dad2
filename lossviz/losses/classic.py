"""The five losses that the lessons are about."""

from dataclasses import dataclass

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import latex
from lossviz.losses.loss import Loss, register
from lossviz.losses.parameters import DELTA, TAU, WIDTH


@register
@dataclass(frozen=True)
class Squared(Loss):
    """½r²: mean squared error (Legendre 1805), halved so that the gradient is r."""

    def value(self, r: Floats) -> Floats:
        return r**2 / 2

    def gradient(self, r: Floats) -> Floats:
        return r

    def curvature(self, r: Floats) -> Floats:
        return np.ones_like(r)

    label = "MSE"
    best_constant = "mean"
    shape = "quadratic"
    convex = True
    formula = r"\tfrac{1}{2} r^2"


@register
@dataclass(frozen=True)
class Absolute(Loss):
    """|r|: mean absolute error (Boscovich 1757)."""

    def value(self, r: Floats) -> Floats:
        return abs(r)

    def gradient(self, r: Floats) -> Floats:
        return np.sign(r)

    label = "MAE"
    best_constant = "median"
    shape = "piecewise linear"
    convex = True
    capped = True
    kinks = (0.0,)
    power = 1
    formula = r"\lvert r \rvert"


@register
@dataclass(frozen=True)
class Huber(Loss):
    """½r² within δ, and δ(|r| − δ/2) beyond: the two meet with equal value and slope.

    Huber, "Robust Estimation of a Location Parameter", 1964.
    """

    delta: float = 1.0

    def value(self, r: Floats) -> Floats:
        parabola = r**2 / 2
        line = self.delta * (abs(r) - self.delta / 2)
        return np.where(abs(r) <= self.delta, parabola, line)

    def gradient(self, r: Floats) -> Floats:
        return r.clip(-self.delta, self.delta)

    def curvature(self, r: Floats) -> Floats:
        return (abs(r) <= self.delta).astype(float)

    best_constant = "Huber estimate"
    parameters = (DELTA,)
    shape = "smooth"
    convex = True
    capped = True

    @property
    def knots(self) -> tuple[float, ...]:
        return -self.delta, self.delta

    @property
    def formula(self) -> str:
        line = rf"{latex.number(self.delta)} (\lvert r \rvert - {latex.number(self.delta / 2)})"
        return latex.by_size(self.delta, r"\tfrac{1}{2} r^2", line)


@register
@dataclass(frozen=True)
class Pinball(Loss):
    """Quantile loss: (1 − τ)r when too high, and −τr when too low.

    Koenker and Bassett, "Regression Quantiles", 1978, who write it on −r.
    """

    tau: float = 0.5

    def value(self, r: Floats) -> Floats:
        return np.where(r >= 0, (1 - self.tau) * r, -self.tau * r)

    def gradient(self, r: Floats) -> Floats:
        return (1 - self.tau) * (r > 0) - self.tau * (r < 0)

    label = "Quantile"
    best_constant = "τ-quantile"
    parameters = (TAU,)
    shape = "piecewise linear"
    convex = True
    capped = True
    kinks = (0.0,)
    power = 1

    @property
    def formula(self) -> str:
        return latex.by_side(f"{latex.number(1 - self.tau)} r", f"-{latex.number(self.tau)} r")


@register
@dataclass(frozen=True)
class Threshold(Loss):
    """0 within w, and 1 beyond.

    Chernoff, "Estimation of the Mode", 1964.
    """

    width: float = 1.0

    def value(self, r: Floats) -> Floats:
        return np.where(abs(r) <= self.width, 0.0, 1.0)

    def gradient(self, r: Floats) -> Floats:
        return np.zeros_like(r)

    best_constant = "fullest window"
    parameters = (WIDTH,)
    shape = "step"
    capped = True
    power = 0

    @property
    def kinks(self) -> tuple[float, ...]:
        return -self.width, self.width

    @property
    def formula(self) -> str:
        return latex.by_size(self.width, "0", "1")
