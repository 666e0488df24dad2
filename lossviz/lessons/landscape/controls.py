"""The page's controls, and what dragging the dot, the line or a point does to them."""

from collections.abc import Iterator

from lossviz.lessons.landscape import model
from lossviz.lessons.landscape.model import INTERCEPTS, SLOPES, STEPS, X_AXIS, Y_AXIS, Landscape
from lossviz.losses import LOSSES
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Settings, Slider, Switch, Text, Texts, Timeline
from lossviz.scene.edits import Canvas, choosing_controls, edit, moved, read_edits
from lossviz.scene.points import Points
from lossviz.scene.scene import Gesture
from lossviz.scene.stops import log_stops
from lossviz.training.descent import stable_rate
from lossviz.training.run import Run

DOT = -1
ENDS = (-2, -3)
ENDS_AT = (-1.0, 1.0)  # The centred x of the line's two handles.
OPTIMISERS = {"plain": "Plain", "batches": "Mini-batches", "momentum": "Momentum", "adam": "Adam"}
RATES = log_stops(0.005, 5)
SIZES = log_stops(0.02, 10)


def landscape_controls(settings: Settings) -> Iterator[Control]:
    yield Choice(
        "loss", "Loss", "huber", catalogue.labels([*catalogue.CLASSIC, "tukey"]), rare=["tukey"]
    )
    for name, default in ("huber", 1.0), ("tukey", 2.0):
        (size,) = LOSSES[name].parameters
        place = "side" if settings["loss"] == name else "hidden"
        yield Slider(size.key, size.label, default, SIZES, place=place)
    yield Switch("centre", "Centre x first", True, place="more")
    yield Text("edits", "Edits", "", read_edits, place="hidden")
    yield Choice("optimiser", "Descent", "plain", OPTIMISERS, place="more")
    yield Slider("lr", "Learning rate", 0.2, RATES, _limit(settings))
    yield Switch("solid", "Show it in 3-D", False, place="more")
    # The start is a slope and a height at the middle of x, so centring leaves its line alone.
    yield Slider("slope", "Slope", 3.0, (-50, 50), place="hidden")
    yield Slider("height", "Height", 1.0, (-50, 50), place="hidden")
    yield Timeline("step", "Step", 0, range(STEPS + 1), place="bar")
    yield from choosing_controls()


def _limit(settings: Settings) -> tuple[float, str] | None:
    if settings["loss"] != "squared" or settings["optimiser"] not in ("plain", "momentum"):
        return None
    try:
        rate = stable_rate(Points(model.X, model.Y, 1, settings["edits"]).x + _offset(settings), 1)
    except ValueError:  # A link has left too few points, and the picture says so.
        return None
    rate *= 1 + getattr(model.OPTIMISERS[settings["optimiser"]], "beta", 0)
    return rate, f"diverges above {rate:.3g}"


def _offset(settings: Settings) -> int:
    return 0 if settings["centre"] else model.OFFSET


def ground_and_run(settings: Settings) -> tuple[Landscape, Run]:
    loss = catalogue.make(settings["loss"], settings)
    ground = model.landscape(loss, settings["edits"], _offset(settings))
    start = settings["height"] - ground.offset * settings["slope"], settings["slope"]
    return ground, model.walk(ground, start, settings["optimiser"], settings["lr"])


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    if gesture.handle not in (DOT, *ENDS) or gesture.verb not in ("move", "nudge"):
        return edit(settings, gesture, Canvas(model.X, model.Y, X_AXIS, Y_AXIS))
    ground, run = ground_and_run(settings)
    intercept, slope = run.until(settings["step"]).weights[-1].clip(-50, 50)
    if gesture.handle == DOT:
        slope, intercept = moved(gesture, SLOPES, INTERCEPTS[ground.offset], (slope, intercept))
        height = intercept + ground.offset * slope
    else:
        ends = [intercept + slope * (x + ground.offset) for x in ENDS_AT]
        which = ENDS.index(gesture.handle)
        ends = Y_AXIS.clip(ends).tolist()
        ends[which] = moved(gesture, X_AXIS, Y_AXIS, (0, ends[which]))[1]
        slope = (ends[1] - ends[0]) / 2
        height = (ends[1] + ends[0]) / 2
    start = {"slope": f"{slope:.3f}", "height": f"{height:.3f}"}
    return {**start, "step": "0", "chosen": str(gesture.handle)}
