"""A plot as an SVG picture, which needs no panel to show it."""

from base64 import b64encode
from html import escape

import numpy as np

from lossviz.hosts.sketch import FONT, INK, Stroke, labels, strokes
from lossviz.scene.plot import Plot
from lossviz.scene.ticks import ticks

LEFT, RIGHT, TOP, BOTTOM = 80, 20, 30, 48  # Margins.
LINE = 18  # The height of a legend's line.
# Each starts at its middle. Its radius is r, and its diameter d.
SHAPES = {
    "dots": "h0.01",
    "halos": "m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0 -{d} 0",
    "crosses": "m-{r}-{r}l{d} {d}m0-{d}l-{d} {d}",
    "pins": "m0-{r}l{r} {r}l-{r} {r}l-{r}-{r}z",
}


def image(plot: Plot, width: int, height: int) -> str:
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
