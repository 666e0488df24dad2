"""What each loss wants, beside what gradient descent reached."""

import numpy as np
import streamlit as st

from lossviz.losses import Huber, Loss
from lossviz.scenes import catalogue
from lossviz.scenes.controls import Settings
from lossviz.scenes.frame import number
from lossviz.scenes.training import TRAINING, readings, trace
from lossviz.training.loop import gradient_descent
from lossviz.training.run import Run, rms
from lossviz.ui.lesson import Lesson, Question
from lossviz.ui.page import show
from lossviz.ui.table import fixed, table

SWEPT = (0.1, 1, 5, 50)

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

LESSON = Lesson(
    path="pages/training.py",
    title="Learning rate",
    lede="What the loss wants is one thing. What the optimiser reached is another.",
    scene=TRAINING,
    layout=lambda _: (
        '"fit loss gradient" 1fr "fit zoom zoom" minmax(0, 0.6fr) "rate zoom zoom" 4.6em'
        " / 2.2fr 1fr 1fr"
    ),
    lead=("lr",),
    links={
        "δ = 0.1: bad loss or unfinished run?": "delta=0.1",
        "Absolute loss never settles": "lr=1",
        "Squared loss diverges": "lr=1.4",
        "Even Huber overshoots": "lr=2",
    },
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
    losses=lambda settings: catalogue.labelled(catalogue.CLASSIC, settings),
    source=(gradient_descent,),
)


def tables(settings: Settings) -> None:
    data = readings(settings["spikes"], settings["seed"])[0]
    spikes, offset = data.outliers, data.y - data.truth(data.x)

    def run(loss: Loss) -> Run:
        whole = trace(settings["spikes"], settings["seed"], loss, settings["lr"])
        return whole.run.until(settings["epoch"])

    def cell(value: float, decimals: int) -> str:
        return fixed(value, decimals) if abs(value) < 1e6 else "diverged"

    runs = {n: run(loss) for n, loss in catalogue.labelled(catalogue.CLASSIC, settings).items()}
    at_spikes = [[i, *(cell(each.residuals()[i], 2) for each in runs.values())] for i in spikes]
    sweep = []
    for delta in SWEPT:
        huber = run(Huber(delta))
        both = huber.residuals(), huber.optimum.residuals
        means = [cell(float(np.mean(r[spikes])), 2) if len(spikes) else "none" for r in both]
        sweep.append([number(delta), *means, *(cell(rms(r + offset), 3) for r in both)])
    columns = ["Mean spike residual: run", "optimum", "Distance from truth: run", "optimum"]
    with st.container(horizontal=True, gap="large"):
        table(
            f"Residuals at the spikes, at epoch {settings['epoch']:,}", ["Index", *runs], at_spikes
        )
        table("Huber's run and optimum, for four δ", ["δ", *columns], sweep)


if __name__ == "__main__":
    show(LESSON, below=tables)
