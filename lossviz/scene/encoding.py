"""Turns a frame into JSON for the panel: its controls, and each plot's axes and marks.

What may change alone is a key of its own, since only keys that change are sent again.
"""

from functools import lru_cache

import numpy as np

from lossviz.scene.controls import Json, Settings, Slider
from lossviz.scene.frame import Frame, Listing, NeedsAnswerError
from lossviz.scene.plot import Axis, Plot, Values
from lossviz.scene.scene import Scene, written
from lossviz.scene.ticks import ticks

RESOLUTION = 4000  # Marks travel as whole numbers: 0 at an axis's low end, this at its high end.


def encode(scene: Scene, settings: Settings, frame: Frame | ValueError) -> Json:
    """Given an error for a frame, it says why there is none. The controls still work."""
    if isinstance(frame, ValueError):
        return {**_controls(scene, settings), "error": _error(frame)}
    return {**_controls(scene, settings), **_picture(frame)}


def _error(error: ValueError) -> Json:
    text = str(error)
    if isinstance(error, NeedsAnswerError):
        return {"text": text, "key": error.key, "options": list(error.options.items())}
    return {"text": text if text.endswith(".") else f"This cannot be drawn: {text}.", "options": []}


def _controls(scene: Scene, settings: Settings) -> Json:
    controls = list(scene.all_controls(settings))
    shown = [each for each in controls if each.place != "hidden"]
    sliders = [each.key for each in shown if isinstance(each, Slider)]
    lead = next((key for key in (*scene.lead, *sliders) if key in sliders), "")
    return {
        "controls": [each.describe() for each in sorted(shown, key=lambda each: each.key != lead)],
        "values": {each.key: each.show(settings[each.key]) for each in controls},
        "lead": lead,
        "buttons": list(scene.buttons),
        "presets": list(scene.presets.items()),
        "state": written(controls, settings),
        "link": scene.link(settings, controls),
        "data_keys": [each.key for each in controls if each.restarts],
    }


def _picture(frame: Frame) -> Json:
    return {
        "order": list(frame.plots),
        "layout": frame.layout,
        "figures": {name: _figure(plot) for name, plot in frame.plots.items()},
        "readouts": {str(i): readout._asdict() for i, readout in enumerate(frame.readouts)},
        "listings": [_listing(each) for each in frame.listings],
        "code": list(frame.code.items()),
        "sentence": frame.sentence,
        "notice": frame.notice,
        "editable": frame.editable,
        "resume": frame.resume,
        "progress": frame.progress,
    }


def _listing(listing: Listing) -> Json:
    rows = [[str(cell) for cell in row] for row in listing.rows]
    return {**listing._asdict(), "rows": rows}


def _figure(plot: Plot) -> Json:
    across = _steps(plot.x, [mark.x for mark in plot.marks])
    up = _steps(plot.y, [mark.y for mark in plot.marks])
    marks: Json = {}
    for index, (mark, x, y) in enumerate(zip(plot.marks, across, up, strict=True)):
        ids = [] if mark.ids is None else mark.ids.tolist()
        look = {"kind": mark.kind, "style": mark.style, "text": mark.text}
        marks[str(index)] = {**look, "ids": ids, "breaks": list(mark.breaks), "x": x, "y": y}
    return {
        "title": plot.title,
        "description": plot.description,
        "legend": plot.legend,
        "axes": {"x": _axis(plot.x), "y": _axis(plot.y)},
        "marks": marks,
        "has_handles": plot.has_handles,
        "summons": [] if plot.summons is None else [plot.summons],  # A patch cannot hold null.
        "solid": plot.solid or False,
    }


def _steps(axis: Axis, parts: list[Values]) -> list[list[int]]:
    """For each part, its first place and then the step to each next one, which compresses well."""
    shares = np.minimum(np.maximum(axis.place(np.concatenate([[], *parts])), -8), 8)
    places = np.rint(RESOLUTION * shares).astype(int)
    steps = [0, *(places[1:] - places[:-1]).tolist()]
    found, start = [], 0
    for part in parts:
        end = start + len(part)
        found.append([places.item(start), *steps[start + 1 : end]] if end > start else [])
        start = end
    return found


@lru_cache(maxsize=256)
def _axis(axis: Axis) -> Json:
    marked = [(round(float(axis.place(at)), 4), label) for at, label in ticks(axis).items()]
    return {"title": axis.title, "ticks": marked}
