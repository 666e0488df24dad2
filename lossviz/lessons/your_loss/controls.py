"""The page's controls, the loss that they describe, and what dragging a handle does."""

from collections.abc import Iterator

import numpy as np

from lossviz.lessons.your_loss import model, reading
from lossviz.lessons.your_loss.challenges import CHALLENGES
from lossviz.lessons.your_loss.formula import parse
from lossviz.lessons.your_loss.model import KNOTS, STRONGEST, Sketched, Written
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Settings, Slider, Text, Texts, Typed
from lossviz.scene.edits import choosing_controls, moved
from lossviz.scene.loss_plots import loss_axes
from lossviz.scene.scene import Gesture
from lossviz.scene.stops import even_stops, log_stops

AXES = loss_axes(4.5, 8, 4.5)
HANDLES = [-1 - index for index in range(len(KNOTS))]
RIVALS = ("squared", "absolute", "huber", "pinball", "tukey")
KS = (*even_stops(0.02, 2, 0.02), *log_stops(2.2, 10))
RATES = log_stops(0.01, 2)


def loss_controls(settings: Settings) -> Iterator[Control]:
    yield Choice("by", "Make it by", "formula", {"formula": "Typing", "hand": "Dragging"})
    is_typed = settings["by"] == "formula"
    label = "Your loss, as a formula in r"
    place = "side" if is_typed else "hidden"
    yield Typed("formula", label, "|r|^k", reading.check, typeset=reading.shown, place=place)
    name = parse(settings["formula"]).parameter
    yield Slider("k", name or "k", 1.5, KS, place="side" if is_typed and name else "hidden")
    yield Text("pulls", "Handles", _written(KNOTS.tolist()), model.read_pulls, place="hidden")
    yield Choice(
        "beside", "Compare with", "squared", catalogue.labels(RIVALS), menu=True, place="more"
    )
    yield from catalogue.sliders([settings["beside"]])
    yield Slider("lr", "Learning rate", 0.5, RATES, plot="run")
    tasks = {"": "None", **{name: each.label for name, each in CHALLENGES.items()}}
    yield Choice("challenge", "Challenge", "", tasks, place="hidden")
    yield from choosing_controls()


def _written(pulls: list[float]) -> str:
    return "_".join(f"{pull + 0:g}" for pull in pulls)


def loss_of(settings: Settings) -> Written | Sketched:
    if settings["by"] == "hand":
        return Sketched(model.read_pulls(settings["pulls"]))
    return Written(reading.settled(settings["formula"]), settings["k"])


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    if gesture.handle not in HANDLES or settings["by"] != "hand":
        return {}
    pulls = list(model.read_pulls(settings["pulls"]))
    index = HANDLES.index(gesture.handle)
    _, pull = moved(gesture, AXES[0], AXES[2], (KNOTS[index], pulls[index]))
    side = float(np.sign(KNOTS[index]))  # A pull away from the data would leave no minimum.
    pulls[index] = round(side * min(max(side * pull, 0), STRONGEST), 2)
    return {"pulls": _written(pulls), "chosen": str(gesture.handle)}
