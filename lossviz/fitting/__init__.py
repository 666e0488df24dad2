"""Polynomial fits at the true minimum of a loss."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, finite_array, same_length
from lossviz.display import summary
from lossviz.fitting import blurring, window
from lossviz.fitting.basis import Basis
from lossviz.fitting.equation import equation
from lossviz.fitting.sampling import middle, typical_size
from lossviz.fitting.solvers import solve
from lossviz.losses import Absolute, Loss, LossLike, as_loss

__all__ = ["Basis", "Fit", "fit", "fit_basis", "noise_level", "suggest_delta"]


@dataclass(frozen=True, eq=False)
class Fit:
    """For a loss that is not convex, this is the best minimum found from several starts."""

    loss: Loss
    converged: bool
    residuals: Floats = field(repr=False)
    basis: Basis = field(repr=False)
    weights: Floats = field(repr=False)
    level: float = field(repr=False)

    def predict(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=float)
        return (self.weights.dot(self.basis.at(x.ravel())) + self.level).reshape(x.shape)[()]

    @property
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
    y, loss, rows = finite_array("y", y), as_loss(loss), basis.rows
    same_length(x=basis.x, y=y)
    if loss.shape == "step":
        return _fit_window(basis, y, loss)
    level = middle(y)  # Taken out first, so that an offset in y costs no digits.
    solver = blurring.solve if loss.shape == "any" else solve
    weights, residuals, converged = solver(rows, y - level, loss)
    return Fit(loss, converged, residuals, basis, weights, level)


def _fit_window(basis: Basis, y: Floats, loss: Loss) -> Fit:
    if basis.degree:
        raise ValueError(f"{loss.name} loss has no slope to follow, so it fits degree 0 only")
    centre = window.fullest(y, width := max(loss.kinks))
    return Fit(loss, window.is_fullest(y, centre, width), centre - y, basis, np.zeros(1), centre)


def noise_level(robust: Fit) -> float:
    """The standard deviation of the noise around a robust fit, which outliers hardly move."""
    sizes = np.abs(robust.residuals)
    # An absolute fit passes through one point per coefficient: those say nothing of the noise.
    rank = min((len(sizes) + len(robust.weights)) // 2, len(sizes) - 1)
    sigma = float(np.partition(sizes, rank)[rank]) / 0.6745
    curve = robust.weights.dot(robust.basis.rows)
    spread = typical_size(curve - robust.residuals)
    if max(sigma, np.ptp(curve)) <= 1e-9 * spread:  # Counts, mostly equal: the rest is their noise.
        sigma = float(np.quantile(sizes, 0.9, method="lower")) / 1.645
    # Exact data has no noise to measure, but its users still need a scale above zero.
    return sigma if sigma > 1e-12 * spread else 0.01 * spread or 1.0


def suggest_delta(x: ArrayLike, y: ArrayLike, degree: int = 3) -> float:
    """1.345 times the noise: Huber then keeps 95% of squared loss's efficiency if it is normal."""
    return 1.345 * noise_level(fit(x, y, Absolute(), degree))
