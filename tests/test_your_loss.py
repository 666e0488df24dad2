"""Invent a loss: the formula reader, the code that it writes, and the challenges."""

from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import quad

from lossviz.lessons import SCENES
from lossviz.lessons.your_loss.code import listing
from lossviz.lessons.your_loss.formula import parse
from lossviz.lessons.your_loss.model import KNOTS, Sketched, Written
from lossviz.scene.stream import Request, render

SCENE, R, K = SCENES["your-loss"], np.linspace(-5.03, 5.01, 41), 0.7


def written(text):
    return Written(parse(text).tree, K)


def run_listing(loss):
    exec(listing(loss, "np"), names := {})
    with np.errstate(all="ignore"):
        return names["my_loss"](R)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("r^2", R**2),
        ("R**2", R**2),
        ("½r²", R**2 / 2),
        ("1/2 r^2", R**2 / 2),
        ("-r^2", -(R**2)),
        ("2r", 2 * R),
        ("2|r|", 2 * abs(R)),
        ("||r| − 1|", abs(abs(R) - 1)),
        ("|r||r|", R**2),
        ("ln(1 + r^2)", np.log1p(R**2)),
        ("ln|r|", np.log(abs(R))),
        ("L(r) = r·r", R**2),
        ("2^-r^2", 2 ** -(R**2)),
        ("e^r", np.exp(R)),
        ("1e-1r", R / 10),
        ("√(r^2)", abs(R)),
        ("δ(|r| - δ/2)", K * (abs(R) - K / 2)),
        ("max(tau r, (tau-1)r)", np.maximum(K * R, (K - 1) * R)),
        ("r if r > 0 else -3r", np.where(R > 0, R, -3 * R)),
        ("-1 < r ≤ 1", abs(R) < 1),
        ("(r>0) - (r<0)", np.sign(R)),
        ("clip(r, -k, k)^2", R.clip(-K, K) ** 2),
    ],
)
def test_what_students_type(text, expected):
    assert written(text).value(R) == approx(1.0 * expected)
    assert run_listing(written(text)) == approx(1.0 * expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is missing"),
        ("r^", "is missing, here: r^ ▸"),
        ("(r^2", "“)” is missing"),
        ("r^2)", "never opened"),
        ("x^2", "must use r"),
        ("0,5r^2", "with a point"),
        ("r2", "write * or ^"),
        ("kr^2", "write k*r"),
        ("a*r + b", "already a"),
        ("ln r", "needs brackets"),
        ("max(r)", "takes 2 values"),
        ("foo(r)", "“foo” is not known"),
        ("np.abs(r)", "leave out “np.”"),
        ("r.__class__", "“.” is not expected"),
        ("__import__('os')", "is missing"),
        ("r == 0", "compare with"),
        ("1e999r", "too large"),
        ("(" * 90 + "r" + ")" * 90, "nested"),
        ("-" * 150 + "r", "nested"),
        ("r+" * 200, "200 characters"),
        ("9^9^9 r^2", "NaN"),
        ("r^3", "no minimum"),
        ("1/r", "without end"),
        ("r^2 + 1/(r - 1.1)", "without end near r = 1.1"),
        ("sqrt(r)", "Should an r be |r|?"),
    ],
)
def test_a_bad_formula_names_its_cause_and_the_picture_stays(text, cause):
    good, bad = render(
        SCENE, [Request({"k": "1"}), Request({"k": "1"}, [["set", "formula", text]])]
    )
    assert cause in bad["values"]["notice"]["text"] and bad["figures"] == good["figures"]


def expressions(inner):
    """Pairs of what is typed, and the same in Python."""
    two = st.tuples(inner, st.sampled_from("+-*/<"), inner).map(
        lambda t: (f"({t[0][0]}){t[1]}({t[2][0]})", f"(1.0 * ({t[0][1]} {t[1]} {t[2][1]}))")
    )
    forms = [
        ("|({})|", "np.abs({})"),
        ("2({})", "(2 * {})"),
        ("({})²", "({} ** 2)"),
        ("-({})", "(-{})"),
    ]
    one = st.tuples(st.sampled_from(forms), inner).map(lambda t: tuple(map(str.format, t[0], t[1])))
    return two | one


