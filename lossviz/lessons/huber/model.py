"""The spiked data sets of the Huber page, each with its own defaults and views."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.scene.controls import Settings
from lossviz.scene.plot import Axis
from lossviz.scene.point_marks import residuals
from lossviz.scene.points import Points
from lossviz.scene.stops import even_stops
from lossviz.training.run import rms


class View(NamedTuple):
    low: float  # Of y.
    high: float
    deltas: tuple[float, ...]  # The penalty and gradient plots reach just beyond the last.


@dataclass(frozen=True)
class Recipe:
    label: str
    make: Callable[[int, float, float, int], datasets.Dataset]
    degree: int
    delta: float
    spikes: tuple[int, range]
    size: tuple[float, tuple[float, ...]]
    noise: tuple[float, tuple[float, ...]]
    seed: int
    x: Axis
    y_title: str
    views: dict[str, View]
    unit: str = ""


RAMP = Recipe(
    "Ramp, with room for a far point",
    datasets.ramp,
    degree=1,
    delta=0.5,
    spikes=(0, range(9)),
    size=(6.0, even_stops(0, 10, 0.1)),
    noise=(0.3, even_stops(0, 1, 0.01)),
    seed=0,
    x=Axis("x", -0.3, 10.3),
    y_title="y",
    views={
        "auto": View(-1, 13, even_stops(0.1, 6.5, 0.1)),
        "close": View(0, 8, even_stops(0.06, 1.5, 0.02)),
        "full": View(-2, 26, even_stops(0.25, 21, 0.25)),
    },
)
RECIPES = {
    "thermostat": Recipe(
        "Thermostat",
        datasets.thermostat,
        degree=3,
        delta=1.0,
        spikes=(4, range(36)),
        size=(120.0, even_stops(72, 150, 1)),
        noise=(0.3, even_stops(0, 2, 0.02)),
        seed=7,
        x=Axis("Time (minutes)", -0.03, 1.03),
        y_title="Temperature (°F)",
        unit="°",
        views={
            "auto": View(62, 126, even_stops(0.5, 50, 0.5)),
            "close": View(69, 80, even_stops(0.05, 3, 0.05)),
            "full": View(60, 160, even_stops(1, 80, 1)),
        },
    ),
    "sine": Recipe(
        "Sine",
        datasets.sine,
        degree=3,
        delta=0.3,
        spikes=(3, range(21)),
        size=(2.5, even_stops(0, 10, 0.1)),
        noise=(0.15, even_stops(0, 1, 0.01)),
        seed=0,
        x=Axis("x", -0.03, 1.03),
        y_title="y",
        views={
            "auto": View(-2, 4, even_stops(0.05, 2.8, 0.05)),
            "close": View(-1.6, 1.6, even_stops(0.05, 0.9, 0.01)),
            "full": View(-4, 14, even_stops(0.1, 10.5, 0.1)),
        },
    ),
    "line": replace(
        RAMP,
        label="Line",
        spikes=(2, range(9)),
        x=Axis("x", -0.1, 2.1),
        views={
            "auto": View(0, 12, even_stops(0.1, 6.2, 0.1)),
            "close": View(1, 8, even_stops(0.06, 1.5, 0.02)),
            "full": View(-2, 18, even_stops(0.25, 12, 0.25)),
        },
    ),
    "ramp": RAMP,
    "trend": Recipe(
        "Trend, for a line by eye",
        datasets.trend,
        degree=1,
        delta=5.0,
        spikes=(4, range(13)),
        size=(12.0, even_stops(0, 14, 0.1)),
        noise=(0.35, even_stops(0, 1, 0.01)),
        seed=0,
        x=Axis("x", -0.3, 10.3),
        y_title="y",
        views={
            "auto": View(0, 18, even_stops(0.1, 9.6, 0.1)),
            "close": View(2, 11, even_stops(0.05, 3, 0.05)),
            "full": View(-5, 25, even_stops(0.2, 14, 0.2)),
        },
    ),
}


class Scores(NamedTuple):
    distance: float  # From the truth, as a root mean square at the x that were drawn.
    bill: float  # The average cost on these readings, if a miss costs ½r².


class Sample:
    """One draw of a recipe, after the visitor's edits."""

    def __init__(
        self, data: str, spikes: int, size: float, noise: float, seed: int, units: str, edits: str
    ) -> None:
        self.recipe = RECIPES[data]
        self.data = self.recipe.make(spikes, size, noise, seed)
        self.points = Points(self.data.x, self.data.y, self.recipe.degree, edits, int(units))
        self.spiked = (self.points.ids[:, None] == self.data.outliers).any(axis=1)
        self.offsets = np.abs(self.points.y - self.points.scale * self.data.truth(self.points.x))
        self.far_off = self.offsets > (4 * noise + 1e-6) * self.points.scale
        self._rows = self.points.basis.at(self.data.x)
        self._truth = self.points.scale * self.data.truth(self.data.x)
        self.grid = self.recipe.x.grid(60)  # Where the curves are drawn.
        self._grid_rows = self.points.basis.at(self.grid)
        self.scores = lru_cache(maxsize=4)(self._scores)

    def curve(self, fit: Fit) -> Floats:
        return fit.weights.dot(self._grid_rows) + fit.level

    def _scores(self, fit: Fit) -> Scores:
        misses = fit.weights.dot(self._rows) + fit.level - self._truth
        bill = rms(residuals(self.points, fit)) ** 2 / 2
        return Scores(round(rms(misses), 9), bill)


KEYS = ("data", "spikes", "size", "noise", "seed", "units", "edits")
_cached = lru_cache(maxsize=256)(Sample)


def sample(settings: Settings) -> Sample:
    return _cached(*[settings[key] for key in KEYS])
