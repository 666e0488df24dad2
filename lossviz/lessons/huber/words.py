"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.huber.picture import HUBER
from lossviz.lessons.huber.sweep import SWEEP
from lossviz.lessons.lesson import Details, Lesson, Question
from lossviz.scene import catalogue

FAR_POINT = "data=ramp&edits=12_10_2"
REAL = "real=1&spikes=12"

EXPLANATION = """
    Huber loss is a parabola within δ and a straight line beyond, and the two meet with equal value
    and slope. So a point inside the band pulls in proportion to its miss, as under squared loss,
    and a point outside pulls with δ however far away it is. Every curve here is the **exact
    minimum** of its loss. Whether training gets there is the Training page's subject. Click a card
    to hide or show its curve.

    **Why subtract δ/2?** At the seam the parabola has climbed only δ²/2, but a line δ|r| from the
    origin is already at δ². Switch the term off, and the gap appears.

    **Absolute loss does about as well here**, because the spikes are huge and the noise is small:
    any capped pull ignores them. Huber earns its keep on the good points. It averages them, as
    squared loss does, so on normal noise it keeps 95% of the information where absolute loss keeps
    64%. And its pull fades near zero, so training can come to rest. One sample may be luck:
    the page *Why squared?* repeats the contest on thousands.

    **Where it came from.** In 1964 Peter Huber asked how to estimate a value when most readings
    have normal noise but a few could have come from anywhere. The mean trusts them all, and the
    median wastes the good ones. This loss has the smallest variance in the worst such case.

    Choose δ about the size of the noise you trust, in the units of y. *Suggest δ* measures the
    noise and multiplies it by 1.345, which keeps 95% of squared loss's efficiency on normal noise.
    A huge δ gives squared loss again, and a tiny one gives nearly the absolute fit.

    **This assumes** that the far points are faults and not signal, that they are a minority, that
    they are far in y and not in x, and that the polynomial can follow the truth. The scenes break
    the first three. Distances are root mean squares, and the "truth" is known only because this
    data is synthetic.
"""

PRESETS = {
    "One point far out in x": FAR_POINT,
    "Same data, other units": "&units=100",
    "More than half spiked": "spikes=35",
    "The spikes were real": REAL,
    "Where Huber wins": "data=sine",
}

LESSON = Lesson(
    path="",
    group="Choosing a loss",
    menu="Huber loss",
    title="Huber loss",
    lede="Square the small misses. Cap the pull of the large ones.",
    scene=replace(HUBER, presets=PRESETS),
    questions=(
        Question(
            "δ = 1 clips only the spikes. Multiply y by 100 and keep δ = 1. What is clipped now?",
            "units=100",
            {
                "Still only the spikes": lambda f: f["clipped"] == f["spikes"],
                "Nothing": lambda f: f["clipped"] == 0,
                "Most of the points": lambda f: f["clipped"] > f["count"] / 2,
            },
            "δ has the units of y, so no one δ suits all data. The noise has outgrown it, and "
            "{clipped} of {count} points are clipped.",
        ),
        Question(
            "One bad point lies far to the right of twelve good ones. What does Huber's line do?",
            FAR_POINT,
            {
                "It stays with the twelve": lambda f: f["huber"] < f["squared"] / 2,
                "It swings to the bad point, much as squared loss does": (
                    lambda f: f["huber"] >= f["squared"] / 2
                ),
            },
            "Huber caps a point's pull, but not its leverage: a far x is a long lever. Huber ends "
            "{huber:.2f} from the truth, and squared loss {squared:.2f}.",
        ),
        Question(
            "The spikes were real demand, and a miss costs ½r². Whose curve has the lower bill?",
            REAL,
            {
                "Huber's: robust is safer": lambda f: f["bills"]["huber"] < f["bills"]["squared"],
                "Squared loss's": lambda f: f["bills"]["huber"] > f["bills"]["squared"],
            },
            "A robust fit plays down far points, which is a mistake when they are real. The "
            "average bill is {bills[huber]:.1f} for Huber and {bills[squared]:.1f} for squared.",
        ),
    ),
    explanation=EXPLANATION,
    details=(Details("Every δ, and the spikes' residuals", SWEEP, is_open=True),),
    losses=lambda settings: catalogue.by_title(catalogue.CLASSIC, settings),
)
