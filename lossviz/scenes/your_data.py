"""Any of the losses, fitted to a visitor's own data."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lossviz.fitting import Fit, fit
from lossviz.losses import LOSSES
from lossviz.scenes import catalogue, linked, sources
from lossviz.scenes.controls import Choice, Control, Count, Settings, Several, Switch, Text
from lossviz.scenes.frame import Frame, Mark, Plot, Readout, number
from lossviz.scenes.points import Points, touch_controls
from lossviz.scenes.scene import Scene
from lossviz.scenes.sources import Source

FITTABLE = catalogue.labels(name for name, loss in LOSSES.items() if loss.shape != "step")
LINE_ENDS = (-1, -2)


def data_controls(settings: Settings) -> Iterator[Control]:
    yield Text("upload", "Upload", "", _check_token, place="hidden", private=True)
    offered = {**sources.BUILT_IN, "own": "Yours"} if settings["upload"] else sources.BUILT_IN
    default = "own" if settings["upload"] else "thermostat"
    yield Choice("data", "Data", default, offered, restarts=True, carry=same_losses)
    # Settings for an upload stay out of the link: they say something about it, and suit no other.
    for control in _fit_controls(settings):
        yield replace(control, private=True) if settings["data"] == "own" else control


def _check_token(token: str) -> None:
    if token:
        sources.uploaded(token)


def same_losses(settings: Settings) -> dict[str, str]:
    return {"losses": ",".join(settings["losses"])}


def _fit_controls(settings: Settings) -> Iterator[Control]:
    data = source(settings)
    yield Several("losses", "Losses", ["squared", "huber", "pinball"], FITTABLE)
    yield from catalogue.sliders(settings["losses"], data.noise)
    yield Count("degree", "Degree", data.degree, range(data.most_degree + 1))
    chosen = catalogue.labels(settings["losses"])
    judge = robust_name(settings) if robust_name(settings) in chosen else settings["losses"][0]
    yield Choice("judge", "Score and mark points under", judge, chosen, place="more")
    yield Choice("view", "View", "auto", {"auto": "Zoomed", "full": "Full"}, place="more")
    yield Switch("line", "Place your own line", False)
    yield from touch_controls()


def source(settings: Settings) -> Source:
    if settings["data"] == "own":
        return sources.uploaded(settings["upload"])
    return sources.built_in(settings["data"])


def robust_name(settings: Settings) -> str:
    robust = [name for name in settings["losses"] if LOSSES[name].robustness]
    return max(robust, key=lambda name: LOSSES[name].robustness, default="huber")


def fitted(settings: Settings) -> tuple[Points, dict[str, Fit]]:
    points = source(settings).points(settings["degree"], settings["edits"])
    return points, {name: points.fit(catalogue.make(name, settings)) for name in settings["losses"]}


def draw(settings: Settings) -> Frame:
    data, (points, fits) = source(settings), fitted(settings)
    judge, count = fits[settings["judge"]], len(points.x)
    judge_label = catalogue.make(settings["judge"], settings).title
    plot = Plot("Fitted curves", data.x_axis, data.y_axes[settings["view"]])
    span = data.y_axes["full"].high - data.y_axes["full"].low
    axes = linked.compressed_axes(data.noise, max(span, 20 * data.noise), fits.keys())
    plots = {"fit": plot, **linked.loss_plots({n: each.loss for n, each in fits.items()}, *axes)}
    shown = _mark_points(plots, data, points, judge, settings)

    x = np.linspace(*points.basis.span, 150) if count > 1 else plot.x.grid()
    scores = {
        name: judge.loss.value(linked.residuals(points, each)).mean() for name, each in fits.items()
    }
    readouts = []
    for row, (name, each) in enumerate(fits.items()):
        label = catalogue.make(name, settings).title
        plot.curve(name, x, each.predict(x), label, row)
        readouts.append(Readout(label, number(scores[name]), f"mean {judge_label} loss", name))
    if settings["line"]:
        readouts.append(_your_line(plot, points, judge, settings["degree"]))
    if settings["pulls"]:
        far = linked.outliers(points.fit(catalogue.make(robust_name(settings), settings)))
        readouts.append(
            linked.mark_pulls(plot, points, judge, far, shown[:: len(shown) // 300 + 1])
        )
    linked.mark_focus(plots, points, judge, settings["focus"])

    plot.description = f"{data.y_name} against {data.x_name}, with one curve for each loss."
    plots["penalty"].description = f"Each loss's penalty, with the {judge_label} fit's residuals."
    plots["gradient"].description = f"Each loss's gradient, with the {judge_label} fit's residuals."
    used = f"all {count:,} points" if count > 1 else "the one point"
    sentence = f"Each curve is fitted to {used}, and scored by its mean {judge_label} loss."
    if len(shown) < count:
        sentence += f" The plot draws {len(shown):,}: it thins dense patches, and hides no outlier."
    if rough := [LOSSES[name].label for name, each in fits.items() if not each.loss.convex]:
        sentence += f" For {' and '.join(rough)} (not convex) it is the best minimum found."
    facts = (
        {name: each.coefficients for name, each in fits.items()} if count < sources.DENSE else {}
    )
    return Frame(plots, readouts, sentence + linked.shortfall(fits), facts, points.editing(plot))


def _mark_points(
    plots: dict[str, Plot], data: Source, points: Points, judge: Fit, settings: Settings
) -> np.ndarray:
    """Draw the observations, and give the positions of those drawn on the fit plot."""
    if len(data.x) <= sources.DENSE:
        shown = np.arange(len(points.x))
        linked.mark_points(
            plots, points, judge, ("dots", "data" + " small" * (len(shown) > 100), shown)
        )
        return shown
    visible = data.visible(settings["degree"], settings["view"])
    edited = np.array(list(points.edits), dtype=np.intp)
    still, moved = (
        np.flatnonzero(np.isin(points.ids, ids, kind="table"))
        for ids in (np.setdiff1d(visible, edited), edited)
    )
    plots["fit"].dots("data cloud", points.x[still], points.y[still], points.ids[still])
    linked.mark_points(plots, points, judge, ("dots", "data", moved))
    # On the loss curves, dots closer than a 150th of the axis would only cover each other.
    slots = (plots["penalty"].x.place(judge.residuals[still]).clip(0, 1) * 150).astype(np.intp)
    spaced = still[np.unique(slots, return_index=True)[1]]
    curves = {name: plots[name] for name in ("penalty", "gradient")}
    linked.mark_points(curves, points, judge, ("dots", "data small", spaced))
    return np.append(still, moved)


def _your_line(plot: Plot, points: Points, judge: Fit, degree: int) -> Readout:
    ends = []
    for end, share in zip(LINE_ENDS, (0.2, 0.8), strict=True):
        x, y = points.edits.get(end) or (None, None)
        ends.append(
            (plot.x.share(share) if x is None else x, plot.y.share(0.5) if y is None else y)
        )
    (x0, y0), (x1, y1) = ends
    slope = (y1 - y0) / (x1 - x0) if x1 != x0 else 0.0
    grid = plot.x.grid()
    plot.add("line", "yours", grid, y0 + slope * (grid - x0))
    plot.marks.append(Mark("halos", "yours", [x0, x1], [y0, y1], ids=np.array(LINE_ENDS)))
    score = judge.loss.value(y0 + slope * (points.x - x0) - points.y).mean()
    best = judge if degree == 1 else fit(points.x, points.y, judge.loss, int(np.ptp(points.x) > 0))
    return Readout("Your line", number(score), f"best line {number(best.objective)}", "yours")


YOUR_DATA = Scene("your-data", data_controls, draw, slow=True)
