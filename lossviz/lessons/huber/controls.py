"""The page's controls, and what its button and a drag of a point do to them."""

from collections.abc import Iterator
from functools import cache

from lossviz.fitting import suggest_delta
from lossviz.lessons.huber.model import RECIPES, sample
from lossviz.losses.parameters import DELTA
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Count, Settings, Several, Slider, Switch, Texts
from lossviz.scene.edits import Canvas, edit, point_controls
from lossviz.scene.plot import Axis
from lossviz.scene.scene import Gesture, seed_control
from lossviz.scene.stops import DELTAS, significant

DATA = Choice(
    "data",
    "Data",
    "thermostat",
    {name: each.label for name, each in RECIPES.items()},
    rare=["ramp", "trend"],
    restarts=True,
)
VIEW = Choice("view", "View", "auto", {"auto": "Standard", "close": "Close-up", "full": "Full"})
UNITS = Choice("units", "Units of y", "1", {"1": "As measured", "100": "× 100"}, place="more")


def huber_controls(settings: Settings) -> Iterator[Control]:
    yield from (DATA, VIEW, UNITS)
    yield from _controls_for(settings["data"], settings["view"], int(settings["units"]))


@cache
def _controls_for(data: str, view: str, scale: int) -> list[Control]:
    """δ's slider spans the residuals that are in view, so all of it moves the picture."""
    recipe = RECIPES[data]
    scaled = (significant(scale * each) for each in recipe.views[view].deltas)
    stops = tuple(sorted({recipe.delta, *scaled}))
    return [
        Slider("delta", DELTA.label, recipe.delta, stops, allowed=_allowed_deltas(scale)),
        Count("spikes", "Spike count (outliers)", *recipe.spikes),
        Slider("size", "Spike size", *recipe.size, place="more"),
        Slider("noise", "Noise", *recipe.noise, place="more"),
        Switch("joined", "Subtract δ/2 in the formula", True, place="more"),
        Several("hide", "Hidden curves", [], catalogue.labels(catalogue.CLASSIC), place="hidden"),
        Switch("real", "The spikes are real", False, place="more"),
        seed_control(recipe.seed),
        *point_controls(),
    ]


def _allowed_deltas(scale: float) -> tuple[float, float]:
    return DELTAS[0], scale * DELTAS[-1]


def suggest(settings: Settings) -> Texts:
    points = sample(settings).points
    ideal = significant(suggest_delta(points.x, points.y, points.basis.degree), 2)
    low, high = _allowed_deltas(points.scale)
    delta = min(max(ideal, low), high)
    notice = f"The noise asks for δ = {ideal:g}, but the slider ends at {delta:g}."
    return {"delta": str(delta), "notice": notice if delta != ideal else ""}


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    sampled = sample({**settings, "edits": ""})
    view = sampled.recipe.views[settings["view"]]
    canvas = Canvas(sampled.data.x, sampled.data.y, sampled.recipe.x, Axis("", view.low, view.high))
    return edit(settings, gesture, canvas)
