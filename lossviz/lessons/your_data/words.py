"""The page's words and steps."""

from dataclasses import replace

from lossviz.lessons.lesson import Details, Export, Lesson
from lossviz.lessons.your_data import exports
from lossviz.lessons.your_data.listings import LISTINGS
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.lessons.your_data.preview import PREVIEW
from lossviz.lessons.your_data.sweeps import SWEEPS
from lossviz.scene import catalogue
from lossviz.scene.steps import Choose, PlaceLine, Step, Topic

EXPLANATION = """
    Each curve is the polynomial with the least mean loss, fitted to every row. The sliders for δ
    and c are scaled to your data's noise.

    **Which loss should you use?** Under *More controls*, say what a mistake costs, and compare the
    cards. A fit always looks best under its own loss on its own points, so the cards use
    **cross-validation**: the points are dealt into five parts, and each part is predicted by a fit
    to the other four. After the ± comes one standard error. This tests filling in between your
    points, not forecasting.

    **Log-cosh** is Huber with a smooth turn at δ.
    [**Expectile**](?data=engel&losses=pinball,expectile&tau=0.9) is MSE with quantile loss's
    unequal weights. **Tukey** stops pulling altogether beyond c. **Barron**'s α runs through MSE
    (2), pseudo-Huber (1), Cauchy (0), Geman-McClure (−2) and Welsch (−∞), with δ as its scale.
    Tukey, and Barron below α = 1, are not convex and can have several minima. lossviz tries many
    fixed starts, and shows **the best minimum found**.

    **This assumes** that a polynomial suits the data. A distrusted point is only far from the
    curve: it may be a fault, or the most important row in the file.

    **Three real data sets.** *Engel*: richer households spend more on food, and vary more. *Crime*:
    Washington, DC is a city among states, with nearly twice the murder rate of any, and it [lifts
    the MSE fit](?data=crime&losses=squared,huber). *Nile*: the flow fell in one step near 1898,
    which no loss can teach a straight line. They come from Engel (1857), the Statistical Abstract
    of the United States, and Cobb (1978), by way of statsmodels, and are in the public domain.

    Your file stays out of other visitors' reach, and out of links unless you ask. It is dropped at
    once when you clear it.
"""

STEPS = (
    Step(
        "data=crime&losses=squared,absolute",
        "Each dot is an American state, or Washington, DC. Drag the two rings to place the line "
        "that you think fits best.",
        PlaceLine(),
        why="The one far point is Washington, a city among states. It lifts the MSE line, whose "
        "slope is {squared[1]:.2f}, above most of them. MAE's slope is {absolute[1]:.2f}.",
        is_hidden=True,
    ),
    Step(
        "data=crime&losses=squared&line=1&optimum=0",
        "Now think as MSE does. Each square is one squared miss of your line.",
        None,
        do="Drag the rings until the average penalty is within a tenth of the least possible.",
        change="edits=-1_10_2.5~-2_20_8.8",
        goal=lambda f: f["by_hand"]["yours"] <= 1.1 * f["by_hand"]["least"],
        why="The least is {by_hand[least]:.1f}. The far point's square is so large that it pays "
        "to miss many states a little, to miss that one less.",
    ),
    Step(
        "data=leverage&losses=squared,huber,tukey",
        "Twelve points rise with slope 2, and one lies far out in x. Which loss still finds that "
        "slope?",
        Choose(
            {
                "MSE": lambda f: abs(f["squared"][1] - 2) < 0.5,
                "Huber": lambda f: abs(f["huber"][1] - 2) < 0.5,
                "Tukey, whose pull fades to zero": lambda f: abs(f["tukey"][1] - 2) < 0.5,
            }
        ),
        why="A point far out in x is a long lever, so even a capped pull wins. Huber's slope is "
        "{huber[1]:.2f}, and Tukey's is {tukey[1]:.2f}.",
        is_hidden=True,
    ),
    Step(
        "data=leverage&losses=tukey,barron",
        "Barron's loss also lets go of far points, until its α reaches 1. From there on, its pull "
        "never weakens with distance. Does it then keep the slope of 2?",
        Choose(
            {
                "Yes": lambda f: abs(f["barron"][1] - 2) < 0.5,
                "No": lambda f: abs(f["barron"][1] - 2) >= 0.5,
            }
        ),
        do="Raise α to 1.",
        change="alpha=1",
        why="The far point wins, and the slope falls to {barron[1]:.2f}. Now leave the steps, and "
        "try a file of your own.",
    ),
)

TOPIC = Topic(
    "Your data",
    "Which loss suits real data, or a file of your own?",
    8,
    STEPS,
    "Say what a mistake costs you, and compare the losses on points that they have not seen. Look "
    "at every outlier before you play it down.",
    EXPLANATION,
)

LESSON = Lesson(
    path="your-data",
    title=TOPIC.title,
    lede="Bring two columns, and see what each loss makes of them.",
    scene=replace(YOUR_DATA, topics=(TOPIC,)),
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
