"""The page's words, presets and questions."""

from dataclasses import replace
from typing import Any

from lossviz.lessons.classification import margins
from lossviz.lessons.classification.picture import CLASSIFICATION
from lossviz.lessons.lesson import Lesson, Question
from lossviz.scene.controls import Settings
from lossviz.training.classifiers import CrossEntropy, HalfBrier

EXPLANATION = """
    A classifier reports a probability p. **Cross-entropy** charges −log of the probability given to
    what happened, without limit. The **Brier score**, (p − y)², is squared loss and never exceeds
    1.

    Both are *strictly proper*: on average, only the true probability q scores best. The expected
    cross-entropy is the **entropy**, which no forecast can remove, plus the **KL divergence** from
    the truth to your report. Accuracy is not strictly proper: it ignores everything but which side
    of ½ you are on.

    A proper score says where the minimum is, not that training will get there. The model moves its
    **logit**, log(p / (1 − p)). There, cross-entropy's gradient is p − y, but that of ½(p − y)² is
    (p − y) p (1 − p), which vanishes when the model is confidently wrong. A bad start, one
    oversized step or a shift in the data can all put it there.

    **The race assumes** a straight boundary, so neither model can separate the moons fully, and
    scores both on their training points. The shading deepens where the model is 60%, 75% and 90%
    sure. A report of exactly ½ counts as half right.

    **Margins.** Label the classes ±1. A point's margin is its label times the model's score:
    positive on the right side, and large when sure. **0–1** loss counts mistakes, and has no slope
    to follow. The others stand in for it. **Hinge**, the loss of support vector machines, wants
    only the right side, and gives no probability. **Logistic** loss is cross-entropy. The pull of
    both is capped. That of **exponential** loss, which boosting uses, has no limit, so one wrong
    label can swing it. **Squared** loss even punishes being too right.

    When one class is rare, every loss is tempted to give it up. **Focal** loss plays down the easy
    points, but it is *not proper*: its best report is nearer to ½ than the truth is. Each boundary
    but that of 0–1 loss has a small penalty on its weights, 0.01 × ½|w|². Without one, classes that
    lie apart would have no minimum.
"""

FORMULAS = (
    r"\text{Cross-entropy} = -y \log p - (1 - y) \log(1 - p)",
    r"\text{Brier} = (p - y)^2",
    r"\text{Entropy} = -q \log q - (1 - q) \log(1 - q)",
    r"\text{KL} = q \log \tfrac{q}{p} + (1 - q) \log \tfrac{1 - q}{1 - p}",
)
FAR_STRAY = "part=margins&x=-8&y=6"
FOCAL = "part=margins&losses=logistic,focal&crosses=8&x=1.5&y=0"
PRESETS = {
    "Sure, and wrong": "part=mistake&report=0.0001",
    "Honesty scores best": "report=0.7",
    "Race from zero": "part=race&start=0",
    "Race from a mistake": "part=race",
    "Squared escapes": "part=race&step=5000",
    "One wrong label": FAR_STRAY,
    "Focal loss is not proper": FOCAL,
}


def _formulas(settings: Settings) -> tuple[str, ...]:
    if settings["part"] == "margins":
        losses = margins.losses_of(settings).values()
        return tuple(rf"\text{{{loss.label}}}(m) = {loss.formula}" for loss in losses)
    return FORMULAS[:2] + FORMULAS[2:] * (settings["part"] == "scores")


def _source(settings: Settings) -> list[Any]:
    if settings["part"] == "margins":
        return list(map(type, margins.losses_of(settings).values()))
    return [CrossEntropy, HalfBrier]


LESSON = Lesson(
    path="classification",
    group="Learning from it",
    menu="Classification",
    title="Confident mistakes",
    lede="What a wrong answer costs decides what a classifier learns, and how fast.",
    scene=replace(CLASSIFICATION, presets=PRESETS),
    questions=(
        Question(
            "Class 1 has probability 0.7. Which report has the lowest expected squared loss?",
            "report=0.7",
            {
                "0.5: squared loss is not valid here": lambda f: f["brier_best"] == 0.5,
                "0.7, the truth": lambda f: f["brier_best"] == 0.7,
                "As near 1 as possible": lambda f: f["brier_best"] > 0.99,
            },
            "Squared loss is a proper score: its least expected value, {squared_expected:.2f}, is "
            "at {brier_best:g}. Its trouble is slow training, not a wrong target.",
        ),
        Question(
            "The class is 1, but the model reports 0.0001. Which loss pulls harder on the logit?",
            "part=mistake&report=0.0001",
            {
                "Cross-entropy": lambda f: f["entropy_gradient"] < 2 * f["squared_gradient"],
                "Squared loss": lambda f: f["squared_gradient"] < 2 * f["entropy_gradient"],
            },
            "The gradient is {entropy_gradient:.4f} for cross-entropy, and only "
            "{squared_gradient:.4f} for squared loss.",
        ),
        Question(
            "Squared loss is stuck after 400 steps from the wrong start. What if it gets 5,000?",
            "part=race&step=5000",
            {
                "It stays worse than a coin": lambda f: f["squared"] < 0.5,
                "It escapes": lambda f: f["squared"] >= 0.5,
            },
            "Its gradient is tiny but not zero. It reaches {squared:.1%} accuracy, beside "
            "cross-entropy's {entropy:.1%}: slow, not hopeless.",
        ),
        Question(
            "One point, far on the wrong side, is mislabelled. Whose boundary does it turn most?",
            FAR_STRAY,
            {
                "Hinge": lambda f: max(f["turns"], key=f["turns"].get) == "hinge",
                "Logistic": lambda f: max(f["turns"], key=f["turns"].get) == "logistic",
                "Exponential": lambda f: max(f["turns"], key=f["turns"].get) == "exponential",
            },
            "Its pull grows without limit. It turns by {turns[exponential]:.0f}°, and hinge loss's "
            "by {turns[hinge]:.0f}°.",
        ),
        Question(
            "The true probability is 0.9. What does a model trained on focal loss (γ = 2) report?",
            FOCAL,
            {
                "Less than 0.9": lambda f: f["report"] < 0.89,
                "0.9": lambda f: abs(f["report"] - 0.9) <= 0.01,
                "More than 0.9": lambda f: f["report"] > 0.91,
            },
            "It reports {report:.2f}. Focal loss is not proper: its outputs are no probabilities.",
        ),
    ),
    explanation=EXPLANATION,
    formulas=_formulas,
    losses=lambda _: {},
    source=_source,
)