LEAVES = st.sampled_from([("r", "R"), ("k", "np.float64(K)"), ("1.5", "np.float64(1.5)")])


@settings(max_examples=150)
@given(st.recursive(LEAVES, expressions, max_leaves=5).filter(lambda pair: len(pair[0]) < 45))
def test_any_formula_means_what_python_would_make_of_it(pair):
    with np.errstate(all="ignore"):
        expected = eval(f"R + {pair[1]}")
    assert written(f"r + ({pair[0]})").value(R) == approx(expected, nan_ok=True)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "r",
                    "k",
                    "2",
                    ".",
                    ",",
                    "(",
                    ")",
                    "|",
                    "^",
                    "-",
                    "/",
                    "<",
                    "=",
                    "if",
                    "else",
                    "max",
                    "ln",
                    "e",
                    "٣",
                    "\x00",
                ],
                " ",
            ]
        )
    )
)
def test_any_text_is_read_or_refused_in_words(tokens):
    try:
        assert written("".join(tokens)).value(R).shape == R.shape
    except ValueError as error:
        assert "formula" in str(error) or "▸" in str(error)


def test_a_formula_of_the_greatest_length_is_still_fitted():
    frame = SCENE.at(urlencode({"formula": "+".join(["sin(9r)^2"] * 19) + "+r^2"}))
    assert frame.facts["distance"] == approx(frame.facts["rival"]["distance"], abs=0.5)


def test_a_sketch_is_the_integral_of_its_gradient_and_so_is_its_code():
    loss = Sketched((0, -1, -4, -1, -0.5, 2, 0, 0.3, 3, 1))
    areas = [quad(loss.gradient, 0, r, points=KNOTS)[0] for r in R]
    assert loss.value(R) == approx(areas, abs=1e-6) and run_listing(loss) == approx(areas, abs=1e-6)


def test_pytorch_gets_tensors_where_it_needs_them():
    assert listing(written("min(r^2, k) if r > 0 else 1"), "torch").endswith(
        "return torch.where(r > 0, torch.minimum(r ** 2, r.new_tensor(k)), r.new_tensor(1))\n"
    )


HUBER = "r^2/2 if |r| < 1 else |r| - 1/2"


@pytest.mark.parametrize(
    ("challenge", "texts", "is_solved"),
    [
        ("spikes", {"k": 1}, True),
        ("spikes", {"by": "hand", "pulls": "0_0_-2_-1_-0.3_0.3_1_2_0_0"}, True),
        ("ninety", {"formula": "-9r if r < 0 else r"}, True),
        ("ninety", {"formula": "9r if r > 0 else -r"}, False),
        ("huber", {"formula": HUBER}, True),
        ("huber", {"formula": HUBER.removesuffix(" - 1/2")}, False),
        ("huber", {"by": "hand", "pulls": "-1_-1.04_-1_-1_-0.3_0.3_1_1_0.97_1"}, True),
        ("dqn", {"formula": HUBER}, True),
        ("dqn", {"formula": "r^2"}, False),
        ("dqn", {"formula": "clip(r, -1, 1)^2"}, False),
    ],
)
def test_challenges_are_marked_by_what_the_loss_does(challenge, texts, is_solved):
    assert SCENE.at(urlencode({"challenge": challenge, **texts})).facts["solved"] == is_solved


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ({"k": 4}, "Training diverges"),
        ({"formula": "max(k r, (k - 1) r)", "k": 1.5}, "no fit, because the loss has no minimum"),
        ({"by": "hand", "pulls": "_".join("0" * 10)}, "never moves"),
    ],
)
def test_what_goes_wrong_is_said(texts, words):
    assert words in SCENE.at(urlencode(texts)).sentence


def test_runs_trained_together_are_those_trained_alone():
    every = [SCENE.read({"k": k}) for k in ("0.5", "1.2", "2", "10")]
    assert [each.sentence for each in SCENE.draw_together(every)] == [
        SCENE.draw(s).sentence for s in every
    ]
