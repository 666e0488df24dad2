"""Formulas are read as a textbook means them, or asked about, or refused with the true cause."""

import random
from urllib.parse import urlencode

import numpy as np
import pytest
from pytest import approx

from lossviz.lessons import SCENES
from lossviz.lessons.your_loss import reading
from lossviz.lessons.your_loss.formula import parse
from lossviz.lessons.your_loss.model import Written
from lossviz.scene.frame import NeedsAnswerError
from lossviz.scene.stream import Request, render

SCENE = SCENES["your-loss"]
R = np.linspace(-5.03, 5.01, 41)
K = 0.7
HUBER = np.where(abs(R) < 1, R**2 / 2, abs(R) - 0.5)


def values(text):
    formula = parse(text)
    assert not formula.ambiguity
    return Written(formula.tree, K).value(R)


def options(text):
    with pytest.raises(NeedsAnswerError) as question:
        reading.settled(text)
    return list(question.value.options)


def every_reading(text):
    if not parse(text).ambiguity:
        return [text]
    return [each for option in options(text) for each in every_reading(option)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("r^2", R**2),
        ("R**2", R**2),
        ("½r²", R**2 / 2),
        ("1/2 r^2", R**2 / 2),
        ("1/2r^2", R**2 / 2),
        ("-3/4|r|", -0.75 * abs(R)),
        ("1/2(r - 1)^2", (R - 1) ** 2 / 2),
        ("1/2 k r^2", K * R**2 / 2),
        ("r^2/2*k", K * R**2 / 2),
        ("c^2/2 log(1 + (r/c)^2)", K**2 / 2 * np.log(1 + (R / K) ** 2)),
        ("δ^2(sqrt(1 + (r/delta)^2) - 1)", K**2 * (np.hypot(1, R / K) - 1)),
        ("|r|^3/6 + r^2/3 + |r|^3 / 2", abs(R) ** 3 * 2 / 3 + R**2 / 3),
        ("σ(|r| - σ/2)", K * (abs(R) - K / 2)),
        ("√|r|^3", abs(R) ** 1.5),
        ("-r^2", -(R**2)),
        ("2r", 2 * R),
        ("2r^2", 2 * R**2),
        ("2δr", 2 * K * R),
        ("2|r|", 2 * abs(R)),
        ("2⋅|r|", 2 * abs(R)),
        ("0.5 x r^2", R**2 / 2),
        ("0.5xr^2", R**2 / 2),
        ("1x10^-2 r^2", R**2 / 100),
        ("r⁴", R**4),
        ("k⁻²𝑟²", R**2 / K**2),
        ("||r| − 1|", abs(abs(R) - 1)),
        ("|r||r|", R**2),
        ("ln(1 + r^2)", np.log1p(R**2)),
        ("log1p(r^2)", np.log(1 + R**2)),
        ("log10(1 + r^2)", np.log(1 + R**2) / np.log(10)),
        ("log2|r|", np.log(abs(R)) / np.log(2)),
        ("ln|r|", np.log(abs(R))),
        ("L(r) = r·r", R**2),
        ("L(r,δ)=δ|r|", K * abs(R)),
        ("ρ_τ(r) := r(τ − 𝟙{r<0})", R * (K - (R < 0))),
        ("r*(0.9-I(r<0))", R * (0.9 - (R < 0))),
        ("2𝟙(r > 0)r", 2 * np.maximum(R, 0)),
        (r"\frac{1}{2}r^2", R**2 / 2),
        (r"$L_\delta(r) = \ln\left(1 + \frac{r^{2}}{2\delta}\right)$", np.log1p(R**2 / (2 * K))),
        (r"2 \cdot \lvert r \rvert", 2 * abs(R)),
        ("2^-r^2", 2 ** -(R**2)),
        ("e^r", np.exp(R)),
        ("e^r/(1 + e^r)", 1 / (1 + np.exp(-R))),
        ("1e-1r", R / 10),
        ("√(r^2)", abs(R)),
        ("δ(|r| - δ/2)", K * (abs(R) - K / 2)),
        ("max(tau r, (tau-1)r)", np.maximum(K * R, (K - 1) * R)),
        ("max(|r|-1,0)", np.maximum(abs(R) - 1, 0)),
        ("min(r^2,1)", np.minimum(R**2, 1)),
        ("r if r > 0 else -3r", np.where(R > 0, R, -3 * R)),
        ("r^2/2 if |r|<1, otherwise |r|-1/2", HUBER),
        ("½r², for |r| ≤ 1; |r| − ½, otherwise", HUBER),
        ("r if r > 1, 0 if r > -1, -r otherwise", abs(R) * (abs(R) > 1)),
        ("-1 < r ≤ 1", abs(R) < 1),
        ("(r>0) - (r<0)", np.sign(R)),
        ("clip(r, -k, k)^2", R.clip(-K, K) ** 2),
    ],
)
def test_what_students_type(text, expected):
    assert values(text) == approx(1.0 * expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("r^2/2k", [R**2 / 2 * K, R**2 / (2 * K)]),
        ("r^2 / 2 k", [R**2 / 2 * K, R**2 / (2 * K)]),
        ("1-exp(-r²/2σ²)", [1 - np.exp(-(R**2) / 2 * K**2), 1 - np.exp(-(R**2) / (2 * K**2))]),
        ("r^2/2(1+r^2)", [R**2 / 2 * (1 + R**2), R**2 / (2 + 2 * R**2)]),
        ("1/2k r^2", [K * R**2 / 2, R**2 / (2 * K), 1 / (2 * K * R**2)]),
        ("e^2r", [np.e**2 * R, np.exp(2 * R)]),
        ("e^-k*r", [np.exp(-K) * R, np.exp(-K * R)]),
        ("|r|^2k", [R**2 * K, abs(R) ** (2 * K)]),
        ("|r|^1/2", [abs(R) / 2, abs(R) ** 0.5]),
        ("|r|^3/2", [abs(R) ** 3 / 2, abs(R) ** 1.5]),
        ("ln|r|^2", [np.log(R**2), np.log(abs(R)) ** 2]),
        (r"2\sin|r - 1|² + r", [2 * np.sin((R - 1) ** 2) + R, 2 * np.sin(R - 1) ** 2 + R]),
        ("r/e^2k", [R / np.e**2 * K, R / (np.e**2 * K), R / np.exp(2 * K)]),
        ("e^-r^2/2", [np.exp(-(R**2)) / 2, np.exp(-(R**2) / 2)]),
    ],
)
def test_where_people_disagree_each_reading_is_offered(text, expected):
    assert np.array(list(map(values, every_reading(text)))) == approx(np.array(expected))


