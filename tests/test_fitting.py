import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from lossviz import (
    Absolute,
    Barron,
    Expectile,
    Huber,
    LogCosh,
    Pinball,
    Squared,
    Threshold,
    Tukey,
    datasets,
    fit,
    suggest_delta,
)
from lossviz.fitting import newton, simplex, sliding_window, solvers
from lossviz.fitting.optimality import is_minimum
from tests import oracles

EVERY = [
    Squared(),
    Absolute(),
    Huber(),
    Pinball(0.75),
    LogCosh(),
    Expectile(0.2),
    Tukey(),
    Barron(0),
]


def constant(y, loss):
    return fit(np.zeros(len(y)), y, loss, degree=0).coefficients[0]


def test_one_shorted_wire():
    found = [constant([72, 71, 73, 1000, 72], loss) for loss in (Squared(), Absolute(), Huber(1))]
    assert_allclose(found, [257.6, 72, 72 + 1 / 3])


def test_best_constants():
    y = [10, 20, 30, 40, 100]
    assert constant(y, Pinball(0.75)) == pytest.approx(40)
    assert constant(y, Expectile(0.75)) == pytest.approx(57.142857)
    assert constant(y, Expectile(0.3)) == pytest.approx(stats.expectile(y, 0.3))
    assert constant([0, 0, 0, 10], Huber(2)) == pytest.approx(2 / 3)
    assert constant([1, 5, 5.5, 6.4, 9, 9.1], Threshold(1)) == pytest.approx(5.7)


def test_sine_table():
    data, x = datasets.sine(), np.linspace(0, 1, 400)
    fits = [fit(data.x, data.y, loss) for loss in (Squared(), Absolute(), Huber(0.3))]
    distances = [np.mean((each.predict(x) - np.sin(2 * np.pi * x)) ** 2) for each in fits]
    assert np.round(distances, 4).tolist() == [0.1005, 0.0186, 0.0148]


@pytest.mark.parametrize(
    ("tau", "published", "decimals"),
    [
        (0.1, [110.142, 0.402], 3),
        (0.25, [95.484, 0.474], 3),
        (0.5, [81.4822474, 0.5601806], 7),
        (0.75, [62.397, 0.644], 3),
        (0.9, [67.351, 0.686], 3),
    ],
)
def test_engel_matches_r(tau, published, decimals):
    engel = datasets.engel()
    assert fit(engel.x, engel.y, Pinball(tau), 1).coefficients.round(decimals).tolist() == published


@pytest.mark.parametrize("loss", EVERY, ids=repr)
def test_x_far_from_zero(loss):
    timestamps = 1_800_000_000 + 60 * np.arange(5)
    assert fit(timestamps, [20, 23, 26, 29, 32], loss, 1).coefficients[1] == pytest.approx(0.05)
    years, cubes = np.arange(2019, 2026), np.arange(-3, 4) ** 3
    cubic = fit(years, cubes, loss, 3)
    assert cubic.converged
    assert_allclose(cubic.predict(years), cubes, atol=1e-9)


def test_equation_of_a_plain_line():
    assert fit([10, 20, 30, 40], [23, 43, 63, 83], Huber(), 1).equation == "3 + 2 * x"


@pytest.mark.parametrize("degree", [0, 1, 3, 10])
@pytest.mark.parametrize(("origin", "unit"), [(0, 1), (2019, 6), (1.8e9, 300), (-5e-7, 1e-9)])
def test_equation_as_printed_gives_the_curve(origin, unit, degree):
    data = datasets.sine()
    x = origin + unit * data.x
    best = fit(x, data.y, Huber(0.3), degree)
    assert_allclose(eval(best.equation, {"x": x}), best.predict(x), atol=1e-4)


@pytest.mark.parametrize("unit", [1, 1e-9, 1e12])
def test_tolerance_ignores_units(unit):
    line = fit(range(1, 7), np.multiply([2, 3, 7, 8, 30, 12], unit), Absolute(), 1)
    assert_allclose(line.coefficients / unit, [0, 2], atol=1e-9)


