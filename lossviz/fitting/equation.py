"""A fitted polynomial written out so that, evaluated as printed, it gives the curve at the data."""

import math
from collections.abc import Iterator

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting.basis import Basis
from lossviz.fitting.sampling import subsample

PRECISION = 1e-5  # Of the curve's range over the data.


def equation(basis: Basis, weights: Floats, level: float) -> str:
    """The plainest spelling that is right. Only text written in this file is ever evaluated."""
    curve = weights @ basis.rows + level
    tolerance = PRECISION * np.ptp(curve) + 1e-12 * np.abs(curve).max()
    few = subsample(len(curve), 100)

    def holds(text: str, chosen: np.ndarray | slice) -> bool:
        printed = eval(text, {"x": basis.x[chosen], "inf": math.inf, "nan": math.nan})
        return bool(np.abs(printed - curve[chosen]).max() <= tolerance)

    with np.errstate(all="ignore"):  # A spelling that overflows is passed over.
        for text in _spellings(basis, weights, level, tolerance):
            if holds(text, few) and holds(text, slice(None)):
                return text
    raise ValueError(f"degree {basis.degree} cannot be written out precisely for these x")


def _spellings(basis: Basis, weights: Floats, level: float, tolerance: float) -> Iterator[str]:
    """Powers of x; for years or timestamps, powers of a shifted x; for one far x, products."""
    low, high = basis.span
    unit = 10.0 ** math.floor(math.log10(high / 2 - low / 2 or 1))
    centre = float(f"{round((low / 2 + high / 2) / unit) * unit:.15g}")
    shifted = _less(centre) if unit == 1 else f"({_less(centre)} / {unit:g})"
    for variable, origin, scale, most_digits in ("x", 0, 1, 9), (shifted, centre, unit, 12):
        exact = weights @ basis.powers(origin, scale)
        exact[0] += level
        reach = max(origin - low, high - origin) / scale
        exact[np.abs(exact) * reach ** np.arange(len(exact)) < tolerance / 100] = 0
        for digits in range(4, most_digits + 1):
            yield _powers(exact, variable, digits)
    for digits in range(4, 18):
        yield _products(basis, weights, level, digits)


def _powers(coefficients: Floats, variable: str, digits: int) -> str:
    powers = ["", f" * {variable}", *(f" * {variable}**{k}" for k in range(2, len(coefficients)))]
    terms = [
        _number(coefficient, digits) + power
        for coefficient, power in zip(coefficients, powers, strict=False)
        if coefficient
    ]
    return " + ".join(terms).replace("+ -", "- ") or "0"


def _products(basis: Basis, weights: Floats, level: float, digits: int) -> str:
    """a + (x - x₀) * (b + (x - x₁) * (c + …)), where each xₖ is one of the data's own."""
    coefficients = weights / np.cumprod([1, *(peak for _, peak in basis.steps)])
    coefficients[0] += level
    text = _number(coefficients[-1], digits)
    for coefficient, (root, _) in zip(coefficients[-2::-1], basis.steps[::-1], strict=True):
        text = f"{_number(coefficient, digits)} + {_less(root)} * ({text})"
    return text


def _less(origin: float) -> str:
    return f"(x {'-' if origin >= 0 else '+'} {_number(abs(origin), 17)})"


def _number(value: float, digits: int) -> str:
    return repr(float(f"{value:.{digits}g}")).removesuffix(".0")
