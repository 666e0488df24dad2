from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lossviz import (
    Absolute,
    Adam,
    Huber,
    Loss,
    Momentum,
    Pinball,
    Plain,
    Squared,
    datasets,
    descend,
    fit,
)
from lossviz.training.descent import descend_together, stable_rate
from lossviz.training.problem import pose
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


# From PyTorch 2.13 in float64: huber_loss with delta 2, SGD or Adam at rate 0.05, 200 epochs,
# and each epoch's batches from default_rng(3).permutation(60).
@pytest.mark.parametrize(
    ("optimiser", "batch_size", "coefficients"),
    [
        (Plain(), None, [69.3982964264, 3.1263468546, -1.4929376664, 2.9672848188]),
        (Plain(), 16, [71.1898548268, 1.3884144445, -2.8296211701, 2.1201769135]),
        (Momentum(), None, [71.4461386961, 0.3356896517, -2.6966709995, 3.0247127097]),
        (Momentum(0.5), 16, [71.3733584861, 0.6739453174, -2.7439396349, 2.7327860135]),
        (Adam(), None, [67.1257084759, 5.0102189091, -0.2667591821, 3.3140727671]),
        (Adam(), 16, [71.0925281927, 1.8480981313, -3.2082906596, 2.1088161497]),
    ],
)
def test_optimisers_match_pytorch(optimiser, batch_size, coefficients):
    options = {"optimiser": optimiser, "batch_size": batch_size, "seed": 3, "start": [60, 1, -2, 3]}
    for _ in range(2):  # An optimiser remembers nothing of an earlier run.
        reached = descend(DATA.x, DATA.y, Huber(2), epochs=200, **options)
        assert_allclose(reached.coefficients, coefficients, atol=1e-9, rtol=0)


def test_momentum_raises_the_stability_limit():
    limit = 1.5 * stable_rate(DATA.x)
    for rate, diverges in (0.99 * limit, False), (1.01 * limit, True):
        result = descend(DATA.x, DATA.y, Squared(), learning_rate=rate, optimiser=Momentum(0.5))
        assert (result.status == "diverged") == diverges


@pytest.mark.parametrize(
    ("rate", "arrivals", "wobbles", "verdict"),
    [
        (0.05, [143, 1444, 1476], [0, 0.030, 0], "converged"),
        (0.25, [26, 289, 294], [0, 0.186, 0], "oscillating"),
    ],
)
def test_rescaled_features(rate, arrivals, wobbles, verdict):
    losses = Squared(), Absolute(), Huber(1)
    runs = [descend(DATA.x, DATA.y, loss, learning_rate=rate, rescale=True) for loss in losses]
    gaps = [each.residuals(slice(None)) - each.optimum.residuals for each in runs]
    assert [np.argmax(np.sqrt((gap**2).mean(axis=1)) < 0.05) for gap in gaps] == arrivals
    assert [round(each.wobble, 3) for each in runs] == wobbles
    assert [each.status for each in runs] == ["converged", verdict, "converged"]
    assert_allclose(runs[0].coefficients, np.polyfit(DATA.x, DATA.y, 3)[::-1])


def test_a_start_is_the_same_curve_with_or_without_rescaling():
    for rescale in False, True:
        begun = descend(DATA.x + 5, DATA.y, Huber(), epochs=0, start=[1, 2, 0, -1], rescale=rescale)
        assert_allclose(begun.predict([5, 6]), [-114, -203])


def test_runs_taken_together_are_the_runs_taken_alone():
    cases = [(Huber(1), 0.05, 4), (Huber(5), 1.4, 4), (Huber(0.2), 0.3, 9)]
    samples = [datasets.thermostat(spikes) for _, _, spikes in cases]
    optima = [fit(data.x, data.y, case[0]) for data, case in zip(samples, cases, strict=True)]
    problems = [pose(best.basis, data.y) for best, data in zip(optima, samples, strict=True)]
    together = descend_together(optima, problems, [rate for _, rate, _ in cases], 300)
    for each, data, (loss, rate, _) in zip(together, samples, cases, strict=True):
        assert_allclose(each.history, descend(data.x, data.y, loss, 3, rate, 300).history)


@pytest.mark.parametrize(("spikes", "seed"), [(17, 7), *((3 * i, i) for i in range(6))])
def test_a_nearer_run_is_never_the_unfinished_one(spikes, seed):
    data = datasets.thermostat(spikes, seed=seed)
    losses = Squared(), Absolute(), Huber(1), Pinball(0.6)
    runs = [descend(data.x, data.y, loss, learning_rate=1) for loss in losses]
    (yardstick,) = {each.yardstick for each in runs}
    for each in runs:
        gap = np.sqrt(np.mean((each.predict(data.x) - each.optimum.predict(data.x)) ** 2))
        assert each.status != ("converged" if gap > yardstick else "unfinished")


def test_the_yardstick_is_a_fifth_of_the_noise_in_the_units_of_y():
    x, noise = np.linspace(0, 1, 5000), np.random.default_rng(1).normal(size=5000)
    assert descend(x, 40 * noise, Squared(), epochs=0).yardstick == pytest.approx(8, rel=0.05)


def test_any_of_several_minima_counts_as_converged():
    assert descend([0, 0], [10, 20], Absolute(), 0, start=[15]).status == "converged"


@pytest.mark.parametrize(
    "options", [{"start": [1, 2]}, {"batch_size": 0}, {"optimiser": "adam"}, {"seed": -1}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        descend(DATA.x, DATA.y, Huber(), **options)
