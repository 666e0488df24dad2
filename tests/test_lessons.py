"""What the pages claim, checked against what they compute."""

import re

import numpy as np
import pytest
from pytest import approx

from lossviz.lessons import SCENES
from lossviz.lessons.huber.picture import HUBER
from lossviz.lessons.training.picture import RATES
from tests.lessons import PAGES, links_in_words

# What the words say of each view that they link to.
CLAIMS = {
    "error=-2&losses=squared,huber&delta=1&view=close": lambda f: (
        f["costs"] == {"squared": 2, "huber": 1.5}
    ),
    "error=10&losses=absolute,pinball&tau=0.9": lambda f: f["costs"]["pinball"] == approx(1),
    "error=-3.6&losses=threshold&view=close": lambda f: (
        (f["costs"], f["pulls"]) == ({"threshold": 1}, {"threshold": 0})
    ),
    "error=-10&losses=huber,tukey,barron": lambda f: (
        0 == f["pulls"]["tukey"] > f["pulls"]["barron"] > f["pulls"]["huber"]
    ),
    "data=skewed&loss=pinball&tau=0.9": lambda f: f["pinball"] == approx(70.11, abs=0.01),
    "joined=0&view=close": lambda f: f["clipped"] == 4,
    "units=100&view=close": lambda f: f["clipped"] > f["count"] / 2,
    "logits=1000_999_998": lambda f: f["loss"] == approx(0.4076, abs=1e-4),
    "smoothing=0.1&step=300": lambda f: abs(f["gradient"]) < 1e-6,
    "ratio=19&rule=weight": lambda f: f["cut"] == approx(1),
    "ratio=19&rule=weight&data=sample": lambda f: (
        0.001 < abs(f["cut"] - SCENES["rare-class"].at("ratio=19&data=sample").facts["cut"]) < 0.2
    ),
    "data=sample&count=10": lambda f: f["share"] == 0,
    "data=sine": lambda f: f["huber"] < f["absolute"] < f["squared"],
    "data=ramp&edits=12_10_2": lambda f: f["huber"] > 0.9 * f["squared"] > 1,
    "rescale=0": lambda f: f["huber"]["reached"] > 10 * f["huber"]["wanted"],
    "rescale=1&lr=2.5": lambda f: f["huber"]["status"] == "oscillating",
    "data=deliveries": lambda f: f["slice"]["squared"] > 1.2 * f["slice"]["absolute"],
    "data=engel&fan=1": lambda f: f["below"] == approx(175 / 235),
    "fan=1&count=20&degree=6": lambda f: f["crossings"] > 0,
    "data=crime&losses=squared,huber": lambda f: f["squared"][1] > f["huber"][1] > 0,
    "data=engel&losses=pinball,expectile&tau=0.9": lambda f: (
        f["pinball"][1] == approx(0.686, abs=1e-3) and f["expectile"][1] < 0.65
    ),
    "loss=squared&centre=0&lr=0.05&slope=2&height=1&optimiser=momentum": lambda f: (
        f["last"] == approx(f["best"])
    ),
    "loss=squared&lr=2.2&slope=0&height=-0.5": lambda f: f["ending"] == "diverged",
    "share=0": lambda f: (
        abs(f["far"] - f["expected"]) < 2 and min(f["seen"], key=f["seen"].get) == "squared"
    ),
    "noise=heavy&loss=huber": lambda f: 3 < f["expected"] < 15,
    "loss=tukey": lambda f: np.isnan(f["expected"]),
}


@pytest.mark.parametrize(
    ("path", "query"),
    [(path, query) for path, lesson in PAGES.items() for query in links_in_words(lesson.scene)],
)
def test_each_link_in_the_words_shows_what_they_say(path, query):
    facts = PAGES[path].scene.at(query).facts
    assert CLAIMS[query](facts), facts


@pytest.mark.parametrize(
    ("path", "query", "words"),
    [
        ("/", "", "pull of 4 points outside the ±δ band: its curve is 0.0946"),
        ("/", "delta=50", "Huber is MSE here"),
        ("/", "spikes=35", "broken down"),
        ("/", "data=ramp&edits=12_10_2", "long lever"),
        ("/", "data=ramp&edits=12_10_22", "Huber is MSE here"),
        ("/penalties", "", "outcome 35°: 10° too low, which costs 100× a 1° miss"),
        ("/best-guess", "", "down by 1: the average loss is least at the mean, 257.6"),
        ("/best-guess", "loss=absolute", "it is the median, 72. A point exactly at the guess"),
        ("/training", "lr=1.4", "MSE has diverged; MAE keeps overshooting; Huber has reached"),
        ("/best-guess", "loss=pinball&tau=0.8&guess=200", "it ties with the τ-quantile"),
        ("/", "spikes=28", "broken down"),
        ("/your-data", "losses=tukey", "best minimum found"),
    ],
)
def test_sentences(path, query, words):
    assert words in PAGES[path].scene.at(query).sentence


def test_points_below_the_quantile_curve_never_exceed_tau():
    for tau in 0.01, 0.3, 0.9, 0.99:
        below = PAGES["/quantiles"].scene.at(f"tau={tau}").facts["below"]
        assert tau - 2 / 120 - 1e-9 <= below <= tau


def test_pulls_balance_at_every_best_guess():
    for query in "loss=absolute", "loss=pinball&tau=0.3", "data=skewed&loss=absolute":
        facts = PAGES["/best-guess"].scene.at(query).facts
        assert facts["up"] == approx(facts["down"])


def test_no_rate_lets_squared_loss_finish():
    scene = SCENES["training"]
    frames = scene.draw_together([scene.read({"lr": str(rate)}) for rate in RATES])
    assert {frame.facts["squared"]["status"] for frame in frames} == {"unfinished", "diverged"}


def test_the_training_page_states_its_one_yardstick():
    frame = SCENES["training"].at("lr=1&spikes=17")
    yardstick = float(re.search("within ([\\d.]+)°", frame.sentence)[1])
    for card in frame.readouts:
        is_near = float(card.note.split()[0]) <= yardstick
        assert card.value in ("oscillating", "converged" if is_near else "unfinished")


def test_the_sweep_scores_what_the_cards_score():
    for query, score in (
        ("spikes=12", lambda f: f["huber"]),
        ("spikes=12&real=1", lambda f: f["bills"]["huber"]),
    ):
        assert SCENES["huber-sweep"].at(query).facts["score"] == approx(
            score(HUBER.at(query).facts)
        )


def test_outliers_share_of_the_pull():
    shares = [HUBER.at(f"pulls=1&delta={delta}").readouts[-1].value for delta in (0.05, 100)]
    assert shares[0] == "7%" and int(shares[1][:-1]) > 45


def test_the_formulas_name_the_values_that_they_show():
    lesson = PAGES["/quantiles"]
    assert lesson.tuning(lesson.scene.read({"by": "costs", "low": "9"})) == "With τ = 0.9:"
