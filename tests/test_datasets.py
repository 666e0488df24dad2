import random

import numpy as np
import pytest
import statsmodels.datasets.engel
from numpy.testing import assert_allclose

from lossviz import datasets


def test_thermostat():
    data = datasets.thermostat()
    assert_allclose(data.y[:3], [71.923236, 72.086782, 71.801174], atol=1e-6)
    assert data.outliers.tolist() == np.flatnonzero(data.y == 120).tolist() == [20, 21, 52, 56]
    assert data.truth([0, 0.5]).tolist() == [72, 71]


@pytest.mark.parametrize("make", [datasets.thermostat, datasets.sine, datasets.ramp])
def test_one_more_spike_changes_one_reading(make):
    for spikes in range(10):
        assert (make(spikes).y != make(spikes + 1).y).sum() == 1


def test_global_random_state_is_left_alone():
    def state():
        return random.getstate(), repr(np.random.get_state())  # noqa: NPY002

    before = state()
    for make in datasets.thermostat, datasets.sine, datasets.houses, datasets.moons:
        make()
    assert state() == before


@pytest.mark.parametrize("make", [datasets.houses, datasets.forecast])
def test_true_quantiles_are_true(make):
    data = make(50_000)
    for tau in 0.1, 0.75:
        assert np.mean(data.y < data.quantile(data.x, tau)) == pytest.approx(tau, abs=0.01)


def test_engel_is_the_published_data():
    published = statsmodels.datasets.engel.load_pandas().data
    assert_allclose([datasets.engel().x, datasets.engel().y], published.T, rtol=1e-14)


@pytest.mark.parametrize("bad", [{"spikes": 61}, {"noise": -1}, {"seed": -1}, {"size": np.nan}])
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        datasets.thermostat(**bad)
