"""What a run is trained on."""

from dataclasses import dataclass

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Basis, measure_noise

YARDSTICK = 0.2  # Of the noise's standard deviation.


@dataclass(frozen=True, eq=False)
class Problem:
    """A run's weights multiply `features`, one row for each."""

    features: Floats
    y: Floats
    yardstick: float  # How near counts as there, in the units of y.
    rescaled: bool


def pose(basis: Basis, y: Floats, rescale: bool = False, noise: float | None = None) -> Problem:
    """Unless the noise is known, it is measured."""
    features = basis.whitened if rescale else powers(basis.x, basis.degree)
    return Problem(features, y, YARDSTICK * (noise or measure_noise(basis, y)), rescale)


def powers(x: Floats, degree: int) -> Floats:
    with np.errstate(over="ignore"):
        rows = np.vander(x, degree + 1, increasing=True).T.copy()
    if not np.isfinite(rows).all():
        raise ValueError(f"x is too large: its power {degree} overflows")
    return rows
