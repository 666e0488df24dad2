"""Softmax cross-entropy, against SciPy, PyTorch and the textbook's numbers."""

import inspect
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, special

from lossviz import SoftmaxCrossEntropy, figures, softmax
from lossviz.lessons import SCENES
from lossviz.lessons.softmax.model import Objective
from tests.claims import check, random_frames
from tests.conftest import require_module

SCENE = SCENES["softmax"]
LOGITS = st.lists(st.floats(-1e4, 1e4) | st.floats(-5, 5), min_size=3, max_size=3).map(np.array)


def code_in(scene):
    """The blocks of Python in a lesson's words."""
    return re.findall("```python\n(.*?)```", inspect.cleandoc(scene.topics[0].explanation), re.S)


def test_the_textbooks_numbers():
    hard = SoftmaxCrossEntropy()
    assert softmax([2, 1, 0]) == approx([0.6652, 0.2447, 0.0900], abs=5e-5)
    assert [hard.value([2, 1, 0], k) for k in range(3)] == approx(
        [0.4076, 1.4076, 2.4076], abs=5e-5
    )
    assert [hard.value(np.zeros(k), 0) for k in (3, 10)] == approx([1.0986, 2.3026], abs=5e-5)
    assert [hard.value(np.eye(k)[0], 0) for k in (3, 10)] == approx([0.5514, 1.4612], abs=5e-5)
    assert hard.value([0.3, 1.5], 0) == approx(np.logaddexp(0, 1.2))
    rest = SCENE.at("smoothing=0.1&step=300").facts
    assert [rest[key] for key in ("p", "lead", "loss")] == approx(
        [0.9333, 3.3322, 0.2911], abs=5e-5
    )
    assert SCENE.at("twice=1").facts["floor"] == approx(0.5514, abs=5e-5)


def test_class_weights_turn_the_best_forecast_from_p_into_wp():
    shares = np.array([0.7, 0.2, 0.1]) * [1, 1, 9]
    best = optimize.minimize(
        lambda z: shares @ [SoftmaxCrossEntropy().value(z, k) for k in range(3)], np.zeros(3)
    )
    assert softmax(best.x) == approx([0.3889, 0.1111, 0.5], abs=5e-5)


@given(LOGITS, st.integers(0, 2), st.floats(0, 0.5))
def test_it_matches_scipy_on_extreme_logits(logits, label, smoothing):
    loss = SoftmaxCrossEntropy(smoothing)
    target = (1 - smoothing) * np.eye(3)[label] + smoothing / 3
    assert loss.value(logits, label) == approx(-target @ special.log_softmax(logits), abs=1e-9)
    gradient = loss.gradient(logits, label)
    assert gradient == approx(special.softmax(logits) - target, abs=1e-9)
    assert gradient.sum() == approx(0, abs=1e-9) and np.abs(gradient).max() <= 1
    assert softmax(logits + 77) == approx(softmax(logits), abs=1e-9)
    for is_twice in False, True:
        objective = Objective(label, smoothing, is_twice)
        assert objective.value(logits) >= objective.floor - 1e-12


def test_the_page_trains_as_pytorch_does():
    torch = require_module("torch", "Install PyTorch")
    for s, frame in random_frames("softmax", 12):
        logits = torch.tensor([[2.0, 1, 0]], dtype=torch.float64, requires_grad=True)
        label = int(s["label"]) - 1
        for _ in range(s["step"] + 1):
            shown = logits.detach().clone()
            handed = logits.softmax(1) if s["twice"] else logits
            loss = torch.nn.functional.cross_entropy(
                handed, torch.tensor([label]), label_smoothing=s["smoothing"]
            )
            (gradient,) = torch.autograd.grad(loss, logits)
            logits = logits - gradient
        assert frame.facts["logits"] == approx(shown[0].numpy() + s["shift"], abs=1e-9)
        cards = " ".join(card.value for card in frame.readouts)
        check(
            "# # #",
            cards,
            shown.softmax(1)[0, label].item(),
            loss.item(),
            gradient[0, label].item(),
        )


@pytest.mark.parametrize("logits", [[3, 1, 0], np.array([3.0, 1, 0]), "3_1_0"])
def test_a_notebook_may_give_the_logits_in_any_form(logits):
    title = figures("softmax", logits=logits)["logits"].layout.title.text
    assert f"{special.softmax([3, 1, 0])[0]:.3f}" in title


def test_hard_labels_push_for_ever():
    leads = [SCENE.at(f"step={step}").facts["lead"] for step in (3, 30, 300)]
    assert (np.diff(leads) > 1.5).all()


def test_the_calls_that_it_shows_give_its_loss():
    require_module("torch", "Install PyTorch")
    pytorch, scikit_learn = code_in(SCENE)
    for code in pytorch, scikit_learn:
        exec(code, names := {})
        assert float(names["loss"]) == approx(SCENE.at().facts["loss"])


def test_a_dragged_bar_starts_a_new_descent_from_where_the_bars_stand():
    before = SCENE.read({"step": "40", "shift": "1"})
    after = SCENE.after(before, ["gesture", "move", -2, 0.1, 0.75])
    first, _, third = SCENE.draw(before).facts["logits"]
    assert SCENE.draw(after).facts["logits"] == approx([first, 4, third], abs=0.005)
    assert after["step"] == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: softmax([1, np.nan]), "finite"),
        (lambda: softmax([[1, 2]]), "1-dimensional"),
        (lambda: SoftmaxCrossEntropy().value([1, 2], 2), "label"),
        (lambda: SoftmaxCrossEntropy(1), "smoothing"),
        (lambda: SCENE.at("logits=1_2"), "three numbers"),
        (lambda: SCENE.at("logits=1_2_nan"), "three numbers"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
