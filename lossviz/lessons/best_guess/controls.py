"""The page's controls, and what a drag on the number line does to them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import numpy as np

from lossviz.lessons.best_guess import model
from lossviz.losses import LOSSES
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Settings, Slider, Text, Texts, Typed
from lossviz.scene.edits import Canvas, choosing_controls, edit, read_edits
from lossviz.scene.plot import Axis
from lossviz.scene.scene import Gesture
from lossviz.scene.stops import even_stops, round_stops, significant

GUESS = -1  # The number of its handle.
SKEWS = even_stops(-1, 1, 0.02)
MAGNET = 0.012  # Within this share of the axis, a dragged guess lands on the minimum.


def guess_controls(settings: Settings) -> Iterator[Control]:
    samples = {"readings": "Five readings", "skewed": "Skewed"}
    yield Choice("data", "Data", "readings", samples, restarts=True)
    yield Text("edits", "Edits", "", read_edits, place="hidden")
    if settings["data"] == "readings":
        yield Typed(
            "readings",
            "Readings",
            model.FIVE,
            model.read_readings,
            shown=lambda _: _spelled(settings),
            carry=lambda _: {"edits": ""},
        )
        yield Choice("view", "View", "wide", {"wide": "Wide", "close": "Close-up"}, place="more")
    else:
        yield Slider("skew", "Skew (how lopsided)", 0.8, SKEWS)
    yield Choice("loss", "Loss", "squared", catalogue.labels(LOSSES), rare=catalogue.rare(LOSSES))
    yield from catalogue.sliders([settings["loss"]])
    axis = model.value_axis(settings)
    minima = []
    with suppress(ValueError):  # With every reading removed there is no minimum.
        minima = [significant(each) for each in model.best_guesses(settings).values()]
    middle = significant(float(np.median(model.unedited(settings))))
    yield Slider("guess", "Your guess", middle, _stops(axis, tuple(minima)), plot="average")
    yield from choosing_controls()


@lru_cache(maxsize=16)
def _stops(axis: Axis, minima: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(sorted({*round_stops(axis.low, axis.high), *minima}))


def _spelled(settings: Settings) -> str:
    try:
        values = model.readings(settings).x
    except ValueError:
        return ""
    return " ".join(np.format_float_positional(each, trim="-") for each in values)


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    axis = model.value_axis(settings)
    if gesture.handle == GUESS:
        return {"guess": f"{_moved_guess(settings, gesture, axis):g}", "chosen": str(GUESS)}
    values = model.unedited(settings)
    return edit(settings, gesture._replace(up=0), Canvas(values, 0 * values, axis, Axis("", 0, 1)))


def _moved_guess(settings: Settings, gesture: Gesture, axis: Axis) -> float:
    now = settings["guess"]
    best = model.best_guesses(settings)[settings["loss"]]
    if gesture.verb == "nudge":
        wanted = now + gesture.across * (axis.high - axis.low)
        is_caught = min(now, wanted) <= best <= max(now, wanted) and now != significant(best)
    elif gesture.verb == "move":
        wanted = axis.share(gesture.across)
        is_caught = abs(axis.place(axis.clip(wanted)) - axis.place(axis.clip(best))) <= MAGNET
    else:
        return now
    stops = round_stops(axis.low, axis.high)
    return best if is_caught else min(stops, key=lambda stop: abs(stop - wanted))
