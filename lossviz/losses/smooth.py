"""Four more losses, each with a continuous gradient."""

import math
from dataclasses import dataclass

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import latex
from lossviz.losses.classic import Squared
from lossviz.losses.loss import Loss
from lossviz.losses.parameters import ALPHA, DELTA, TAU, C

BARRON_NAMES = {
    2: "squared",
    1: "pseudo-Huber",
    0: "Cauchy",
    -2: "Geman-McClure",
    -math.inf: "Welsch",
}


@dataclass(frozen=True)
class LogCosh(Loss):
    """δ² log cosh(r/δ): Huber's shape without the seam.

    Green, "Bayesian Reconstructions from Emission Tomography Data Using a Modified EM
    Algorithm", 1990.
    """

    delta: float = 1.0

    def value(self, r: Floats) -> Floats:
        size = np.abs(r) / self.delta
        near = np.minimum(size, 20)  # Further out cosh overflows, and the curve is a line.
        cosh_less_one = 2 * np.sinh(near / 2) ** 2  # cosh itself rounds to 1 near zero.
        return self.delta**2 * (np.log1p(cosh_less_one) + (size - near))

    def gradient(self, r: Floats) -> Floats:
        return self.delta * np.tanh(np.divide(r, self.delta))

    def curvature(self, r: Floats) -> Floats:
        return 1 - np.tanh(np.divide(r, self.delta)) ** 2

    name, label, best_constant = "logcosh", "Log-cosh", "log-cosh estimate"
    colours, dashes = ("#006f80", "#7fe3f0"), (1.6, 0.5)
    shape, convex, capped = "smooth", True, True
    parameters, robustness = (DELTA,), 2

    @property
    def formula(self) -> str:
        return rf"{latex.number(self.delta**2)} \log(\cosh(r / {latex.number(self.delta)}))"


@dataclass(frozen=True)
class Expectile(Loss):
    """(1 − τ)r² when too high, and τr² when too low.

    Newey and Powell, "Asymmetric Least Squares Estimation and Testing", 1987.
    """

    tau: float = 0.5

    def weight(self, r: Floats) -> Floats:
        return self.tau + (1 - 2 * self.tau) * np.greater(r, 0)

    def value(self, r: Floats) -> Floats:
        return self.weight(r) * np.square(r, dtype=float)

    def gradient(self, r: Floats) -> Floats:
        return 2 * self.weight(r) * r

    def curvature(self, r: Floats) -> Floats:
        return 2 * self.weight(r)

    name, label, best_constant = "expectile", "Expectile", "τ-expectile"
    colours, dashes = ("#6b4226", "#dcc5a0"), (0.6, 0.35, 0.01, 0.35, 0.01, 0.35)
    shape, convex, seams = "smooth", True, (0.0,)
    parameters = (TAU,)

    @property
    def formula(self) -> str:
        return latex.by_side(f"{latex.number(1 - self.tau)} r^2", f"{latex.number(self.tau)} r^2")


@dataclass(frozen=True)
class Tukey(Loss):
    """c²/6 · (1 − (1 − (r/c)²)³) within c, and flat beyond: a far point does not pull at all.

    The biweight of Beaton and Tukey, "The Fitting of Power Series", 1974.
    """

    c: float = 4.685

    def u(self, r: Floats) -> Floats:
        """(r/c)², which stops at 1."""
        return np.minimum(np.abs(r) / self.c, 1) ** 2

    def value(self, r: Floats) -> Floats:
        u = self.u(r)
        return self.c**2 / 6 * u * (3 - u * (3 - u))  # 1 − (1 − u)³, multiplied out to keep digits

    def gradient(self, r: Floats) -> Floats:
        return (1 - self.u(r)) ** 2 * r

    def curvature(self, r: Floats) -> Floats:
        u = self.u(r)
        return (1 - u) * (1 - 5 * u)

    name, label, best_constant = "tukey", "Tukey", "densest cluster"
    colours, dashes = ("#4b35b0", "#b3a5ff"), (1, 0.35, 0.3, 0.35)
    shape, capped = "smooth", True
    parameters, robustness = (C,), 5

    @property
    def seams(self) -> tuple[float, ...]:
        return -self.c, self.c

    @property
    def formula(self) -> str:
        c, top = latex.number(self.c), latex.number(self.c**2 / 6)
        return latex.by_size(self.c, rf"{top} (1 - (1 - (r / {c})^2)^3)", top)


@dataclass(frozen=True)
class Barron(Loss):
    """s² · (2 − α)/α · ((1 + (r/s)²/(2 − α))^(α/2) − 1), and its limits at α = 2, 0 and −∞.

    Barron, "A General and Adaptive Robust Loss Function", 2019, times s² so that it is ½r² near
    zero like the others.
    """

    alpha: float = 1.0
    scale: float = 1.0

    def value(self, r: Floats) -> Floats:
        u, alpha = np.divide(r, self.scale) ** 2, self.alpha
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
        u, alpha = np.divide(r, self.scale) ** 2, self.alpha
        if alpha == 2:
            return np.ones_like(u)
        if alpha == -np.inf:
            return np.exp(-u / 2)
        return np.exp((alpha / 2 - 1) * np.log1p(u / (2 - alpha)))

    def gradient(self, r: Floats) -> Floats:
        return self.weight(r) * r

    def curvature(self, r: Floats) -> Floats:
        u, alpha = np.divide(r, self.scale) ** 2, self.alpha
        return self.weight(r) * (1 if alpha == 2 else 1 - u / (1 + u / (2 - alpha)))

    name, label, best_constant = "barron", "Barron", "Barron estimate"
    colours, dashes = ("#556b00", "#b8d94a"), (0.3, 0.35, 0.3, 0.8)
    shape = "smooth"
    parameters, robustness = (ALPHA, DELTA), 4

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
        u, alpha, factor = f"(r / {latex.number(self.scale)})^2", self.alpha, self.scale**2
        if alpha == 2:
            return Squared.formula
        if alpha == 0:
            return rf"{latex.number(factor)} \log(1 + {u} / 2)"
        if alpha == -np.inf:
            return rf"{latex.number(factor)} (1 - \exp(-{u} / 2))"
        power = f"(1 + {u} / {latex.number(2 - alpha)})^{{{latex.number(alpha / 2)}}}"
        return f"{latex.number(factor * (2 - alpha) / alpha)} ({power} - 1)"
