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


def piecewise_linear_minimum(x, y, slopes, offsets, degree):
    """The least mean of max(slopes * r + offsets), as a linear program."""
    columns, count = design(x, degree), len(y)
    found = optimize.linprog(
        np.append(np.zeros(degree + 1), np.ones(count) / count),
        A_ub=np.vstack([np.hstack([slope * columns, -np.eye(count)]) for slope in slopes]),
        b_ub=np.concatenate([s * y - offset for s, offset in zip(slopes, offsets, strict=True)]),
        bounds=(None, None),
        options={"dual_feasibility_tolerance": 1e-10, "primal_feasibility_tolerance": 1e-10},
    )
    r = columns @ found.x[: degree + 1] - y
    return (np.multiply.outer(r, slopes) + offsets).max(axis=1).mean()


def smooth_minimum(x, y, value, gradient, degree):
    columns = design(x, degree)
    found = optimize.minimize(
        lambda w: value(columns @ w - y).sum(),
        columns.T @ y,
        jac=lambda w: columns.T @ gradient(columns @ w - y),
        tol=1e-13,
    )
    return found.fun / len(y)


def kinked_minimum(x, y, ridge, degree):
    """The least mean of |r| + ridge * r², from the dual problem, which is smooth within a box."""
    columns = design(x, degree)

    def dual(pulls):
        excess = np.maximum(np.abs(pulls) - 1, 0)
        return pulls @ y + excess @ excess / (4 * ridge), y + np.sign(pulls) * excess / (2 * ridge)

    balance = {"type": "eq", "fun": lambda pulls: columns.T @ pulls, "jac": lambda _: columns.T}
    found = optimize.minimize(
        dual, 0 * y, jac=True, constraints=balance, tol=1e-13, options={"maxiter": 2000}
    )
    return -found.fun / len(y)


def best_of_random_starts(x, y, value, weight, degree, starts=2000, steps=40, seed=0):
    """Reweighted least squares, from curves through random points and from random curves."""
    columns, generator = design(x, degree), np.random.default_rng(seed)
    picks = generator.random((starts, len(y))).argsort(axis=1)[:, : degree + 1]
    w = (np.linalg.pinv(columns[picks]) @ y[picks, None])[..., 0]
    w[::10] = columns.T @ y + y.std() * generator.normal(0, 3, w[::10].shape)
    products = (columns[:, :, None] * columns[:, None, :]).reshape(len(y), -1)
    for _ in range(steps):
        weights = weight(w @ columns.T - y)
        weights += 1e-12 * (1 + weights.max(axis=1, keepdims=True))
        normal = (weights @ products).reshape(-1, degree + 1, degree + 1)
        w = np.linalg.solve(normal, ((weights * y) @ columns)[..., None])[..., 0]
    return value(w @ columns.T - y).mean(axis=1).min()