@pytest.mark.parametrize(("far", "degree"), [(9999, 6), (999, 10)])
def test_one_far_x(far, degree):
    x, y = np.append(np.arange(1, 21), far), np.arange(21) % 5
    best, columns = fit(x, y, Squared(), degree), oracles.design(x, degree)
    exact = columns @ (columns.T @ y)
    assert_allclose(best.predict(x), exact, atol=1e-10)
    assert_allclose([eval(best.equation, {"x": each}) for each in x.tolist()], exact, atol=1e-4)
    assert exact[19].round(3) == 4.227 if degree == 6 else abs(exact[20]) < 1e-9


@pytest.mark.parametrize("seed", range(80))
def test_predict_residuals_and_equation_agree_however_x_is_spread(seed):
    generator = np.random.default_rng(seed)
    x = generator.choice([generator.random(30), generator.lognormal(0, 4, 30), np.arange(30) % 12])
    x[:2] += generator.choice([0, 1e3, -1e6, 1e12], 2)
    x = generator.choice([1, 1e-8, 1e20]) * (x + generator.choice([0, 2000]))
    y, degree = generator.normal(generator.choice([0, 1e4]), 1, 30), int(generator.integers(0, 11))
    best = fit(x, y, EVERY[seed % len(EVERY)], degree)
    curve = y + best.residuals
    assert best.converged
    assert_allclose(best.predict(x), curve, rtol=1e-13, atol=1e-11 * np.ptp(curve))
    assert_allclose(eval(best.equation, {"x": x}), curve, rtol=2e-12, atol=1e-5 * np.ptp(curve))
    columns = oracles.design(x, degree)
    assert_allclose(fit(x, y, Squared(), degree).predict(x), columns @ (columns.T @ y), atol=1e-8)


def test_powers_that_overflow_are_refused_and_not_printed():
    best = fit(1e60 * np.arange(12), np.arange(12) % 3, Squared(), 10)
    assert_allclose(eval(best.equation, {"x": 1e60}), best.predict(1e60), atol=1e-4)
    with pytest.raises(ValueError, match="cannot be written out"):
        _ = fit(1e60 * np.append(np.arange(11), 1e9), np.arange(12) % 3, Squared(), 10).equation


def test_tied_data_drawn_from_the_default_random_stream():
    generator = np.random.default_rng(0)
    x = generator.uniform(0, 10, 1000)
    best = fit(x, 1.0 * (generator.random(1000) < x / 10), Pinball(0.9), degree=1)
    assert best.converged and round(best.objective, 4) == 0.0477
    assert_allclose(best.coefficients, [1, 0], atol=1e-12)


