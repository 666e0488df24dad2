"""The page's words and steps."""

from dataclasses import replace

from lossviz.lessons.best_guess.picture import BEST_GUESS
from lossviz.lessons.lesson import Lesson
from lossviz.scene import catalogue
from lossviz.scene.steps import Choose, Estimate, Step, Topic

EXPLANATION = """
    A thermostat reports five temperatures, and a shorted wire turns one of them into 1000. A
    reading so far from the rest is an **outlier**. Each reading pulls your guess towards itself, as
    hard as the loss's gradient says. The average loss is least where the pulls balance: on the
    number line, where the two rows of arrows are equally long. Drag the guess, drag a reading, or
    type your own.

    Under **MSE** a pull grows with distance, so the balance is the **mean**, and one outlier can
    drag it anywhere. Under **MAE** all pulls are equal, so the balance has at most half the
    readings on either side: the **median**. **Huber** caps each pull at δ. **Quantile loss** gives
    readings above a pull of τ and those below a pull of 1 − τ, which balances at
    [the τ-quantile](?data=skewed&loss=pinball&tau=0.9). **Threshold** loss has no pulls; its best
    guess is the centre of the window, w to either side, that holds most readings.

    **This assumes** that you know which statistic you want. The mean is the right one when totals
    matter and the variance is finite: a median cannot tell you what a thousand meals will cost.
"""

OTHERS = "pinball-card,threshold-card"
STEPS = (
    Step(
        f"omit=absolute-card,huber-card,{OTHERS}",
        "A faulty thermometer reads 71, 72, 72, 73 and 1000. You must sum them up in one guess. "
        "Which guess has the least average penalty under MSE?",
        Choose(
            {
                "About 72": lambda f: f["squared"] < 100,
                "About 260": lambda f: 100 <= f["squared"] < 400,
                "About 535, halfway to 1000": lambda f: f["squared"] >= 400,
            }
        ),
        do="Drag your guess to the right, until the average loss is at its lowest.",
        change="guess=257.6",
        is_hidden=True,
        why="The best guess under MSE is always the mean, here {squared:g}. A reading far from "
        "the rest is called an outlier, and this one has dragged the mean away from the others.",
    ),
    Step(
        f"guess=150&loss=absolute&omit=huber-card,{OTHERS}",
        "The same readings: 71, 72, 72, 73 and 1000. Under MAE each pulls equally hard, however "
        "far away it is. Which guess has the least MAE?",
        Estimate(lambda f: f["absolute"], within=0.5),
        do="Drag your guess to the left, until the pulls balance.",
        change="guess=72",
        plot="pulls",
        is_hidden=True,
        why="Equal pulls balance at the middle reading, {absolute:g}, which is called the median. "
        "73 and 1000 pull up with 1 each. 71 pulls down with 1, and the two 72s share the rest.",
    ),
    Step(
        f"view=close&loss=absolute&omit={OTHERS}",
        "Here is a close-up. Huber loss lets each reading pull with at most δ, which is 1. Where "
        "is its best guess?",
        Choose(
            {
                "Exactly at the median, 72": lambda f: abs(f["huber"] - 72) < 1e-9,
                "A little above 72": lambda f: 1e-9 <= f["huber"] - 72 < 1,
                "Far above, towards the mean": lambda f: f["huber"] >= 73,
            }
        ),
        do="Under Loss, choose Huber.",
        change="loss=huber",
        plot="average",
        is_hidden=True,
        why="The ring marks the least average loss, at {huber:.2f}, and the dot is your guess. The "
        "outlier still pulls, but no harder than δ. The mean is {squared:.1f}.",
    ),
    Step(
        f"data=skewed&skew=0&loss=absolute&omit=huber-card,{OTHERS}",
        "Now no reading is faulty. Next we make them lopsided, or skewed: a few high ones spread "
        "far out, as with incomes. Where will the median, MAE's best guess, then be?",
        Choose(
            {
                "At the mean": lambda f: abs(f["absolute"] - f["squared"]) < 0.01,
                "Below the mean": lambda f: f["absolute"] <= f["squared"] - 0.01,
                "Above the mean": lambda f: f["absolute"] >= f["squared"] + 0.01,
            }
        ),
        do="Drag Skew all the way to the right.",
        change="skew=1",
        why="The median is {absolute:.1f}, and the high readings lift the mean to {squared:.1f}. "
        "Neither is wrong: the median is the typical value. But only the mean pay, times "
        "the staff, gives a whole payroll.",
    ),
)

TOPIC = Topic(
    "Mean or median",
    "Which one number best sums up some readings?",
    6,
    STEPS,
    "MSE aims at the mean, which one outlier can drag anywhere. MAE aims at the median, which it "
    "cannot. Choose MSE when totals matter, and MAE when you want the typical value.",
    EXPLANATION,
    is_essential=True,
)

LESSON = Lesson(
    path="best-guess",
    title=TOPIC.title,
    lede="Each loss has its own best guess: the one whose average penalty is least.",
    scene=replace(BEST_GUESS, topics=(TOPIC,)),
    losses=lambda settings: catalogue.by_title([settings["loss"]], settings),
)
