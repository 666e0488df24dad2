"""Any of the losses, fitted to a visitor's own data."""

from functools import partial

import numpy as np
import streamlit as st

from lossviz.losses import LOSSES
from lossviz.scenes import catalogue, linked
from lossviz.scenes.controls import Settings
from lossviz.scenes.frame import counted, number
from lossviz.scenes.your_data import YOUR_DATA, fitted, robust_name, source
from lossviz.ui import exports, upload
from lossviz.ui.lesson import Lesson, Question
from lossviz.ui.page import show
from lossviz.ui.table import table

MOST_LISTED = 100
FAR_POINT = "data=leverage&losses=squared,huber,tukey,barron"

EXPLANATION = """
    Each curve is the polynomial with the least mean loss, fitted to every row. The sliders for δ
    and c are scaled to your data's noise.

    **Log-cosh** is Huber without the seam. **Expectile** is squared loss with pinball's unequal
    weights. **Tukey** stops pulling altogether beyond c. **Barron**'s α runs through squared loss
    (2), pseudo-Huber (1), Cauchy (0), Geman-McClure (−2) and Welsch (−∞), with δ as its scale.
    Tukey, and Barron below α = 1, are not convex and can have several minima. lossviz tries several
    fixed starts, and shows **the best minimum found**.

    **This assumes** that a polynomial suits the data. A distrusted point is only far from the
    curve: it may be a fault, or the most important row in the file.

    Your file stays in the server's memory, out of links and out of other visitors' reach, and is
    dropped about a minute after you leave or reload the page.
"""

LESSON = Lesson(
    path="pages/your_data.py",
    title="Your data",
    lede="Bring two columns, and see what each loss makes of them.",
    scene=YOUR_DATA,
    layout=lambda _: '"fit penalty" 1fr "fit gradient" 1fr / 3fr 2fr',
    lead=("delta", "tau", "c", "alpha", "degree"),
    links={
        "Losses that survive a far point": FAR_POINT,
        "Match the optimum by hand": "data=engel&losses=absolute&line=1",
        "Quantile or expectile?": "data=engel&losses=pinball,expectile&tau=0.9",
    },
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
    losses=lambda settings: catalogue.labelled(settings["losses"], settings),
)


def details(settings: Settings) -> None:
    points, named = fitted(settings)
    fits = {catalogue.make(name, settings).title: fit for name, fit in named.items()}
    scores = [
        [
            name,
            *(
                number(judge.loss.value(linked.residuals(points, fit)).mean(), 4)
                for judge in fits.values()
            ),
        ]
        for name, fit in fits.items()
    ]
    with st.container(horizontal=True, gap="large"):
        table("Mean loss of each fit (rows) under each loss (columns)", ["Fit", *fits], scores)
        distrusted(settings)
    note = "# x counts seconds since 1970 (UTC)\n" if source(settings).dates else ""
    equations = "\n".join(f"y = {fit.equation}  # {name}" for name, fit in fits.items())
    st.code(note + equations, wrap_lines=True)
    with st.container(horizontal=True):
        for label, make, name in (
            ("Data and fits as CSV", exports.csv, "lossviz.csv"),
            ("Python script", exports.script, "lossviz_fit.py"),
        ):
            st.download_button(label, partial(make, settings), name, on_click="ignore")


def distrusted(settings: Settings) -> None:
    name, data, points = robust_name(settings), source(settings), fitted(settings)[0]
    robust = points.fit(catalogue.make(name, settings))
    far = np.flatnonzero(linked.outliers(robust))
    worst = far[np.argsort(-np.abs(robust.residuals[far]), kind="stable")[:MOST_LISTED]]
    rows, x = exports.file_rows(data, points), exports.x_column(data, points)
    caption = f"{LOSSES[name].label} distrusts {counted(len(far), 'point')}"
    caption += ", over 3 noise levels away" + f" (the worst {MOST_LISTED})" * (
        len(far) > len(worst)
    )
    table(
        caption,
        ["Row", data.x_name, data.y_name, "Residual"],
        [
            [
                rows[i] or "added",
                x[i] if data.dates else f"{x[i]:.10g}",
                f"{points.y[i]:.10g}",
                number(robust.residuals[i], 4),
            ]
            for i in worst
        ],
    )


if __name__ == "__main__":
    show(LESSON, above=upload.chooser, below=details, downloads=True)
