"""Turns a frame into JSON for draw.js: Plotly layouts for the axes, and marks to lay over them."""

import html
import math
from functools import lru_cache
from typing import Any

import numpy as np
import orjson

from lossviz.scenes.controls import Settings
from lossviz.scenes.frame import Axis, Frame, Plot, number
from lossviz.scenes.scene import Scene

RESOLUTION = 4000  # Marks travel as whole numbers: 0 at an axis's low end, this at its high end.


def encode(frame: Frame) -> bytes:
    message = {
        "figures": {name: _figure(plot) for name, plot in frame.plots.items()},
        "readouts": [readout._asdict() for readout in frame.readouts],
        "sentence": frame.sentence,
        "editing": frame.editing,
    }
    return orjson.dumps(message, option=orjson.OPT_SERIALIZE_NUMPY)


def encode_error(error: Exception) -> bytes:
    return orjson.dumps({"error": str(error)})


def drawn(scene: Scene, settings: Settings) -> tuple[bytes, bool]:
    """The frame and True, or False with an error such as too few points left for the degree."""
    try:
        return encode(scene.draw(settings)), True
    except ValueError as error:
        return encode_error(error), False


def _figure(plot: Plot) -> dict[str, Any]:
    return {
        "title": plot.title,
        "description": plot.description,
        "legend": plot.legend,
        "axes": {"xaxis": _axis(plot.x), "yaxis": _axis(plot.y)},
        "marks": [(each.kind, each.style, len(each.x), each.text, each.ids) for each in plot.marks],
        "x": _placed(plot.x, [mark.x for mark in plot.marks]),
        "y": _placed(plot.y, [mark.y for mark in plot.marks]),
    }


def _placed(axis: Axis, parts: list[Any]) -> np.ndarray:
    share = axis.place(np.concatenate(parts))
    return np.rint(RESOLUTION * np.minimum(np.maximum(share, -8), 8)).astype(np.int16)


def _axis(axis: Axis) -> dict[str, Any]:
    title = html.escape(axis.title, quote=False)  # Plotly reads titles as HTML.
    layout: dict[str, Any] = {"title": {"text": title}}
    if axis.dates:
        if max(-axis.low, axis.high) < 2 * 86400:  # Times of day fall on 1 January 1970.
            layout["tickformat"] = "%H:%M"
        return {**layout, "type": "date", "range": [1000 * axis.low, 1000 * axis.high]}
    if axis.knee or axis.log or axis.ticks is not None:
        return {
            **layout,
            **_own_ticks(axis.low, axis.high, axis.knee, axis.centre, axis.log, axis.ticks),
        }
    return {**layout, "type": "linear", "range": [axis.low, axis.high], "exponentformat": "SI"}


@lru_cache(maxsize=256)
def _own_ticks(
    low: float, high: float, knee: float, centre: float, log: bool, ticks: tuple[float, ...] | None
) -> dict[str, Any]:
    axis = Axis("", low, high, knee, centre, log)
    if ticks is None:
        first = math.ceil(math.log10(low if log else knee) - 1e-9)
        last = math.floor(math.log10(high) + 1e-9)
        room = 3 if low < -knee * 2 else 5
        decades = [10.0**power for power in range(first, last + 1, (last - first) // room + 1)]
        ticks = tuple(tick for tick in (0, *decades, *(-d for d in decades)) if low <= tick <= high)
        if knee:  # The first decade may crowd the 0.
            ticks = tuple(t for t in ticks if not 0 < abs(axis.place(t) - axis.place(0)) < 0.07)
    return {
        "type": "linear",
        "range": axis.warp((low, high)).tolist(),
        "tickvals": axis.warp(ticks).tolist(),
        "ticktext": [_tick(tick) for tick in ticks],
        "zeroline": bool(knee) and not centre,
    }


def _tick(value: float) -> str:
    if value == 0 or 1e-2 <= abs(value) <= 1e3 or math.log10(abs(value)) % 1:
        return number(value)
    return f"{'-' * (value < 0)}10<sup>{math.log10(abs(value)):.0f}</sup>".replace("-", "−")
