"""Huber loss beside squared and absolute loss, on data with spikes."""

from functools import lru_cache
from typing import Any

import numpy as np

from lossviz.fitting import Fit
from lossviz.lessons.huber.controls import huber_controls, on_gesture, suggest
from lossviz.lessons.huber.model import Sample, sample
from lossviz.losses import LOSSES, Absolute, Huber, Squared
from lossviz.scene.controls import Settings
from lossviz.scene.edits import in_focus
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import add_loss, exact_grid, loss_axes, loss_plots
from lossviz.scene.plot import Axis, Mark, Plot
from lossviz.scene.point_marks import Group, mark_focus, mark_points, mark_pulls, shortfall
from lossviz.scene.scene import Scene
from lossviz.scene.text import counted, number, told_apart

RIVALS = {"squared": Squared(), "absolute": Absolute()}


def draw(settings: Settings) -> Frame:
    sampled = sample(settings)
    points = sampled.points
    delta = settings["delta"]
    huber = points.fit(Huber(delta))
    fits = {name: points.fit(loss) for name, loss in RIVALS.items()} | {"huber": huber}
    beyond = np.abs(huber.residuals) > delta

    hidden = tuple(settings["hide"])
    is_shown = "huber" not in hidden
    reach = 1.06 * points.scale * sampled.recipe.views[settings["view"]].deltas[-1]
    backdrop = {
        "fit": _backdrop(sampled, settings["view"], hidden, settings["real"]),
        **_shapes(reach, hidden, delta, settings["joined"]),
    }
    plots = {name: plot.copy() for name, plot in backdrop.items()}
    plots["fit"].marks += _readings(sampled, backdrop["fit"].y, beyond.tobytes())
    if is_shown:
        curve = sampled.curve(huber)
        plots["fit"].between("band", sampled.grid, curve - delta, curve + delta, "±δ")
        plots["fit"].curve("huber", sampled.grid, curve, "Huber", near=0.88)
    is_true_huber = is_shown and settings["joined"]
    if is_true_huber:
        shapes = {name: plots[name] for name in ("penalty", "gradient")}
        mark_points(shapes, points, huber, *_groups(beyond))
    mark_focus(plots if is_true_huber else {"fit": plots["fit"]}, points, huber, in_focus(settings))

    scores = {name: sampled.scores(fit) for name, fit in fits.items()}
    distances = {name: each.distance for name, each in scores.items()}
    bills = {name: each.bill for name, each in scores.items()}
    clipped = int(np.count_nonzero(beyond))
    count = len(beyond)
    told = told_apart(distances)
    told = {name: text + sampled.recipe.unit for name, text in told.items()}
    readouts = _cards(settings, told_apart(bills) if settings["real"] else told)
    readouts.append(Readout("Beyond δ", f"{clipped / count:.0%}", f"{clipped} of {count} points"))
    if settings["pulls"]:
        readouts.append(mark_pulls(plots["fit"], points, huber, sampled.spiked | sampled.far_off))

    facts = {**distances, "bills": bills, "clipped": clipped, "count": count}
    facts["spikes"] = settings["spikes"]
    sentence = _sentence(settings, sampled, huber, facts, told) + shortfall(fits)
    return Frame(plots, readouts, sentence, facts, editable=True)


@lru_cache(maxsize=64)
def _backdrop(sampled: Sample, view: str, hidden: tuple[str, ...], real: bool) -> Plot:
    """All that δ leaves alone: the axes, the truth, and the other two losses."""
    recipe = sampled.recipe
    scale = sampled.points.scale
    low, high, _ = recipe.views[view]
    y_title = recipe.y_title + (" × 100" if scale != 1 else "")
    plot = Plot("Fitted curves", recipe.x, Axis(y_title, scale * low, scale * high))
    plot.description = f"{len(sampled.points.x)} readings, the truth, and each loss's best curve."
    plot.legend += [("dots", "data under small", "reading"), ("crosses", "beyond", "beyond δ")]
    truth = scale * sampled.data.truth(sampled.grid)
    plot.curve("truth", sampled.grid, truth, "without spikes" if real else "true curve", near=0.1)
    rivals = {name: loss for name, loss in RIVALS.items() if name not in hidden}
    for (name, loss), near in zip(rivals.items(), (0.33, 0.6), strict=False):
        plot.curve(name, sampled.grid, sampled.curve(sampled.points.fit(loss)), loss.label, near)
    return plot


