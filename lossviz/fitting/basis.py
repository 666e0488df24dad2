"""Polynomials that stay distinct over the data's own x, however it is spread.

Raw powers of years, or of x with one far value, are so alike that rounding erases the differences
between them. So each polynomial here is the one before, times x less the point at which that one
is largest: Newton's form, on Leja's points. It needs only products, which lose no digits.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, finite_array, whole

MAX_DEGREE = 10


class Basis:
    """`rows[k]` holds the polynomial of degree k at each x. Build once, fit many times.

    Each step is a root and a peak: rows[k + 1] = rows[k] * (x - root) / peak, at most 1 in size.
    """

    def __init__(self, x: ArrayLike, degree: int) -> None:
        self.x = x = finite_array("x", x)
        whole("degree", degree, 0, MAX_DEGREE)
        self.degree = degree
        self.rows = np.empty((degree + 1, len(x)))
        self.rows[0] = 1
        self.steps: list[tuple[float, float]] = []
        below = self.rows[0]
        root = x.item(x.argmin())
        for k in range(1, degree + 1):
            row = np.subtract(x, root, self.rows[k])
            row *= below
            largest = np.abs(row).argmax()
            peak = row.item(largest)
            if not peak:
                raise ValueError(
                    f"degree {degree} needs {degree + 1} distinct x values, but there are {k}"
                )
            row /= peak
            self.steps.append((root, peak))
            below = row
            root = x.item(largest)

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.x.min()), float(self.x.max())

    @cached_property
    def whitening(self) -> Floats:
        """The matrix that makes the rows uncorrelated, each with a mean square of 1."""
        return np.linalg.inv(np.linalg.cholesky(self.rows @ self.rows.T / len(self.x)))

    @cached_property
    def whitened(self) -> Floats:
        return self.whitening @ self.rows

    @cached_property
    def leverage(self) -> Floats:
        """The share of its own move by which each point would move the least-squares curve."""
        return np.square(self.whitened).sum(axis=0) / len(self.x)

    def at(self, x: Floats) -> Floats:
        """The same polynomials at other x."""
        rows = np.ones((len(self.rows), len(x)))
        for k, (root, peak) in enumerate(self.steps):
            rows[k + 1] = (x - root) * rows[k] / peak
        return rows

    def powers(self, origin: float = 0, unit: float = 1) -> Floats:
        """The same polynomials as coefficients of ascending powers of (x − origin) / unit."""
        rows = np.eye(len(self.rows))
        for k, (root, peak) in enumerate(self.steps):
            rows[k + 1] = ((origin - root) * rows[k] + unit * np.append(0, rows[k, :-1])) / peak
        return rows


def least_squares(rows: Floats, y: Floats) -> Floats:
    return np.linalg.solve(rows.dot(rows.T), rows.dot(y))
