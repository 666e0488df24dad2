"""Turns a frame into JSON for the panel: its controls, and each plot's axes and marks.

What may change alone is a key of its own, since only keys that change are sent again.
"""

from binascii import b2a_base64
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from lossviz.scene.controls import Control, Json, Settings, Slider
from lossviz.scene.frame import Frame, Listing, NeedsAnswerError
from lossviz.scene.guide import guide
from lossviz.scene.plot import Axis, Plot, Values
from lossviz.scene.scene import Scene, written
from lossviz.scene.ticks import ticks

RESOLUTION = 4000  # Marks travel as whole numbers: 0 at an axis's low end, this at its high end.
FURTHEST = 8 * RESOLUTION  # From zero. Any more would not fit in 16 bits.


def encode(scene: Scene, settings: Settings, frame: Frame | ValueError) -> Json:
    """Given an error for a frame, it says why there is none. The controls still work."""
    if isinstance(frame, ValueError):
        picture = {"error": _error(frame)}
    else:
        picture = _picture(frame.without(settings["omit"]))
    return {**encode_controls(scene, settings), **picture, "guide": guide(scene, settings, frame)}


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
        "values": {each.key: _shown(each, settings[each.key]) for each in controls},
        "lead": lead,
        "buttons": list(scene.buttons),
        "state": written(controls, settings),
        "link": scene.link(settings),
        "data_keys": [each.key for each in controls if each.restarts],
    }


def _shown(control: Control, value: object) -> Json:
    return control.shown_default if value is control.default else control.show(value)


def _picture(frame: Frame) -> Json:
    _encode_marks(frame.plots.values())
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


def encode_plot(plot: Plot) -> Json:
    _encode_marks([plot])
    return _figure(plot)


def _figure(plot: Plot) -> Json:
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


def _encode_marks(plots: Iterable[Plot]) -> None:
    """All at once, since each call to NumPy costs more than a mark's own few numbers do."""
    new = [(plot, mark) for plot in plots for mark in plot.marks if mark.encoded is None]
    texts = _packed([part for plot, mark in new for part in ((plot.x, mark.x), (plot.y, mark.y))])
    for (_, mark), x, y in zip(new, texts[::2], texts[1::2], strict=True):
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


def _packed(parts: list[tuple[Axis, Values]]) -> list[str]:
    """Each part's first place, then the step to each next one, as 16-bit integers in base64.

    Steps compress well. One that overflows does no harm, since the panel's sum wraps round too.
    """
    if not parts:
        return []
    counts = [len(values) for _, values in parts]
    low, high = np.array([axis.warped_ends for axis, _ in parts]).repeat(counts, axis=0).T
    warped = np.concatenate([axis.warp(values) if axis.log else values for axis, values in parts])
    places = RESOLUTION * ((warped - low) / (high - low))
    places = np.rint(np.minimum(np.maximum(places, -FURTHEST), FURTHEST)).astype("<i2")
    steps = places.copy()
    steps[1:] -= places[:-1]
    spans = list(pairwise(accumulate(counts, initial=0)))
    firsts = np.array([start for start, end in spans if start < end], dtype=np.intp)
    steps[firsts] = places[firsts]
    packed = steps.tobytes()
    return [b2a_base64(packed[2 * start : 2 * end], newline=False).decode() for start, end in spans]


@lru_cache(maxsize=256)
def _axis(axis: Axis) -> Json:
    marked = [(round(float(axis.place(at)), 4), label) for at, label in ticks(axis).items()]
    return {"title": axis.title, "ticks": marked}