@pytest.mark.parametrize("seed", range(30))
def test_ties_whatever_the_source_of_x(seed):
    generator, count = np.random.default_rng(seed // 6), [300, 1000, 5000][seed % 3]
    x = generator.uniform(0, 10, count) if seed % 2 else np.arange(count) % 50 / 5
    y = (generator.random(count) < x / generator.choice([10, 25])) * generator.integers(1, 3, count)
    tau, degree = generator.choice([0.1, 0.5, 0.9]), int(generator.integers(1, 5))
    best = fit(x, y, Pinball(tau), degree)
    oracle = oracles.pinball_sum(oracles.pinball_residuals(x, y, tau, degree), tau) / count
    assert best.converged and best.objective <= oracle * (1 + 1e-9)


def test_points_on_both_edges_of_the_window_count():
    best = fit(np.zeros(6), [0, 5, 9, 2, 2, 7], Threshold(1), degree=0)
    assert (best.predict(0), best.objective, best.converged) == (1, 0.5, True)


@pytest.mark.parametrize("seed", range(60))
def test_no_centre_between_two_points_has_a_fuller_window(seed):
    generator = np.random.default_rng(seed)
    unit = generator.choice([1, 0.1, 0.3, 1e-7])
    y = unit * generator.integers(0, 15, 12) + generator.choice([0, 72.1])
    loss = Threshold(unit * generator.choice([0.5, 1, 2]))
    best = fit(0 * y, y, loss, degree=0)
    tried = loss.value(np.add.outer(y / 2, y / 2).reshape(-1, 1) - y).mean(axis=1)
    assert (
        best.converged and best.objective == loss.value(best.predict(0) - y).mean() <= tried.min()
    )


@pytest.mark.parametrize("loss", EVERY, ids=repr)
def test_a_wrong_answer_is_not_converged_whatever_its_solver_claims(loss, monkeypatch):
    data, prove = datasets.thermostat(), solvers._first_proved

    def prove_wrong_answers(rows, y, loss, honest):
        return prove(rows, y, loss, ((weights + 1e-4, pulls) for weights, pulls in honest))

    monkeypatch.setattr(solvers, "_first_proved", prove_wrong_answers)
    assert not fit(data.x, data.y, loss).converged


def test_a_ridge_and_a_thin_window_are_not_minima():
    between_two_points = np.array([-3.0, 3])
    pulls = Tukey().gradient(between_two_points)
    assert not is_minimum(np.ones((1, 2)), between_two_points, Tukey(), pulls, slack=1e-12)
    assert not sliding_window.is_fullest(np.array([0, 5, 5.5]), centre=0, width=1)


def test_exact_fit_with_zero_scale():
    x, y = range(7), [1, 3, 5, 70, 9, 11, 13]
    for loss, intercept in (Absolute(), 1), (Huber(1), 7 / 6), (Squared(), 10):
        assert_allclose(fit(x, y, loss, 1).coefficients, [intercept, 2])
    assert suggest_delta(x, y, 1) > 0
    assert suggest_delta([1, 2, 3], [5, 5, 5], 1) > 0


def test_suggested_delta_suits_counts_that_are_mostly_zero():
    assert 0.5 < suggest_delta(range(40), [0, 0, 0, 1, 0, 0, 2, 0, 0, 1] * 4, 1) < 2


def test_suggested_delta_measures_the_noise_and_not_the_spikes():
    generator = np.random.default_rng(0)
    x, y = generator.random(20_000), generator.normal(0, 2, 20_000)
    y[:100] = 1e6
    assert suggest_delta(x, y) == pytest.approx(1.345 * 2, rel=0.03)


@pytest.mark.parametrize("loss", [Tukey(1.5), Barron(0, 0.3), Barron(-np.inf, 0.5)], ids=repr)
def test_non_convex_losses_let_go_of_far_points(loss):
    ramp = datasets.ramp()
    x, y = np.append(ramp.x, [10, 10.1]), np.append(ramp.y, [2, 2.2])
    best = fit(x, y, loss, 1)
    searched = optimize.brute(
        lambda w: loss.value(w[0] + w[1] * x - y).mean(), [(-5, 9), (-3, 4)], Ns=60
    )
    assert best.converged and best.coefficients[1] == pytest.approx(2, abs=0.3)
    assert best.objective <= loss.value(searched[0] + searched[1] * x - y).mean() * (1 + 1e-9)


def test_a_fit_cut_short_says_so(monkeypatch):
    data, whole = datasets.thermostat(), newton.minimise
    monkeypatch.setattr(simplex, "MAX_SWINGS", 1)
    monkeypatch.setattr(newton, "minimise", lambda *arguments: whole(*arguments[:4], 1))
    assert not fit(data.x, data.y, lambda r: abs(r) ** 1.1, 6).converged
    assert not fit(data.x, data.y, Absolute(), 6).converged
    assert not fit(data.x, data.y, Huber(0.1), 6).converged


@pytest.mark.parametrize(
    ("x", "y", "degree", "cause"),
    [
        ([1, 2, 3], [1, np.nan, 3], 1, "y must be finite.*position 1"),
        ([1, np.inf, 3], [1, 2, 3], 1, "x must be finite"),
        ([1, 2, 3], [1, 2], 1, "x has 3 and y has 2"),
        ([1, 1, 2], [1, 2, 3], 2, "needs 3 distinct x values, but there are 2"),
        ([], [], 0, "empty"),
        (["a", "b"], [1, 2], 1, "real numbers"),
        ([[1, 2]], [1, 2], 1, "1-dimensional"),
        (range(20), range(20), 11, "degree"),
        (range(20), range(20), 1.5, "degree"),
    ],
)
def test_bad_input_names_the_cause(x, y, degree, cause):
    with pytest.raises(ValueError, match=cause):
        fit(x, y, Huber(), degree)


@pytest.mark.parametrize("loss", [Huber(), Pinball(0.9), Tukey()], ids=repr)
def test_memory_is_linear_in_rows(loss):
    x, y = np.random.default_rng(0).normal(size=(2, 100_000))
    tracemalloc.start()
    fit(x, y, loss)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * x.nbytes


def test_import_is_light():
    heavy = {"streamlit", "plotly", "pandas", "numba", "pyarrow", "scipy"}
    code = f"import sys, lossviz; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