@lru_cache(maxsize=256)  # The data leaves these alone, so a whole class shares them.
def _shapes(reach: float, hidden: tuple[str, ...], delta: float, joined: bool) -> dict[str, Plot]:
    """The penalty and gradient plots."""
    plots = {name: plot.copy() for name, plot in _rivals_shapes(reach, hidden).items()}
    plots["penalty"].description = f"Huber's penalty is a parabola up to {delta:g}, then a line."
    plots["gradient"].description = f"Huber's gradient is capped at ±{delta:g}."
    if "huber" in hidden:
        return plots
    for plot in plots.values():
        plot.band("band", -delta, delta)
    add_loss(plots if joined else {"gradient": plots["gradient"]}, "huber", Huber(delta))
    if not joined:
        _draw_gap(plots["penalty"], delta)
    arrow = " →" if delta > reach else ""
    plots["penalty"].text("huber", [delta, -delta], delta**2 / 2, f"δ = {number(delta)}{arrow}")
    return plots


@lru_cache(maxsize=16)
def _rivals_shapes(reach: float, hidden: tuple[str, ...]) -> dict[str, Plot]:
    rivals = {name: loss for name, loss in RIVALS.items() if name not in hidden}
    return loss_plots(rivals, loss_axes(reach, reach**2 / 2, reach))


def _groups(beyond: np.ndarray) -> list[Group]:
    style = (
        "data under big" if len(beyond) < 20 else "data under small"
    )  # Among few points, each one matters.
    return [Group("dots", style, ~beyond), Group("crosses", "beyond", beyond)]


@lru_cache(maxsize=16)
def _readings(sampled: Sample, y_axis: Axis, beyond: bytes) -> list[Mark]:
    """Their marks on the fit plot, which change only when one crosses the edge of the band."""
    plot = Plot("", sampled.recipe.x, y_axis)
    any_fit = sampled.points.fit(Squared())
    mark_points({"fit": plot}, sampled.points, any_fit, *_groups(np.frombuffer(beyond, bool)))
    return plot.marks


def _draw_gap(plot: Plot, delta: float) -> None:
    """Beyond δ the line is now δ|r|, which starts at twice the parabola's height."""
    r = exact_grid(plot.x, Huber(delta))
    within = r[np.abs(r) <= delta]
    plot.add("line", "huber", within, within**2 / 2)
    for side in r[r <= -delta], r[r >= delta]:
        plot.add("line", "huber", side, delta * np.abs(side))
    if delta < plot.x.high:
        edges = np.array([-delta, delta])
        plot.pairs("segments", "alarm", edges, delta**2 / 2, edges, delta**2)
        plot.text("alarm", edges, delta**2, f"gap {number(delta**2 / 2)}")


def _cards(settings: Settings, scores: dict[str, str]) -> list[Readout]:
    """A click on one shows or hides its curve."""
    note = "average cost of a miss" if settings["real"] else "typical distance from the true curve"
    hidden = set(settings["hide"])
    return [
        Readout(
            f"{LOSSES[name].label} fit",
            text,
            note,
            name,
            click=("hide", ",".join(sorted(hidden ^ {name}))),
            is_off=name in hidden,
        )
        for name, text in scores.items()
    ]


def _sentence(
    settings: Settings,
    sampled: Sample,
    huber: Fit,
    facts: dict[str, Any],
    distances: dict[str, str],
) -> str:
    delta = number(settings["delta"])
    clipped = facts["clipped"]
    ours = distances["huber"]
    squared = distances["squared"]
    if not settings["joined"]:
        return (
            f"Without its − δ/2 the line starts {number(settings['delta'] ** 2 / 2)} above the "
            "parabola's end, so the penalty jumps at δ. The fit shown is still true Huber's."
        )
    if not clipped:
        return (
            f"Every residual is within δ = {delta}, so Huber is MSE here: "
            f"the two curves coincide, {ours} from the truth."
        )
    if settings["real"]:
        extra = 100 * (facts["bills"]["huber"] / facts["bills"]["squared"] - 1)
        if extra < 0.05:
            return "If every reading is real and a miss costs ½r², Huber all but ties with MSE."
        return (
            f"If every reading is real and a miss costs ½r², capping the far ones is a mistake: "
            f"on these readings Huber's average cost is {extra:.1f}% higher than MSE's."
        )
    followed = sampled.far_off & (np.abs(huber.residuals) < sampled.offsets / 2)
    followers = np.count_nonzero(followed)
    if followers and sampled.points.basis.leverage[followed].max() > 0.8:
        return (
            f"One point, alone in x, has a long lever: Huber's curve goes more than halfway to it, "
            f"and is {ours} from the truth. MSE's is {squared} from it."
        )
    if followers > 0.1 * len(followed):
        return (
            f"Huber has broken down, {ours} from the truth: its curve goes more than halfway "
            f"to {followers} of the {sampled.far_off.sum()} outliers."
        )
    return (
        f"With δ = {delta}, Huber caps the pull of {counted(clipped, 'point')} outside the ±δ "
        f"band: its curve is {ours} from the true one, and MSE's is {squared}."
    )


HUBER = Scene(
    "huber",
    huber_controls,
    draw,
    lead=("delta",),
    buttons={"Suggest δ": suggest},
    on_gesture=on_gesture,
    batch=20,
)
