"""The losses on offer: each one's label, and which sliders set its numbers."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from lossviz import losses
from lossviz.scenes.controls import (
    DELTA_LABEL,
    TAU_LABEL,
    TAUS,
    Settings,
    Slider,
    even_stops,
    log_stops,
    significant,
)


class Entry(NamedTuple):
    label: str
    make: Callable[..., losses.Loss]
    keys: tuple[str, ...] = ()


# A name here is also the loss's style in panel.css.
LOSSES = {
    "squared": Entry("Squared", losses.Squared),
    "absolute": Entry("Absolute", losses.Absolute),
    "huber": Entry("Huber", losses.Huber, ("delta",)),
    "pinball": Entry("Pinball", losses.Pinball, ("tau",)),
    "threshold": Entry("Threshold", losses.Threshold, ("width",)),
    "logcosh": Entry("Log-cosh", losses.LogCosh, ("delta",)),
    "expectile": Entry("Expectile", losses.Expectile, ("tau",)),
    "tukey": Entry("Tukey", losses.Tukey, ("c",)),
    "barron": Entry("Barron", losses.Barron, ("alpha", "delta")),
}
CLASSIC = ("squared", "absolute", "huber")
ALPHAS = (-math.inf, -32, -16, -8, -6, -5, *even_stops(-4, 2, 0.1))
BARRON_NAMES = {
    2: "squared",
    1: "pseudo-Huber",
    0: "Cauchy",
    -2: "Geman-McClure",
    -math.inf: "Welsch",
}


def make(name: str, settings: Settings) -> losses.Loss:
    return LOSSES[name].make(*(settings[key] for key in LOSSES[name].keys))


def labels(names: Iterable[str]) -> dict[str, str]:
    return {name: LOSSES[name].label for name in names}


def label(name: str, settings: Settings) -> str:
    if name == "barron" and settings["alpha"] in BARRON_NAMES:
        return f"Barron: {BARRON_NAMES[settings['alpha']]}"
    return LOSSES[name].label


def labelled(names: Iterable[str], settings: Settings) -> dict[str, losses.Loss]:
    return {label(name, settings): make(name, settings) for name in names}


def sliders(names: Iterable[str], delta: float = 1, c: float = 5) -> Iterator[Slider]:
    """Those of losses not named stay hidden, so that they keep their values."""
    needed = {key for name in names for key in LOSSES[name].keys}
    sizes = _sizes(round(math.log10(delta)))
    for key, words, default, stops in (
        ("delta", DELTA_LABEL, significant(delta, 2), sizes),
        ("tau", TAU_LABEL, 0.75, TAUS),
        ("width", "w: the miss that goes unnoticed", 3.0, _sizes(0)),
        ("c", "c: where Tukey gives up", significant(c, 2), sizes),
        ("alpha", "α: Barron's shape", 0.0, ALPHAS),
    ):
        yield Slider(key, words, default, stops, place="side" if key in needed else "hidden")


@lru_cache(maxsize=32)
def _sizes(decade: int) -> tuple[float, ...]:
    return log_stops(0.05, 100, 10.0**decade)
