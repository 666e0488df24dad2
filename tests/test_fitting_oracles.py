"""Seeded random problems, most of them degenerate, against solvers that share no code with ours."""

import numpy as np
import pytest
from scipy import optimize

from lossviz import Absolute, Barron, Expectile, Huber, LogCosh, Pinball, Squared, fit
from tests import oracles

SEEDS = range(150)


def problem(seed):
    generator = np.random.default_rng(seed)
    pick = generator.choice
    count = 7000 if seed % 30 == 0 else int(pick([1, 2, 5, 12, 40, 150]))
    x = pick(
        [generator.random(count), generator.integers(0, 6, count) / 5, np.arange(count) / count]
    )
    degree = int(generator.integers(0, min(len(np.unique(x)), 11)))
    y = np.polyval(generator.normal(size=generator.integers(1, 5)), x)
    y += pick([0, 0.01, 1]) * generator.standard_t(2, count)
    y[generator.random(count) < pick([0, 0.1, 0.45])] = 50
    y = pick([y, y.round()])  # Ties.
    unit = pick([1, 1e-9, 1e7])
    x = pick([1, 1e-6, 3600]) * (x + pick([0, 2000, 5e5]))
    return generator, x, unit * (y + pick([0, 1000])), degree, unit


def rounding(y):
    """How far a residual can be from its true value, given the digits of y."""
    return 1e-14 * np.abs(y).max()


@pytest.mark.parametrize("seed", SEEDS)
def test_pinball_and_absolute(seed):
    generator, x, y, degree, _ = problem(seed)
    tau = generator.choice([0.01, 0.25, 0.5, 0.5, 0.9])
    best = fit(x, y, Absolute() if tau == 0.5 else Pinball(tau), degree)
    oracle = oracles.pinball_sum(oracles.pinball_residuals(x, y, tau, degree), tau)
    assert best.converged
    assert oracles.pinball_sum(best.predict(x) - y, tau) <= oracle * (1 + 1e-9) + len(y) * rounding(
        y
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_huber(seed):
    generator, x, y, degree, unit = problem(seed)
    delta = unit * generator.choice([1e-6, 0.01, 1, 100])
    best = fit(x, y, Huber(delta), degree)
    r = best.predict(x) - y
    slack = (np.minimum(np.abs(r), delta) + rounding(y)).sum() * rounding(y)
    assert best.converged
    assert (
        oracles.huber_sum(r, delta)
        <= oracles.huber_minimum(x, y, delta, degree) * (1 + 1e-9) + slack
    )


@pytest.mark.parametrize("seed", SEEDS[:60])
def test_other_convex_losses(seed):
    _, x, y, degree, unit = problem(seed)
    y = y / unit
    loss = [Squared(), Expectile(0.9), LogCosh(0.5), Barron(1, 0.5)][seed % 4]
    columns = oracles.design(x, degree)
    oracle = optimize.minimize(
        lambda w: loss.value(columns @ w - y).sum(),
        columns.T @ y,
        jac=lambda w: columns.T @ loss.gradient(columns @ w - y),
        tol=1e-12,
    )
    best = fit(x, y, loss, degree)
    assert best.converged
    assert (
        loss.value(best.predict(x) - y).sum() <= oracle.fun * (1 + 1e-9) + len(y) * rounding(y) ** 2
    )
