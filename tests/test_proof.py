"""A function that cannot be trusted gives the right answer, or no claim, or its cause."""

import math
from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import optimize

from lossviz import Huber, Tukey, datasets, descend, fit, suggest_delta
from tests.lessons import frame_at

X = np.arange(5.0)


@pytest.mark.parametrize(
    "loss",
    [
        np.vectorize(lambda r: max(abs(r) - 0.5, 0)),
        np.vectorize(lambda r: min(r * r, 1)),
        np.vectorize(lambda r: 0 if r == 0 else abs(r)),
    ],
)
def test_a_type_that_changes_with_the_input_is_named(loss):
    with pytest.raises(ValueError, match="type changes with its input"):
        fit(X, [0, 1.4, 1.2, 3.9, 3.1], loss, degree=1)


def test_the_advice_for_it_works():
    loss = np.vectorize(lambda r: max(abs(r) - 0.5, 0), otypes=[float])
    assert fit(X, [0, 1.4, 1.2, 3.9, 3.1], loss, degree=1).objective == approx(0.16, abs=1e-6)


@pytest.mark.parametrize(
    "loss",
    [
        lambda r: 1.0 * (abs(r) > 0.5),
        lambda r: r**2 + (abs(r) > 0.5),
        lambda r: np.floor(np.abs(r)),
        lambda r: np.where(r > 0.3, 2, 1) * np.abs(r),
        lambda r: np.abs(r) ** 0.5,
    ],
)
def test_a_jump_or_a_cusp_proves_nothing(loss):
    y = np.array([0, 0.9, 0.9, 5, 5])
    found = fit(X, y, loss, degree=0)
    least = loss(np.linspace(-1, 6, 7001)[:, None] - y).mean(axis=1).min()
    assert not found.converged and not found.is_best
    assert found.objective <= least + 1e-6


def test_a_square_root_loss_finds_the_best_of_all_curves_through_four_points():
    """Between two points the loss is concave, so one of those curves is the minimum."""
    data = datasets.thermostat()
    columns = np.vander(data.x, 4)
    calm = np.setdiff1d(np.arange(len(data.x)), data.outliers)
    fours = np.array(list(combinations(calm, 4)))
    weights = np.linalg.solve(columns[fours], data.y[fours, None])[..., 0]
    least = min(
        np.sqrt(np.abs(part @ columns.T - data.y)).mean(axis=1).min()
        for part in np.array_split(weights, 50)
    )
    assert fit(data.x, data.y, lambda r: np.abs(r) ** 0.5).objective == approx(least, abs=1e-5)
    assert "best curve found" in frame_at("/your-loss?formula=|r|^k&k=0.5").sentence


def test_only_a_proved_minimum_is_the_best():
    data = datasets.thermostat()
    assert fit(data.x, data.y, Huber(1)).is_best
    assert not fit(data.x, data.y, Tukey(2)).is_best
    assert "best minimum found" in frame_at("/your-data?losses=huber,tukey").sentence
    assert "found" not in frame_at("/your-data?losses=huber").sentence


@pytest.mark.parametrize(
    "loss", [lambda r: np.log(np.cosh(r)), np.vectorize(lambda r: math.log(math.cosh(r)))]
)
def test_an_overflow_is_named(loss):
    with pytest.raises(ValueError, match="overflows"):
        fit(X, [0, 1, 2, 3, 1000], loss, degree=0)


def test_an_overflow_beyond_the_data_does_no_harm():
    y = np.array([0, 1, 2, 3, 100])
    found = fit(X, y, lambda r: np.log(np.cosh(r)), degree=0)
    root = optimize.brentq(lambda c: np.tanh(c - y).sum(), 0, 100)
    assert found.converged and found.predict(0) == approx(root, abs=1e-5)


@pytest.mark.parametrize("use", [fit, descend])
def test_a_loss_of_two_arguments_is_told_what_to_take(use):
    with pytest.raises(ValueError, match=r"^a loss here takes one argument, the residual") as error:
        use(X, X, lambda y_true, y_pred: (y_true - y_pred) ** 2)
    assert "np.where" not in str(error.value)


@pytest.mark.parametrize("use", [fit, descend])
def test_a_mask_is_never_dropped(use):
    with pytest.raises(ValueError, match="masked"):
        use(X, X, Huber()).predict(np.ma.masked_greater(X, 2))


@pytest.mark.parametrize("spikes", [0, 4, 16, 26])
def test_spikes_are_not_taken_for_noise(spikes):
    data = datasets.thermostat(spikes, noise=0.3)
    assert 0.5 < suggest_delta(data.x, data.y) / (1.345 * 0.3) < 3
