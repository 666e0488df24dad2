"""A scene for a student's own function, or her own arrays, or both."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lossviz.checks import Floats, finite_array, same_length
from lossviz.lessons.your_data.controls import FITTABLE, RARE, tuning_controls
from lossviz.lessons.your_data.model import Source, built_in
from lossviz.lessons.your_data.picture import fit_plots
from lossviz.lessons.your_data.validation import cost, estimates, verdict
from lossviz.losses import Loss, as_loss
from lossviz.losses.loss import call
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Settings, Several, Text, Texts
from lossviz.scene.edits import Canvas, choosing_controls, edit, read_edits
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import FIT_LAYOUT
from lossviz.scene.point_marks import shortfall
from lossviz.scene.scene import Gesture, Scene


@dataclass(frozen=True, eq=False)
class Yours(Loss):
    """Any loss, under a name and a colour that no built-in one has."""

    loss: Loss

    def value(self, r: Floats) -> Floats:
        return call(self.loss.value, r)


def own_scene(function: Any, x: Any, y: Any) -> Scene:
    data = built_in("thermostat") if x is None and y is None else _source(x, y)
    yours = {} if function is None else {"yours": Yours(as_loss(function))}
    for loss in yours.values():
        data.points(data.degree, "").fit(loss)  # A faulty loss is best refused in its own cell.

    def controls(settings: Settings) -> Iterator[Control]:
        yield Several("losses", "Built-in losses", ["squared", "huber"], FITTABLE, RARE)
        yield from tuning_controls(settings, data)
        yield Choice("view", "View", "auto", {"auto": "Zoomed", "full": "Full"})
        yield Text("edits", "Edits", "", read_edits, place="hidden")
        yield from choosing_controls()

    def draw(settings: Settings) -> Frame:
        built = {name: catalogue.make(name, settings) for name in settings["losses"]}
        with np.errstate(all="ignore"):
            return _draw(settings, data, {**built, **yours})

    def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
        axes = data.x_axis, data.y_axes[settings["view"]]
        return edit(settings, gesture, Canvas(data.x, data.y, *axes))

    return Scene("own", controls, draw, lead=("delta", "tau", "degree"), on_gesture=on_gesture)


def _source(x: Any, y: Any) -> Source:
    if x is None or y is None:
        raise ValueError("give both x and y")
    names = str(getattr(x, "name", None) or "x"), str(getattr(y, "name", None) or "y")
    if dates := getattr(getattr(x, "dtype", None), "kind", "") == "M":
        x = (np.asarray(x, "datetime64[us]") - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    x, y = finite_array("x", x).copy(), finite_array("y", y).copy()
    same_length(x=x, y=y)
    return Source("Your data", x, y, np.arange(1, len(x) + 1), *names, dates=dates)


def _draw(settings: Settings, data: Source, losses: dict[str, Loss]) -> Frame:
    prepared = settings["degree"], settings["edits"]
    points, folds = data.points(*prepared), data.folds(*prepared)
    fits = {name: points.fit(loss) for name, loss in losses.items()}
    *_, last = fits.values()
    plots, _ = fit_plots(settings, data, fits, last)
    costs = {loss: cost(folds.misses(loss), settings) for loss in losses.values() if folds.bases}
    readouts = [
        Readout(loss.title, text, "on unseen points", loss.name)
        for loss, text in estimates(costs).items()
    ]
    by_label = {loss.label: each for loss, each in costs.items()}
    sentence = verdict(by_label) if costs else "The points are too few to hold any back for a test."
    return Frame(plots, readouts, sentence + shortfall(fits), {}, FIT_LAYOUT, editable=True)
