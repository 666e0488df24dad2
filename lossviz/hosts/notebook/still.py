"""A frame as a picture and its numbers, for a notebook that is saved, exported or reopened.

The plots are images and the rest is plain HTML, which even a notebook that is not trusted shows.
"""

from base64 import b64encode
from html import escape

import numpy as np

from lossviz.hosts.notebook.sketch import FONT, INK, Stroke, labels, strokes
from lossviz.scene.controls import Button, Control, File, Settings
from lossviz.scene.frame import Frame, Listing, Readout
from lossviz.scene.plot import Plot
from lossviz.scene.scene import Scene
from lossviz.scene.ticks import ticks

MAIN = 620, 300  # The width and height of the main plot's axes.
OTHER = 260, 150
LEFT, RIGHT, TOP, BOTTOM = 80, 20, 30, 48  # Margins.
LINE = 18  # The height of a legend's line.
# Each starts at its middle. Its radius is r, and its diameter d.
SHAPES = {
    "dots": "h0.01",
    "halos": "m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0 -{d} 0",
    "crosses": "m-{r}-{r}l{d} {d}m0-{d}l-{d} {d}",
    "pins": "m0-{r}l{r} {r}l-{r} {r}l-{r}-{r}z",
}
# JupyterLab would report the live panel, in the output before this one, as "model not found".
NO_DEAD_PANEL = """<style>
.jp-OutputArea-child:has(> .lm-Panel):has(+ * .lv-still):not(:has(.lv)) {
  display: none;
}
</style>"""


def still(scene: Scene, settings: Settings, name: str) -> dict[str, str]:
    """A notebook's output, by media type. The live panel hides whatever has the class `name`."""
    try:
        frame = scene.finished(settings)
    except Exception as error:  # Her own function may raise anything.
        frame = Frame({}, [], f"This cannot be drawn: {error}")
    lines = [*map(_reading, frame.readouts), frame.sentence, frame.notice]
    lines = [line for line in [*lines, _settings(scene, settings)] if line]
    plots = [plot for plot in frame.plots.values() if not plot.surface]
    images = [_image(plot, *(OTHER if i else MAIN)) for i, plot in enumerate(plots)]
    parts = [
        f"<p>{''.join(images)}</p>",
        f"<p>{'<br>'.join(map(escape, lines))}</p>",
        *map(_table, frame.listings),
        "<p><small>A still of the panel, which is live while its kernel runs.</small></p>",
    ]
    classes = f"lv-still {name} mathjax_ignore tex2jax_ignore"  # A $ in her words is no formula.
    html = f'<div class="{classes}">{NO_DEAD_PANEL}{"".join(parts)}</div>'
    return {"text/html": html, "text/plain": "\n".join(lines)}


def _reading(readout: Readout) -> str:
    note = f" · {readout.note}" if readout.note else ""
    return f"{readout.label}: {readout.value}{note}"


def _settings(scene: Scene, settings: Settings) -> str:
    """Those on show, and any other that she has changed, such as the points."""

    def is_on_show(control: Control) -> bool:
        return control.place in ("side", "more", "bar") and not isinstance(control, Button | File)

    texts = scene.spelled(settings, is_on_show)
    texts |= scene.write(settings, lambda each: not each.private and each.key != "points")
    return "Settings: " + ", ".join(f"{key} = {text}" for key, text in texts.items() if text)


def _table(listing: Listing) -> str:
    rows = [
        "".join(f"<td>{escape(str(cell))}</td>" for cell in row)
        for row in [listing.head, *listing.rows]
    ]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><caption>{escape(listing.caption)}</caption>{body}</table>"


def _image(plot: Plot, width: int, height: int) -> str:
    content = b64encode(svg(plot, width, height).encode()).decode()
    description = escape(f"{plot.title}. {plot.description}")
    return f'<img alt="{description}" src="data:image/svg+xml;base64,{content}">'


