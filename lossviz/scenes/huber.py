"""Huber loss beside squared and absolute loss, on data with spikes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lossviz.fitting import suggest_delta
from lossviz.losses import LOSSES, Huber, Squared
from lossviz.scenes import catalogue, controls, linked
from lossviz.scenes.controls import (
    DELTA_LABEL,
    DELTAS,
    Choice,
    Control,
    Count,
    Settings,
    Slider,
    Switch,
    significant,
)
from lossviz.scenes.frame import Axis, Frame, Plot, Readout, counted, number
from lossviz.scenes.points import touch_controls
from lossviz.scenes.samples import RECIPES, Sample, sample
from lossviz.scenes.scene import Scene

VIEWS = {"auto": "Standard", "close": "Close-up", "full": "Full"}


def huber_controls(settings: Settings) -> Iterator[Control]:
    labels = {name: recipe.label for name, recipe in RECIPES.items()}
    yield Choice("data", "Data", "thermostat", labels, restarts=True)
    recipe = RECIPES[settings["data"]]
    yield Slider("delta", DELTA_LABEL, recipe.delta, DELTAS)
    yield Count("spikes", "Spike count", *recipe.spikes)
    yield Slider("size", "Spike size", *recipe.size)
    yield Slider("noise", "Noise σ", *recipe.noise)
    yield Choice("view", "View", "auto", VIEWS)
    yield Choice("units", "Units of y", "1", {"1": "As measured", "100": "× 100"}, place="more")
    yield Switch("real", "The spikes were real demand", False, place="more")
    yield controls.seed(recipe.seed)
    yield from touch_controls()


def draw(settings: Settings) -> Frame:
    drawn, delta = sample(settings), settings["delta"]
    points = drawn.points
    losses = {name: catalogue.make(name, settings) for name in catalogue.CLASSIC}
    fits = {name: points.fit(loss) for name, loss in losses.items()}
    huber = fits["huber"]
    beyond = np.abs(huber.residuals) > delta

    y_axis, residual_axes = _axes(drawn, settings["view"])
    plot = Plot("Fitted curves", drawn.recipe.x, y_axis)
    x = plot.x.grid(70)
    rows = points.basis.at(x)
    curves = {name: fit.weights.dot(rows) + fit.level for name, fit in fits.items()}
    baseline = "baseline" if settings["real"] else "truth"
    plot.between("band", x, curves["huber"] - delta, curves["huber"] + delta, "±δ")
    plot.add("line", "truth", x, points.scale * drawn.drawn.truth(x), baseline)
    for row, (name, curve) in enumerate(curves.items()):
        plot.curve(name, x, curve, LOSSES[name].label, row)
    plot.legend += [("dots", "data", "within δ"), ("crosses", "beyond", "beyond δ")]
    plots = {"fit": plot, **linked.loss_plots(losses, *residual_axes)}
    for each in plots["penalty"], plots["gradient"]:
        each.band("band", -delta, delta)
    plots["penalty"].text("huber", delta, plots["penalty"].y.share(0.8), f"δ = {number(delta)}")

    distances = {name: drawn.distance(fit) for name, fit in fits.items()}
    bills = {name: Squared().value(fit.residuals).mean() for name, fit in fits.items()}
    scores, note = (bills, "average bill") if settings["real"] else (distances, "from the truth")
    readouts = [Readout(LOSSES[n].label, number(scores[n]), note, n) for n in fits]
    count = int(beyond.sum())
    readouts.append(Readout("Clipped", f"{beyond.mean():.0%}", f"{count} of {len(beyond)} points"))
    if settings["pulls"]:
        readouts.append(linked.mark_pulls(plot, points, huber, drawn.astray))
    linked.mark_points(
        plots, points, huber, ("dots", "data", ~beyond), ("crosses", "beyond", beyond)
    )
    linked.mark_focus(plots, points, huber, settings["focus"])

    plot.description = f"{len(beyond)} readings, the truth, and the best curve for each loss."
    plots["penalty"].description = f"Huber's penalty is a parabola up to {delta:g}, then a line."
    plots["gradient"].description = f"Huber's gradient is capped at ±{delta:g}."
    facts = {**distances, "bills": bills, "clipped": count, "count": len(beyond)}
    facts["spikes"] = settings["spikes"]
    sentence = _sentence(settings, drawn, facts) + linked.shortfall(fits)
    return Frame(plots, readouts, sentence, facts, points.editing(plot))


def suggested_delta(settings: Settings) -> float:
    points = sample(settings).points
    return significant(suggest_delta(points.x, points.y, len(points.basis.rows) - 1), 2)


def _axes(drawn: Sample, view: str) -> tuple[Axis, tuple[Axis, Axis, Axis]]:
    recipe, scale = drawn.recipe, drawn.points.scale
    low, high = recipe.whole if view == "full" else recipe.zoomed
    y = Axis(recipe.y_title + (" × 100" if scale != 1 else ""), low * scale, high * scale)
    if view == "auto":
        return y, linked.compressed_axes(0.5, 120 * scale)
    reach = scale * (high - low if view == "full" else 3 * recipe.delta)
    return y, linked.linear_axes(reach, reach**2 / 2, reach)


def _sentence(settings: Settings, drawn: Sample, facts: dict[str, Any]) -> str:
    delta, clipped = number(settings["delta"]), facts["clipped"]
    huber, squared = number(facts["huber"]), number(facts["squared"])
    if not clipped:
        return (
            f"Every residual is within δ = {delta}, so Huber is squared loss here: "
            f"the two curves coincide, {huber} from the truth."
        )
    if settings["real"]:
        bills = facts["bills"]
        return (
            f"If every reading is real and a miss costs ½r², ignoring the far ones is a mistake: "
            f"on these readings Huber's bill is {bills['huber'] / bills['squared'] - 1:.1%} higher."
        )
    followed = drawn.astray & (
        np.abs(drawn.points.fit(Huber(settings["delta"])).residuals) < drawn.offsets / 2
    )
    leverage = drawn.points.basis.leverage
    if (followed & (leverage > 0.8)).any():
        return (
            f"One point, alone in x, has a long lever: a capped pull is enough to drag Huber's "
            f"curve {huber} from the truth. Squared loss's is {squared} from it."
        )
    if followed.sum() > 0.1 * len(followed):
        return (
            f"Huber has broken down, {huber} from the truth: its curve goes more than halfway "
            f"to {followed.sum()} of the {drawn.astray.sum()} outliers."
        )
    return (
        f"With δ = {delta}, Huber caps the pull of {counted(clipped, 'point')} beyond the band: "
        f"its curve is {huber} from the truth, and squared loss's is {squared}."
    )


HUBER = Scene("huber", huber_controls, draw)
