"""What the pages claim, checked against what they compute."""

import re

import numpy as np
import pytest
from pytest import approx

from lossviz.lessons import SCENES
from lossviz.lessons.huber.picture import HUBER
from lossviz.lessons.training.picture import RATES
from tests.lessons import PAGES

CLAIMS = {
    "Huber at four errors": lambda f: f["costs"] == approx({"squared": 0.045, "huber": 0.045}),
    "Where Huber wins": lambda f: f["huber"] < f["absolute"] < f["squared"],
    "Raw x: a slow crawl": lambda f: f["huber"]["reached"] > 10 * f["huber"]["wanted"],
    "A long tail": lambda f: f["slice"]["squared"] > 1.2 * f["slice"]["absolute"],
    "Sure, and wrong": lambda f: f["entropy_penalty"] > 9 and f["squared_penalty"] < 1,
    "Huber's seam, close up": lambda f: f["costs"] == {"squared": 2, "huber": 1.5},
    "Too high is the cheap side": lambda f: f["costs"]["pinball"] == approx(1),
    "Only the coat matters": lambda f: (
        (f["costs"], f["pulls"]) == ({"threshold": 1}, {"threshold": 0})
    ),
    "Losses that give up": lambda f: (
        0 == f["pulls"]["tukey"] > f["pulls"]["barron"] > f["pulls"]["huber"]
    ),
    "The median ignores the 1000": lambda f: f["absolute"] == approx(72),
    "Huber lets it pull a little": lambda f: f["huber"] == approx(72 + 1 / 3),
    "Skew parts mean from median": lambda f: f["squared"] > f["absolute"] + 4,
    "Aim for the 0.9 quantile": lambda f: f["pinball"] == approx(70.11, abs=0.01),
    "One point far out in x": lambda f: f["huber"] > 0.9 * f["squared"] > 1,
    "Same data, other units": lambda f: f["clipped"] > 50,
    "More than half spiked": lambda f: f["spikes"] > f["count"] / 2 and f["huber"] > 40,
    "The spikes were real": lambda f: f["bills"]["huber"] > f["bills"]["squared"],
    "δ = 0.1: bad loss or unfinished run?": lambda f: (
        f["huber"]["wanted"] < 0.1 < 40 < f["huber"]["reached"]
    ),
    "Absolute loss chatters": lambda f: f["absolute"]["wobble"] > 1000 * f["huber"]["wobble"],
    "Squared loss diverges": lambda f: f["squared"]["status"] == "diverged",
    "Even Huber overshoots": lambda f: f["huber"]["status"] == "oscillating",
    "Prediction too low costs 3": lambda f: (
        f["tau"] == 0.75 and min(f["bills"], key=f["bills"].get) == "pinball"
    ),
    "Too high costs more": lambda f: f["below"] <= f["tau"] < 0.5,
    "Engel's real households": lambda f: f["below"] == approx(175 / 235),
    "Curves that cross": lambda f: f["crossings"] > 0,
    "Honesty scores best": lambda f: f["kl"] == 0 and f["squared_expected"] == approx(0.7 * 0.3),
    "Race from zero": lambda f: (f["entropy"], f["squared"]) == approx((0.89, 0.87)),
    "Race from a mistake": lambda f: (f["entropy"], f["squared"]) == approx((0.895, 0.165)),
    "Squared escapes": lambda f: f["squared"] > 0.8,
    "Losses that survive a far point": lambda f: (
        f["huber"][1] < 0 and (f["tukey"][1], f["barron"][1]) == approx((2, 2), abs=0.3)
    ),
    "Match the optimum by hand": lambda f: f.keys() == {"yours"},
    "A city among states": lambda f: f["squared"][1] > f["huber"][1] > 0,
    "Quantile or expectile?": lambda f: (
        f["pinball"][1] == approx(0.686, abs=1e-3) and f["expectile"][1] < 0.65
    ),
    "Absolute loss never rests": lambda f: f["ending"] == "oscillating",
    "A narrow valley": lambda f: f["ending"] == "unfinished" and f["last"] > 1.2 * f["best"],
    "Centring cures it": lambda f: f["last"] == approx(f["best"]),
    "So does momentum": lambda f: f["last"] == approx(f["best"]),
    "Too large a rate": lambda f: f["ending"] == "diverged",
    "A second basin": lambda f: f["ending"] == "stranded" and f["last"] > 1.4 * f["best"],
    "Squared believes in the bell": lambda f: (
        abs(f["far"] - f["expected"]) < 2 and min(f["seen"], key=f["seen"].get) == "squared"
    ),
    "2% bad, and the mean loses": lambda f: f["seen"]["huber"] < f["seen"]["squared"],
    "Absolute believes in Laplace": lambda f: (
        f["far"] == approx(f["expected"], abs=4) and min(f["seen"], key=f["seen"].get) == "absolute"
    ),
    "Huber expects a few far points": lambda f: 3 < f["expected"] < 15,
    "Tukey is no density": lambda f: np.isnan(f["expected"]),
    "Challenge: ignore the spikes": lambda f: not f["solved"],
    "90% under the curve": lambda f: not f["solved"],
    "Rebuild Huber": lambda f: not f["solved"],
    "Why does min(r², 1) never learn?": lambda f: f["trained"] > 70 and f["distance"] < 0.1,
    "One wrong label": lambda f: f["turns"]["exponential"] > 4 * f["turns"]["hinge"],
    "Focal loss is not proper": lambda f: f["report"] == approx(0.6942, abs=1e-4),
}
ANSWERS = {
    "/noise": ["Mean", "Huber", "Median"],
    "/landscape": ["It keeps stepping", "It diverges", "No"],
    "/your-loss": ["Beyond ±1", "r⁴"],
    "/penalties": ["100 times", "Threshold"],
    "/best-guess": ["Below the mean", "A little above"],
    "/": ["Most of the points", "It swings", "Squared loss's"],
    "/training": ["The training", "Absolute", "Squared"],
    "/quantiles": ["A prediction too low", "Yes"],
    "/classification": ["0.7, the truth", "Cross-entropy", "It escapes", "Exponential", "Less"],
    "/your-data": ["Tukey", "No"],
}


@pytest.mark.parametrize(
    ("path", "label"),
    [(path, label) for path, lesson in PAGES.items() for label in lesson.scene.presets],
)
def test_each_scene_shows_what_its_link_says(path, label):
    facts = PAGES[path].scene.at(PAGES[path].scene.presets[label]).facts
    assert CLAIMS[label](facts), facts


@pytest.mark.parametrize("path", PAGES)
def test_the_computation_marks_each_question_rightly(path):
    for question, answer in zip(PAGES[path].questions, ANSWERS[path], strict=True):
        assert question.mark(PAGES[path].scene)[0].startswith(answer)


@pytest.mark.parametrize(
    ("path", "query", "words"),
    [
        ("/", "", "pull of 4 points beyond the band: its curve is 0.0946"),
        ("/", "delta=50", "Huber is squared loss here"),
        ("/", "spikes=35", "broken down"),
        ("/", "data=ramp&edits=12_10_2", "long lever"),
        ("/", "data=ramp&edits=12_10_22", "Huber is squared loss here"),
        ("/penalties", "", "outcome 35°: 10° too low, which costs 100× a 1° miss"),
        ("/best-guess", "", "down by 1: the average loss is least at the mean, 257.6"),
        ("/best-guess", "loss=absolute", "it is the median, 72. A point exactly at the guess"),
        (
            "/training",
            "lr=1.4",
            "Squared has diverged; Absolute keeps overshooting; Huber has reached",
        ),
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
