"""The data sets of the quantiles page, and the loss that two costs ask for."""

from functools import lru_cache
from typing import NamedTuple

from lossviz import datasets
from lossviz.losses import Pinball
from lossviz.scene.controls import Settings
from lossviz.scene.plot import Axis
from lossviz.scene.points import Points
from lossviz.scene.stops import even_stops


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
        "Synthetic house prices",
        (3, 1),
        1,
        Axis("Floor area (m²)", 30, 275),
        Axis("Price (thousands)", 0, 1200),
        400,
        even_stops(40, 240, 2),
    ),
    "forecast": Story(
        "Forecast",
        "Synthetic temperatures",
        (1, 4),
        2,
        Axis("Hour of the day", 5.5, 23.7),
        Axis("Temperature (°C)", 5, 32),
        10,
        even_stops(6, 21, 0.15),
    ),
    "deliveries": Story(
        "Deliveries",
        "Synthetic delivery times",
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
    count, seed = settings.get("count", 0), settings.get("seed", 0)
    return _sample(settings["data"], count, seed, settings["degree"], settings["edits"])
