"""The data sets of the quantiles page, and the loss that two costs ask for."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.losses import Pinball
from lossviz.scene.controls import Settings
from lossviz.scene.plot import Axis
from lossviz.scene.points import Points
from lossviz.scene.stops import even_stops

FAN = (0.1, 0.25, 0.5, 0.75, 0.9)


class Story(NamedTuple):
    label: str
    title: str
    costs: tuple[float, float]
    degree: int
    x: Axis
    y: Axis
    reach: float
    slices: tuple[float, ...]


# Each x axis leaves room on the right for the names of the curves.
STORIES = {
    "houses": Story(
        "Houses",
        "Made-up house prices",
        (3, 1),
        1,
        Axis("Floor area (m²)", 30, 275),
        Axis("Price (thousands)", 0, 1200),
        400,
        even_stops(40, 240, 2),
    ),
    "forecast": Story(
        "Forecast",
        "Made-up temperatures",
        (1, 4),
        2,
        Axis("Hour of the day", 5.5, 23.7),
        Axis("Temperature (°C)", 5, 32),
        10,
        even_stops(6, 21, 0.15),
    ),
    "deliveries": Story(
        "Deliveries",
        "Made-up delivery times",
        (9, 1),
        1,
        Axis("Distance (km)", 0.5, 11.6),
        Axis("Minutes", 0, 100),
        40,
        even_stops(1, 10, 0.1),
    ),
    "engel": Story(
        "Engel",
        "Belgian households (Engel, 1857)",
        (3, 1),
        1,
        Axis("Income (francs)", 0, 5800),
        Axis("Food spending (francs)", 0, 3600),
        800,
        even_stops(400, 2400, 20),
    ),
}


def costs(settings: Settings) -> tuple[float, float]:
    """Of a unit too low and a unit too high. Given τ, the cheaper one is 1."""
    if settings["by"] == "costs":
        return settings["low"], settings["high"]
    cheaper = min(settings["tau"], 1 - settings["tau"])
    return settings["tau"] / cheaper, (1 - settings["tau"]) / cheaper


def pinball(settings: Settings) -> Pinball:
    low, high = costs(settings)
    return Pinball(low / (low + high))


@lru_cache(maxsize=128)
def _sample(
    name: str, count: int, seed: int, degree: int, edits: str
) -> tuple[datasets.SpreadDataset, Points]:
    data = datasets.engel() if name == "engel" else getattr(datasets, name)(count, seed)
    return data, Points(data.x, data.y, degree, edits)


def sample(settings: Settings) -> tuple[datasets.SpreadDataset, Points]:
    count = settings.get("count", 0)
    seed = settings.get("seed", 0)
    return _sample(settings["data"], count, seed, settings["degree"], settings["edits"])


@lru_cache(maxsize=32)
def fan_crossings(points: Points) -> tuple[list[float], list[float]]:
    """The x and y of each place where two neighbours in the fan swap order."""
    across: list[float] = []
    up: list[float] = []
    for lower, upper in pairwise(points.fit(Pinball(tau)) for tau in FAN):
        places = _swaps(lower, upper, rounding=1e-9 * np.ptp(points.y))
        across += places.tolist()
        up += lower.predict(places).tolist()
    return across, up


def _swaps(lower: Fit, upper: Fit, rounding: float) -> Floats:
    """The gap is a polynomial, so it can change sign only at its roots."""
    basis = lower.basis
    if basis.degree == 0:
        return np.zeros(0)
    gap = Chebyshev.interpolate(
        lambda x: upper.predict(x) - lower.predict(x), basis.degree, domain=basis.span
    )
    first, last = basis.span
    roots = np.sort(gap.roots().real)
    roots = roots[(first < roots) & (roots < last)]
    edges = np.concatenate([[first], roots, [last]])
    heights = gap((edges[:-1] + edges[1:]) / 2)
    is_apart = np.abs(heights) > rounding  # Curves that only touch do not cross.
    starts = edges[:-1][is_apart]
    return starts[1:][np.diff(heights[is_apart] > 0)]
