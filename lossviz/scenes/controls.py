"""The kinds of setting. One table of these drives a page's widgets, its link and its socket.

Settings travel as text, in links and frame requests alike: `read` turns that text into a value
or raises ValueError, and `write` turns a value back.
"""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

Settings = dict[str, Any]


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    default: Any
    _: KW_ONLY
    place: Literal["side", "more", "playback", "hidden"] = "side"
    private: bool = False  # Never written into a link, or read from one.

    def read(self, text: str) -> Any:
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Slider(Control):
    """Dragged from stop to stop, though a link may name any number between the ends."""

    stops: tuple[float, ...]

    def read(self, text: str) -> float:
        value = significant(float(text))
        if not self.stops[0] <= value <= self.stops[-1]:
            raise ValueError(f"must be from {self.stops[0]:g} to {self.stops[-1]:g}")
        return value

    def write(self, value: float) -> str:
        return f"{value:g}".replace("+", "")  # In a link, + would mean a space.


@dataclass(frozen=True)
class Count(Control):
    stops: range

    def read(self, text: str) -> int:
        value = float(text)
        if not (value.is_integer() and int(value) in self.stops):
            raise ValueError(f"must be a whole number from {self.stops[0]} to {self.stops[-1]}")
        return int(value)


@dataclass(frozen=True)
class Choice(Control):
    """One of `options`, which maps names to labels.

    On a change, `restarts` resets the other settings, and `carry` gives those to take along.
    """

    options: Mapping[str, str]
    restarts: bool = False
    carry: Callable[[Settings], Mapping[str, str]] = lambda _: {}

    def read(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(f"must be one of {', '.join(self.options)}")
        return text


@dataclass(frozen=True)
class Several(Control):
    options: Mapping[str, str]

    def read(self, text: str) -> list[str]:
        if not set(names := text.split(",")) <= set(self.options):
            raise ValueError(f"must list some of {', '.join(self.options)}")
        return [name for name in self.options if name in names]

    def write(self, value: list[str]) -> str:
        return ",".join(value)


@dataclass(frozen=True)
class Switch(Control):
    def read(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise ValueError("must be 0 or 1")
        return text == "1"

    def write(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True)
class Text(Control):
    check: Callable[[str], object]

    def read(self, text: str) -> str:
        self.check(text)
        return text


def significant(value: float, digits: int = 6) -> float:
    return float(f"{value:.{digits}g}") + 0.0  # Adding 0 turns −0 into 0.


def even_stops(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(round(low + i * step, 6) + 0.0 for i in range(round((high - low) / step) + 1))


# Round numbers about 8% apart, so that every decade has the same stops.
DECADE = (
    *(1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 2, 2.2, 2.4, 2.5, 2.8, 3),
    *(3.2, 3.5, 3.8, 4, 4.3, 4.6, 5, 5.5, 6, 6.5, 7, 7.5, 8, 8.5, 9.2),
)


def log_stops(low: float, high: float, unit: float = 1) -> tuple[float, ...]:
    stops = (significant(stop * 10.0**power) for power in range(-4, 4) for stop in DECADE)
    return tuple(significant(stop * unit) for stop in stops if low <= stop <= high)


DELTAS = log_stops(0.05, 100)
TAUS = even_stops(0.01, 0.99, 0.01)
DELTA_LABEL = "δ: where Huber stops squaring"
TAU_LABEL = "τ: the quantile"


def seed(default: int) -> Count:
    return Count("seed", "Sample", default, range(1_000_000), place="hidden")
