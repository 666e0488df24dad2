"""A plot: two axes, and the marks between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, Indices
from lossviz.scene.text import number

Values = Sequence[float] | np.ndarray
MOST_PIN_LABELS = 4


@dataclass(frozen=True)
class Axis:
    """Linear, since a curve's shape is the lesson. `log` is for sizes that span decades."""

    title: str
    low: float
    high: float
    log: bool = False
    dates: bool = False
    ticks: tuple[float, ...] | None = None

    def warp(self, values: ArrayLike) -> Floats:
        return np.log10(np.maximum(values, 1e-300)) if self.log else np.asarray(values, float)

    def place(self, values: ArrayLike) -> Floats:
        """0 at the low end, 1 at the high end."""
        low, high = self.warp((self.low, self.high)).tolist()
        return (self.warp(values) - low) / (high - low)

    def share(self, fraction: float) -> float:
        return self.low + fraction * (self.high - self.low)

    def grid(self, count: int = 101) -> Floats:
        return self.low + np.arange(count) * ((self.high - self.low) / (count - 1))

    def clip(self, values: ArrayLike) -> Floats:
        return np.minimum(np.maximum(values, self.low), self.high)


class Mark(NamedTuple):
    """`kind` is a shape that shapes.js knows, and `style` lists classes from marks.css."""

    kind: str
    style: str
    x: Values
    y: Values
    text: str = ""
    ids: Indices | None = None
    breaks: Sequence[int] = ()  # For rings: the points at which each begins.


@dataclass
class Plot:
    title: str
    x: Axis
    y: Axis
    description: str = ""
    marks: list[Mark] = field(default_factory=list)
    legend: list[tuple[str, str, str]] = field(default_factory=list)  # For points and shading.
    has_handles: bool = False  # It takes gestures, as the main plot always does.
    summons: int | None = None  # A handle that comes to wherever the plot is pressed.
    solid: dict[str, Any] | None = None  # A 3-D figure for Plotly to draw, in place of marks.

    def add(self, kind: str, style: str, x: Values, y: Values, legend: str = "") -> None:
        self.marks.append(Mark(kind, style, x, y))
        if legend:
            self.legend.append((kind, style, legend))

    def text(self, style: str, x: ArrayLike, y: ArrayLike, text: str) -> None:
        """Given several places, the panel takes the first at which the text is in the clear."""
        x, y = np.broadcast_arrays(np.atleast_1d(self.x.clip(x)), self.y.clip(y))
        self.marks.append(Mark("text", style, x, y, text))

    def handles(self, style: str, x: Values, y: Values, ids: Sequence[int]) -> None:
        """Things to drag. Their ids are below 0, so that they are no points of the data."""
        self.has_handles = True
        self.marks.append(
            Mark("halos", f"{style} handle", self.x.clip(x), self.y.clip(y), ids=np.array(ids))
        )

    def upright(self, style: str, x: float, name: str = "") -> None:
        self.add("line", style, [x, x], [self.y.low, self.y.high])
        if name:
            self.text(
                style, x, [self.y.share(each) for each in (0.92, 0.75, 0.55, 0.35, 0.1)], name
            )

    def band(self, style: str, left: float, right: float) -> None:
        low, high = self.y.low, self.y.high
        self.add("area", style, [left, right, right, left], [low, low, high, high])

    def between(self, style: str, x: Floats, low: Floats, high: Floats, legend: str = "") -> None:
        self.add("area", style, np.concatenate([x, x[::-1]]), np.append(low, high[::-1]), legend)

    def pairs(self, kind: str, style: str, *ends: ArrayLike) -> None:
        """Arrows or segments, each from (x₀, y₀) to (x₁, y₁)."""
        x0, y0, x1, y1 = np.broadcast_arrays(*ends)
        self.add(kind, style, np.column_stack([x0, x1]).ravel(), np.column_stack([y0, y1]).ravel())

    def curve(self, style: str, x: Floats, y: Floats, name: str, near: float = 0.85) -> None:
        """A line with its name beside it, `near` this share of the way along if there is room.

        A `near` of 1 puts the name after its end. If the line lies wholly above or below the
        scale, its name says where it went.
        """
        self.add("line", style, x, y)
        seen = np.flatnonzero((self.y.low <= y) & (y <= self.y.high))
        if len(seen) and near == 1:
            self.text(f"{style} at-end", x[seen[-1]], y[seen[-1]], name)
        elif len(seen):
            shares = (near + np.array([0, -0.12, 0.12, -0.25, -0.4, -0.55, -0.7])) % 1
            spots = seen[(shares * len(seen)).astype(int)]
            self.text(style, x[spots], y[spots], name)
        elif y.min() < self.y.low < y.max():  # It leaps from one side to the other.
            self.text(style, x[len(x) // 2], self.y.high, f"{name} ↕")
        else:
            where = f"{name} {'↑' if y[0] > self.y.high else '↓'} {number(float(y.mean()))}"
            self.text(style, [self.x.share(each) for each in (0.5, 0.2, 0.8)], y[0], where)

    def dots(
        self,
        style: str,
        x: ArrayLike,
        y: ArrayLike,
        ids: Indices | None = None,
        kind: str = "dots",
        says: Callable[[float, float], str] | None = None,
    ) -> None:
        """Those off the scale are pinned to its edge, with an arrowhead and what it `says`.

        By default that is whichever coordinate is off the scale.
        """
        x, y = np.array(x, float, ndmin=1), np.array(y, float, ndmin=1)
        across, up = self.x.clip(x), self.y.clip(y)
        inside = (across == x) & (up == y)
        if inside.all():
            self.marks.append(Mark(kind, style, x, y, ids=ids))
            return
        for shape, chosen in (kind, inside), ("pins", ~inside):
            some_ids = None if ids is None else ids[chosen]
            self.marks.append(Mark(shape, style, across[chosen], up[chosen], ids=some_ids))
        for i in self._spaced(across, up, np.flatnonzero(~inside)):
            words = says(x[i], y[i]) if says else number(x[i] if across[i] != x[i] else y[i])
            self.text(style, across[i], up[i], words)

    def _spaced(self, x: Floats, y: Floats, chosen: Indices) -> list[int]:
        """A few of the chosen points, far enough apart for each to have a label."""
        chosen = chosen[:: len(chosen) // 100 + 1]
        spots = np.column_stack([self.x.place(x[chosen]), self.y.place(y[chosen])]).tolist()
        kept: dict[int, list[float]] = {}
        for i, (across, up) in zip(chosen.tolist(), spots, strict=True):
            if all(abs(across - a) > 0.15 or abs(up - b) > 0.3 for a, b in kept.values()):
                kept[i] = [across, up]
        return list(kept)[:MOST_PIN_LABELS]

    def inset(self, inner: "Plot", across: tuple[float, float], up: tuple[float, float]) -> None:
        """Draws another plot's marks in a box that spans these shares of this one's axes."""
        left, right = map(self.x.share, across)
        bottom, top = map(self.y.share, up)
        self.add("area", "inset", [left, right, right, left], [bottom, bottom, top, top])
        for mark in inner.marks:
            x, y = inner.x.place(mark.x), inner.y.place(mark.y)
            inside = (np.abs(x - 0.5) <= 0.5001) & (np.abs(y - 0.5) <= 0.5001)
            x, y = left + (right - left) * x[inside], bottom + (top - bottom) * y[inside]
            self.marks.append(Mark(mark.kind, mark.style, x, y, mark.text))
