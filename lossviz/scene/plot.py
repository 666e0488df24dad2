"""A plot: two axes, and the marks between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, Indices
from lossviz.scene.text import number

Role = Literal["main", "beside", "below"]
Values = Sequence[float] | np.ndarray
MOST_PIN_LABELS = 4
NAME_SHIFTS = (0, -0.12, 0.12, -0.25, -0.4, -0.55, -0.7)  # Along a curve, in order of preference.


@dataclass(frozen=True)
class Axis:
    """Linear, since a curve's shape is the lesson. `log` is for sizes that span decades."""

    title: str
    low: float
    high: float
    log: bool = False
    time: str = ""  # For seconds since 1970: "date", "day of the year" or "time of day".
    ticks: tuple[float, ...] | None = None

    def warp(self, values: ArrayLike) -> Floats:
        return np.log10(np.maximum(values, 1e-300)) if self.log else np.asarray(values, float)

    @cached_property
    def warped_ends(self) -> list[float]:
        return self.warp((self.low, self.high)).tolist()

    def place(self, values: ArrayLike) -> Floats:
        """0 at the low end, 1 at the high end."""
        low, high = self.warped_ends
        return (self.warp(values) - low) / (high - low)

    def share(self, fraction: float) -> float:
        return self.low + fraction * (self.high - self.low)

    def grid(self, count: int = 101) -> Floats:
        return self.low + np.arange(count) * ((self.high - self.low) / (count - 1))

    def holds(self, values: Floats) -> bool:
        """Whether all are on the scale. On a few values, argmin is much quicker than min."""
        if not len(values):
            return True
        return (
            self.low <= values.item(values.argmin()) and values.item(values.argmax()) <= self.high
        )

    def clip(self, values: ArrayLike) -> Floats:
        return np.minimum(np.maximum(values, self.low), self.high)


@dataclass(slots=True)
class Mark:
    """`kind` is a shape that shapes.js knows, and `style` lists classes from marks.css.

    Unless its style says "given", it is part of the answer, and is hidden during a prediction.
    """

    kind: str
    style: str
    x: Values
    y: Values
    text: str = ""
    ids: Indices | None = None
    breaks: Sequence[int] = ()  # For rings: the points at which each begins.
    disguise: Sequence[str] = ()  # A kind and a style to take on, in place of being hidden.
    encoded: dict[str, Any] | None = None  # So that frames which share a mark encode it once.


