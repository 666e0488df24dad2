"""Huber loss beside squared and absolute loss, on data with spikes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lossviz.fitting import noise_level
from lossviz.lessons.huber.model import RECIPES, Sample, sample
from lossviz.losses import LOSSES, Absolute, Huber
from lossviz.losses.parameters import DELTA
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Count, Settings, Slider, Switch, Texts
from lossviz.scene.edits import Canvas, edit, in_focus, point_controls
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import FIT_LAYOUT, compressed_axes, linear_axes, loss_plots
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.point_marks import mark_focus, mark_points, mark_pulls, shortfall
from lossviz.scene.scene import Gesture, Scene, seed_control
from lossviz.scene.stops import DELTAS, significant
from lossviz.scene.text import counted, number

VIEWS = {"auto": "Standard", "close": "Close-up", "full": "Full"}


def huber_controls(settings: Settings) -> Iterator[Control]:
    labels = {name: recipe.label for name, recipe in RECIPES.items()}
    yield Choice("data", "Data", "thermostat", labels, restarts=True)
    recipe = RECIPES[settings["data"]]
    yield Slider("delta", DELTA.label, recipe.delta, DELTAS)
    yield Count("spikes", "Spike count", *recipe.spikes)
    yield Slider("size", "Spike size", *recipe.size)
    yield Slider("noise", "Noise σ", *recipe.noise)
    yield Choice("view", "View", "auto", VIEWS)
    yield Choice("units", "Units of y", "1", {"1": "As measured", "100": "× 100"}, place="more")
    yield Switch("real", "The spikes were real demand", False, place="more")
    yield seed_control(recipe.seed)
    yield from point_controls()


def draw(settings: Settings) -> Frame:
    sampled, delta = sample(settings), settings["delta"]
    points = sampled.points
    losses = {name: catalogue.make(name, settings) for name in catalogue.CLASSIC}
    fits = {name: points.fit(loss) for name, loss in losses.items()}
    huber = fits["huber"]
    beyond = np.abs(huber.residuals) > delta

    y_axis, residual_axes = _axes(sampled, settings["view"])
    plot = Plot("Fitted curves", sampled.recipe.x, y_axis)
    x = plot.x.grid(70)
    rows = points.basis.at(x)
    curves = {name: fit.weights.dot(rows) + fit.level for name, fit in fits.items()}
    baseline = "baseline" if settings["real"] else "truth"
    plot.between("band", x, curves["huber"] - delta, curves["huber"] + delta, "±δ")
    plot.add("line", "truth", x, points.scale * sampled.data.truth(x), baseline)
    for row, (name, curve) in enumerate(curves.items()):
        plot.curve(name, x, curve, LOSSES[name].label, row)
    plot.legend += [("dots", "data", "within δ"), ("crosses", "beyond", "beyond δ")]
    plots = {"fit": plot, **loss_plots(losses, *residual_axes)}
    for each in plots["penalty"], plots["gradient"]:
        each.band("band", -delta, delta)
    plots["penalty"].text("huber", delta, plots["penalty"].y.share(0.8), f"δ = {number(delta)}")

    distances = {name: sampled.distance(fit) for name, fit in fits.items()}
    bills = {name: sampled.bill(fit) for name, fit in fits.items()}
    scores, note = (bills, "average bill") if settings["real"] else (distances, "from the truth")
    readouts = [Readout(LOSSES[n].label, number(scores[n]), note, n) for n in fits]
    count = int(beyond.sum())
    readouts.append(Readout("Clipped", f"{beyond.mean():.0%}", f"{count} of {len(beyond)} points"))
    if settings["pulls"]:
        readouts.append(mark_pulls(plot, points, huber, sampled.far_off))
    mark_points(plots, points, huber, ("dots", "data", ~beyond), ("crosses", "beyond", beyond))
    mark_focus(plots, points, huber, in_focus(settings))

    plot.description = f"{len(beyond)} readings, the truth, and the best curve for each loss."
    plots["penalty"].description = f"Huber's penalty is a parabola up to {delta:g}, then a line."
    plots["gradient"].description = f"Huber's gradient is capped at ±{delta:g}."
    facts = {**distances, "bills": bills, "clipped": count, "count": len(beyond)}
    facts["spikes"] = settings["spikes"]
    sentence = _sentence(settings, sampled, facts) + shortfall(fits)
    return Frame(plots, readouts, sentence, facts, FIT_LAYOUT, editable=True)


def suggest(settings: Settings) -> Texts:
    ideal = significant(1.345 * noise_level(sample(settings).points.fit(Absolute())), 2)
    delta = min(max(ideal, DELTAS[0]), DELTAS[-1])
    notice = f"The noise asks for δ = {ideal:g}, but the slider ends at {delta:g}."
    return {"delta": str(delta), "notice": notice if delta != ideal else ""}


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    sampled = sample({**settings, "edits": ""})
    y_axis = Axis(
        "", *(sampled.recipe.whole if settings["view"] == "full" else sampled.recipe.zoomed)
    )
    return edit(settings, gesture, Canvas(sampled.data.x, sampled.data.y, sampled.recipe.x, y_axis))


def _axes(sampled: Sample, view: str) -> tuple[Axis, tuple[Axis, Axis, Axis]]:
    recipe, scale = sampled.recipe, sampled.points.scale
    low, high = recipe.whole if view == "full" else recipe.zoomed
    y = Axis(recipe.y_title + (" × 100" if scale != 1 else ""), low * scale, high * scale)
    if view == "auto":
        return y, compressed_axes(0.5, 120 * scale)
    reach = scale * (high - low if view == "full" else 3 * recipe.delta)
    return y, linear_axes(reach, reach**2 / 2, reach)


def _sentence(settings: Settings, sampled: Sample, facts: dict[str, Any]) -> str:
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
    followed = sampled.far_off & (
        np.abs(sampled.points.fit(Huber(settings["delta"])).residuals) < sampled.offsets / 2
    )
    leverage = sampled.points.basis.leverage
    if (followed & (leverage > 0.8)).any():
        return (
            f"One point, alone in x, has a long lever: a capped pull is enough to drag Huber's "
            f"curve {huber} from the truth. Squared loss's is {squared} from it."
        )
    if followed.sum() > 0.1 * len(followed):
        return (
            f"Huber has broken down, {huber} from the truth: its curve goes more than halfway "
            f"to {followed.sum()} of the {sampled.far_off.sum()} outliers."
        )
    return (
        f"With δ = {delta}, Huber caps the pull of {counted(clipped, 'point')} beyond the band: "
        f"its curve is {huber} from the truth, and squared loss's is {squared}."
    )


HUBER = Scene(
    "huber",
    huber_controls,
    draw,
    lead=("delta",),
    buttons={"Suggest δ": suggest},
    on_gesture=on_gesture,
)
