"""The page's words and steps."""

from dataclasses import replace

from lossviz.lessons.lesson import Lesson
from lossviz.lessons.quantiles.model import pinball
from lossviz.lessons.quantiles.picture import QUANTILES
from lossviz.scene.steps import Choose, Estimate, Step, Topic

EXPLANATION = """
    The **τ-quantile** is the value that a share τ of outcomes fall below: the median is the
    0.5-quantile. Suppose a prediction too low costs a for each unit, and one too high costs b. The
    cheapest curve then minimises **quantile loss**, also called pinball loss, with **τ = a / (a +
    b)**. Points above it pull up with τ, and points below pull down with 1 − τ, so the pulls
    balance when about a share τ of the points lies below. A few points usually lie exactly on the
    curve. Each card gives the average cost, at these prices, of using that curve on these points.

    Slide the **slice** along x to see the outcomes there. For synthetic data it is the true
    distribution, which the curves only estimate, and the shaded part holds a share τ of it. When it
    has a long tail, as [delivery times](?data=deliveries) do, the mean lies well above the median.
    Real data has no truth to show. Its slice marks the fitted curves, among the 40 nearest points,
    each slid along the quantile curve.

    **This assumes** that cost grows in proportion to the miss, and that the polynomial can follow
    the true quantile. Each τ is fitted by itself, so nothing stops two curves from crossing, and
    with few points or a high degree [they do](?fan=1&count=20&degree=6).

    The houses, temperatures and deliveries are synthetic, which is why their truth can be drawn.
    [The households](?data=engel&fan=1) are real: Engel (1857), as used by Koenker and Bassett
    (1982), in the public domain and taken from the statsmodels package.
"""

# A step changes the costs, so the cards could not be compared.
PLAIN = "omit=slice,slice-plot,truth,squared,absolute,squared-card,absolute-card,pinball-card"
STEPS = (
    Step(
        f"by=costs&low=1&high=1&{PLAIN}",
        "You predict house prices. So far, too low and too high cost you the same. If a "
        "prediction that is too low costs 3 times as much, where will the cheapest line go?",
        Choose(
            {
                "Up": lambda f: f["below"] > 0.55,
                "Down": lambda f: f["below"] < 0.45,
                "Nowhere": lambda f: 0.45 <= f["below"] <= 0.55,
            }
        ),
        do="Raise the cost of a prediction too low to 3.",
        change="low=3",
        why="It pays to aim high. The line rises until about 3 points are below it for each one "
        "above: here {below:.0%}. The share aimed at, 3 / (3 + 1) = 0.75, is called τ (tau).",
    ),
    Step(
        f"tau=0.5&{PLAIN}",
        "Quantile loss is MAE with unequal sides. At τ = 0.9, too low costs 9 times as much as "
        "too high. About what share of the points will then be below the line?",
        Estimate(lambda f: 100 * f["tau"], within=3, unit="%"),
        do="Drag τ up to 0.9.",
        change="tau=0.9",
        why="The line always settles with a share of about τ below it: here {below:.0%}. It "
        "estimates the 0.9-quantile, the price that 9 in 10 houses of each size stay under.",
    ),
    Step(
        f"data=deliveries&tau=0.5&{PLAIN}",
        "A shop promises a delivery time, and wants to be late only about 1 time in 20. Which τ "
        "should it fit its promises with?",
        Choose(
            {
                "τ = 0.05": lambda f: abs(f["below"] - 0.05) < 0.03,
                "τ = 0.5": lambda f: abs(f["below"] - 0.5) < 0.03,
                "τ = 0.95": lambda f: abs(f["below"] - 0.95) < 0.03,
            }
        ),
        do="Drag τ until about 95% of the deliveries are below the line.",
        change="tau=0.95",
        why="A delivery is on time if it lies below the line, and at τ = 0.95, {below:.0%} do. A "
        "line through the median would be late half the time.",
    ),
)

TOPIC = Topic(
    "Quantile loss",
    "What if too low costs more than too high?",
    5,
    STEPS,
    "Choose quantile loss when too low and too high have different costs, or when you need a "
    "bound and not an average. About a share τ of the points ends up below its curve.",
    EXPLANATION,
    is_essential=True,
)

LESSON = Lesson(
    path="quantiles",
    title=TOPIC.title,
    lede="When too low and too high have different costs, the best line leaves the middle.",
    scene=replace(QUANTILES, topics=(TOPIC,)),
    losses=lambda settings: {"Quantile": pinball(settings)},
)
