"""Turns a frame into JSON for the panel: its controls, and each plot's axes and marks.

What may change alone is a key of its own, since only keys that change are sent again.
"""

from base64 import b64encode
from functools import lru_cache

import numpy as np

from lossviz.scene.controls import Json, Settings, Slider
from lossviz.scene.frame import Frame, Listing, NeedsAnswerError
from lossviz.scene.plot import Axis, Mark, Plot, Values
from lossviz.scene.scene import Scene, written
from lossviz.scene.ticks import ticks

RESOLUTION = 4000  # Marks travel as whole numbers: 0 at an axis's low end, this at its high end.
FURTHEST = 8 * RESOLUTION  # From zero. Any more would not fit in 16 bits.


def encode(scene: Scene, settings: Settings, frame: Frame | ValueError) -> Json:
    """Given an error for a frame, it says why there is none. The controls still work."""
    if isinstance(frame, ValueError):
        return {**encode_controls(scene, settings), "error": _error(frame)}
    return {**encode_controls(scene, settings), **_picture(frame)}


def _error(error: ValueError) -> Json:
    text = str(error)
    if isinstance(error, NeedsAnswerError):
        return {"text": text, "key": error.key, "options": list(error.options.items())}
    return {"text": text if text.endswith(".") else f"This cannot be drawn: {text}.", "options": []}


def encode_controls(scene: Scene, settings: Settings) -> Json:
    controls = scene.all_controls(settings)
    shown = [each for each in controls if each.place != "hidden"]
    sliders = [each.key for each in shown if isinstance(each, Slider)]
    lead = next((key for key in (*scene.lead, *sliders) if key in sliders), "")
    return {
        "controls": [each.description for each in sorted(shown, key=lambda each: each.key != lead)],
        "values": {each.key: each.show(settings[each.key]) for each in controls},
        "lead": lead,
        "buttons": list(scene.buttons),
        "presets": list(scene.presets.items()),
        "state": written(controls, settings),
        "link": scene.link(settings),
        "data_keys": [each.key for each in controls if each.restarts],
    }


def _picture(frame: Frame) -> Json:
    return {
        "order": list(frame.plots),
        "roles": [plot.role for plot in frame.plots.values()],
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
    _encode_marks(plot, [mark for mark in plot.marks if mark.encoded is None])
    return {
        "title": plot.title,
        "description": plot.description,
        "legend": plot.legend,
        "axes": {"x": _axis(plot.x), "y": _axis(plot.y)},
        "marks": {str(index): mark.encoded for index, mark in enumerate(plot.marks)},
        "has_handles": plot.has_handles,
        "summons": [] if plot.summons is None else [plot.summons],  # A patch cannot hold null.
        "solid": plot.surface or False,
    }


def _encode_marks(plot: Plot, marks: list[Mark]) -> None:
    """All at once, since each call to NumPy costs more than a mark's own few numbers do."""
    across = _packed(plot.x, [mark.x for mark in marks])
    up = _packed(plot.y, [mark.y for mark in marks])
    for mark, x, y in zip(marks, across, up, strict=True):
        mark.encoded = {
            "kind": mark.kind,
            "style": mark.style,
            "text": mark.text,
            "ids": [] if mark.ids is None else mark.ids.tolist(),
            "disguise": mark.disguise,
            "breaks": mark.breaks,
            "x": x,
            "y": y,
        }


def _packed(axis: Axis, parts: list[Values]) -> list[str]:
    """Each part's first place, then the step to each next one, as 16-bit integers in base64.

    Steps compress well. One that overflows does no harm, since the panel's sum wraps round too.
    """
    if not parts:
        return []
    places = RESOLUTION * axis.place(np.concatenate(parts))
    places = np.rint(np.minimum(np.maximum(places, -FURTHEST), FURTHEST)).astype("<i2")
    firsts = places.tobytes()
    steps = (places[1:] - places[:-1]).tobytes()
    texts = []
    start = 0
    for part in parts:
        end = start + 2 * len(part)
        packed = firsts[start : start + 2] + steps[start : end - 2] if end > start else b""
        texts.append(b64encode(packed).decode())
        start = end
    return texts


@lru_cache(maxsize=256)
def _axis(axis: Axis) -> Json:
    marked = [(round(float(axis.place(at)), 4), label) for at, label in ticks(axis).items()]
    return {"title": axis.title, "ticks": marked}
