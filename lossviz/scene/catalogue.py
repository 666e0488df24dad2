"""The registry's losses as a page offers them: by name, with a slider for each parameter."""

import math
from collections.abc import Iterable, Iterator

from lossviz.losses import LOSSES, Loss
from lossviz.losses.parameters import HUBER_TUNING
from lossviz.scene.controls import Settings, Slider
from lossviz.scene.stops import log_stops, significant

# By name, and never by place in the registry: links leave out defaults, so those must not move.
CLASSIC = ("squared", "absolute", "huber")
FEATURED = (*CLASSIC, "pinball", "threshold")
COMMON = (*CLASSIC, "pinball")


def make(name: str, settings: Settings) -> Loss:
    return LOSSES[name](*(settings[each.key] for each in LOSSES[name].parameters))


def labels(names: Iterable[str]) -> dict[str, str]:
    return {name: LOSSES[name].label for name in names}


def rare(names: Iterable[str]) -> tuple[str, ...]:
    """Those that a first course leaves out."""
    return tuple(name for name in names if name not in COMMON)


def by_title(names: Iterable[str], settings: Settings) -> dict[str, Loss]:
    return {loss.title: loss for loss in (make(name, settings) for name in names)}


def sliders(names: Iterable[str], noise: float = 0, **defaults: float) -> Iterator[Slider]:
    """Those of losses not named stay hidden, so that they keep their values.

    Given the data's `noise`, each size starts at its usual tuning, on a slider scaled to match.
    """
    needed = {each for name in names for each in LOSSES[name].parameters}
    for each in dict.fromkeys(each for loss in LOSSES.values() for each in loss.parameters):
        default = defaults.get(each.key, each.usual)
        decade = 0
        if noise and each.per_noise:
            default = significant(each.per_noise * noise, 2)
            decade = round(math.log10(HUBER_TUNING * noise))
        stops = log_stops(0.05, 100, 10.0**decade) if each.in_units_of_y else each.stops
        yield Slider(
            each.key, each.label, default, stops, place="side" if each in needed else "hidden"
        )
