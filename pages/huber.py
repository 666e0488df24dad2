"""The landing page: Huber loss beside squared and absolute loss."""

import numpy as np
import streamlit as st

from lossviz.scenes import catalogue, luck
from lossviz.scenes.controls import DELTAS, Settings
from lossviz.scenes.frame import number
from lossviz.scenes.huber import HUBER, suggested_delta
from lossviz.scenes.samples import sample
from lossviz.scenes.sweep import SWEEP
from lossviz.ui import state
from lossviz.ui.lesson import Lesson, Question
from lossviz.ui.page import show
from lossviz.ui.panel import live_panel, still_panel
from lossviz.ui.table import fixed, table

FAR_POINT = "data=ramp&edits=12_10_2"
REAL = "real=1&spikes=12&view=full"

EXPLANATION = """
    Huber loss is a parabola within δ and a straight line beyond, and the two meet with equal
    value and slope. So a point inside the band pulls in proportion to its miss, as under squared
    loss, and a point outside pulls with δ however far away it is. Every curve here is the **exact
    minimum** of its loss. Whether training gets there is the next page's subject.

    Choose δ about the size of the noise you trust, in the units of y. *Suggest δ* measures the
    noise and multiplies it by 1.345, which keeps 95% of squared loss's efficiency on normal noise.
    A huge δ gives squared loss again, and a tiny one gives nearly the absolute fit.

    **This assumes** that the far points are faults and not signal, that they are a minority, that
    they are far in y and not in x, and that the polynomial can follow the truth. The scenes
    break the first three. Distances are root mean squares, and the "truth" is
    known only because this data is synthetic.
"""

LESSON = Lesson(
    path="pages/huber.py",
    title="Huber loss",
    lede="Square the small misses. Cap the pull of the large ones.",
    scene=HUBER,
    layout=lambda _: '"fit penalty" 1fr "fit gradient" 1fr / 3fr 2fr',
    lead=("delta",),
    links={
        "One point far out in x": FAR_POINT,
        "Same data, other units": "units=100",
        "More than half spiked": "spikes=35&view=full",
        "The spikes were real": REAL,
    },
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
    losses=lambda settings: catalogue.labelled(catalogue.CLASSIC, settings),
)


def suggest(_: Settings) -> None:
    def apply() -> None:
        ideal = suggested_delta(state.current(HUBER))
        if (delta := min(max(ideal, DELTAS[0]), DELTAS[-1])) != ideal:
            st.toast(f"The noise asks for δ = {ideal:g}, but the slider ends at {delta:g}.")
        state.change(HUBER, {"delta": str(delta)})

    st.button("Suggest δ", on_click=apply)


def details(settings: Settings) -> None:
    sweep, spikes = st.columns([3, 2], gap="large")
    with sweep.container(key="sweep"):
        live_panel(SWEEP, settings, '"sweep" 1fr / 1fr')
    with spikes:
        spike_table(settings)
    was_it_luck(settings)


def spike_table(settings: Settings) -> None:
    drawn, losses = sample(settings), catalogue.labelled(catalogue.CLASSIC, settings)
    residuals = [drawn.points.fit(loss).residuals for loss in losses.values()]
    rows = [
        [drawn.points.ids[i], *(fixed(each[i]) for each in residuals)]
        for i in np.flatnonzero(drawn.spiked)
    ]
    table("Residuals at the spikes" + ": there are none" * (not rows), ["Index", *losses], rows)


@st.fragment
def was_it_luck(settings: Settings) -> None:
    st.header("Was it luck?", anchor=False)
    st.markdown(
        "One sample proves little. Draw fresh ones, and count the wins. Then press "
        "*Suggest δ* and try again: Huber's edge depends on a δ that suits the noise."
    )
    if st.button(f"Refit on {number(luck.SAMPLES)} fresh samples"):
        bar, distances = st.progress(0.0), []
        for count, each in enumerate(luck.resample(settings), start=1):
            distances.append(each)
            if count % 20 == 0:
                bar.progress(count / luck.SAMPLES, f"{count} of {luck.SAMPLES} samples")
        with st.container(key="luck"):
            still_panel(luck.draw(np.array(distances), settings["real"]), '"luck" 1fr / 1fr')


if __name__ == "__main__":
    show(LESSON, side=suggest, below=details)
