"""A visitor's changes to the points: their text in a link, and the gestures that make them."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lossviz.checks import Floats
from lossviz.scene.controls import Control, Count, Settings, Switch, Text, Texts
from lossviz.scene.plot import Axis
from lossviz.scene.scene import Gesture

MAX_EDITS = 200
MAX_ID = 1_000_000
NO_POINT = -99  # Other numbers below 0 are handles, such as the ends of a hand-placed line.
EDGE = 0.02  # Within this share of the axis, the pointer is still on a pinned point's pin.

Place = tuple[float | None, float | None]
Edits = dict[int, Place | None]


class Canvas(NamedTuple):
    """The points before any edit, their plot's axes, and where any other handles start."""

    x: Floats
    y: Floats
    x_axis: Axis
    y_axis: Axis
    handles: Mapping[int, tuple[float, float]] = {}


def read_edits(text: str) -> Edits:
    """`3_0.5_80~4__75~7` moves point 3, changes only the y of point 4, and removes point 7.

    Points count from 0, and a number past the last one adds a point.
    """
    entries = text.split("~") if text else []
    if len(entries) > MAX_EDITS:
        raise ValueError(f"at most {MAX_EDITS} points can be edited")
    try:
        return dict(map(_read_edit, entries))
    except ValueError:
        raise ValueError("an edit must be a point's number, alone or followed by _x_y") from None


def _read_edit(entry: str) -> tuple[int, Place | None]:
    name, *parts = entry.split("_")
    place = [float(part) if part else None for part in parts]
    sane = all(value is None or abs(value) < 1e100 for value in place)
    if len(place) not in (0, 2) or not sane or not NO_POINT < int(name) < MAX_ID:
        raise ValueError(entry)
    return int(name), (place[0], place[1]) if place else None


def write_edits(edits: Edits) -> str:
    def text(value: float | None) -> str:
        return "" if value is None else repr(value).removesuffix(".0").replace("+", "")

    return "~".join("_".join([str(i), *map(text, place or ())]) for i, place in edits.items())


def point_controls() -> Iterator[Control]:
    yield Switch("pulls", "Show each point's pull", False, place="more")
    yield Text("edits", "Edits", "", read_edits, place="hidden")
    yield from choosing_controls()


def choosing_controls() -> Iterator[Control]:
    ids = range(NO_POINT, MAX_ID)
    yield Count("chosen", "Chosen", NO_POINT, ids, place="hidden", private=True)
    yield Count("hover", "Pointed at", NO_POINT, ids, place="hidden", private=True, fleeting=True)


def in_focus(settings: Settings) -> int:
    return settings["chosen"] if settings["hover"] == NO_POINT else settings["hover"]


def edit(settings: Settings, gesture: Gesture, canvas: Canvas) -> Texts:
    """The changes to `edits` and `chosen` that a gesture makes."""
    edits = read_edits(settings["edits"])
    verb, point, across, up = gesture
    axes = (canvas.x_axis, canvas.y_axis)
    now = _place(canvas, edits, point)
    if verb == "add":
        point = max([len(canvas.x) - 1, *edits]) + 1
        edits[point] = _value(axes[0], across), _value(axes[1], up)
    elif verb == "undo" and edits:  # With no history, take back a link's own edits one by one.
        edits.popitem()
        point = NO_POINT
    elif now is None:
        return {}
    elif verb == "remove" and point >= 0:
        edits[point] = None
        point = NO_POINT
    elif verb == "move":
        edits[point] = _dragged(axes[0], now[0], across), _dragged(axes[1], now[1], up)
    elif verb == "nudge":
        x, y = edits.get(point) or (None, None)  # What is not nudged still follows the sliders.
        x = _nudged(axes[0], now[0], across) if across else x
        edits[point] = x, _nudged(axes[1], now[1], up) if up else y
    if len(edits) > MAX_EDITS:
        return {"notice": f"At most {MAX_EDITS} points can be edited."}
    return {"edits": write_edits(edits), "chosen": str(point)}


def moved(gesture: Gesture, x: Axis, y: Axis, now: tuple[float, float]) -> tuple[float, float]:
    """Where a handle goes that is now here. It stays within the axes."""
    verb, _, across, up = gesture
    if verb == "nudge":
        across = across + float(x.place(now[0]))
        up = up + float(y.place(now[1]))
    return (_value(x, across), _value(y, up)) if verb in ("move", "nudge") else now


def _place(canvas: Canvas, edits: Edits, point: int) -> tuple[float, float] | None:
    """Where a point is now, or None if there is no such point."""
    in_data = 0 <= point < len(canvas.x)
    first = (canvas.x[point], canvas.y[point]) if in_data else canvas.handles.get(point)
    changed = edits.get(point, (None, None))
    if changed is None:
        return None
    x, y = (new if new is not None else first and first[i] for i, new in enumerate(changed))
    return None if x is None or y is None else (x, y)


def _dragged(axis: Axis, now: float, share: float) -> float:
    """A point off the scale is pinned to its edge. Pulled outwards, it goes on from where it is."""
    if now > axis.high and share > 1 - EDGE:
        return _nudged(axis, now, max(share - 1, 0))
    if now < axis.low and share < EDGE:
        return _nudged(axis, now, min(share, 0))
    return _value(axis, share)


def _nudged(axis: Axis, now: float, shares: float) -> float:
    return _rounded(axis, now + shares * (axis.high - axis.low))


def _value(axis: Axis, share: float) -> float:
    return _nudged(axis, axis.low, min(max(share, 0), 1))


def _rounded(axis: Axis, value: float) -> float:
    """To well under a pixel, which keeps links short."""
    return round(float(value), 3 - math.floor(math.log10(axis.high - axis.low)))
