"""Losses of one residual, r = prediction − observation, so r > 0 means "too high".

Every method works element by element; the caller averages. `descend` compiles `gradient` as it
stands, so keep that method to arithmetic, NumPy's ufuncs and the loss's own fields.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from lossviz.checks import Floats, between


class Loss(ABC):
    @abstractmethod
    def value(self, r: Floats) -> Floats:
        """The penalty for missing by r."""

    @abstractmethod
    def gradient(self, r: Floats) -> Floats:
        """The penalty's slope in r: how hard that point pulls on the fit."""

    @property
    @abstractmethod
    def formula(self) -> str:
        """The penalty in LaTeX, with this loss's numbers filled in."""

    @property
    def convex(self) -> bool:
        """Whether every local minimum is the global one."""
        return True

    def curvature(self, r: Floats) -> Floats:
        """The gradient's slope. It only speeds `fit` up, so a new loss may leave it out."""
        return np.zeros_like(r)


@dataclass(frozen=True)
class Squared(Loss):
    """Half the squared miss. The best constant is the mean."""

    def value(self, r: Floats) -> Floats:
        return 0.5 * np.square(r, dtype=float)

    def gradient(self, r: Floats) -> Floats:
        return np.multiply(r, 1.0)

    @property
    def formula(self) -> str:
        return r"\tfrac{1}{2} r^2"


@dataclass(frozen=True)
class Absolute(Loss):
    """The size of the miss. The best constant is the median."""

    def value(self, r: Floats) -> Floats:
        return np.fabs(r)

    def gradient(self, r: Floats) -> Floats:
        return 1.0 * np.greater(r, 0) - np.less(r, 0)

    @property
    def formula(self) -> str:
        return r"\lvert r \rvert"


@dataclass(frozen=True)
class Huber(Loss):
    """A parabola within delta and a line beyond, meeting with equal value and slope."""

    delta: float = 1.0

    def __post_init__(self) -> None:
        between("delta", self.delta, 0)

    def value(self, r: Floats) -> Floats:
        size = np.fabs(r)
        within = np.minimum(size, self.delta)
        return within * (size - within / 2)

    def gradient(self, r: Floats) -> Floats:
        return np.minimum(np.maximum(r, -1.0 * self.delta), self.delta)

    def curvature(self, r: Floats) -> Floats:
        return 1.0 * (np.abs(r) <= self.delta)

    @property
    def formula(self) -> str:
        delta = _latex(self.delta)
        return _cases(
            (r"\tfrac{1}{2} r^2", rf"\lvert r \rvert \le {delta}"),
            (
                rf"{delta} (\lvert r \rvert - {_latex(self.delta / 2)})",
                rf"\lvert r \rvert > {delta}",
            ),
        )


@dataclass(frozen=True)
class Pinball(Loss):
    """Too low costs tau a unit, too high costs 1 − tau. The best constant is the tau-quantile."""

    tau: float = 0.5

    def __post_init__(self) -> None:
        between("tau", self.tau, 0, 1)

    def value(self, r: Floats) -> Floats:
        return np.abs(self.gradient(r) * r)

    def gradient(self, r: Floats) -> Floats:
        return (1 - self.tau) * np.greater(r, 0) - self.tau * np.less(r, 0)

    @property
    def formula(self) -> str:
        return _cases(
            (f"{_latex(1 - self.tau)} r", "r > 0"), (f"-{_latex(self.tau)} r", r"r \le 0")
        )


@dataclass(frozen=True)
class Threshold(Loss):
    """Free within width, 1 beyond. The best constant is the centre of the fullest window."""

    width: float = 1.0

    def __post_init__(self) -> None:
        between("width", self.width, 0)

    def value(self, r: Floats) -> Floats:
        return 1.0 * (np.abs(r) > self.width)

    def gradient(self, r: Floats) -> Floats:
        return 0.0 * np.abs(r)

    @property
    def convex(self) -> bool:
        return False

    @property
    def formula(self) -> str:
        width = _latex(self.width)
        return _cases(("0", rf"\lvert r \rvert \le {width}"), ("1", rf"\lvert r \rvert > {width}"))


@dataclass(frozen=True)
class LogCosh(Loss):
    """Huber's shape without the seam: ½r² near zero, a slope of delta far away."""

    delta: float = 1.0

    def __post_init__(self) -> None:
        between("delta", self.delta, 0)

    def value(self, r: Floats) -> Floats:
        size = np.fabs(r) / self.delta
        # cosh overflows far out, where the curve is a line, and rounds to 1 near zero.
        near = np.minimum(size, 20)
        return self.delta**2 * (np.log1p(2 * np.sinh(near / 2) ** 2) + (size - near))

    def gradient(self, r: Floats) -> Floats:
        return self.delta * np.tanh(np.divide(r, self.delta))

    def curvature(self, r: Floats) -> Floats:
        return 1 - np.tanh(r / self.delta) ** 2

    @property
    def formula(self) -> str:
        return rf"{_latex(self.delta**2)} \log(\cosh(r / {_latex(self.delta)}))"


