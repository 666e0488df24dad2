"""Huber loss beside squared and absolute loss, on data with spikes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lossviz.fitting import Fit, suggest_delta
from lossviz.lessons.huber.model import RECIPES, Sample, sample
from lossviz.lessons.huber.seam import INSET_REACH, LARGEST, seam_plots
from lossviz.losses import LOSSES, Huber
from lossviz.losses.parameters import DELTA
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Count, Settings, Several, Slider, Switch, Texts
from lossviz.scene.edits import Canvas, edit, in_focus, point_controls
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import FIT_LAYOUT
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.point_marks import mark_focus, mark_points, mark_pulls, shortfall
from lossviz.scene.scene import Gesture, Scene, seed_control
from lossviz.scene.stops import DELTAS, significant
from lossviz.scene.text import counted, number, told_apart

BOTTOM_TO_TOP = ("squared", "huber", "absolute")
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
    yield Switch("joined", "Subtract δ/2 in the formula", True)
    yield Several("hide", "Hidden curves", [], catalogue.labels(catalogue.CLASSIC), place="hidden")
    yield Choice("units", "Units of y", "1", {"1": "As measured", "100": "× 100"}, place="more")
    yield Switch("real", "The spikes were real demand", False, place="more")
    yield seed_control(recipe.seed)
    yield from point_controls()


def draw(settings: Settings) -> Frame:
    sampled, delta = sample(settings), settings["delta"]
    points, recipe = sampled.points, sampled.recipe
    losses = {name: catalogue.make(name, settings) for name in catalogue.CLASSIC}
    fits = {name: points.fit(loss) for name, loss in losses.items()}
    huber = fits["huber"]
    beyond = np.abs(huber.residuals) > delta
    shown = [name for name in BOTTOM_TO_TOP if name not in settings["hide"]]

    plot = _fit_plot(settings, sampled, {name: fits[name] for name in shown})
    reach = points.scale * (
        recipe.views["full"][1] / 2 if settings["view"] == "full" else 3 * recipe.delta
    )
    on_show = {name: losses[name] for name in shown}
    plots = {"fit": plot, **seam_plots(on_show, delta, reach, huber.residuals, settings["joined"])}
    groups = [("dots", "data", ~beyond), ("crosses", "beyond", beyond)]
    size = " big" if len(beyond) < 20 else ""  # Among few points, each one matters.
    mark_points({"fit": plot}, points, huber, ("dots", f"data{size}", ~beyond), groups[1])
    is_true_huber = "huber" in shown and settings["joined"]
    if is_true_huber:
        if (
            delta > LARGEST * reach
        ):  # The inset has the points, but for those beyond even its range.
            groups = [("crosses", "beyond", np.abs(huber.residuals) > INSET_REACH * delta)]
        mark_points({name: plots[name] for name in ("penalty", "gradient")}, points, huber, *groups)
    mark_focus(plots if is_true_huber else {"fit": plot}, points, huber, in_focus(settings))

    distances = {name: sampled.distance(fit) for name, fit in fits.items()}
    bills = {name: sampled.bill(fit) for name, fit in fits.items()}
    readouts = _cards(settings, bills if settings["real"] else distances)
    count = int(beyond.sum())
    readouts.append(Readout("Clipped", f"{beyond.mean():.0%}", f"{count} of {len(beyond)} points"))
    if settings["pulls"]:
        readouts.append(mark_pulls(plot, points, huber, sampled.spiked | sampled.far_off))

    plot.description = f"{len(beyond)} readings, the truth, and the best curve for each loss."
    plots["penalty"].description = f"Huber's penalty is a parabola up to {delta:g}, then a line."
    plots["gradient"].description = f"Huber's gradient is capped at ±{delta:g}."
    facts = {**distances, "bills": bills, "clipped": count, "count": len(beyond)}
    facts["spikes"] = settings["spikes"]
    sentence = _sentence(settings, sampled, facts) + shortfall(fits)
    return Frame(plots, readouts, sentence, facts, FIT_LAYOUT, editable=True)


def _fit_plot(settings: Settings, sampled: Sample, fits: dict[str, Fit]) -> Plot:
    recipe, points, delta = sampled.recipe, sampled.points, settings["delta"]
    low, high = (points.scale * each for each in recipe.views[settings["view"]])
    y_title = recipe.y_title + (" × 100" if points.scale != 1 else "")
    plot = Plot("Fitted curves", recipe.x, Axis(y_title, low, high))
    plot.legend += [("dots", "data", "within δ"), ("crosses", "beyond", "beyond δ")]
    x = plot.x.grid(60)
    rows = points.basis.at(x)
    curves = {name: fit.weights.dot(rows) + fit.level for name, fit in fits.items()}
    if "huber" in curves:
        plot.between("band", x, curves["huber"] - delta, curves["huber"] + delta, "±δ")
    truth = points.scale * sampled.data.truth(x)
    plot.curve("truth", x, truth, "baseline" if settings["real"] else "truth", near=0.1)
    for (name, curve), near in zip(curves.items(), (0.33, 0.88, 0.6), strict=False):
        plot.curve(name, x, curve, LOSSES[name].label, near)
    return plot


def _cards(settings: Settings, scores: dict[str, float]) -> list[Readout]:
    """A click on one shows or hides its curve."""
    note, hidden = "average bill" if settings["real"] else "from the truth", set(settings["hide"])
    return [
        Readout(
            LOSSES[name].label,
            text,
            note,
            name,
            click=("hide", ",".join(sorted(hidden ^ {name}))),
            is_off=name in hidden,
        )
        for name, text in told_apart(scores).items()
    ]


def suggest(settings: Settings) -> Texts:
    points = sample(settings).points
    ideal = significant(suggest_delta(points.x, points.y, points.basis.degree), 2)
    delta = min(max(ideal, DELTAS[0]), DELTAS[-1])
    notice = f"The noise asks for δ = {ideal:g}, but the slider ends at {delta:g}."
    return {"delta": str(delta), "notice": notice if delta != ideal else ""}


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    sampled = sample({**settings, "edits": ""})
    y_axis = Axis("", *sampled.recipe.views[settings["view"]])
    return edit(settings, gesture, Canvas(sampled.data.x, sampled.data.y, sampled.recipe.x, y_axis))


def _sentence(settings: Settings, sampled: Sample, facts: dict[str, Any]) -> str:
    delta, clipped = number(settings["delta"]), facts["clipped"]
    distances = told_apart({name: facts[name] for name in catalogue.CLASSIC})
    huber, squared = distances["huber"], distances["squared"]
    if not settings["joined"]:
        return (
            f"Without its − δ/2 the line starts {number(settings['delta'] ** 2 / 2)} above the "
            "parabola's end, so the penalty jumps at δ. The fit shown is still true Huber's."
        )
    if not clipped:
        return (
            f"Every residual is within δ = {delta}, so Huber is squared loss here: "
            f"the two curves coincide, {huber} from the truth."
        )
    if settings["real"]:
        extra = 100 * (facts["bills"]["huber"] / facts["bills"]["squared"] - 1)
        if extra < 0.05:
            return "If every reading is real and a miss costs ½r², Huber all but ties with squared."
        return (
            f"If every reading is real and a miss costs ½r², capping the far ones is a mistake: "
            f"on these readings Huber's bill is {extra:.1f}% higher than squared loss's."
        )
    followed = sampled.far_off & (
        np.abs(sampled.points.fit(Huber(settings["delta"])).residuals) < sampled.offsets / 2
    )
    leverage = sampled.points.basis.leverage
    if (followed & (leverage > 0.8)).any():
        return (
            f"One point, alone in x, has a long lever: Huber's curve goes more than halfway to it, "
            f"and is {huber} from the truth. Squared loss's is {squared} from it."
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
