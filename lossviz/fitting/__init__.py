"""Polynomial fits at the minimum of a loss."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, finite_array, real_array, same_length
from lossviz.display import summary
from lossviz.fitting.basis import Basis
from lossviz.fitting.equation import equation
from lossviz.fitting.sampling import typical_size
from lossviz.fitting.solvers import solve
from lossviz.losses import Absolute, Loss, LossLike, Tukey, as_loss
from lossviz.losses.parameters import HUBER_TUNING

__all__ = ["Basis", "Fit", "fit", "fit_basis", "measure_noise", "noise_level", "suggest_delta"]


@dataclass(frozen=True, eq=False)
class Fit:
    """For a loss that is not convex, this is the best minimum found from several starts."""

    loss: Loss
    converged: bool
    residuals: Floats = field(repr=False)
    basis: Basis = field(repr=False)
    weights: Floats = field(repr=False)
    level: float = field(repr=False)
    stretch: tuple[float, float] | None = None  # The constants that tie, if it is their middle.

    @property
    def is_best(self) -> bool:
        """Whether it is proved that no curve does better. `converged` speaks of those nearby."""
        return self.converged and (self.loss.convex or self.loss.shape == "step")

    def predict(self, x: ArrayLike) -> Floats:
        x = real_array("x", x)
        return (self.weights.dot(self.basis.at(x.ravel())) + self.level).reshape(x.shape)[()]

    @cached_property
    def objective(self) -> float:
        """The mean loss."""
        return float(self.loss.value(self.residuals).mean())

    @property
    def coefficients(self) -> Floats:
        """Of ascending powers of x as given. With x far from zero, prefer `predict`."""
        coefficients = self.weights @ self.basis.powers()
        coefficients[0] += self.level
        return coefficients

    @property
    def equation(self) -> str:
        """The curve as a Python expression in x, with as many digits as it needs."""
        return equation(self.basis, self.weights, self.level)

    def _repr_html_(self) -> str:
        try:
            curve = f"y = {self.equation}"
        except ValueError as error:
            curve = str(error)
        rows = {"Curve": curve, "Mean loss": f"{self.objective:.6g}", "Converged": self.converged}
        return summary(f"{self.loss.title} fit to {len(self.residuals):,} points", rows)


def fit(x: ArrayLike, y: ArrayLike, loss: LossLike, degree: int = 3) -> Fit:
    """The polynomial of the given degree with the least mean loss."""
    return fit_basis(Basis(x, degree), y, loss)


def fit_basis(basis: Basis, y: ArrayLike, loss: LossLike) -> Fit:
    """`fit`, for many fits that share their x and degree."""
    y = finite_array("y", y)
    loss = as_loss(loss)
    same_length(x=basis.x, y=y)
    weights, level, residuals, converged, stretch = solve(basis.rows, y, loss)
    return Fit(loss, converged, residuals, basis, weights, level, stretch)


def noise_level(robust: Fit) -> float:
    """The standard deviation of the noise around a robust fit, which outliers hardly move."""
    sizes = np.abs(robust.residuals)
    # An absolute fit passes through one point per coefficient: those say nothing of the noise.
    rank = min((len(sizes) + len(robust.weights)) // 2, len(sizes) - 1)
    sigma = float(np.partition(sizes, rank)[rank]) / 0.6745
    curve = robust.weights.dot(robust.basis.rows)
    spread = typical_size(curve - robust.residuals)
    if (
        max(sigma, float(np.ptp(curve))) <= 1e-9 * spread
    ):  # Counts, mostly equal: the rest is their noise.
        sigma = float(np.quantile(sizes, 0.9, method="lower")) / 1.645
    # Exact data has no noise to measure, but its users still need a scale above zero.
    return sigma if sigma > 1e-12 * spread else 0.01 * spread or 1.0


def measure_noise(basis: Basis, y: Floats) -> float:
    """The noise around the absolute fit, unless a fit that lets go of far points finds far less.

    Many outliers, or one far out in x, drag even the absolute fit. All the rest then looks noisy.
    """
    rough = noise_level(fit_basis(basis, y, Absolute()))
    if len(y) < 10:  # Too few to tell which are the outliers.
        return rough
    resistant = noise_level(fit_basis(basis, y, Tukey(rough)))
    return resistant if resistant < rough / 3 else rough


def suggest_delta(x: ArrayLike, y: ArrayLike, degree: int = 3) -> float:
    """1.345 times the noise: Huber then keeps 95% of squared loss's efficiency if it is normal."""
    return HUBER_TUNING * measure_noise(Basis(x, degree), finite_array("y", y))
