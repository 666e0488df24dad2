"""More losses, each with a continuous gradient."""

import math
from dataclasses import dataclass

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import latex
from lossviz.losses.classic import Squared
from lossviz.losses.loss import Loss, register
from lossviz.losses.parameters import ALPHA, DELTA, TAU, C

BARRON_NAMES = {
    2: "squared",
    1: "pseudo-Huber",
    0: "Cauchy",
    -2: "Geman-McClure",
    -math.inf: "Welsch",
}


def log_cosh(z: Floats) -> Floats:
    """log(cosh(z)), which as written would round to 0 near zero, and overflow far from it."""
    near = np.minimum(abs(z), 20)  # Further out, the curve is a line.
    cosh_less_one = 2 * np.sinh(near / 2) ** 2
    return np.log1p(cosh_less_one) + (abs(z) - near)


@register
@dataclass(frozen=True)
class LogCosh(Loss):
    """δ² log cosh(r/δ): Huber's shape without the seam.

    Green, "Bayesian Reconstructions from Emission Tomography Data Using a Modified EM
    Algorithm", 1990.
    """

    delta: float = 1.0

    def value(self, r: Floats) -> Floats:
        return self.delta**2 * log_cosh(r / self.delta)

    def gradient(self, r: Floats) -> Floats:
        return self.delta * np.tanh(r / self.delta)

    def curvature(self, r: Floats) -> Floats:
        return 1 - np.tanh(r / self.delta) ** 2

    label = "Log-cosh"
    best_constant = "log-cosh estimate"
    parameters = (DELTA,)
    shape = "smooth"
    convex = True
    capped = True

    @property
    def formula(self) -> str:
        return rf"{latex.number(self.delta**2)} \log(\cosh(r / {latex.number(self.delta)}))"


@register
@dataclass(frozen=True)
class Expectile(Loss):
    """(1 − τ)r² when too high, and τr² when too low.

    Newey and Powell, "Asymmetric Least Squares Estimation and Testing", 1987.
    """

    tau: float = 0.5

    def weight(self, r: Floats) -> Floats:
        return np.where(r > 0, 1 - self.tau, self.tau)

    def value(self, r: Floats) -> Floats:
        return self.weight(r) * r**2

    def gradient(self, r: Floats) -> Floats:
        return 2 * self.weight(r) * r

    def curvature(self, r: Floats) -> Floats:
        return 2 * self.weight(r)

    best_constant = "τ-expectile"
    parameters = (TAU,)
    shape = "smooth"
    convex = True
    knots = (0.0,)

    @property
    def formula(self) -> str:
        return latex.by_side(f"{latex.number(1 - self.tau)} r^2", f"{latex.number(self.tau)} r^2")


@register
@dataclass(frozen=True)
class Tukey(Loss):
    """c²/6 · (1 − (1 − (r/c)²)³) within c, and flat beyond: a far point does not pull at all.

    The biweight of Beaton and Tukey, "The Fitting of Power Series", 1974.
    """

    c: float = 4.685

    def u(self, r: Floats) -> Floats:
        """(r/c)², which stops at 1."""
        return np.minimum(abs(r) / self.c, 1) ** 2

    def value(self, r: Floats) -> Floats:
        u = self.u(r)
        return self.c**2 / 6 * u * (3 - u * (3 - u))  # 1 − (1 − u)³, multiplied out to keep digits

    def gradient(self, r: Floats) -> Floats:
        return (1 - self.u(r)) ** 2 * r

    def curvature(self, r: Floats) -> Floats:
        u = self.u(r)
        return (1 - u) * (1 - 5 * u)

    best_constant = "densest cluster"
    parameters = (C,)
    shape = "smooth"
    capped = True

    @property
    def knots(self) -> tuple[float, ...]:
        return -self.c, self.c

    @property
    def formula(self) -> str:
        c = latex.number(self.c)
        top = latex.number(self.c**2 / 6)
        return latex.by_size(self.c, rf"{top} (1 - (1 - (r / {c})^2)^3)", top)


@register
@dataclass(frozen=True)
class Barron(Loss):
    """s² · (2 − α)/α · ((1 + (r/s)²/(2 − α))^(α/2) − 1), and its limits at α = 2, 0 and −∞.

    Barron, "A General and Adaptive Robust Loss Function", 2019, times s² so that it is ½r² near
    zero like the others.
    """

    alpha: float = 1.0
    scale: float = 1.0

    def value(self, r: Floats) -> Floats:
        u = (r / self.scale) ** 2
        alpha = self.alpha
        if alpha == 2:
            penalty = u / 2
        elif alpha == 0:
            penalty = np.log1p(u / 2)
        elif alpha == -np.inf:
            penalty = -np.expm1(-u / 2)
        else:
            penalty = (2 - alpha) / alpha * np.expm1(alpha / 2 * np.log1p(u / (2 - alpha)))
        return self.scale**2 * penalty

    def weight(self, r: Floats) -> Floats:
        """The share of squared loss's pull that is left at r."""
        u = (r / self.scale) ** 2
        if self.alpha == 2:
            return np.ones_like(u)
        if self.alpha == -np.inf:
            return np.exp(-u / 2)
        return np.exp((self.alpha / 2 - 1) * np.log1p(u / (2 - self.alpha)))

    def gradient(self, r: Floats) -> Floats:
        return self.weight(r) * r

    def curvature(self, r: Floats) -> Floats:
        if self.alpha == 2:
            return np.ones_like(r)
        u = (r / self.scale) ** 2
        return self.weight(r) * (1 - u / (1 + u / (2 - self.alpha)))

    best_constant = "Barron estimate"
    parameters = (ALPHA, DELTA)
    shape = "smooth"

    @property
    def convex(self) -> bool:
        return self.alpha >= 1

    @property
    def capped(self) -> bool:
        return self.alpha < 2

    @property
    def title(self) -> str:
        return f"Barron: {BARRON_NAMES[self.alpha]}" if self.alpha in BARRON_NAMES else "Barron"

    @property
    def formula(self) -> str:
        u = f"(r / {latex.number(self.scale)})^2"
        alpha = self.alpha
        factor = self.scale**2
        if alpha == 2:
            return Squared.formula
        if alpha == 0:
            return rf"{latex.number(factor)} \log(1 + {u} / 2)"
        if alpha == -np.inf:
            return rf"{latex.number(factor)} (1 - \exp(-{u} / 2))"
        power = f"(1 + {u} / {latex.number(2 - alpha)})^{{{latex.number(alpha / 2)}}}"
        return f"{latex.number(factor * (2 - alpha) / alpha)} ({power} - 1)"
