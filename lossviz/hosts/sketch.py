"""A plot as plain strokes and placed labels, for pictures that are drawn without the panel."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lossviz import web
from lossviz.checks import Floats
from lossviz.losses import LOSSES
from lossviz.scene.looks import look
from lossviz.scene.plot import Mark, Plot

POINTS = ("dots", "crosses", "halos", "pins")
# The panel's own colours for a light page, which come first in its style sheet.
TOKENS = re.findall(r"--([\w-]+): (#\w+);", (web.FOLDER / "marks.css").read_text("utf-8"))
COLOURS = dict(reversed(TOKENS)) | {name: look(name).on_light for name in LOSSES}
COLOURS |= {"band": COLOURS["huber"], **dict.fromkeys(["guide", "axis", "truth"], COLOURS["quiet"])}
DASHES = {"guide": "6px,5px", "absolute": "3px,4px"}
INK = "#1c2430"
FONT = 13  # In pixels, as every size here is.
# Where a label may stand, in steps of half its own size from its point. Near ones come first.
STEPS = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]
STEPS += [(0, 2), (0, -2), (0, 3), (0, -3), (0, 5), (0, -5)]


class Stroke(NamedTuple):
    """`kind` is "line", "area" or one of POINTS. NaN lifts the pen."""

    kind: str
    name: str
    x: Floats
    y: Floats
    colour: str
    size: float = 0
    opacity: float = 1
    dashes: str = ""
    legend: str = ""


class Label(NamedTuple):
    """Its middle is given in shares of the axes."""

    text: str
    across: float
    up: float
    colour: str


def strokes(plot: Plot) -> Iterator[Stroke]:
    legends = {(kind, style): label for kind, style, label in plot.legend}
    for mark in plot.marks:
        if len(mark.x) and mark.kind != "text":
            yield _stroke(mark)._replace(legend=legends.pop((mark.kind, mark.style), ""))


def _colour(mark: Mark) -> str:
    return next((COLOURS[style] for style in mark.style.split() if style in COLOURS), INK)


def _stroke(mark: Mark) -> Stroke:
    styles = mark.style.split()
    stroke = Stroke(mark.kind, styles[0], *_path(mark), _colour(mark))
    if mark.kind in POINTS:
        if "big" in styles or mark.kind == "halos":
            return stroke._replace(size=11)
        return stroke._replace(size=4 if {"small", "cloud"} & set(styles) else 6)
    if mark.kind in ("area", "rings"):
        shade = next((0.04 + 0.08 * int(s[-1]) for s in styles if s.startswith("shade")), 0.14)
        return stroke._replace(kind="area", opacity=0.08 if mark.kind == "rings" else shade)
    stroke = stroke._replace(kind="line")
    if {"ghost", "truth"} & set(styles):
        return stroke._replace(size=8, opacity=0.3)
    is_thin = {"thin", "fan", "guide", "faint", "axis", "pull"} & set(styles)
    dashes = next((DASHES[style] for style in reversed(styles) if style in DASHES), "")
    return stroke._replace(size=1.5 if is_thin else 3, dashes=dashes)


def _path(mark: Mark) -> tuple[Floats, Floats]:
    is_in_pairs = mark.kind in ("segments", "arrows", "squares")
    lifts = list(range(2, len(mark.x), 2) if is_in_pairs else mark.breaks[1:])
    x = np.insert(np.asarray(mark.x, float), lifts, np.nan)
    y = np.insert(np.asarray(mark.y, float), lifts, np.nan)
    return x, y


def labels(plot: Plot, width: float, height: float) -> Iterator[Label]:
    """Each goes where it covers the least ink and no other label, in axes of this size."""
    size = np.array([width, height])
    ink = _ink(plot, size)
    taken: list[tuple[Floats, Floats]] = []  # The middle of each label so far, and half its size.
    for mark in plot.marks:
        if mark.kind != "text":
            continue
        half = np.array([0.29 * FONT * len(mark.text) + 2, 0.65 * FONT])
        points = _pixels(plot, np.asarray(mark.x), np.asarray(mark.y), size)
        spots = (points[:, None] + np.array(STEPS) * (half + 5)).reshape(-1, 2)
        spots = spots.clip(half, size - half)
        covered = (np.abs(ink - spots[:, None]) < half + 2).all(axis=2).sum(axis=1).astype(float)
        for middle, other in taken:
            covered[(np.abs(spots - middle) < half + other).all(axis=1)] = np.inf
        if covered.min() == np.inf or (covered.min() and "optional" in mark.style):
            continue
        spot = spots[covered.argmin()]
        taken.append((spot, half))
        across, up = (spot / size).tolist()
        yield Label(mark.text, across, up, _colour(mark))


def _pixels(plot: Plot, x: Floats, y: Floats, size: Floats) -> Floats:
    return np.column_stack([plot.x.place(x), plot.y.place(y)]) * size


def _ink(plot: Plot, size: Floats) -> Floats:
    """The places at which something is drawn, a few pixels apart."""
    found = [np.empty((0, 2))]
    for stroke in strokes(plot):
        points = _pixels(plot, stroke.x, stroke.y, size).clip(-size, 2 * size)
        if stroke.kind == "line":
            longest = np.nan_to_num(np.abs(np.diff(points, axis=0))).max(initial=0)
            points = np.linspace(points[:-1], points[1:], int(longest / 4) + 2).reshape(-1, 2)
        if stroke.kind != "area":
            found.append(points[np.isfinite(points).all(axis=1)])
    cells = np.rint(np.concatenate(found) / 3)
    distinct = np.unique(cells[:, 0] + 1j * cells[:, 1])  # Far quicker than comparing rows.
    return 3 * np.column_stack([distinct.real, distinct.imag])