def test_a_gaussian_with_no_brackets_is_settled_by_one_answer():
    gaussian = 1 - np.exp(-(R**2) / (2 * K**2))
    assert any(np.allclose(values(each), gaussian) for each in options("1-e^-r²/2σ²"))


@pytest.mark.parametrize(("answer", "each_term"), [(0, R**2 / 2 * K), (-1, R**2 / (2 * K))])
def test_a_link_full_of_ambiguities_is_settled_one_answer_at_a_time(answer, each_term):
    texts = {"formula": "+".join(["r²/2k"] * 33)}
    (frame,) = render(SCENE, [Request({}, [["address", urlencode(texts)]])])
    for _ in range(33):
        error = frame["error"]
        choice = ["set", error["key"], error["options"][answer][0]]
        (frame,) = render(SCENE, [Request(frame["state"], [choice])])
    assert "error" not in frame
    assert values(frame["state"]["formula"]) == approx(33 * each_term)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is missing"),
        ("r^", "is missing, here: r^ ▸"),
        ("(r^2", "“)” is missing"),
        ("r^2)", "never opened"),
        ("x^2", "must use r"),
        ("e^2", "must use r"),
        ("abs(r)/y", "only r is known here"),
        ("r^2 + 2x", "only r is known here"),
        ("(y-ŷ)²", "only r is known here"),
        (r"L(y, \hat{y}) = (\hat{y} - y)^2", "only r is known here"),
        ("(y_true - y_pred)**2", "only r is known here"),
        ("0,5r^2", "with a point"),
        ("0·5r^2", "with a point"),
        ("max(|r|-0,5)", "with a point"),
        ("max(|r|-1,05)", "with a point"),
        ("max(|r|-1,5, 0)", "with a point"),
        ("r if r > 0,5 else 0", "with a point"),
        ("r^2, |r|", "a comma belongs"),
        ("1 e-2*r^2", "no spaces"),
        ("1e -2*r^2", "no spaces"),
        ("1e−2*r^2", "power of ten"),
        ("1½ r^2", "mixed number"),
        (r"1\frac{1}{2} r^2", "mixed number"),
        ("r²²", "with ^"),
        ("r²^2", "with ^"),
        (r"\sqrt[3]{r^2}", "as a power"),
        ("|2|r| - 1|", "pair up in two ways"),
        ("Σ r^2", "loss of one point"),
        ("E[r^2]", "loss of one point"),
        ("r H(r)", "is not known"),
        ("r^2 H(r - 1)", "is not known"),
        ("-log(σ(-r))", "is not known"),
        ("r^T r", "r is one number"),
        ("|r|^k where k = 2", "with its slider"),
        ("I(r) r", "needs a comparison"),
        ("r_i^2", "subscripts"),
        ("log_2(1 + r^2)", "subscripts"),
        ("log3(1 + r^2)", "“log3” is not known"),
        ("log(1 + r^2, 2)", "takes 1 value"),
        ("sin^2(r)", "power after the brackets"),
        ("r if r > 0", "what it is otherwise"),
        ("r if r > 0, -r if r < 0", "what it is otherwise"),
        ("if r > 0 then r else 0", "value before its condition"),
        ("r if r > 0 and r < 1 else 0", "multiply"),
        ("r2", "write * or ^"),
        ("kr^2", "write k*r"),
        ("a*r + b", "already a"),
        ("ln r", "needs brackets"),
        ("max(r)", "takes 2 values"),
        ("foo(r)", "“foo” is not known"),
        ("np.abs(r)", "leave out “np.”"),
        ("r.__class__", "“.” is not expected"),
        ("__import__('os')", "▸ __import__"),
        ("r == 0", "compare with"),
        ("1e999r", "too large"),
        ("(" * 90 + "r" + ")" * 90, "nested"),
        ("-" * 150 + "r", "nested"),
        ("r+" * 200, "200 characters"),
        ("9^9^9 r^2", "overflows"),
        ("9^9^9*r", "overflows"),
        ("r^2 * (1/0)", "divides by zero"),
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


