"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.lesson import Details, Lesson, Question
from lossviz.lessons.training.picture import TRAINING
from lossviz.lessons.training.tables import TABLES
from lossviz.scene import catalogue
from lossviz.training.loop import gradient_descent

EXPLANATION = """
    A loss only says where the best curve is. Gradient descent has to walk there: it starts with
    every coefficient at zero, and each epoch moves them by the learning rate times the gradient.
    The wide, faint curves are **what each loss wants**; the thin ones are **what descent reached**.

    Huber's gradient is at most δ, so the curve's intercept climbs at most rate × δ in an epoch:
    a small δ walks slowly to a good place. Absolute loss pulls just as hard at the end as at the
    start, so it never settles. Squared loss pulls harder the further it misses, so above one
    particular rate each overshoot is larger than the last. Raw powers of time are so alike that
    even just below that rate, it needs more epochs than this page allows.

    **This assumes** the plainest optimiser: all the data in every step, a fixed rate, and a cubic
    in raw powers of time. Centring the data, or a decaying rate, would change the journey but not
    the optimum.
"""

PRESETS = {
    "δ = 0.1: bad loss or unfinished run?": "delta=0.1",
    "Absolute loss never settles": "lr=1",
    "Squared loss diverges": "lr=1.4",
    "Even Huber overshoots": "lr=2",
}

LESSON = Lesson(
    path="training",
    menu="Training",
    title="Learning rate",
    lede="What the loss wants is one thing. What the optimiser reached is another.",
    scene=replace(TRAINING, presets=PRESETS),
    questions=(
        Question(
            "With δ = 0.1 the trained curve ends far below the data. What went wrong?",
            "delta=0.1",
            {
                "The loss: its best curve is bad too": lambda f: f["huber"]["wanted"] > 1,
                "The training: it has not got there yet": (
                    lambda f: f["huber"]["wanted"] <= 1 and f["huber"]["status"] == "unfinished"
                ),
            },
            "The run is {huber[reached]:.1f} from the truth, but this loss's optimum is only "
            "{huber[wanted]:.3f} from it. A gradient capped at δ makes for short steps.",
        ),
        Question(
            "At learning rate 1, which curve is still jumping about in the last epochs?",
            "lr=1",
            {
                "Squared": lambda f: f["squared"]["status"] == "oscillating",
                "Absolute": lambda f: f["absolute"]["status"] == "oscillating",
                "Huber": lambda f: f["huber"]["status"] == "oscillating",
            },
            "Absolute loss's pull does not fade near the optimum, so its curve moves by "
            "{absolute[wobble]:.2f} while Huber's moves by {huber[wobble]:.4f}.",
        ),
        Question(
            "Raise the learning rate to 1.4. Which run flies off the chart?",
            "lr=1.4",
            {
                "Squared": lambda f: f["squared"]["status"] == "diverged",
                "Absolute": lambda f: f["absolute"]["status"] == "diverged",
                "Huber": lambda f: f["huber"]["status"] == "diverged",
            },
            "Above a rate of {limit:.3f}, each of squared loss's steps overshoots by more than the "
            "last. The other two have capped gradients, so their steps cannot grow.",
        ),
    ),
    explanation=EXPLANATION,
    details=(Details("The numbers behind the runs", TABLES),),
    losses=lambda settings: catalogue.labelled(catalogue.CLASSIC, settings),
    source=(gradient_descent,),
)