def svg(plot: Plot, width: int, height: int) -> str:
    drawn = list(strokes(plot))
    named = [each for each in drawn if each.legend]
    parts = [_text(plot.title, -LEFT + 4, -12, 'font-weight="bold" text-anchor="start"')]
    parts += _axes(plot, width, height)
    parts.append(f'<clipPath id="axes"><path d="M-6-6H{width + 6}V{height + 6}H-6z"/></clipPath>')
    for stroke in drawn:
        x = width * plot.x.place(stroke.x).clip(-8, 8)
        y = height * (1 - plot.y.place(stroke.y).clip(-8, 8))
        parts.append(f'<g clip-path="url(#axes)">{_path(stroke, x, y)}</g>')
    for text, across, up, colour in labels(plot, width, height):
        place = width * across, height * (1 - up) + 0.35 * FONT
        parts.append(_text(text, *place, 'stroke="white" stroke-width="4"'))
        parts.append(_text(text, *place, f'fill="{colour}"'))
    for row, stroke in enumerate(named):
        parts.append(_legend(stroke, height + BOTTOM + LINE * row + 4))
    across = LEFT + width + RIGHT
    down = TOP + height + BOTTOM + LINE * len(named)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" fill="{INK}" '
        f'viewBox="0 0 {across} {down}" font-family="Arial, sans-serif" font-size="{FONT}" '
        'text-anchor="middle" stroke-linejoin="round">'
        f'<rect width="{across}" height="{down}" fill="white"/>'
        f'<g transform="translate({LEFT} {TOP})">{"".join(parts)}</g></svg>'
    )


def _axes(plot: Plot, width: int, height: int) -> list[str]:
    parts = [
        _text(plot.x.title, width / 2, height + 38),
        _text(plot.y.title, -height / 2, 16 - LEFT, 'transform="rotate(-90)"'),
    ]
    marked = ticks(plot.x)
    room = 0.6 * FONT * sum(len(label) + 1 for label in marked.values())
    for value, label in list(marked.items())[:: int(room / width) + 1]:
        x = width * float(plot.x.place(value))
        parts.append(f'<path d="M{x:.1f} 0V{height}" stroke="#e3e6ea"/>')
        parts.append(_text(label, x, height + 18))
    for value, label in ticks(plot.y).items():
        y = height * (1 - float(plot.y.place(value)))
        parts.append(f'<path d="M0 {y:.1f}H{width}" stroke="#e3e6ea"/>')
        parts.append(_text(label, -7, y + 0.35 * FONT, 'text-anchor="end"'))
    return parts


def _legend(stroke: Stroke, y: float) -> str:
    if stroke.kind in SHAPES:
        swatch = _path(stroke, np.array([10]), np.array([y]))
    else:
        line = stroke._replace(kind="line", size=stroke.size or 10)
        swatch = _path(line, np.array([0, 20]), np.array([y, y]))
    return swatch + _text(stroke.legend, 28, y + 0.35 * FONT, 'text-anchor="start"')


def _text(words: str, x: float, y: float, look: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {look}>{escape(words)}</text>'


def _path(stroke: Stroke, across: np.ndarray, down: np.ndarray) -> str:
    shape = SHAPES.get(stroke.kind, "").format(r=stroke.size / 2, d=stroke.size)
    steps = []
    pen = "M"
    for x, y in zip(across.tolist(), down.tolist(), strict=True):
        is_lift = np.isnan(x + y)
        if not is_lift:
            steps.append(f"{pen}{x:.1f} {y:.1f}{shape}")
        pen = "M" if is_lift or shape else "L"
    if stroke.kind in ("area", "pins"):
        look = f'fill="{stroke.colour}" fill-rule="evenodd"'
    else:
        thickness = 1.5 if stroke.kind in ("halos", "crosses") else stroke.size
        ends = "butt" if stroke.kind == "line" else "round"
        look = f'fill="none" stroke="{stroke.colour}" stroke-width="{thickness}" '
        look += f'stroke-linecap="{ends}" stroke-dasharray="{stroke.dashes or "none"}"'
    return f'<path class="{stroke.name}" d="{"".join(steps)}" opacity="{stroke.opacity}" {look}/>'
