"""Observations that a visitor can move, add and remove, and the fits to them."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Basis, fit_basis
from lossviz.fitting.sampling import middle, typical_size
from lossviz.scenes.controls import Control, Count, Switch, Text
from lossviz.scenes.frame import Plot

MAX_EDITS = 200
MAX_ID = 1_000_000
NOBODY = -9  # Below 0 are handles that are not data, such as the ends of a hand-placed line.

Edits = dict[int, tuple[float | None, float | None] | None]


def read_edits(text: str) -> Edits:
    """`3_0.5_80~4__75~7` moves point 3, changes only the y of point 4, and removes point 7.

    Points count from 0, and a number past the last one adds a point.
    """
    entries = text.split("~") if text else []
    if len(entries) > MAX_EDITS:
        raise ValueError(f"at most {MAX_EDITS} points can be edited")
    edits: Edits = {}
    for entry in entries:
        name, *parts = entry.split("_")
        place = [float(part) if part else None for part in parts]
        sane = all(value is None or abs(value) < 1e100 for value in place)
        if len(place) not in (0, 2) or not sane or not NOBODY < int(name) < MAX_ID:
            raise ValueError("an edit must be a point's number, alone or followed by _x_y")
        edits[int(name)] = (place[0], place[1]) if place else None
    return edits


def touch_controls() -> Iterator[Control]:
    yield Switch("pulls", "Show each point's pull", False)
    yield Text("edits", "Edits", "", read_edits, place="hidden")
    yield Count("focus", "Pointed at", NOBODY, range(NOBODY, MAX_ID), place="hidden", private=True)


class Points:
    """The data after its edits, with y multiplied by `scale`. `ids` are the original positions."""

    def __init__(
        self, x: Floats, y: Floats, degree: int, edits: str = "", scale: float = 1
    ) -> None:
        self.edits, self.scale, count = read_edits(edits), scale, len(x)
        changes = {i: place for i, place in self.edits.items() if i >= 0}
        added = sorted(i for i in changes if i >= count)
        ids = np.append(np.arange(count), np.array(added, dtype=np.intp))
        blanks = [math.nan] * len(added)
        x, y = np.append(x, blanks), np.append(y, blanks)
        for i, place in changes.items():
            for values, value in zip((x, y), place or (math.nan, math.nan), strict=True):
                if value is not None:
                    values[ids.searchsorted(i)] = value
        kept = ~(np.isnan(x) | np.isnan(y))
        self.x, self.y, self.ids = x[kept], y[kept] * scale, ids[kept]
        self.next_id = max([count - 1, *added]) + 1
        self.basis = Basis(self.x, degree)
        self.rounding = 1e-10 * typical_size(self.y - middle(self.y))
        # Dragging one slider leaves most fits as they were.
        self.fit = lru_cache(maxsize=12)(partial(fit_basis, self.basis, self.y))

    def editing(self, plot: Plot) -> dict[str, Any]:
        """What the browser needs to turn a place on `plot` into an edit."""
        y = [plot.y.low / self.scale, plot.y.high / self.scale]
        return {"x": [plot.x.low, plot.x.high], "y": y, "nextId": self.next_id, "most": MAX_EDITS}

    def position(self, point_id: int) -> int | None:
        index = int(self.ids.searchsorted(point_id))
        return index if index < len(self.ids) and self.ids[index] == point_id else None
