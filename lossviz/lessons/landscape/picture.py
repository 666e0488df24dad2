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
from lossviz.scene.point_marks import mean_loss
from lossviz.scene.scene import Scene
from lossviz.scene.text import number, told_apart
from lossviz.scene.verdicts import best
from lossviz.training.run import Run

SHARP = 0.2  # Below this δ, Huber's creases are all but those of absolute loss.
ENDINGS = {
    "converged": "has reached the bottom",
    "unfinished": "is still on its way",
    "oscillating": "keeps stepping to and fro, and comes no nearer",
    "jittering": "jitters from batch to batch, and comes no nearer",
    "stranded": "is stranded in another basin",
    "flat": "is stranded on a plateau, which has no slope",
    "diverged": "has diverged: it overshoots ever further",
}


def draw(settings: Settings) -> Frame:
    ground, run = ground_and_run(settings)
    intercept, slope = run.until(settings["step"]).weights[-1].tolist()
    plots = {"map": _map(ground, run, slope, intercept), "fit": _fit(ground, slope, intercept)}
    if settings["solid"]:
        plots["surface"] = surface_plot(ground, run, settings["step"])
        plots["map"].role = "beside"
    heights = {
        "here": _height(ground, run.until(settings["step"])),
        "best": mean_loss(ground.points, ground.best, ground.loss),
        "last": _height(ground, run),
    }
    ending = _ending(run)
    texts = told_apart(heights)
    note = "its average penalty"
    if ending == "diverged":
        texts["last"] = "diverged"
    readouts = [
        Readout("This line", texts["here"], note, "yours"),
        Readout(f"The {best(ground.best, 'line')}", texts["best"], note, ground.loss.name),
        Readout(f"After {STEPS} steps", texts["last"], note),
    ]
    sentence = (
        f"The ring on the map is the line with slope {number(round(slope, 4), 2)} and intercept "
        f"{number(round(intercept, 4), 2)}. After {STEPS} steps, descent {ENDINGS[ending]}."
    )
    facts = {**heights, "ending": ending, "wobble": run.wobble}
    return Frame(plots, readouts, sentence, facts)


def _height(ground: Landscape, run: Run) -> float:
    """The mean loss where a run has got to. Where the points lie on a line, it nears 0 for ever."""
    intercept, slope = run.weights[-1]
    height = float(ground.height(slope, intercept))
    return height if height > 1e-9 else 0.0


def _ending(run: Run) -> str:
    is_flat = not run.optimum.loss.gradient(run.residuals()).any()
    return "flat" if run.status == "stranded" and is_flat else run.status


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
        x = ground.points.x
        y = ground.points.y
        low = SLOPES.low
        high = SLOPES.high
        plot.pairs("segments", f"{style} faint cloud", low, y - low * x, high, y - high * x)
    path = _on_the_map(plot, run.weights)
    plot.add("line", "yours thin", *path)
    seen = np.all([plot.x.clip(path[0]) == path[0], plot.y.clip(path[1]) == path[1]], axis=0)
    plot.add("dots", "yours small", *path[:, seen])
    if seen[-1] and not run.ran_away:
        plot.add("dots", "yours big", *path[:, -1:])
    best_intercept, best_slope = ground.best.coefficients
    plot.dots(style, best_slope, best_intercept, kind="crosses")
    plot.text(style, best_slope, best_intercept, best(ground.best))
    plot.handles("yours", [slope], [intercept], [DOT])
    return plot


def _on_the_map(plot: Plot, weights: Floats) -> Floats:
    """Slopes and intercepts, up to where a path that runs away is too far off to draw."""
    path = weights[:, ::-1].T
    is_near = np.maximum(np.abs(plot.x.place(path[0])), np.abs(plot.y.place(path[1]))) < 7
    return path if is_near.all() else path[:, : max(is_near.argmin(), 1)]


def _fit(ground: Landscape, slope: float, intercept: float) -> Plot:
    low = model.X_AXIS.low + ground.offset
    high = model.X_AXIS.high + ground.offset
    plot = Plot("One line", Axis("x", low, high), model.Y_AXIS, role="beside")
    plot.description = f"Points, the line at the map's ring, and the {best(ground.best, 'line')}."
    x = ground.points.x
    y = ground.points.y
    grid = plot.x.grid(20)
    plot.curve(f"{ground.loss.name} ghost", grid, ground.best.predict(grid), best(ground.best), 0.9)
    plot.pairs("segments", "quiet thin", x, y, x, intercept + slope * x)
    plot.add("line", "yours given", grid, intercept + slope * grid)
    plot.dots("data big given", x, y, ground.ids)
    ends = np.add(ENDS_AT, ground.offset)
    plot.handles("yours", ends, intercept + slope * ends, ENDS)
    return plot


LANDSCAPE = Scene(
    "landscape", landscape_controls, draw, lead=("delta", "c", "lr"), on_gesture=on_gesture
)
