"""What a probability forecast costs, under cross-entropy, the Brier score and accuracy."""

from collections.abc import Iterator

import numpy as np

from lossviz.losses.parameters import PERCENTS
from lossviz.scene.controls import Control, Settings, Slider
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.text import number
from lossviz.training.classifiers import CrossEntropy, HalfBrier, logit, sigmoid

LAYOUT = '"expected penalty" 1fr "expected gradient" 1fr / 1.1fr 1fr'
REPORTS = (0.0001, 0.0003, 0.001, 0.003, *PERCENTS, 0.997, 0.999, 0.9997, 0.9999)
LOGITS = np.linspace(-10, 10, 161)
ENTROPY, BRIER = CrossEntropy(), HalfBrier()


def score_controls() -> Iterator[Control]:
    yield Slider("report", "Reported probability of class 1", 0.05, REPORTS)
    yield Slider("truth", "True probability of class 1", 0.7, PERCENTS)


def draw(settings: Settings) -> Frame:
    truth, report = settings["truth"], settings["report"]
    logits = np.append(LOGITS, logit(report))  # The last entry is the forecast on the slider.
    probabilities, reported = sigmoid(logits), Axis("Reported probability", -0.02, 1.02)
    entropy = float(ENTROPY.expected(logit(truth), truth))
    penalty = Plot("Penalty when the class is 1", reported, Axis("", -0.3, 10))
    gradient = Plot("Gradient when the class is 1", Axis("Logit", -10, 10), Axis("", -1.1, 0.1))
    expected = Plot("Expected loss", reported, Axis("", 0, 3))
    expected.between("band", np.array([0, 1]), np.zeros(2), np.full(2, entropy), "entropy")
    expected.upright("truth", truth)
    expected.text("quiet", truth, 2.6, "truth")
    expected.add("line", "threshold", [0, 0.5, 0.5, 1], [truth, truth, 1 - truth, 1 - truth])
    accuracy = 0.5 if report == 0.5 else truth if report > 0.5 else 1 - truth
    expected.dots("threshold big", report, 1 - accuracy)

    facts = {"entropy": entropy, "accuracy": accuracy}
    facts["brier_best"] = REPORTS[BRIER.expected(logit(REPORTS), truth).argmin()]
    # The Brier score is not halved, except where its gradient is compared.
    for style, score, factor in ("entropy", ENTROPY, 1), ("squared", BRIER, 2):
        for key, plot, x, y in (
            ("penalty", penalty, probabilities, factor * score.value(logits, 1)),
            ("gradient", gradient, logits, score.gradient(logits, 1)),
            ("expected", expected, probabilities, factor * score.expected(logits, truth)),
        ):
            plot.add("line", style, x[:-1], y[:-1])
            plot.dots(f"{style} big", x[-1], y[-1])
            facts[f"{style}_{key}"] = y[-1]
    facts["kl"] = kl = round(facts["entropy_expected"] - entropy, 12)
    expected.add("line", "focus", [report, report], [entropy, entropy + kl], "KL")
    gradient.legend.append(("line", "squared", "½ Brier"))

    penalty.description = "Cross-entropy grows without bound; the Brier score stops at 1."
    gradient.description = "For a confident mistake cross-entropy's nears −1, and squared loss's 0."
    expected.description = "Both scores are least at the true probability. Accuracy is flat."
    readouts = [
        Readout(
            "Expected cross-entropy",
            number(entropy + kl),
            f"entropy {number(entropy)} + KL {number(kl)}",
            "entropy",
        ),
        Readout(
            "Expected Brier score",
            number(facts["squared_expected"]),
            f"least possible {number(truth * (1 - truth))}",
            "squared",
        ),
        Readout(
            "Expected error rate",
            f"{1 - accuracy:.0%}",
            f"accuracy {accuracy:.0%}, flat each side of ½",
            "threshold",
        ),
    ]
    sentence = (
        f"Report {report:g}. If the class is 1, cross-entropy charges "
        f"{number(facts['entropy_penalty'])} and pulls with {number(-facts['entropy_gradient'])}; "
        f"Brier charges {number(facts['squared_penalty'], 4)}, "
        f"and ½ Brier pulls with {number(-facts['squared_gradient'])}."
    )
    return Frame(
        {"expected": expected, "penalty": penalty, "gradient": gradient},
        readouts,
        sentence,
        facts,
        LAYOUT,
    )
