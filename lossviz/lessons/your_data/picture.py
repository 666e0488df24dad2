"""Any of the losses, fitted to a visitor's own data."""

import numpy as np

from lossviz.fitting import Fit, fit
from lossviz.lessons.your_data.controls import data_controls, fitted, robust_name, score, source
from lossviz.lessons.your_data.model import DENSE, Source
from lossviz.losses import LOSSES
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings, Texts
from lossviz.scene.edits import Canvas, edit, in_focus
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import FIT_LAYOUT, loss_axes, loss_plots
from lossviz.scene.plot import Axis, Mark, Plot
from lossviz.scene.point_marks import mark_focus, mark_points, mark_pulls, outliers, shortfall
from lossviz.scene.points import Points
from lossviz.scene.scene import Gesture, Scene
from lossviz.scene.text import number

LINE_ENDS = (-1, -2)


def draw(settings: Settings) -> Frame:
    data, (points, fits) = source(settings), fitted(settings)
    judge, count = fits[settings["judge"]], len(points.x)
    judge_label = catalogue.make(settings["judge"], settings).title
    plot = Plot("Fitted curves", data.x_axis, data.y_axes[settings["view"]])
    reach, powers = 8 * data.noise, {each.loss.power for each in fits.values()}
    axes = loss_axes(
        reach, max(reach**p / p for p in powers), 1.1 * max(reach ** (p - 1) for p in powers)
    )
    plots = {
        "fit": plot,
        **loss_plots({n: each.loss for n, each in fits.items()}, axes, len(fits) < 5),
    }
    shown = _mark_points(plots, data, points, judge, settings)

    x = np.linspace(*points.basis.span, 150) if count > 1 else plot.x.grid()
    scores = {name: score(points, each, judge.loss) for name, each in fits.items()}
    readouts = []
    for row, (name, each) in enumerate(fits.items()):
        label = catalogue.make(name, settings).title
        plot.curve(name, x, each.predict(x), label, near=0.9 - 0.3 * row)
        readouts.append(Readout(label, number(scores[name]), f"mean {judge_label} loss", name))
    if settings["line"]:
        readouts.append(_your_line(plot, points, judge, settings["degree"]))
    if settings["pulls"]:
        far = outliers(points.fit(catalogue.make(robust_name(settings), settings)))
        readouts.append(mark_pulls(plot, points, judge, far, shown[:: len(shown) // 300 + 1]))
    mark_focus(plots, points, judge, in_focus(settings))

    plot.description = f"{data.y_name} against {data.x_name}, with one curve for each loss."
    plots["penalty"].description = f"Each loss's penalty, with the {judge_label} fit's residuals."
    plots["gradient"].description = f"Each loss's gradient, with the {judge_label} fit's residuals."
    used = f"all {count:,} points" if count > 1 else "the one point"
    sentence = f"Each curve is fitted to {used}, and scored by its mean {judge_label} loss."
    if len(shown) < count:
        sentence += f" The plot draws {len(shown):,}: it thins dense patches, and hides no outlier."
    if rough := [LOSSES[name].label for name, each in fits.items() if not each.loss.convex]:
        sentence += f" For {' and '.join(rough)} (not convex) it is the best minimum found."
    facts = {name: each.coefficients for name, each in fits.items()} if count < DENSE else {}
    return Frame(
        plots,
        readouts,
        sentence + shortfall(fits),
        facts,
        FIT_LAYOUT,
        editable=True,
        notice=data.note,
    )


def _mark_points(
    plots: dict[str, Plot], data: Source, points: Points, judge: Fit, settings: Settings
) -> np.ndarray:
    """Draw the observations, and give the positions of those drawn on the fit plot."""
    if len(data.x) <= DENSE:
        shown = np.arange(len(points.x))
        mark_points(plots, points, judge, ("dots", "data" + " small" * (len(shown) > 100), shown))
        return shown
    visible = data.visible(settings["degree"], settings["view"])
    edited = np.array(list(points.edits), dtype=np.intp)
    still, moved = (
        np.flatnonzero(np.isin(points.ids, ids, kind="table"))
        for ids in (np.setdiff1d(visible, edited), edited)
    )
    plots["fit"].dots("data cloud", points.x[still], points.y[still], points.ids[still])
    mark_points(plots, points, judge, ("dots", "data", moved))
    # On the loss curves, dots closer than a 150th of the axis would only cover each other.
    slots = (plots["penalty"].x.place(judge.residuals[still]).clip(0, 1) * 150).astype(np.intp)
    spaced = still[np.unique(slots, return_index=True)[1]]
    curves = {name: plots[name] for name in ("penalty", "gradient")}
    mark_points(curves, points, judge, ("dots", "data small", spaced))
    return np.append(still, moved)


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    data = source(settings)
    axes = data.x_axis, data.y_axes[settings["view"]]
    return edit(settings, gesture, Canvas(data.x, data.y, *axes, _line_ends(*axes)))


def _line_ends(x: Axis, y: Axis) -> dict[int, tuple[float, float]]:
    """Where the handles of your line start."""
    return {
        end: (x.share(share), y.share(0.5))
        for end, share in zip(LINE_ENDS, (0.2, 0.8), strict=True)
    }


def _your_line(plot: Plot, points: Points, judge: Fit, degree: int) -> Readout:
    ends = []
    for end, (first_x, first_y) in _line_ends(plot.x, plot.y).items():
        x, y = points.edits.get(end) or (None, None)
        ends.append((first_x if x is None else x, first_y if y is None else y))
    (x0, y0), (x1, y1) = ends
    slope = (y1 - y0) / (x1 - x0) if x1 != x0 else 0.0
    grid = plot.x.grid()
    plot.add("line", "yours", grid, y0 + slope * (grid - x0))
    plot.marks.append(Mark("halos", "yours", [x0, x1], [y0, y1], ids=np.array(LINE_ENDS)))
    score = judge.loss.value(y0 + slope * (points.x - x0) - points.y).mean()
    best = judge if degree == 1 else fit(points.x, points.y, judge.loss, int(np.ptp(points.x) > 0))
    return Readout("Your line", number(score), f"best line {number(best.objective)}", "yours")


YOUR_DATA = Scene(
    "your-data",
    data_controls,
    draw,
    lead=("delta", "tau", "c", "alpha", "degree"),
    on_gesture=on_gesture,
)