def any_formula(generator, depth):
    """What is typed, with only the brackets that Python needs, and the same in Python."""
    if not depth:
        return generator.choice([("r", "R"), ("k", "np.float64(K)"), ("1.5", "np.float64(1.5)")])
    forms = [
        ("{} + {}", "{} + {}"),
        ("{} − {}", "{} - {}"),
        ("{} × {}", "{} * {}"),
        ("({}) / {}", "({}) / {}"),
        ("(2({})({}))", "(2 * ({}) * ({}))"),
        (r"\frac{{{}}}{{{}}}", "(({}) / ({}))"),
        ("|({})|^({})", "np.abs({}) ** ({})"),
        ("-({})²", "-({}) ** 2"),
        ("I({} < {})", "np.float64({} < {})"),
        ("max({}, {})", "np.maximum({}, {})"),
        ("log1p({})", "np.log1p({})"),
        ("({} if r > 0, otherwise {})", "np.where(R > 0, {}, {})"),
    ]
    inner = [any_formula(generator, generator.randrange(depth)) for _ in range(2)]
    return [
        form.format(*(each[i] for each in inner)) for i, form in enumerate(generator.choice(forms))
    ]


def as_python(shown):
    """Reads typeset mathematics as a person would, from the page."""
    if isinstance(shown, str):
        words = {"r": "R", "k": "K", "−": "-", "·": "*", "\u2062": "*", "𝟙": "np.float64"}
        return {**words, "ln": "np.log", "max": "np.maximum", "[": "(", "]": ")"}.get(shown, shown)
    tag, _, children = shown
    inner = list(map(as_python, children))
    if tag == "mrow" and inner[0] == "|":
        return f"np.abs({inner[1]})"
    if tag == "mrow" and inner[0] == "{":
        return inner[1]
    if tag == "mtable":
        *cases, last = [[as_python(cell) for cell in row] for _, _, row in children]
        text = last[0]
        for value, condition in reversed(cases):
            text = f"np.where({condition.partition('if')[2].strip()}, {value}, {text})"
        return text
    forms = {"mfrac": "np.divide({}, {})", "msup": "{} ** np.float64({})"}
    return forms[tag].format(*inner) if tag in forms else "".join(inner)


def test_any_formula_means_what_python_makes_of_it_and_so_does_its_reading():
    generator = random.Random(0)
    for _ in range(400):
        typed, python = any_formula(generator, 3)
        text = f"r + {typed}"
        with np.errstate(all="ignore"):
            expected = approx(eval(f"R + {python}"), nan_ok=True)
            assert values(text) == expected, text
            assert eval(as_python(reading.shown(text))) == expected, text


OPERANDS = ["r", "r", "k", "2", "1", "e", "½", "|r|", "(r)", "r²"]
SIGNS = ["", "", " ", "^", "^-", "/", "/", "*", "-", "<"]
STRAYS = [*".,()|=xI٣\x00", " if ", " else ", "max", "ln", "\\frac{"]


def test_any_text_is_read_or_asked_about_or_refused_in_words():
    generator = random.Random(0)
    asked = 0
    for _ in range(4000):
        pieces = [generator.choice(each) for each in [OPERANDS, SIGNS] * 3 + [OPERANDS]]
        for stray in generator.choices(STRAYS, k=generator.randrange(3)):
            pieces.insert(generator.randrange(8), stray)
        text = "".join(pieces)
        try:
            asked += bool(parse(text).ambiguity)
        except ValueError as error:
            assert "formula" in str(error) or "▸" in str(error)
            continue
        for each in every_reading(text):
            assert values(each).shape == R.shape and reading.shown(each)
    assert asked > 100
