"""The page's words and steps."""

from collections.abc import Callable
from dataclasses import replace

from lossviz.lessons.lesson import Details, Lesson
from lossviz.lessons.training.listings import LISTINGS
from lossviz.lessons.training.picture import TRAINING
from lossviz.losses import LOSSES
from lossviz.scene import catalogue
from lossviz.scene.steps import Choose, Facts, Step, Topic
from lossviz.training.loop import gradient_descent

EXPLANATION = """
    A loss only says where the best curve is. Gradient descent has to walk there: it starts with
    every coefficient at zero, and each **epoch**, one pass through the data, moves them by the
    learning rate times the gradient. The wide, faint curves are **what each loss wants**; the thin
    ones are **what descent reached**.

    Raw powers of time are so alike that [descent crawls](?rescale=0) along the valley between them.
    **Rescale x first** makes them uncorrelated and equal in size, which changes the journey but not
    the optimum.

    Huber's gradient is at most δ, so the curve's intercept climbs at most rate × δ in an epoch: a
    small δ walks slowly to a good place. MAE pulls just as hard at the end as at the start, so it
    never quite rests, and the higher the rate, the more it chatters. MSE pulls harder the further
    it misses, so above the marked rate each overshoot is larger than the last. At a high enough
    rate, [even Huber overshoots](?rescale=1&lr=2.5).

    **A use in deep learning.** A deep Q-network learns from its own noisy guesses of future reward,
    so a few of its errors are huge, and one of them can wreck a run. The 2015 *Nature* paper clips
    the error to ±1 in each update, which is Huber loss with δ = 1.

    **This assumes** the plainest optimiser: all the data in every step, and a fixed rate. One
    yardstick judges all three runs: a fifth of the noise of 0.3°. A distance is a root mean square
    at the readings, and a wobble is from peak to peak.
"""


def _whose_run(status: str) -> Choose:
    def test(name: str) -> Callable[[Facts], bool]:
        return lambda facts: facts[name]["status"] == status

    return Choose({f"{LOSSES[name].label}'s": test(name) for name in catalogue.CLASSIC})


STEPS = (
    Step(
        "rescale=1",
        "Gradient descent moves each curve a step at a time, and the learning rate sets the size "
        "of the steps. At five times this rate, whose curve will never come to rest?",
        _whose_run("oscillating"),
        do="Raise the learning rate to 0.25, and watch Wobble.",
        change="lr=0.25",
        why="MAE pulls as hard near the minimum as far from it, so its curve keeps moving by "
        "{absolute[wobble]:.2f}°. The other two pulls fade as the misses shrink.",
        plot="wobble",
    ),
    Step(
        "lr=1",
        "Raise the rate past the red mark. Whose curve will fly off the chart?",
        _whose_run("diverged"),
        do="Raise the learning rate to 1.4.",
        change="lr=1.4",
        why="Above a rate of {limit:.3f}, each of MSE's steps overshoots by more than the last: it "
        "diverges. The other two have capped gradients, so their steps cannot grow.",
    ),
    Step(
        "delta=0.1&view=full",
        "With δ = 0.1, Huber's trained curve ends far below the data. What went wrong?",
        Choose(
            {
                "The loss: its best curve is bad too": lambda f: f["huber"]["wanted"] > 1,
                "The training: it has not got there yet": lambda f: f["huber"]["wanted"] <= 1,
            }
        ),
        do="Raise the learning rate to 1.",
        change="lr=1",
        why="The loss's best curve is only {huber[wanted]:.2f}° from the true one. A gradient "
        "capped at δ makes for short steps, so the run was simply unfinished.",
    ),
)

TOPIC = Topic(
    "Learning rate",
    "Does training reach the curve that the loss wants?",
    6,
    STEPS,
    "A bad fit may come from the training, and not from the loss. Too low a rate is slow. At too "
    "high a rate MSE diverges, and at any fixed rate MAE keeps wobbling.",
    EXPLANATION,
)

LESSON = Lesson(
    path="training",
    title=TOPIC.title,
    lede="What the loss wants is one thing. What gradient descent reaches is another.",
    scene=replace(TRAINING, topics=(TOPIC,)),
    details=(Details("The numbers behind the runs", LISTINGS),),
    losses=lambda settings: catalogue.by_title(catalogue.CLASSIC, settings),
    source=lambda _: (gradient_descent,),
)
