from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lossviz import Absolute, Huber, Loss, Squared, datasets, descend, fit
from lossviz.descent import stable_rate
from tests.test_fitting import EVERY

DATA = datasets.thermostat()


def run(loss, rate=0.05, epochs=4000):
    return descend(DATA.x, DATA.y, loss, degree=3, learning_rate=rate, epochs=epochs)


def at_spikes(curve):
    return (curve.predict(DATA.x) - DATA.y)[DATA.outliers]


def distance(curve):
    return np.sqrt(np.mean((curve.predict(DATA.x) - DATA.truth(DATA.x)) ** 2))


@dataclass(frozen=True)
class Cubic(Loss):
    weight: float = 0.001
    formula = ""

    def value(self, r):
        return self.weight * np.abs(r) ** 3 / 3

    def gradient(self, r):
        return self.weight * np.abs(r) * r


def plain_loop(loss, rate, epochs):
    """The curve at the data after each epoch."""
    powers, weights, curves = np.vander(DATA.x, 4, increasing=True), np.zeros(4), []
    for _ in range(epochs):
        weights = weights - rate * loss.gradient(powers @ weights - DATA.y) @ powers / 60
        curves.append(powers @ weights)
    return curves


@pytest.mark.parametrize("loss", [*EVERY, Cubic()], ids=repr)
def test_steps_are_those_of_a_plain_loop(loss):
    assert_allclose(
        run(loss, epochs=50).predict(DATA.x), plain_loop(loss, 0.05, 50)[-1], rtol=1e-12
    )


@pytest.mark.parametrize(
    ("loss", "residuals"),
    [
        (Squared(), [-46.65, -46.62, -42.95, -41.90]),
        (Absolute(), [-48.92, -48.84, -48.96, -49.38]),
        (Huber(1), [-48.53, -48.46, -48.80, -49.30]),
    ],
)
def test_classic_run(loss, residuals):
    assert at_spikes(run(loss)).round(2).tolist() == residuals


@pytest.mark.parametrize(
    ("delta", "residuals", "distances"),
    [
        (0.1, [-88.40, -48.51], [43.255, 0.075]),
        (1, [-48.77, -48.48], [1.034, 0.095]),
        (5, [-48.18, -47.95], [0.521, 0.499]),
        (50, [-44.53, -42.96], [3.586, 4.272]),
    ],
)
def test_delta_sweep(delta, residuals, distances):
    curves = run(Huber(delta)), fit(DATA.x, DATA.y, Huber(delta))
    assert [at_spikes(curve).mean().round(2) for curve in curves] == residuals
    assert [distance(curve).round(3) for curve in curves] == distances


def test_wobble_table():
    assert run(Absolute(), 0.25).wobble == pytest.approx(
        np.ptp(plain_loop(Absolute(), 0.25, 4000)[-100:], axis=0).max()
    )
    assert round(run(Absolute(), 0.25).wobble, 4) == 0.0395  # The lesson rounds this to 0.040.
    assert round(run(Huber(1), 0.25).wobble, 3) == 0.002
    assert round(run(Absolute(), 1).wobble, 2) == 1.80
    assert round(run(Huber(1), 1).wobble, 4) == 0.0004


def test_stability_limit():
    assert round(stable_rate(DATA.x), 3) == 1.326
    assert run(Squared(), 1.325).status != "diverged"
    assert run(Squared(), 1.327).status == "diverged"


@pytest.mark.parametrize(
    ("loss", "rate", "epochs", "status"),
    [
        (Huber(0.1), 0.05, 4000, "unfinished"),
        (Huber(1), 0.05, 0, "unfinished"),
        (Squared(), 1, 4000, "unfinished"),
        (Squared(), 1, 100_000, "converged"),
        (Huber(1), 1.4, 4000, "converged"),
        (Huber(1), 2, 4000, "oscillating"),
        (Absolute(), 1, 4000, "oscillating"),
        (Squared(), 1.4, 4000, "diverged"),
        (Squared(), 1e300, 4000, "diverged"),
    ],
)
def test_verdicts_come_without_nan_or_warnings(loss, rate, epochs, status):
    result = run(loss, rate, epochs)
    assert result.status == status
    assert np.isfinite(result.losses).all() and np.isfinite(result.predict(DATA.x)).all()


def test_a_run_cut_short_is_the_shorter_run():
    assert_allclose(run(Huber()).until(300).history, run(Huber(), epochs=300).history)


@pytest.mark.parametrize(("rate", "epochs", "cause"), [(0, 1, "learning_rate"), (1, -1, "epochs")])
def test_bad_settings_are_named(rate, epochs, cause):
    with pytest.raises(ValueError, match=cause):
        run(Huber(), rate, epochs)