@dataclass(frozen=True)
class Expectile(Loss):
    """Squared loss with pinball's unequal weights. The best constant is the tau-expectile."""

    tau: float = 0.5

    def __post_init__(self) -> None:
        between("tau", self.tau, 0, 1)

    def value(self, r: Floats) -> Floats:
        return self.gradient(r) * r / 2

    def gradient(self, r: Floats) -> Floats:
        return 2 * ((1 - self.tau) * np.maximum(r, 0) + self.tau * np.minimum(r, 0))

    def curvature(self, r: Floats) -> Floats:
        return 2 * np.where(r > 0, 1 - self.tau, self.tau)

    @property
    def formula(self) -> str:
        return _cases(
            (f"{_latex(1 - self.tau)} r^2", "r > 0"), (f"{_latex(self.tau)} r^2", r"r \le 0")
        )


@dataclass(frozen=True)
class Tukey(Loss):
    """Tukey's biweight: flat beyond c, so a point that far away does not pull at all."""

    c: float = 4.685

    def __post_init__(self) -> None:
        between("c", self.c, 0)

    def value(self, r: Floats) -> Floats:
        u = np.minimum(np.fabs(r) / self.c, 1) ** 2
        return self.c**2 / 6 * u * (3 - u * (3 - u))  # 1 − (1 − u)³, without cancellation

    def gradient(self, r: Floats) -> Floats:
        u = np.minimum(np.abs(r) / self.c, 1) ** 2
        return (1 - u) ** 2 * r

    def curvature(self, r: Floats) -> Floats:
        u = np.minimum(np.abs(r) / self.c, 1) ** 2
        return (1 - u) * (1 - 5 * u)

    @property
    def convex(self) -> bool:
        return False

    @property
    def formula(self) -> str:
        c, top = _latex(self.c), _latex(self.c**2 / 6)
        return _cases(
            (rf"{top} (1 - (1 - (r / {c})^2)^3)", rf"\lvert r \rvert \le {c}"),
            (top, rf"\lvert r \rvert > {c}"),
        )


@dataclass(frozen=True)
class Barron(Loss):
    """Barron's general loss, times scale² so that it is ½r² near zero like the others.

    alpha = 2 is squared loss, 1 pseudo-Huber, 0 Cauchy, −2 Geman-McClure and −inf Welsch.
    """

    alpha: float = 1.0
    scale: float = 1.0

    def __post_init__(self) -> None:
        between("scale", self.scale, 0)
        if not self.alpha <= 2:
            raise ValueError(f"alpha must be at most 2, not {self.alpha!r}")

    def value(self, r: Floats) -> Floats:
        u, gap = np.divide(r, self.scale) ** 2, 2 - self.alpha
        if self.alpha == 2:
            shape = u / 2
        elif self.alpha == 0:
            shape = np.log1p(u / 2)
        elif self.alpha == -np.inf:
            shape = -np.expm1(-u / 2)
        else:
            shape = gap / self.alpha * np.expm1(self.alpha / 2 * np.log1p(u / gap))
        return self.scale**2 * shape

    def gradient(self, r: Floats) -> Floats:
        u, gap = np.divide(r, self.scale) ** 2, 2 - self.alpha
        if self.alpha == 2:
            return np.multiply(r, 1.0)
        if self.alpha == -np.inf:
            return np.exp(-u / 2) * r
        return np.exp(-gap / 2 * np.log1p(u / gap)) * r

    def curvature(self, r: Floats) -> Floats:
        u, gap = (r / self.scale) ** 2, 2 - self.alpha
        if self.alpha == 2:
            return np.ones_like(r)
        trust = np.divide(self.gradient(r), r, out=np.ones_like(r), where=r != 0)
        return trust * (1 - u / (1 + u / gap))

    @property
    def convex(self) -> bool:
        return self.alpha >= 1

    @property
    def formula(self) -> str:
        u, gap, factor = f"(r / {_latex(self.scale)})^2", 2 - self.alpha, self.scale**2
        if self.alpha == 2:
            return Squared().formula
        if self.alpha == 0:
            return rf"{_latex(factor)} \log(1 + {u} / 2)"
        if self.alpha == -np.inf:
            return rf"{_latex(factor)} (1 - \exp(-{u} / 2))"
        power = f"(1 + {u} / {_latex(gap)})^{{{_latex(self.alpha / 2)}}}"
        return f"{_latex(factor * gap / self.alpha)} ({power} - 1)"


def _latex(number: float) -> str:
    digits, _, exponent = f"{number:.6g}".partition("e")
    return rf"({digits} \cdot 10^{{{int(exponent)}}})" if exponent else digits


def _cases(*cases: tuple[str, str]) -> str:
    rows = r" \\ ".join(f"{value} & {condition}" for value, condition in cases)
    return rf"\begin{{cases}} {rows} \end{{cases}}"
