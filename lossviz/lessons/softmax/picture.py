"""The logits as bars to drag, beside their probabilities and the loss."""

from collections.abc import Iterator

import numpy as np

from lossviz.checks import Floats
from lossviz.lessons.softmax import model
from lossviz.lessons.softmax.model import CLASSES, STEPS, Objective
from lossviz.scene.controls import Choice, Control, Settings, Slider, Switch, Text, Texts, Timeline
from lossviz.scene.edits import choosing_controls, moved
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.scene import Gesture, Scene
from lossviz.scene.stops import even_stops
from lossviz.scene.text import counted, fixed, number
from lossviz.training.multiclass import softmax

PLACES = np.arange(1.0, CLASSES + 1)
CLASS = Axis("Class", 0.5, CLASSES + 0.7, ticks=tuple(PLACES.tolist()))
LOGIT = Axis("Logit", -8, 8)
HALF_WIDTH = 0.2  # Of a bar.
ARROW = 4  # The length, in logits, of a gradient of 1.
STEP_STOPS = (*range(60), *range(60, STEPS + 1, 3))
CONTROLS = (
    Text("logits", "Logits", "2_1_0", model.read_logits, place="hidden"),
    Choice("label", "True class", "1", {name: name for name in "123"}),
    Slider("smoothing", "Label smoothing ε", 0.0, even_stops(0, 0.5, 0.005)),
    Switch("twice", "The bug: softmax twice", False, plot="loss"),
    Slider("shift", "Add to every logit", 0.0, even_stops(-5, 5, 0.1), place="more"),
    Timeline("step", "Steps of descent", 0, STEP_STOPS, place="bar"),
)


def softmax_controls(_: Settings) -> Iterator[Control]:
    yield from CONTROLS
    yield from choosing_controls()


def draw(settings: Settings) -> Frame:
    loss = model.objective(settings)
    logits = model.logits_on_show(settings)
    p = softmax(logits)
    gradient = loss.gradient(logits)
    value = float(loss.value(logits))
    plots = {
        "logits": _logits(logits, gradient, loss.label, p[loss.label]),
        "probabilities": _probabilities(p, loss),
        "loss": _loss(logits, loss),
    }
    true_p = p[loss.label]
    pull = gradient[loss.label]
    readouts = [
        Readout("Probability", fixed(true_p, 4), "of the true class", "entropy"),
        Readout("Loss", fixed(value, 4), f"its floor is {number(loss.floor, 4)}"),
        Readout("Gradient", fixed(pull, 4), "of its logit. The push is minus this."),
    ]
    facts = {"p": true_p, "loss": value, "gradient": pull, "floor": loss.floor, "logits": logits}
    facts["lead"] = logits[loss.label] - np.delete(logits, loss.label).max()
    return Frame(plots, readouts, _sentence(settings["step"], loss, true_p, value), facts)


def _bars(plot: Plot, heights: Floats, label: int, given: str = "") -> None:
    for index, (place, height) in enumerate(zip(PLACES, plot.y.clip(heights), strict=True)):
        left = place - HALF_WIDTH
        right = place + HALF_WIDTH
        style = "entropy" if index == label else "quiet"
        corners = [left, right, right, left], [0, 0, height, height]
        plot.add("area", f"{style} bars {given}", *corners)


def _logits(logits: Floats, gradient: Floats, label: int, p: float) -> Plot:
    plot = Plot(f"Logits. The true class has probability {fixed(p, 3)}", CLASS, LOGIT)
    plot.description = f"Three bars, at {', '.join(map(fixed, logits))}, each with its gradient."
    plot.text("entropy given", PLACES[label], [-7.5, 7.5], "true class")
    _bars(plot, logits, label, "given")
    beside = PLACES + 1.6 * HALF_WIDTH
    tips = LOGIT.clip(LOGIT.clip(logits) - ARROW * gradient)
    starts = tips + ARROW * gradient  # At the bar's end, unless that leaves the arrow no room.
    plot.pairs("arrows", "alarm", beside, starts, beside, tips)
    plot.handles("yours", PLACES, logits, [-1 - index for index in range(CLASSES)])
    for index, logit in enumerate(logits):
        plot.text("yours given", PLACES[index], logit, fixed(logit))
        push = number(round(-gradient[index], 4), 2)
        ends = [tips[index], starts[index]]
        if index == label:
            plot.text("alarm", beside[index], ends, f"push {push}")
        else:
            plot.text("alarm optional", beside[index], ends, push)
    return plot


def _probabilities(p: Floats, loss: Objective) -> Plot:
    plot = Plot("Probabilities", CLASS, Axis("", 0, 1.2, ticks=(0, 0.5, 1)), role="beside")
    plot.description = f"Softmax gives {', '.join(map(fixed, p))}."
    _bars(plot, p, loss.label)
    target = loss.target
    plot.pairs("segments", "alarm", PLACES - HALF_WIDTH, target, PLACES + HALF_WIDTH, target)
    plot.text("alarm at-end", PLACES[loss.label] + HALF_WIDTH, target[loss.label], "target")
    for index, each in enumerate(p):
        style = "entropy" if index == loss.label else "quiet"
        plot.text(style, PLACES[index], each, fixed(each, 3))
    return plot


def _loss(logits: Floats, loss: Objective) -> Plot:
    across = Axis("The true class's logit", LOGIT.low, LOGIT.high)
    plot = Plot("Loss", across, Axis("", -0.2, 6), role="beside")
    plot.description = "The loss as the true class's logit moves, and the other two stay."
    grid = across.grid(65)
    moving = np.where(np.arange(CLASSES) == loss.label, grid[:, None], logits)
    if loss.floor:
        floor = np.full(len(grid), loss.floor)
        plot.curve("guide", grid, floor, f"floor {fixed(loss.floor)}", near=0.15)
    plot.add("line", "entropy", grid, loss.value(moving))
    value = loss.value(logits)
    plot.dots("entropy big", logits[loss.label], value, says=lambda *_: fixed(float(value)))
    return plot


def _sentence(step: int, loss: Objective, p: float, value: float) -> str:
    start = f"After {counted(step, 'step')}, the" if step else "The"
    now = f"{start} true class has probability {fixed(p, 4)}, and the loss is {fixed(value, 4)}."
    if loss.is_twice:
        return f"{now} Softmax is applied twice, so no logits can bring that below the floor."
    if loss.smoothing:
        return f"{now} The loss is least at a probability of {fixed(loss.target[loss.label], 4)}."
    return f"{now} The target is exactly 1, which no logits reach, so descent never stops."


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    """The bars as they stand become the start of a new descent."""
    index = -1 - gesture.handle
    if index not in range(CLASSES) or gesture.verb not in ("move", "nudge"):
        return {}
    logits = model.logits_on_show(settings)
    _, logits[index] = moved(gesture, CLASS, LOGIT, (PLACES[index], logits[index]))
    start = (logits - settings["shift"]).clip(-model.LARGEST, model.LARGEST)
    text = "_".join(f"{each:zg}" for each in start.round(2))
    return {"logits": text, "step": "0", "chosen": str(gesture.handle)}


SOFTMAX = Scene("softmax", softmax_controls, draw, lead=("step",), on_gesture=on_gesture)
