"""A plot as a Plotly figure, made without Plotly: for a notebook, or to enlarge on a page."""

import json
from html import escape
from typing import Any

import numpy as np

from lossviz.checks import Floats
from lossviz.hosts.sketch import FONT, Label, Stroke, labels, strokes
from lossviz.scene.controls import Json
from lossviz.scene.plot import Axis, Plot

SYMBOLS = {"dots": "circle", "crosses": "x-thin", "halos": "circle-open", "pins": "diamond"}
MARGIN = {"l": 70, "r": 20, "t": 70, "b": 60}
WIDTH = 600  # Of the axes for which the labels are placed.
HEIGHT = 370
SIZE = {"width": MARGIN["l"] + WIDTH + MARGIN["r"], "height": MARGIN["t"] + HEIGHT + MARGIN["b"]}


def chart(plot: Plot) -> Json:
    if plot.surface:
        return plot.surface
    layout = {
        "title": {"text": _text(plot.title), "x": 0.02},
        "xaxis": _axis(plot.x),
        "yaxis": _axis(plot.y),
        "annotations": [_annotation(each, plot) for each in labels(plot, WIDTH, HEIGHT)],
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        "margin": MARGIN,
        "plot_bgcolor": "white",
    }
    return {"data": [_trace(each, plot) for each in strokes(plot)], "layout": layout}


def chart_json(plot: Plot) -> str:
    return json.dumps(chart(plot), default=_listed)


def _text(words: str) -> str:
    return escape(words, quote=False)  # Plotly reads text as HTML.


def _unit(axis: Axis) -> int:
    return 1000 if axis.time else 1  # Plotly counts time in milliseconds.


def _at(axis: Axis, share: float) -> float:
    """In the numbers that Plotly uses for a range, which on a log axis are exponents."""
    low, high = axis.warped_ends
    return (low + share * (high - low)) * _unit(axis)


def _axis(axis: Axis) -> Json:
    scale = "log" if axis.log else "linear"
    return {
        "title": {"text": _text(axis.title)},
        "range": [_at(axis, 0), _at(axis, 1)],
        "type": "date" if axis.time else scale,
        "showticklabels": axis.ticks != (),
        "showgrid": axis.ticks != (),
        "gridcolor": "#e3e6ea",
        "zerolinecolor": "#aab1bb",
    }


def _annotation(label: Label, plot: Plot) -> Json:
    """It is placed among the data, so that it stays with its curve through a zoom."""
    return {
        "text": _text(label.text),
        "font": {"color": label.colour, "size": FONT, "family": "Arial, sans-serif"},
        "bgcolor": "rgba(255, 255, 255, 0.8)",
        "showarrow": False,
        "x": _at(plot.x, label.across),
        "y": _at(plot.y, label.up),
    }


def _trace(stroke: Stroke, plot: Plot) -> Json:
    trace = {
        "type": "scatter",
        "x": stroke.x * _unit(plot.x),
        "y": stroke.y * _unit(plot.y),
        "name": stroke.legend or stroke.name,
        "showlegend": bool(stroke.legend),
        "opacity": stroke.opacity,
        "hoverinfo": _hover(stroke, plot),
    }
    if stroke.kind == "area":
        return {**trace, "mode": "none", "fill": "toself", "fillcolor": stroke.colour}
    if stroke.kind == "line":
        line = {"color": stroke.colour, "width": stroke.size, "dash": stroke.dashes or "solid"}
        return {**trace, "mode": "lines", "line": line}
    edge = {"width": 1.5 * (stroke.kind == "crosses"), "color": stroke.colour}
    marker = {"symbol": SYMBOLS[stroke.kind], "size": stroke.size, "color": stroke.colour}
    return {**trace, "mode": "markers", "marker": {**marker, "line": edge}}


def _hover(stroke: Stroke, plot: Plot) -> str | list[str]:
    """Only true values: none along an axis with no scale, or of a point pinned to an edge."""
    scaled = [name for name, axis in (("x", plot.x), ("y", plot.y)) if axis.ticks != ()]
    shown = "+".join(scaled)
    if not shown or stroke.kind == "area":
        return "skip"
    if stroke.kind == "line":
        return shown
    is_pinned = np.isin(stroke.x, [plot.x.low, plot.x.high])
    is_pinned |= np.isin(stroke.y, [plot.y.low, plot.y.high])
    return np.where(is_pinned, "skip", shown).tolist()


def _listed(values: Floats) -> list[Any]:
    """JSON has no NaN. Plotly lifts the pen at None as well."""
    return [each if np.isfinite(each) else None for each in values.tolist()]
