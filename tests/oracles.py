"""Minima found without lossviz: by HiGHS and SciPy, in a basis of their own."""

import decimal

import numpy as np
from scipy import optimize


def design(x, degree):
    """Raw powers of x, made orthonormal in 150-digit arithmetic."""
    with decimal.localcontext(prec=150):
        exact = np.array([decimal.Decimal(value) for value in x.tolist()])
        power, columns = np.full(len(x), decimal.Decimal(1)), []
        for _ in range(degree + 1):
            column = power
            for earlier in columns:
                column = column - earlier * earlier.dot(column)
            columns.append(column / column.dot(column).sqrt())
            power = power * (exact - exact[0])
    return np.array(columns, dtype=float).T


def pinball_sum(r, tau):
    return np.where(r > 0, (1 - tau) * r, -tau * r).sum()


def huber_sum(r, delta):
    return np.where(np.abs(r) <= delta, r**2 / 2, delta * (np.abs(r) - delta / 2)).sum()


def pinball_residuals(x, y, tau, degree):
    """From the dual linear program, rescaled because HiGHS's tolerances are absolute."""
    columns, y = design(x, degree), y - np.median(y)
    scale = np.abs(y).max() or 1
    tight = {"dual_feasibility_tolerance": 1e-10, "primal_feasibility_tolerance": 1e-10}
    dual = optimize.linprog(
        -y / scale, A_eq=columns.T, b_eq=np.zeros(degree + 1), bounds=(tau - 1, tau), options=tight
    )
    return columns @ -dual.eqlin.marginals * scale - y


def huber_minimum(x, y, delta, degree):
    """From the absolute fit, which a tiny delta needs, and from the squared one."""
    columns, y = design(x, degree), y - np.median(y)
    best = np.inf
    for r in pinball_residuals(x, y, 0.5, degree), columns @ (columns.T @ y) - y:
        found = optimize.minimize(
            lambda w, r=r: (
                huber_sum(r / delta + columns @ w, 1),
                columns.T @ np.clip(r / delta + columns @ w, -1, 1),
            ),
            np.zeros(degree + 1),
            jac=True,
            method="BFGS",
            options={"gtol": 1e-11},
        )
        best = min(best, found.fun * delta**2)
    return best
