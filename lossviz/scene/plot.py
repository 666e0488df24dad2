"""A plot: two axes, and the marks between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, Indices
from lossviz.scene.text import number

Values = Sequence[float] | np.ndarray


@dataclass(frozen=True)
class Axis:
    """Linear, unless `log`, or unless `knee`: then linear near `centre` and logarithmic beyond."""

    title: str
    low: float
    high: float
    knee: float = 0
    centre: float = 0
    log: bool = False
    dates: bool = False
    ticks: tuple[float, ...] | None = None

    def warp(self, values: ArrayLike) -> Floats:
        if self.knee:
            return np.arcsinh(np.subtract(values, self.centre) / self.knee)
        return np.log10(np.maximum(values, 1e-300)) if self.log else np.asarray(values, float)

    def place(self, values: ArrayLike) -> Floats:
        """0 at the low end, 1 at the high end."""
        low, high = self.warp((self.low, self.high)).tolist()
        return (self.warp(values) - low) / (high - low)

    def grid(self, count: int = 101) -> Floats:
        """Values that lie evenly along the axis as drawn."""
        low, high = self.warp((self.low, self.high)).tolist()
        even = low + np.arange(count) * ((high - low) / (count - 1))
        if self.knee:
            return self.centre + self.knee * np.sinh(even)
        return 10**even if self.log else even

    def share(self, fraction: float) -> float:
        return float(self.grid(101)[round(100 * fraction)])


class Mark(NamedTuple):
    """`kind` is a shape that shapes.js knows, and `style` lists classes from panel.css."""

    kind: str
    style: str
    x: Values
    y: Values
    text: str = ""
    ids: Indices | None = None


@dataclass
class Plot:
    title: str
    x: Axis
    y: Axis
    description: str = ""
    marks: list[Mark] = field(default_factory=list)
    legend: list[tuple[str, str, str]] = field(default_factory=list)

    def add(self, kind: str, style: str, x: Values, y: Values, label: str = "") -> None:
        self.marks.append(Mark(kind, style, x, y))
        if label:
            self.legend.append((kind, style, label))

    def text(self, style: str, x: float, y: float, text: str) -> None:
        x, y = min(max(x, self.x.low), self.x.high), min(max(y, self.y.low), self.y.high)
        self.marks.append(Mark("text", style, [x], [y], text))

    def upright(self, style: str, x: float) -> None:
        self.add("line", style, [x, x], [self.y.low, self.y.high])

    def band(self, style: str, left: float, right: float, label: str = "") -> None:
        low, high = self.y.low, self.y.high
        self.add("area", style, [left, right, right, left], [low, low, high, high], label)

    def between(self, style: str, x: Floats, low: Floats, high: Floats, label: str = "") -> None:
        self.add("area", style, np.concatenate([x, x[::-1]]), np.append(low, high[::-1]), label)

    def pairs(self, kind: str, style: str, *ends: ArrayLike) -> None:
        """Arrows or segments, each from (x₀, y₀) to (x₁, y₁)."""
        x0, y0, x1, y1 = np.broadcast_arrays(*ends)
        self.add(kind, style, np.column_stack([x0, x1]).ravel(), np.column_stack([y0, y1]).ravel())

    def curve(self, style: str, x: Floats, y: Floats, name: str, row: int = 0) -> None:
        """A line that says where it went if it lies wholly off the scale."""
        self.add("line", style, x, y)
        if (above := y.min() > self.y.high) or y.max() < self.y.low:
            height = self.y.share(0.86 - 0.07 * row if above else 0.06 + 0.07 * row)
            words = f"{name} {'↑' if above else '↓'} {number(float(y.mean()))}"
            self.text(style, self.x.share(0.5), height, words)

    def dots(
        self, style: str, x: ArrayLike, y: ArrayLike, ids: Indices | None = None, kind: str = "dots"
    ) -> None:
        """Those off the scale are pinned to its edge, with an arrowhead and their value."""
        x, y = np.array(x, float, ndmin=1), np.array(y, float, ndmin=1)
        across = np.minimum(np.maximum(x, self.x.low), self.x.high)
        up = np.minimum(np.maximum(y, self.y.low), self.y.high)
        inside = (across == x) & (up == y)
        if inside.all():
            self.marks.append(Mark(kind, style, x, y, ids=ids))
            return
        for shape, chosen in (kind, inside), ("pins", ~inside):
            self.marks.append(
                Mark(
                    shape,
                    style,
                    across[chosen],
                    up[chosen],
                    ids=None if ids is None else ids[chosen],
                )
            )
        pinned = np.flatnonzero(~inside)
        pinned = pinned[:: len(pinned) // 100 + 1]
        labelled: list[tuple[float, float]] = []
        spots = zip(
            self.x.place(across[pinned]).tolist(), self.y.place(up[pinned]).tolist(), strict=True
        )
        for i, (left, top) in zip(pinned.tolist(), spots, strict=True):
            if all(abs(left - a) > 0.12 or abs(top - b) > 0.2 for a, b in labelled):
                labelled.append((left, top))
                self.text("pin", across[i], up[i], number(x[i] if across[i] != x[i] else y[i]))
