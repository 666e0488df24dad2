"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.lesson import Lesson, Question
from lossviz.lessons.quantiles.model import pinball
from lossviz.lessons.quantiles.picture import QUANTILES

CROSSING = "fan=1&count=20&degree=6"

EXPLANATION = """
    Suppose a prediction too low costs a for each unit, and one too high costs b. The cheapest curve
    then minimises pinball loss with **τ = a / (a + b)**. Points above it pull up with τ, and points
    below pull down with 1 − τ, so the pulls balance when about a share τ of the points lies below.
    A few points always lie exactly on the curve. Each *bill* is the average cost, at these prices,
    of using that curve on these points.

    Slide the **slice** along x to see the outcomes there. For synthetic data it is the true
    distribution, which the curves only estimate, and the shaded part holds a share τ of it. When it
    has a long tail, as delivery times do, the mean lies well above the median. Real data has no
    truth to show. Its slice marks the fitted curves, among the 40 nearest points, each slid along
    the quantile curve.

    **This assumes** that cost grows in proportion to the miss, and that the polynomial can follow
    the true quantile. Each τ is fitted by itself, so nothing stops two curves from crossing, and
    with few points or a high degree they do.

    The houses, temperatures and deliveries are synthetic, which is why their truth can be drawn.
    The households are real: Engel (1857), as used by Koenker and Bassett (1982), in the public
    domain and taken from the statsmodels package.
"""

PRESETS = {
    "Prediction too low costs 3": "by=costs",
    "Too high costs more": "data=forecast&by=costs",
    "A long tail": "data=deliveries",
    "Engel's real households": "data=engel&fan=1",
    "Curves that cross": CROSSING,
}

LESSON = Lesson(
    path="quantiles",
    group="Choosing a loss",
    menu="Quantiles",
    title="Unequal costs",
    lede="When too low and too high cost differently, aim for a quantile.",
    scene=replace(QUANTILES, presets=PRESETS),
    questions=(
        Question(
            "Which mistake does τ = 0.9 punish more, and so where does the curve go?",
            "tau=0.9",
            {
                "A prediction too high: it sinks below most points": lambda f: f["below"] < 0.5,
                "A prediction too low: it rises above most points": lambda f: f["below"] > 0.5,
            },
            "Too low costs τ and too high only 1 − τ, so the curve rises until {below:.0%} of the "
            "points are below it.",
        ),
        Question(
            "Fit five quantiles to 20 points, each of degree 6. Can a lower one pass a higher one?",
            CROSSING,
            {
                "No: quantiles are in order": lambda f: f["crossings"] == 0,
                "Yes": lambda f: f["crossings"] > 0,
            },
            "True quantiles are in order, but these are separate estimates. Neighbouring curves "
            "cross {crossings} times here.",
        ),
    ),
    explanation=EXPLANATION,
    losses=lambda settings: {"Pinball": pinball(settings)},
)
