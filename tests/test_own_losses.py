"""Losses that a student writes: plain functions, and subclasses."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from lossviz import Absolute, Huber, Loss, Squared, Threshold, Tukey, datasets, descend, fit
from tests import oracles

DATA = datasets.thermostat()
SMOOTH = [
    (lambda r: r**4, lambda r: 4 * r**3),
    (lambda r: special.huber(0.3, r), lambda r: r.clip(-0.3, 0.3)),
    (lambda r: np.exp(r / 5) - r / 5 - 1, lambda r: np.expm1(r / 5) / 5),
    (lambda r: np.abs(r) ** 1.5, lambda r: 1.5 * np.sign(r) * np.abs(r) ** 0.5),
    (lambda r: np.sqrt(1 + (r - 3) ** 2) + 7, lambda r: (r - 3) / np.sqrt(1 + (r - 3) ** 2)),
    (lambda r: np.where(r > 0, 9, 1) * r**2, lambda r: np.where(r > 0, 18, 2) * r),
]


def sample(seed):
    generator = np.random.default_rng(seed)
    pick = generator.choice
    count = int(pick([8, 25, 60, 200]))
    x = pick([generator.random(count), np.arange(count) % 7 / 7])
    y = np.polyval(generator.normal(0, 3, 3), x) + pick([0.05, 1]) * generator.standard_t(3, count)
    y += 20 * (generator.random(count) < pick([0, 0.2]))
    return generator, x, pick([y, y.round()]), int(generator.integers(0, 6))


def assert_least(best, oracle):
    assert best.converged
    assert best.objective <= oracle + 1e-6 * abs(oracle) + 1e-12 * np.abs(best.residuals).max()


def test_a_loss_is_just_a_function():
    def tube(r):
        return np.maximum(abs(r) - 0.5, 0)

    oracle = oracles.piecewise_linear_minimum(DATA.x, DATA.y, [-1, 0, 1], [-0.5, 0, -0.5], 3)
    assert_least(fit(DATA.x, DATA.y, tube), oracle)
    assert descend(DATA.x, DATA.y, tube, rescale=True).losses[-1] == pytest.approx(oracle, rel=1e-3)


@pytest.mark.parametrize("seed", range(60))
def test_kinks_flat_stretches_and_lopsided_sides(seed):
    generator, x, y, degree = sample(seed)
    inner = generator.normal(size=generator.integers(0, 3)) * generator.integers(0, 2)
    slopes = np.array([-generator.uniform(0.1, 3), generator.uniform(0.1, 3), *inner])
    offsets = -generator.choice([0, 0.3, 2]) * np.abs(slopes) * generator.uniform(0.5, 1)
    unit = generator.choice([1, 1, 1e-6, 1e5])

    def function(r):
        return (np.multiply.outer(r / unit, slopes) + offsets).max(axis=-1)

    oracle = oracles.piecewise_linear_minimum(x, y, slopes, offsets, degree)
    best = fit(x, unit * y, function, degree)
    assert best.converged and best.objective <= oracle + 1e-6 * abs(oracle) + 1e-12


@pytest.mark.parametrize("seed", range(36))
def test_smooth_functions(seed):
    _, x, y, degree = sample(seed)
    value, gradient = SMOOTH[seed % len(SMOOTH)]
    assert_least(fit(x, y, value, degree), oracles.smooth_minimum(x, y, value, gradient, degree))


@pytest.mark.parametrize("seed", [1, 2, 3, 6, 8, 9, 11, 12])
def test_a_kink_between_curves(seed):
    _, x, y, degree = sample(seed)
    x, y = x[:40], y[:40]
    best = fit(x, y, lambda r: abs(r) + 0.2 * r**2, degree)
    assert_least(best, oracles.kinked_minimum(x, y, 0.2, degree))


@pytest.mark.parametrize("seed", range(12))
def test_several_minima(seed):
    _, x, y, degree = sample(seed)
    value, weight = [
        (lambda r: np.minimum(r**2, 1), lambda r: 1.0 * (r**2 < 1)),
        (lambda r: np.log1p(r**2), lambda r: 1 / (1 + r**2)),
        (lambda r: np.minimum(abs(r), 2), lambda r: (abs(r) < 2) / (abs(r) + 1e-9)),
    ][seed % 3]
    best = fit(x, y, value, degree)
    oracle = oracles.best_of_random_starts(x, y, value, weight, degree)
    assert best.converged and best.objective <= 1.01 * oracle + 1e-12


def test_a_function_with_two_wells_takes_the_deeper_and_not_the_ridge():
    best = fit([0, 1, 2], [5, 5, 5], lambda r: (r**2 - 1) ** 2 + 0.1 * r, degree=0)
    assert best.converged
    assert best.residuals == pytest.approx(np.roots([4, 0, -4, 0.1]).min(), abs=1e-5)


def test_a_function_with_jumps():
    y = [1, 5, 5.5, 6.4, 9, 9.1]
    best = fit(np.zeros(6), y, lambda r: abs(r) > 1, degree=0)
    assert best.objective == fit(np.zeros(6), y, Threshold(1), degree=0).objective == 0.5


class Lopsided(Loss):
    def value(self, r):
        return np.where(r > 0, 0.1 * r, -0.9 * r)


class LopsidedSquared(Squared):
    value = Lopsided.value


class LopsidedWithGradient(Absolute):
    value = Lopsided.value

    def gradient(self, r):
        return np.where(r > 0, 0.1, -0.9)


class LopsidedMixture(Lopsided, Tukey):
    pass


@pytest.mark.parametrize("kind", [Lopsided, LopsidedSquared, LopsidedWithGradient, LopsidedMixture])
def test_a_subclass_gets_its_own_minimum(kind):
    best = fit(range(5), [10, 20, 30, 40, 100], kind(), degree=0)
    assert best.converged and best.predict(0) == pytest.approx(100)
    assert_allclose(kind().gradient(np.array([-2.0, 3])), [-0.9, 0.1])


def test_a_subclass_that_keeps_the_value_keeps_its_declarations():
    class Renamed(Huber):
        label = "Mine"

    assert (Renamed(2).shape, Renamed(2).convex, Renamed(2).knots) == ("smooth", True, (-2, 2))


@pytest.mark.parametrize(
    "gradient", [lambda r: 2 * r, lambda r: -r, lambda r: r.clip(-30, 30), lambda r: r * np.nan]
)
@pytest.mark.parametrize("call", [fit, descend])
def test_a_gradient_that_is_not_the_slope_is_refused(call, gradient):
    class Mistaken(Squared):
        def gradient(self, r):
            return gradient(r)

    with pytest.raises(ValueError, match="gradient is not the slope of the value: at r ="):
        call(DATA.x, DATA.y, Mistaken())


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (np.sqrt, "NaN at r = -"),
        (lambda r: np.where(abs(r) < 5, r**2, np.nan), "NaN"),
        (lambda r: np.mean(r**2), "one number for each residual"),
        (lambda r: r[:, None] ** 2, "shape"),
        (lambda r: (r - r.mean()) ** 2, "other residuals"),
        (lambda r: r * 1j, "real numbers"),
        (lambda r: r if r > 0 else -r, "np.where"),
        (math.fabs, "Write it with NumPy"),
        (lambda r: r, "no minimum: it keeps falling as r falls"),
        (lambda r: -abs(r), "no minimum"),
        (lambda r: r**3, "no minimum"),
        (lambda r: r**2 - r**4 / 1e6, "no minimum"),
        (np.exp, "no minimum"),
        (lambda r: 1 + np.exp(-r), "no minimum: it keeps falling as r rises"),
        (lambda r: 1 / (1 + r**2), "no minimum"),
        (lambda r: np.log(abs(r)), "no minimum: it is −∞ at r = 0"),
        (lambda r: np.where(abs(r) < 1, 0, np.inf), "infinite"),
        (Huber, "such as Huber"),
        ("huber", "such as Huber"),
    ],
)
@pytest.mark.parametrize("call", [fit, descend])
def test_a_faulty_function_is_refused_with_its_cause(call, function, cause):
    with pytest.raises(ValueError, match=cause):
        call(DATA.x, DATA.y, function)


@pytest.mark.parametrize(
    "function", [lambda r: np.maximum(r, 0), lambda r: np.maximum(r + 1, 0) ** 2, lambda r: 0 * r]
)
def test_a_floor_that_is_reached_is_a_minimum(function):
    best = fit(DATA.x, DATA.y, function)
    assert best.converged and best.objective == 0


def test_a_function_may_change_its_argument():
    def in_place(r):
        r *= r
        return r

    squared = fit(DATA.x, DATA.y, Squared())
    assert_allclose(fit(DATA.x, DATA.y, in_place).residuals, squared.residuals, atol=1e-4)


@pytest.mark.parametrize("unit", [1, 1e-9])
def test_descent_takes_ordinary_python(unit):
    class Clipped(Loss):
        def __init__(self, limit):
            self.limit = limit

        def value(self, r):
            return special.huber(self.limit, r)

        def gradient(self, r):
            return np.clip(r, -self.limit, self.limit)

    built_in = descend(DATA.x, unit * DATA.y, Huber(unit), epochs=2000)
    for loss in Clipped(unit), Clipped(unit).value:
        run = descend(DATA.x, unit * DATA.y, loss, epochs=2000)
        assert_allclose(run.coefficients, built_in.coefficients, rtol=1e-6)
