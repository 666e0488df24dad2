"""Polynomials that are orthonormal over the data's own x.

Raw powers of years or timestamps are so alike that rounding erases the differences between
them. In this basis every direction is equally well known, whatever x's units or offset.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, finite_array, whole

MAX_DEGREE = 10


class Basis:
    """`rows[k]` holds the polynomial of degree k at each x. Build once, fit many times."""

    def __init__(self, x: ArrayLike, degree: int) -> None:
        x = finite_array("x", x)
        whole("degree", degree, 0, MAX_DEGREE)
        # The first few points nearly always settle it, which saves sorting them all.
        if len(set(x[:32].tolist())) <= degree and (distinct := len(np.unique(x))) <= degree:
            raise ValueError(
                f"degree {degree} needs {degree + 1} distinct x values, but there are {distinct}"
            )
        self.low, self.high = float(x.min()), float(x.max())
        self.centre = self.low / 2 + self.high / 2
        self.radius = self.high / 2 - self.low / 2 or 1.0
        self.rows = np.empty((degree + 1, len(x)))
        self.rows[0] = self._constant = len(x) ** -0.5
        self._recipe: list[tuple[Floats, float]] = []
        u = (x - self.centre) / self.radius
        for k in range(1, degree + 1):
            lower, row = self.rows[:k], u * self.rows[k - 1]
            overlap = lower.dot(row)
            row -= overlap.dot(lower)
            length = math.sqrt(row.dot(row))
            if length < 0.1:  # Most of the row cancelled, so remove what rounding left behind.
                rest = lower.dot(row)
                row -= rest.dot(lower)
                overlap, length = overlap + rest, math.sqrt(row.dot(row))
            if length < 1e-14:
                raise ValueError(f"the distinct x values are too close for degree {degree}")
            np.divide(row, length, out=self.rows[k])
            self._recipe.append((overlap, length))

    def at(self, x: Floats) -> Floats:
        """The same polynomials at other x."""
        u = (x - self.centre) / self.radius
        return self._replay(np.ones_like(u), lambda row: u * row)

    def powers(self, origin: float, unit: float) -> Floats:
        """The same polynomials as coefficients of ascending powers of (x − origin) / unit."""
        shift, stretch = (origin - self.centre) / self.radius, unit / self.radius
        one = np.eye(len(self.rows))[0]
        return self._replay(one, lambda row: shift * row + stretch * np.append(0, row[:-1]))

    def _replay(self, one: Floats, times_u: Callable[[Floats], Floats]) -> Floats:
        rows = np.empty((len(self.rows), len(one)))
        rows[0] = self._constant * one
        for k, (overlap, length) in enumerate(self._recipe, start=1):
            rows[k] = (times_u(rows[k - 1]) - overlap.dot(rows[:k])) / length
        return rows
