"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.lesson import Details, Lesson, Question
from lossviz.lessons.training.listings import LISTINGS
from lossviz.lessons.training.picture import TRAINING
from lossviz.scene import catalogue
from lossviz.training.loop import gradient_descent

EXPLANATION = """
    A loss only says where the best curve is. Gradient descent has to walk there: it starts with
    every coefficient at zero, and each epoch moves them by the learning rate times the gradient.
    The wide, faint curves are **what each loss wants**; the thin ones are **what descent reached**.

    Raw powers of time are so alike that descent crawls along the valley between them. **Rescale x
    first** makes them uncorrelated and equal in size, which changes the journey but not the
    optimum.

    Huber's gradient is at most δ, so the curve's intercept climbs at most rate × δ in an epoch: a
    small δ walks slowly to a good place. Absolute loss pulls just as hard at the end as at the
    start, so it never quite rests, and the higher the rate, the more it chatters. Squared loss
    pulls harder the further it misses, so above the marked rate each overshoot is larger than the
    last.

    **A use in deep learning.** A deep Q-network learns from its own noisy guesses of future reward,
    so a few of its errors are huge, and one of them can wreck a run. The 2015 *Nature* paper clips
    the error to ±1 in each update, which is Huber loss with δ = 1.

    **This assumes** the plainest optimiser: all the data in every step, and a fixed rate. One
    yardstick judges all three runs: a fifth of the noise of 0.3°. A distance is a root mean square
    at the readings, and a wobble is from peak to peak.
"""

PRESETS = {
    "Absolute loss chatters": "rescale=1&lr=0.25",
    "Raw x: a slow crawl": "rescale=0",
    "δ = 0.1: bad loss or unfinished run?": "delta=0.1&view=full",
    "Squared loss diverges": "lr=1.4",
    "Even Huber overshoots": "rescale=1&lr=2.5",
}

LESSON = Lesson(
    path="training",
    group="Learning from it",
    menu="Training",
    title="Learning rate",
    lede="What the loss wants is one thing. What the optimiser reached is another.",
    scene=replace(TRAINING, presets=PRESETS),
    questions=(
        Question(
            "With δ = 0.1 the trained curve ends far below the data. What went wrong?",
            "delta=0.1&view=full",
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
            "With raw x and a rate of 1, which curve is still jumping about in the last epochs?",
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
            "With raw x, raise the rate to 1.4. Which run flies off the chart?",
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
    details=(Details("The numbers behind the runs", LISTINGS),),
    losses=lambda settings: catalogue.by_title(catalogue.CLASSIC, settings),
    source=lambda _: (gradient_descent,),
)
