"""A scene's plots as Plotly figures."""

from html import escape
from typing import Any

import plotly.graph_objects as go

from lossviz.hosts.notebook.sketch import FONT, Label, Stroke, labels, strokes
from lossviz.scene.controls import Texts
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.scene import Scene

SYMBOLS = {"dots": "circle", "crosses": "x-thin", "halos": "circle-open", "pins": "diamond"}
MARGIN = {"l": 70, "r": 20, "t": 50, "b": 60}
WIDTH = 600  # Of the axes. The size is fixed, since the labels are placed for it.
HEIGHT = 370


def figures_of(scene: Scene, texts: Texts) -> dict[str, go.Figure]:
    frame = scene.finished(scene.read(texts))
    return {name: _figure(plot) for name, plot in frame.plots.items()}


def _figure(plot: Plot) -> go.Figure:
    size = {
        "width": MARGIN["l"] + WIDTH + MARGIN["r"],
        "height": MARGIN["t"] + HEIGHT + MARGIN["b"],
    }
    if plot.surface:
        return go.Figure(plot.surface).update_layout(size)
    layout = {
        "title": _text(plot.title),
        "xaxis": _axis(plot.x),
        "yaxis": _axis(plot.y),
        "annotations": [_annotation(each) for each in labels(plot, WIDTH, HEIGHT)],
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        "margin": MARGIN,
        "template": "plotly_white",
    }
    return go.Figure([_trace(each, plot) for each in strokes(plot)], {**layout, **size})


def _text(words: str) -> str:
    return escape(words, quote=False)  # Plotly reads text as HTML.


def _unit(axis: Axis) -> int:
    return 1000 if axis.time else 1  # Plotly counts time in milliseconds.


def _axis(axis: Axis) -> dict[str, Any]:
    span = axis.warp([axis.low, axis.high]) * _unit(axis)
    scale = "log" if axis.log else "linear"
    kind = "date" if axis.time else scale
    title = _text(axis.title)
    return {"title": title, "range": span.tolist(), "type": kind, "tickvals": axis.ticks}


def _annotation(label: Label) -> dict[str, Any]:
    return {
        "text": _text(label.text),
        "font": {"color": label.colour, "size": FONT, "family": "Arial, sans-serif"},
        "bgcolor": "rgba(255, 255, 255, 0.8)",
        "showarrow": False,
        **{"x": label.across, "xref": "x domain", "xanchor": "center"},
        **{"y": label.up, "yref": "y domain", "yanchor": "middle"},
    }


def _trace(stroke: Stroke, plot: Plot) -> go.Scatter:
    trace = go.Scatter(
        x=stroke.x * _unit(plot.x),
        y=stroke.y * _unit(plot.y),
        name=stroke.legend or stroke.name,
        showlegend=bool(stroke.legend),
        opacity=stroke.opacity,
    )
    if stroke.kind == "area":
        return trace.update(mode="none", fill="toself", fillcolor=stroke.colour)
    if stroke.kind == "line":
        line = {"color": stroke.colour, "width": stroke.size, "dash": stroke.dashes or None}
        return trace.update(mode="lines", line=line)
    edge = {"width": 1.5 * (stroke.kind == "crosses"), "color": stroke.colour}
    marker = {"symbol": SYMBOLS[stroke.kind], "size": stroke.size, "color": stroke.colour}
    return trace.update(mode="markers", marker={**marker, "line": edge})
