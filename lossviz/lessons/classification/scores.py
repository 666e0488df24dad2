"""What a probability forecast costs: when it is a mistake, and on average."""

from collections.abc import Iterator

import numpy as np

from lossviz.losses.parameters import PERCENTS
from lossviz.scene.controls import Control, Settings, Slider
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.text import number
from lossviz.training.classifiers import CrossEntropy, HalfBrier, logit, sigmoid

REPORTS = (0.0001, 0.0003, 0.001, 0.003, *PERCENTS, 0.997, 0.999, 0.9997, 0.9999)
LOGITS = np.sinh(np.linspace(-3, 3, 121))
ENTROPY = CrossEntropy()
BRIER = HalfBrier()
# MSE, which is here the Brier score, is not halved, except where its gradient is compared.
SCORES = (("entropy", "Cross-entropy", ENTROPY, 1), ("squared", "MSE", BRIER, 2))


def mistake_controls() -> Iterator[Control]:
    yield Slider("report", "Probability given to what happened", 0.05, REPORTS)


def draw_mistake(settings: Settings) -> Frame:
    report = settings["report"]
    given = Axis("Probability given to what happened", -0.02, 1.02)
    penalty = Plot("Penalty", given, Axis("", -0.3, 10))
    pull = Plot("Gradient: how hard training is pulled", given, Axis("", -0.03, 1.1), role="beside")
    readouts = []
    facts = {}
    for style, name, score, factor in SCORES:
        cost = facts[f"{style}_penalty"] = factor * float(score.value(logit(report), 1))
        slope = facts[f"{style}_gradient"] = float(score.gradient(logit(report), 1))
        penalty.curve(style, sigmoid(LOGITS), factor * score.value(LOGITS, 1), name, near=0.35)
        halved = f"½ {name}" if factor == 2 else name
        pull.curve(style, sigmoid(LOGITS), -score.gradient(LOGITS, 1), halved, near=0.45)
        penalty.dots(f"{style} big", report, cost)
        pull.dots(f"{style} big", report, -slope)
        readouts.append(Readout(name, f"costs {_spelled(cost)}", "for this one prediction", style))
    penalty.description = "Cross-entropy grows without bound; MSE stops at 1."
    pull.description = "For a confident mistake cross-entropy's nears 1, and MSE's 0."
    sentence = (
        f"The model gave {100 * report:g}% to what then happened. Cross-entropy charges "
        f"{_spelled(facts['entropy_penalty'])}, and MSE {_spelled(facts['squared_penalty'])}."
    )
    return Frame({"penalty": penalty, "gradient": pull}, readouts, sentence, facts)


def _spelled(cost: float) -> str:
    return number(cost, 4) if cost >= 1e-5 else "under 0.00001"


def score_controls() -> Iterator[Control]:
    yield Slider("report", "Reported chance of class 1", 0.05, REPORTS)
    yield Slider("truth", "True chance of class 1", 0.7, PERCENTS)


def draw_expected(settings: Settings) -> Frame:
    truth = settings["truth"]
    report = settings["report"]
    entropy = float(ENTROPY.expected(logit(truth), truth))
    plot = Plot("Expected loss", Axis("Reported probability", -0.02, 1.02), Axis("", 0, 3))
    plot.description = "Both scores are least at the true probability. The error rate is flat."
    plot.between("entropy", np.array([0.0, 1.0]), np.zeros(2), np.full(2, entropy), "entropy")
    plot.upright("truth", truth, "truth")
    says_one = float(np.heaviside(report - 0.5, 0.5))  # At exactly ½ it tosses a coin.
    accuracy = says_one * truth + (1 - says_one) * (1 - truth)
    steps = np.array([0, 0.15, 0.3, 0.5, 0.5, 0.7, 0.85, 1])
    plot.curve("threshold thin", steps, np.repeat([truth, 1 - truth], 4), "Error rate", near=0.15)
    plot.dots("threshold big", report, 1 - accuracy)
    facts = {"entropy": entropy, "accuracy": accuracy}
    for style, name, score, factor in SCORES:
        plot.curve(style, sigmoid(LOGITS), factor * score.expected(LOGITS, truth), name, near=0.3)
        facts[f"{style}_expected"] = factor * float(score.expected(logit(report), truth))
        facts[f"{style}_best"] = REPORTS[score.expected(logit(REPORTS), truth).argmin()]
        plot.dots(f"{style} big", report, facts[f"{style}_expected"])
    kl = round(facts["entropy_expected"] - entropy, 12)
    plot.add("line", "alarm", [report, report], [entropy, entropy + kl])
    beside = report + np.array([0, 0.04, -0.04])
    plot.text("alarm", beside, min(entropy + kl / 2, 2.7), f"KL {number(kl)}")

    parts = f"entropy {number(entropy)} + KL {number(kl)}"
    least = f"least possible {number(truth * (1 - truth))}"
    flat = f"accuracy {accuracy:.0%}, flat each side of ½"
    readouts = [
        Readout("Expected cross-entropy", number(entropy + kl), parts, "entropy"),
        Readout("Expected MSE", number(facts["squared_expected"]), least, "squared"),
        Readout("Expected error rate", f"{1 - accuracy:.0%}", flat, "threshold"),
    ]
    sentence = (
        f"Even the truth, {truth:g}, has an expected penalty of {number(entropy)}: the entropy. "
        f"Reporting {report:g} adds {number(kl)} to that: the KL divergence."
    )
    return Frame({"expected": plot}, readouts, sentence, facts)
