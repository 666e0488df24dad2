"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.best_guess.picture import BEST_GUESS
from lossviz.lessons.lesson import Lesson, Question
from lossviz.scene import catalogue

EXPLANATION = """
    A thermostat reports five temperatures, and a shorted wire turns one of them into 1000. Each
    point pulls your guess towards itself, as hard as the loss's gradient says. The average loss is
    least where the pulls balance: on the number line, where the two rows of arrows are equally
    long. Drag the guess, drag a reading, or type your own.

    Under **squared** loss a pull grows with distance, so the balance is the mean, and one wild
    point can drag it anywhere. Under **absolute** loss all pulls are equal, so the balance has at
    most half the points on either side: the median. **Huber** caps each pull at δ. **Pinball**
    gives points above a pull of τ and points below a pull of 1 − τ, which balances at the
    τ-quantile. **Threshold** loss has no pulls; its best guess is the centre of the window, w to
    either side, that holds most points.

    **This assumes** that you know which statistic you want. The mean is the right one when totals
    matter and the variance is finite: a median cannot tell you what a thousand meals will cost.
"""

PRESETS = {
    "The median ignores the 1000": "view=close&loss=absolute",
    "Huber lets it pull a little": "view=close&loss=huber",
    "Skew parts mean from median": "data=skewed&skew=1",
    "Aim for the 0.9 quantile": "data=skewed&loss=pinball&tau=0.9",
}

LESSON = Lesson(
    path="best-guess",
    group="Choosing a loss",
    menu="Best guess",
    title="Mean, median or quantile",
    lede="Choose the loss, and you have chosen the statistic.",
    scene=replace(BEST_GUESS, presets=PRESETS),
    questions=(
        Question(
            "The data has a long upper tail. Where is the best guess under absolute loss?",
            "data=skewed&skew=1&loss=absolute",
            {
                "At the mean": lambda f: abs(f["absolute"] - f["squared"]) < 0.01,
                "Below the mean": lambda f: f["absolute"] <= f["squared"] - 0.01,
                "Above the mean": lambda f: f["absolute"] >= f["squared"] + 0.01,
            },
            "Absolute loss counts points and ignores their distance, so it wants the median, "
            "{absolute:.1f}. The tail drags the mean up to {squared:.1f}.",
        ),
        Question(
            "The readings are 71, 72, 72, 73 and 1000. What is Huber's best guess with δ = 1?",
            "view=close&loss=huber",
            {
                "Exactly the median, 72": lambda f: abs(f["huber"] - 72) < 1e-9,
                "A little above 72": lambda f: 1e-9 <= f["huber"] - 72 < 1,
                "Far above, towards the mean": lambda f: f["huber"] >= 73,
            },
            "The 1000 still pulls, but no harder than δ. That moves the balance to {huber:.2f}, "
            "while the mean is {squared:.1f}.",
        ),
    ),
    explanation=EXPLANATION,
    losses=lambda settings: catalogue.by_title([settings["loss"]], settings),
)
