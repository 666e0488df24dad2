"""Invent a loss: its fits and its challenges."""

from urllib.parse import urlencode

import numpy as np
import pytest
from pytest import approx

from lossviz.lessons import SCENES
from lossviz.lessons.your_loss.model import KNOTS

SCENE = SCENES["your-loss"]


def test_a_formula_of_the_greatest_length_is_still_fitted():
    frame = SCENE.at(urlencode({"formula": "+".join(["sin(9r)^2"] * 19) + "+r^2"}))
    assert frame.facts["distance"] == approx(frame.facts["rival"]["distance"], abs=0.5)


HUBER = "r^2/2 if |r| < 1 else |r| - 1/2"


@pytest.mark.parametrize(
    ("challenge", "texts", "is_solved"),
    [
        ("spikes", {"k": 1}, True),
        ("spikes", {"by": "hand", "pulls": "0_0_-2_-1_-0.3_0.3_1_2_0_0"}, True),
        ("spikes", {"k": 2}, False),
        ("spikes", {"formula": "log(cosh(r))"}, True),
        ("spikes", {"formula": "min(r^2, 1)"}, True),
        ("ninety", {"formula": "r(I(r > 0) - 0.9)"}, True),
        ("ninety", {"formula": "0.1r + log(1 + exp(-10r))/10"}, True),
        ("ninety", {"by": "hand", "pulls": "-4_-3.9_-4_-3.8_-4_0.3_0.5_0.4_0.6_0.5"}, True),
        ("ninety", {"formula": "-9r if r < 0 else r"}, True),
        ("ninety", {"formula": "9r if r > 0 else -r"}, False),
        ("huber", {"formula": HUBER}, True),
        ("huber", {"formula": HUBER.removesuffix(" - 1/2")}, False),
        ("huber", {"by": "hand", "pulls": "-1_-1.04_-1_-1_-0.3_0.3_1_1_0.97_1"}, True),
        ("huber", {"by": "hand", "pulls": "-1_-1_-1.5_-1_-0.3_0.3_1_1_1_1"}, False),
        ("huber", {"formula": "log(cosh(r))"}, False),
        ("dqn", {"formula": HUBER}, True),
        ("dqn", {"formula": "log(cosh(r))"}, True),
        ("dqn", {"formula": "r^2"}, False),
        ("dqn", {"formula": "clip(r, -1, 1)^2"}, False),
    ],
)
def test_challenges_are_marked_by_what_the_loss_does(challenge, texts, is_solved):
    assert SCENE.at(urlencode({"challenge": challenge, **texts})).facts["solved"] == is_solved


@pytest.mark.parametrize(
    ("challenge", "texts", "words"),
    [
        ("spikes", {"formula": "r^2 if r < 0 else 30r^2"}, "without them"),
        ("ninety", {"formula": "(r-30)^2"}, "on plain noise"),
        ("ninety", {"formula": "r^2 - 60r"}, "on plain noise"),
        ("ninety", {"formula": "|r - 0.5|"}, "on plain noise"),
        ("ninety", {"formula": "|r - 3|"}, "on plain noise"),
        ("ninety", {"formula": "r^4"}, "it is 50%"),
        ("ninety", {"formula": "max(|r - 4| - 4, 0)"}, "on plain noise"),
        ("huber", {"formula": f"min({HUBER}, 100)"}, "They part near"),
        ("huber", {"formula": "r^2/2 if |r| < 1 else |r| - 0.45"}, "They part near"),
        ("huber", {"formula": f"({HUBER}) + 5"}, "your penalty is 5"),
        ("dqn", {"formula": "|r| + 50(|r| > 1)"}, "strongest pull"),
        ("dqn", {"formula": "|r| + max(|r| - 80, 0)^2"}, "strongest pull"),
        ("dqn", {"formula": "|r - 28|", "lr": 0.36}, "best curve found is 28 away"),
    ],
)
def test_a_trick_solves_no_challenge(challenge, texts, words):
    frame = SCENE.at(urlencode({"challenge": challenge, **texts}))
    assert not frame.facts["solved"] and words in frame.sentence


def test_an_unsteady_hand_rebuilds_huber_and_is_told_how_nearly():
    generator = np.random.default_rng(0)
    for _ in range(10):
        slips = generator.uniform(-0.24, 0.24, len(KNOTS)).round(2)
        pulls = "_".join(map(str, KNOTS.clip(-1, 1) + slips))
        frame = SCENE.at(f"challenge=huber&by=hand&pulls={pulls}")
        assert frame.facts["solved"] and f"within {abs(slips).max():g} of" in frame.sentence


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
