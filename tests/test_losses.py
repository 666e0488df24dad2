import dataclasses
import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from lossviz import Absolute, Barron, Expectile, Huber, LogCosh, Pinball, Squared, Threshold, Tukey
from lossviz.lessons.lesson import source_of
from lossviz.losses import LOSSES as REGISTRY
from lossviz.losses import Loss
from lossviz.scene.looks import LOOKS

LOSSES = [
    *(Squared(), Absolute(), Huber(2), Huber(1e-7), Pinball(0.75), Threshold(1.5), LogCosh(0.7)),
    *(Expectile(0.2), Tukey(3), *(Barron(alpha, 1.5) for alpha in (2, 1, 0, -2, 0.3, -math.inf))),
]
LOSSES += [loss() for loss in REGISTRY.values() if loss not in map(type, LOSSES)]
R = np.array([-7.3, -2.4, -0.9, -0.01, 0.02, 0.6, 1.7, 2.9, 11])


def evaluate(latex, r):
    """Reads a formula as a person would, from the page."""
    for old, new in [
        (r"\\(begin|end)\{cases\}", ""),
        (r"\\tfrac\{1\}\{2\}", "0.5"),
        (r"\\lvert r \\rvert|\|r\|", "abs(r)"),
        (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1) / (\2))"),
        (r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)"),
        (r"\\le", "<="),
        (r"\\ge", ">="),
        (r"\\cdot", "*"),
        (r"\\(?=[a-z])", ""),
        (r"\^\{(.*?)\}", r"**(\1)"),
        (r"\^", "**"),
        (r"(?<=[\d)]) (?=[a-z(])", "*"),
    ]:
        latex = re.sub(old, new, latex)
    for case in latex.split("\\\\"):
        value, _, condition = case.partition("&")
        if eval(condition or "True", {"r": r}):
            return eval(value, {**vars(math), "r": r})


@pytest.mark.parametrize("loss", [each for each in LOSSES if each.formula != "f(r)"], ids=repr)
def test_formula_gives_the_value(loss):
    assert_allclose([evaluate(loss.formula, r) for r in R], loss.value(R), rtol=1e-5)


@pytest.mark.parametrize("loss", LOSSES, ids=repr)
def test_gradient_and_curvature_are_slopes(loss):
    for curve, slope in (loss.value, loss.gradient), (loss.gradient, loss.curvature):
        if slope.__func__ not in (Loss.gradient, Loss.curvature):  # Those are differences already.
            assert_allclose((curve(R + 1e-6) - curve(R - 1e-6)) / 2e-6, slope(R), atol=1e-7)


@pytest.mark.parametrize("loss", LOSSES, ids=repr)
def test_immutable_and_elementwise(loss):
    with pytest.raises(dataclasses.FrozenInstanceError):
        loss.delta = 3
    assert loss.value(0) == loss.gradient(0) == 0
    assert loss.value([[1, -2]]).tolist() == [[loss.value(1.0), loss.value(-2.0)]]
    assert loss.gradient([[1, -2]]).tolist() == [[loss.gradient(1.0), loss.gradient(-2.0)]]


def test_no_two_losses_look_alike():
    assert len({each.on_light for each in LOOKS.values()}) == len(LOOKS)


def test_every_registered_loss_names_its_source():
    for loss in REGISTRY.values():
        assert len(loss.parameters) == len(dataclasses.fields(loss))
        assert re.search(r"\b(17|18|19|20)\d\d\b", loss.__doc__), "the docstring names a source"


DECLARING = [each for each in LOSSES if each.shape != "unknown" and each != Huber(1e-7)]


@pytest.mark.parametrize("loss", DECLARING, ids=repr)
def test_what_a_loss_declares_is_true(loss):
    r = np.arange(-4000, 4001) / 200
    bends = np.diff(loss.value(r), 2)
    assert loss.convex == (bends.min() > -1e-12)
    corners = r[1:-1][np.abs(bends) > 1e-3]
    assert set(corners.round(1)) == set(loss.kinks)
    assert loss.capped == (loss.gradient(2e50) < 1.99 * loss.gradient(1e50) + 1e-99)
    sizes = [10 if each.in_units_of_y else 1 for each in loss.parameters]
    scaled = type(loss)(*np.multiply(dataclasses.astuple(loss), sizes))
    assert_allclose(scaled.value(10 * R), 10**loss.power * loss.value(R))


def test_the_source_on_show_is_only_the_mathematics():
    assert source_of(Squared).endswith(
        "return r**2 / 2\n\n    def gradient(self, r: Floats) -> Floats:\n        return r\n"
    )
    for loss in REGISTRY.values():
        assert not re.search("dtype|curvature|shape =|@", source_of(loss))


def test_a_gradient_is_never_the_callers_own_array():
    assert not np.shares_memory(Squared().gradient(R), R)


def test_huber_table():
    r = np.array([0.3, 0.9, 5, 500])
    assert_allclose(Huber(1).value(r), [0.045, 0.405, 4.5, 499.5])
    assert_allclose(Huber(1).gradient(r), [0.3, 0.9, 1, 1])
    assert (Squared().value(500), Squared().gradient(500)) == (125_000, 500)


def test_huber_is_not_smooth_l1():
    assert Huber(2).value([1, 2, 5]).tolist() == [0.5, 2, 8]
    assert Huber(2).gradient([1, 2, 5]).tolist() == [1, 2, 2]
    assert_allclose(Huber(2).value(R), special.huber(2, R))


def test_pinball_charges_tau_for_too_low():
    assert Pinball(0.75).value([-4, 4]).tolist() == [3, 1]
    assert Pinball(0.75).gradient([-4, 4]).tolist() == [-0.75, 0.25]


def test_log_cosh_neither_overflows_nor_cancels():
    assert_allclose(LogCosh().value([-928, 1e-9]), [927.3068528, 5e-19], rtol=1e-10)


def test_barron_passes_through_the_named_losses():
    for alpha, expected in {
        2: R**2 / 2,
        1: special.pseudo_huber(1, R),
        0: np.log(1 + R**2 / 2),
        -2: 2 * R**2 / (R**2 + 4),
        -math.inf: 1 - np.exp(-(R**2) / 2),
    }.items():
        assert_allclose(Barron(alpha).value(R), expected)
        assert_allclose(Barron(max(alpha, -1e9) - 1e-9).value(R), expected, rtol=1e-6)


@pytest.mark.parametrize("bad", [0, -1, math.nan, math.inf, "1"])
def test_bad_parameters_are_named(bad):
    for make, name in (Huber, "delta"), (Pinball, "tau"), (Tukey, "c"), (Threshold, "width"):
        with pytest.raises(ValueError, match=name):
            make(bad)


def test_upper_limits():
    with pytest.raises(ValueError, match="tau"):
        Pinball(1)
    with pytest.raises(ValueError, match="alpha"):
        Barron(2.1)
