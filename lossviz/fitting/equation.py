"""A fitted polynomial written out so that, evaluated as printed, it gives the curve."""

import math

import numpy as np
from numpy.polynomial.polynomial import polyval

from lossviz.checks import Floats
from lossviz.fitting.basis import Basis


def equation(basis: Basis, weights: Floats, level: float) -> str:
    """Powers of x if a few digits are enough; for years or timestamps, powers of a shifted x."""
    x = np.linspace(basis.low, basis.high, 50)
    curve = weights @ basis.at(x) + level
    tolerance = 1e-5 * np.ptp(curve) + 1e-12 * np.abs(curve).max()
    unit = 10.0 ** math.floor(math.log10(basis.radius))
    origin = float(f"{round(basis.centre / unit) * unit:.15g}")
    shifted = f"(x {'-' if origin >= 0 else '+'} {abs(origin):.15g})"
    if unit != 1:
        shifted = f"({shifted} / {unit:g})"
    forms = [("x", 0.0, 1.0, range(4, 10)), (shifted, origin, unit, range(4, 18))]
    with np.errstate(all="ignore"):  # Raw powers may overflow; that form is then passed over.
        for variable, origin, unit, precisions in forms:
            exact = weights @ basis.powers(origin, unit)
            exact[0] += level
            u = (x - origin) / unit
            exact[np.abs(exact) * np.abs(u).max() ** np.arange(len(exact)) < tolerance / 100] = 0
            for digits in precisions:
                rounded = [float(f"{coefficient:.{digits}g}") for coefficient in exact]
                if np.abs(polyval(u, rounded) - curve).max() <= tolerance:
                    return _written(rounded, variable)
    return _written(rounded, variable)


def _written(coefficients: list[float], variable: str) -> str:
    powers = ["", f" * {variable}", *(f" * {variable}**{k}" for k in range(2, len(coefficients)))]
    terms = [
        repr(coefficient).removesuffix(".0") + power
        for coefficient, power in zip(coefficients, powers, strict=False)
        if coefficient
    ]
    return " + ".join(terms).replace("+ -", "- ") or "0"
