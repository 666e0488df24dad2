"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.classification.picture import CLASSIFICATION
from lossviz.lessons.lesson import Lesson, Question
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
"""

FORMULAS = (
    r"\text{Cross-entropy} = -y \log p - (1 - y) \log(1 - p)",
    r"\text{Brier} = (p - y)^2",
    r"\text{Entropy} = -q \log q - (1 - q) \log(1 - q)",
    r"\text{KL} = q \log \tfrac{q}{p} + (1 - q) \log \tfrac{1 - q}{1 - p}",
)
PRESETS = {
    "Sure, and wrong": "part=mistake&report=0.0001",
    "Honesty scores best": "report=0.7",
    "Race from zero": "part=race&start=0",
    "Race from a confident mistake": "part=race",
    "Squared loss escapes at last": "part=race&step=5000",
}

LESSON = Lesson(
    path="classification",
    menu="Classification",
    title="Confident mistakes",
    lede="Two scores agree on the best forecast, but only one hurries towards it.",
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
    ),
    explanation=EXPLANATION,
    formulas=lambda settings: FORMULAS[:2] + FORMULAS[2:] * (settings["part"] == "scores"),
    losses=lambda _: {"Cross-entropy": CrossEntropy(), "Squared loss": HalfBrier()},
)
