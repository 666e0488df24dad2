"""A line through the data, beside its place on the map of all lines."""

import numpy as np

from lossviz.checks import Floats
from lossviz.lessons.landscape import model
from lossviz.lessons.landscape.controls import (
    DOT,
    ENDS,
    ENDS_AT,
    ground_and_run,
    landscape_controls,
    on_gesture,
)
from lossviz.lessons.landscape.model import INTERCEPTS, SLOPES, STEPS, Landscape
from lossviz.lessons.landscape.surface import surface_plot
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Mark, Plot
from lossviz.scene.scene import Scene
from lossviz.scene.text import number
from lossviz.training.run import Run

FLAT = '"fit map" 1fr / 2fr 3fr'
SOLID = '"fit surface" 1fr "map surface" 1fr / 2fr 3fr'
SHARP = 0.2  # Below this δ, Huber's creases are all but those of absolute loss.
ENDINGS = {
    "converged": "has reached the bottom",
    "unfinished": "is still on its way",
    "oscillating": "has not come to rest, but keeps stepping across the bottom",
    "diverged": "has diverged: it overshoots further each time",
    "wild": "is higher than it began: its steps leap far across the bottom",
    "trapped": "has come to rest in another basin, above the best",
    "flat": "has not moved, because the plateau has no slope",
}


def draw(settings: Settings) -> Frame:
    ground, run = ground_and_run(settings)
    intercept, slope = run.until(settings["step"]).weights[-1].tolist()
    here, best = float(ground.height(slope, intercept)), ground.best.objective
    plots = {"map": _map(ground, run, slope, intercept), "fit": _fit(ground, slope, intercept)}
    if settings["solid"]:
        plots["surface"] = surface_plot(ground, run, settings["step"])
    ending, last = _ending(run), float(ground.height(*run.weights[-1, ::-1]))
    label = ground.loss.label
    readouts = [
        Readout("This line", number(here), f"mean {label} loss", "yours"),
        Readout("The best line", number(best), f"mean {label} loss", ground.loss.name),
        Readout(
            f"After {STEPS} steps",
            "diverged" if ending == "diverged" else number(last),
            f"mean {label} loss",
        ),
    ]
    sentence = (
        f"The ring on the map is the line with slope {number(slope, 2)} and intercept "
        f"{number(intercept, 2)}. After {STEPS} steps, descent {ENDINGS[ending]}."
    )
    facts = {"ending": ending, "last": last, "best": best, "wobble": run.wobble}
    return Frame(plots, readouts, sentence, facts, SOLID if settings["solid"] else FLAT)


def _ending(run: Run) -> str:
    if run.status == "oscillating" and run.losses[-1] > 2 * run.losses[0]:
        return "wild"
    if run.status != "unfinished" or run.optimum.loss.convex:
        return run.status
    if not np.ptp(run.weights, axis=0).any():
        return "flat"
    pulls = run.optimum.loss.gradient(run.residuals())
    slope = np.abs(run.problem.features @ pulls).max()
    return "trapped" if slope < 1e-3 * np.abs(pulls).sum() else "unfinished"


def _map(ground: Landscape, run: Run, slope: float, intercept: float) -> Plot:
    style = ground.loss.name
    plot = Plot("The mean loss of every line", SLOPES, INTERCEPTS[ground.offset], summons=DOT)
    plot.description = "Contours of the mean loss over slope and intercept, and a path downhill."
    plot.legend += [
        ("area", style, "stronger is lower"),
        ("dots", "yours small", "steps of descent"),
    ]
    for rings in filter(None, ground.rings):
        breaks = np.cumsum([0, *map(len, rings[:-1])]).tolist()
        x, y = np.vstack(rings).T
        plot.marks.append(Mark("rings", f"{style} cloud", x, y, breaks=breaks))
    if ground.loss.kinks or getattr(ground.loss, "delta", SHARP) < SHARP:
        # A crease holds all the lines that pass through one point.
        x, y, low, high = ground.points.x, ground.points.y, SLOPES.low, SLOPES.high
        plot.pairs("segments", f"{style} faint cloud", low, y - low * x, high, y - high * x)
    path = _on_the_map(plot, run.weights)
    plot.add("line", "yours thin", *path)
    seen = np.all([plot.x.clip(path[0]) == path[0], plot.y.clip(path[1]) == path[1]], axis=0)
    plot.add("dots", "yours small", *path[:, seen])
    if seen[-1] and not run.ran_away:
        plot.add("dots", "yours big", *path[:, -1:])
    best_intercept, best_slope = ground.best.coefficients
    plot.dots(style, best_slope, best_intercept, kind="crosses")
    plot.text(style, best_slope, best_intercept, "best")
    plot.handles("yours", [slope], [intercept], [DOT])
    return plot


def _on_the_map(plot: Plot, weights: Floats) -> Floats:
    """Slopes and intercepts, up to where a path that runs away is too far off to draw."""
    path = weights[:, ::-1].T
    is_near = np.maximum(np.abs(plot.x.place(path[0])), np.abs(plot.y.place(path[1]))) < 7
    return path if is_near.all() else path[:, : max(is_near.argmin(), 1)]


def _fit(ground: Landscape, slope: float, intercept: float) -> Plot:
    low, high = model.X_AXIS.low + ground.offset, model.X_AXIS.high + ground.offset
    plot = Plot("One line", Axis("x", low, high), model.Y_AXIS)
    plot.description = "Twelve points, the line at the ring on the map, and the best line."
    x, y, grid = ground.points.x, ground.points.y, plot.x.grid(20)
    plot.curve(f"{ground.loss.name} ghost", grid, ground.best.predict(grid), "best", near=0.9)
    plot.pairs("segments", "quiet thin", x, y, x, intercept + slope * x)
    plot.add("line", "yours given", grid, intercept + slope * grid)
    plot.dots("data big given", x, y, ground.ids)
    ends = np.add(ENDS_AT, ground.offset)
    plot.handles("yours", ends, intercept + slope * ends, ENDS)
    return plot


LANDSCAPE = Scene(
    "landscape", landscape_controls, draw, lead=("delta", "c", "lr"), on_gesture=on_gesture
)
