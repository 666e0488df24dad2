"""A scene's plots as Plotly figures."""

import re
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from lossviz import web
from lossviz.losses import LOSSES
from lossviz.scene.controls import Texts
from lossviz.scene.looks import look
from lossviz.scene.plot import Axis, Mark, Plot
from lossviz.scene.scene import Scene

SYMBOLS = {"dots": "circle", "crosses": "x-thin", "halos": "circle-open", "pins": "diamond"}
# The panel's own colours for a light page, which come first in its style sheet.
TOKENS = re.findall(r"--([\w-]+): (#\w+);", (web.FOLDER / "marks.css").read_text("utf-8"))
COLOURS = dict(reversed(TOKENS)) | {name: look(name).on_light for name in LOSSES}
COLOURS |= {"band": COLOURS["huber"], **dict.fromkeys(["guide", "axis", "truth"], COLOURS["quiet"])}
INK = "#1c2430"


def figures_of(scene: Scene, texts: Texts) -> dict[str, go.Figure]:
    frame = scene.finished(scene.read(texts))
    return {name: _figure(plot) for name, plot in frame.plots.items()}


def _figure(plot: Plot) -> go.Figure:
    if plot.solid:
        return go.Figure(plot.solid)
    labels = {(kind, style): label for kind, style, label in plot.legend}
    traces = [
        _trace(mark, plot, labels.pop((mark.kind, mark.style), ""))
        for mark in plot.marks
        if len(mark.x) and "handle" not in mark.style
    ]
    layout = {"title": escape(plot.title), "xaxis": _axis(plot.x), "yaxis": _axis(plot.y)}
    return go.Figure(traces, {**layout, "template": "plotly_white"})


def _axis(axis: Axis) -> dict[str, Any]:
    span = axis.warp([axis.low, axis.high]) * (1000 if axis.dates else 1)
    kind = "date" if axis.dates else "log" if axis.log else "linear"
    title = escape(axis.title, quote=False)  # Plotly reads titles as HTML.
    return {"title": title, "range": span.tolist(), "type": kind, "tickvals": axis.ticks}


def _trace(mark: Mark, plot: Plot, label: str) -> go.Scatter:
    styles = mark.style.split()
    colour = next((COLOURS[style] for style in styles if style in COLOURS), INK)
    x, y = np.asarray(mark.x, float) * (1000 if plot.x.dates else 1), np.asarray(mark.y, float)
    common = {"name": label or styles[0], "showlegend": bool(label)}
    if mark.kind == "text":
        side = (
            "left"
            if plot.x.place(mark.x[0]) > 0.8
            else "right"
            if plot.x.place(mark.x[0]) < 0.2
            else "center"
        )
        place = f"{'bottom' if plot.y.place(y[0]) > 0.9 else 'top'} {side}"
        look = {"text": [escape(mark.text)], "textposition": place, "textfont_color": colour}
        return go.Scatter(x=x[:1], y=y[:1], mode="text", **look, **common)
    if mark.kind in SYMBOLS:
        size = 11 if "big" in styles or mark.kind == "halos" else 4 if "small" in styles else 6
        edge = {"width": 1.5 * (mark.kind == "crosses"), "color": colour}
        marker = {"symbol": SYMBOLS[mark.kind], "size": size, "color": colour, "line": edge}
        return go.Scatter(x=x, y=y, mode="markers", marker=marker, **common)
    if mark.kind in ("area", "rings"):
        x, y = (np.insert(each, mark.breaks[1:], np.nan) for each in (x, y))
        shade = next((0.04 + 0.08 * int(s[-1]) for s in styles if s.startswith("shade")), 0.14)
        opacity = 1 if "inset" in styles else 0.08 if mark.kind == "rings" else shade
        fill = {"fill": "toself", "fillcolor": "white" if "inset" in styles else colour}
        return go.Scatter(x=x, y=y, mode="none", opacity=opacity, **fill, **common)
    if mark.kind != "line":  # Each pair of points is a stroke of its own.
        x, y = (np.insert(each, np.arange(2, len(each), 2), np.nan) for each in (x, y))
    is_wide, is_thin = (
        {"ghost", "truth"} & set(styles),
        {"thin", "fan", "guide", "faint"} & set(styles),
    )
    dash = "dash" if "guide" in styles else "dot" if "absolute" in styles and not is_wide else None
    line = {"color": colour, "width": 8 if is_wide else 1.5 if is_thin else 3, "dash": dash}
    return go.Scatter(x=x, y=y, mode="lines", line=line, opacity=0.3 if is_wide else 1, **common)