@dataclass
class Plot:
    title: str
    x: Axis
    y: Axis
    description: str = ""
    role: Role = "main"  # Main plots share the top row. The others stack beside it, or lie below.
    marks: list[Mark] = field(default_factory=list)
    legend: list[tuple[str, str, str]] = field(default_factory=list)  # For points and shading.
    has_handles: bool = False  # It takes gestures, as the main plot always does.
    summons: int | None = None  # A handle that comes to wherever the plot is pressed.
    surface: dict[str, Any] | None = None  # A 3-D figure for Plotly to draw, in place of marks.

    def copy(self) -> Plot:
        """To draw on. It shares the marks so far, so cache a plot of what a drag leaves alone."""
        copied = Plot(**vars(self))
        copied.marks = [*self.marks]
        copied.legend = [*self.legend]
        return copied

    def add(self, kind: str, style: str, x: Values, y: Values, legend: str = "") -> None:
        self.marks.append(Mark(kind, style, x, y))
        if legend:
            self.legend.append((kind, style, legend))

    def text(self, style: str, x: ArrayLike, y: ArrayLike, text: str) -> None:
        """Given several places, the panel takes the first at which the text is in the clear."""
        across = [min(max(each, self.x.low), self.x.high) for each in _as_list(x)]
        up = [min(max(each, self.y.low), self.y.high) for each in _as_list(y)]
        if len(across) != len(up):  # One of them is a single number, which serves every place.
            across, up = across * len(up), up * len(across)
        self.marks.append(Mark("text", style, across, up, text))

    def handles(self, style: str, x: Values, y: Values, ids: Sequence[int]) -> None:
        """Things to drag. Their ids are below 0, so that they are no points of the data."""
        self.has_handles = True
        self.marks.append(
            Mark(
                "halos", f"{style} handle given", self.x.clip(x), self.y.clip(y), ids=np.array(ids)
            )
        )

    def upright(self, style: str, x: float, name: str = "") -> None:
        self.add("line", style, [x, x], [self.y.low, self.y.high])
        if name:
            self.text(
                style, x, [self.y.share(each) for each in (0.92, 0.75, 0.55, 0.35, 0.1)], name
            )

    def band(self, style: str, left: float, right: float) -> None:
        low = self.y.low
        high = self.y.high
        self.add("area", style, [left, right, right, left], [low, low, high, high])

    def between(self, style: str, x: Floats, low: Floats, high: Floats, legend: str = "") -> None:
        self.add(
            "area", style, np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]), legend
        )

    def pairs(self, kind: str, style: str, *ends: ArrayLike) -> None:
        """Arrows or segments, each from (x₀, y₀) to (x₁, y₁)."""
        x0, y0, x1, y1 = ends
        x, y = np.empty((2, 2 * np.broadcast(*ends).size))
        x[::2] = x0
        y[::2] = y0
        x[1::2] = x1
        y[1::2] = y1
        self.add(kind, style, x, y)

    def curve(self, style: str, x: Floats, y: Floats, name: str, near: float = 0.85) -> None:
        """A line with its name beside it, `near` this share of the way along if there is room.

        A `near` of 1 puts the name after its end. If the line lies wholly above or below the
        scale, its name says where it went.
        """
        self.add("line", style, x, y)
        seen = ((self.y.low <= y) & (y <= self.y.high)).nonzero()[0]
        if len(seen) and near == 1:
            self.text(f"{style} at-end", x[seen[-1]], y[seen[-1]], name)
        elif len(seen):
            spots = seen[_name_places(near, len(seen))]
            self.marks.append(Mark("text", style, self.x.clip(x[spots]), y[spots], name))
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
        disguise: str = "",
    ) -> None:
        """Those off the scale are pinned to its edge, with an arrowhead and what it `says`.

        By default that is whichever coordinate is off the scale. While the answer is hidden,
        they are plain dots in the style of their `disguise`.
        """
        x = np.array(x, float, ndmin=1, copy=None)
        y = np.array(y, float, ndmin=1, copy=None)
        if self.x.holds(x) and self.y.holds(y):
            self.marks.append(
                Mark(kind, style, x, y, ids=ids, disguise=disguise and ("dots", disguise))
            )
            return
        across = self.x.clip(x)
        up = self.y.clip(y)
        inside = (across == x) & (up == y)
        for shape, plain, chosen in (kind, "dots", inside), ("pins", "pins", ~inside):
            mark = Mark(shape, style, across[chosen], up[chosen])
            mark.ids = None if ids is None else ids[chosen]
            mark.disguise = disguise and (plain, disguise)
            self.marks.append(mark)
        for i in self._spaced(across, up, np.flatnonzero(~inside)):
            words = says(x[i], y[i]) if says else number(x[i] if across[i] != x[i] else y[i])
            self.text(disguise or style, across[i], up[i], words)

    def _spaced(self, x: Floats, y: Floats, chosen: Indices) -> list[int]:
        """A few of the chosen points, far enough apart for each to have a label."""
        chosen = chosen[:: len(chosen) // 100 + 1]
        spots = np.column_stack([self.x.place(x[chosen]), self.y.place(y[chosen])]).tolist()
        kept: dict[int, list[float]] = {}
        for i, (across, up) in zip(chosen.tolist(), spots, strict=True):
            if all(abs(across - a) > 0.15 or abs(up - b) > 0.3 for a, b in kept.values()):
                kept[i] = [across, up]
        return list(kept)[:MOST_PIN_LABELS]


@lru_cache(maxsize=1024)
def _name_places(near: float, count: int) -> Indices:
    return np.array([int((near + shift) % 1 * count) for shift in NAME_SHIFTS])


def _as_list(values: ArrayLike) -> list[float]:
    return np.array(values, float, ndmin=1).tolist()
