"""Where a stretch of constants ties, the fit is its middle, and the page shows the stretch."""

import numpy as np
import pytest
from pytest import approx

from lossviz import Absolute, Huber, Pinball, datasets, fit
from tests.lessons import frame_at

Y = np.array([10.0, 20, 80, 90])


@pytest.mark.parametrize(
    ("loss", "stretch"),
    [
        (Absolute(), (20, 80)),
        (Huber(1), (21, 79)),
        (Pinball(0.25), (10, 20)),
        (np.abs, (20, 80)),
        (lambda r: np.maximum(np.abs(r) - 50, 0), (40, 60)),
    ],
)
def test_a_flat_bottom_gives_its_middle(loss, stretch):
    found = fit(np.arange(4), Y, loss, degree=0)
    assert found.converged and found.stretch == approx(stretch, abs=1e-3)
    assert found.coefficients == approx([np.mean(stretch)], abs=1e-3)
    assert found.residuals == approx(np.mean(stretch) - Y, abs=1e-3)


def test_the_constant_is_numpys_median_and_quantile():
    generator = np.random.default_rng(0)
    for count in range(1, 40):
        x, y = (
            np.arange(count),
            generator.integers(0, 30, count) * 10.0 ** generator.integers(-6, 6),
        )
        assert fit(x, y, Absolute(), 0).predict(0) == approx(np.median(y), rel=1e-12, abs=1e-20)
        for tau in 0.125, 0.25, 0.75:
            wanted = np.quantile(y, tau, method="averaged_inverted_cdf")
            assert fit(x, y, Pinball(tau), 0).predict(0) == approx(wanted, rel=1e-12, abs=1e-20)


def test_a_single_minimum_has_no_stretch():
    assert fit(np.arange(3), Y[:3], Absolute(), 0).stretch is None
    assert fit(np.arange(4), Y, Huber(31), 0).stretch is None


def test_best_guess_shows_the_stretch():
    frame = frame_at("/best-guess?readings=10+20+80+90&loss=absolute&guess=30")
    assert frame.readouts[1][1:3] == ("50", "median: any of 20 to 80")
    assert frame.sentence.startswith("No guess does better than yours: it ties with the median, 50")
    (band,) = (mark for mark in frame.plots["average"].marks if mark.kind == "area")
    assert (min(band.x), max(band.x)) == (20, 80)


def test_the_quantiles_page_bills_the_same_median():
    y = datasets.houses(120, 0).y
    misses = np.median(y) - y
    bill = np.where(misses < 0, -3 * misses, misses).mean()
    assert frame_at("/quantiles?degree=0").facts["bills"]["absolute"] == approx(bill)
