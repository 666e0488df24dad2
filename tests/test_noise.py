"""Why squared? The figures are from the theory of M-estimates (Huber 1964)."""

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from lossviz import Absolute, Huber, Squared, fit
from lossviz.lessons import SCENES
from lossviz.lessons.noise import model, theory

TABLE = {
    ("normal", 0): (1, 1.571, 1.053),
    ("laplace", 0): (2, 1, 1.423),
    ("contaminated", 0.05): (1.4, 1.681, 1.169),
    ("contaminated", 0.1): (1.8, 1.803, 1.299),
    ("heavy", 0): (3, 1.851, 1.556),
    ("cauchy", 0): (np.inf, 2.467, 2.843),
}


@pytest.mark.parametrize(("kind", "share"), TABLE)
def test_variances_in_theory_and_over_many_samples(kind, share):
    facts, expected = (
        SCENES["noise"].at(f"noise={kind}&share={100 * share}").facts,
        TABLE[kind, share],
    )
    assert list(facts["exact"].values()) == approx(expected, abs=6e-4)
    for seen, exact in zip(facts["seen"].values(), expected, strict=True):
        assert seen == approx(exact, rel=0.2) if np.isfinite(exact) else seen > 1000


def test_where_the_mean_is_overtaken():
    shares = [theory.overtakes_mean(name, 1.345) for name in ("huber", "absolute")]
    assert shares == approx([0.009, 0.101], abs=5e-4)


def test_hubers_own_delta():
    deltas = [theory.minimax_delta(share) for share in (0.01, 0.05, 0.1, 0.25)]
    assert deltas == approx([1.945, 1.398, 1.140, 0.766], abs=5e-4)


@pytest.mark.parametrize(("loss", "law"), [(Squared(), stats.norm), (Absolute(), stats.laplace)])
def test_the_curve_is_the_density_that_the_loss_believes_in(loss, law):
    plot = SCENES["noise"].at(f"loss={loss.name}").plots["belief"]
    (curve,) = (mark for mark in plot.marks if mark.kind == "line")
    assert curve.y == approx(law.pdf(curve.x))
    assert np.trapezoid(plot.marks[0].y, plot.marks[0].x) == approx(1)


@pytest.mark.parametrize("delta", [0.1, 1.345, 10])
def test_hubers_density_has_the_right_area(delta):
    expected = 2 * integrate.quad(lambda r: np.exp(-Huber(delta).value(r)), 0, np.inf)[0]
    assert theory.area(Huber(delta)) == approx(expected, rel=1e-6)


@pytest.mark.parametrize("kind", ["normal", "cauchy"])
@pytest.mark.parametrize("delta", [0.1, 1.345, 10])
def test_the_many_huber_estimates_are_minima(kind, delta):
    samples = model.readings(kind, 0, 1, (model.SAMPLES, model.SIZE))
    found, loss = model.estimates(kind, 0, 1, delta)["huber"], Huber(delta)
    assert np.abs(loss.gradient(found[:, None] - samples).sum(axis=1)).max() < 1e-3
    best = fit(np.zeros(model.SIZE), samples[0], loss, degree=0)
    assert loss.value(found[0] - samples[0]).mean() == approx(best.objective)
