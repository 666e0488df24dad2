"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.lesson import Details, Export, Lesson, Question
from lossviz.lessons.your_data import exports
from lossviz.lessons.your_data.listings import LISTINGS
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.lessons.your_data.preview import PREVIEW
from lossviz.lessons.your_data.sweeps import SWEEPS
from lossviz.scene import catalogue

FAR_POINT = "data=leverage&losses=squared,huber,tukey,barron"
BY_HAND = "data=crime&losses=squared,absolute&judge=squared&line=1&optimum=0"

EXPLANATION = """
    Each curve is the polynomial with the least mean loss, fitted to every row. The sliders for δ
    and c are scaled to your data's noise.

    **Which loss should you use?** Say what a mistake costs, and compare the cards. A fit always
    looks best under its own loss on its own points, so the cards use **cross-validation**: the
    points are dealt into five parts, and each part is predicted by a fit to the other four. After
    the ± comes one standard error. This tests filling in between your points, not forecasting.

    **Log-cosh** is Huber without the seam. **Expectile** is squared loss with pinball's unequal
    weights. **Tukey** stops pulling altogether beyond c. **Barron**'s α runs through squared loss
    (2), pseudo-Huber (1), Cauchy (0), Geman-McClure (−2) and Welsch (−∞), with δ as its scale.
    Tukey, and Barron below α = 1, are not convex and can have several minima. lossviz tries many
    fixed starts, and shows **the best minimum found**.

    **This assumes** that a polynomial suits the data. A distrusted point is only far from the
    curve: it may be a fault, or the most important row in the file.

    **Three real data sets.** *Engel*: richer households spend more on food, and vary more.
    *Crime*: Washington, DC is a city among states, with nearly twice the murder rate of any, and
    it lifts the squared fit. *Nile*: the flow fell in one step near 1898, which no loss can teach
    a straight line. They come from Engel (1857), the Statistical Abstract of the United States,
    and Cobb (1978), by way of statsmodels, and are in the public domain.

    Your file stays out of other visitors' reach, and out of links unless you ask. It is dropped at
    once when you clear it.
"""

PRESETS = {
    "Losses that survive a far point": FAR_POINT,
    "Match the optimum by hand": BY_HAND,
    "A city among states": "data=crime&losses=squared,huber",
    "Quantile or expectile?": "data=engel&losses=pinball,expectile&tau=0.9",
}

LESSON = Lesson(
    path="your-data",
    group="Your turn",
    menu="Your data",
    title="Your data",
    lede="Bring two columns, and see what each loss makes of them.",
    scene=replace(YOUR_DATA, presets=PRESETS),
    questions=(
        Question(
            "Twelve points rise with slope 2; one lies far out in x. Which loss finds the slope?",
            FAR_POINT,
            {
                "Squared": lambda f: abs(f["squared"][1] - 2) < 0.5,
                "Huber": lambda f: abs(f["huber"][1] - 2) < 0.5,
                "Tukey": lambda f: abs(f["tukey"][1] - 2) < 0.5,
            },
            "Only a pull that falls back to zero can let go of a long lever. Tukey's slope is "
            "{tukey[1]:.2f}, and Huber's is {huber[1]:.2f}.",
        ),
        Question(
            "On the same data, raise Barron's α to 1, where it is convex. Does it keep the slope?",
            "data=leverage&losses=tukey,barron&alpha=1",
            {
                "Yes": lambda f: abs(f["barron"][1] - 2) < 0.5,
                "No": lambda f: abs(f["barron"][1] - 2) >= 0.5,
            },
            "A convex loss's pull never weakens with distance, so the far point wins: the slope "
            "falls to {barron[1]:.2f}.",
        ),
    ),
    explanation=EXPLANATION,
    details=(
        Details("How your file was read", PREVIEW, is_open=True),
        Details("Scores, distrusted points and equations", LISTINGS, is_open=True),
        Details("Which δ, and which degree?", SWEEPS, is_open=True),
    ),
    exports={
        "lossviz.csv": Export("Data and fits as CSV", exports.csv),
        "lossviz_fit.py": Export("Python script", exports.script),
    },
    losses=lambda settings: catalogue.by_title(settings.get("losses", ()), settings),
)
