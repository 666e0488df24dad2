"""The kinds of setting. One table of these drives a page's inputs, its link and its frames.

Settings travel as text, in links and frame requests alike: `read` turns that text into a value
or raises ValueError, and `write` turns a value back.
"""

import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from typing import Any

from lossviz.scene.stops import significant

Settings = dict[str, Any]
Texts = Mapping[str, str]
Json = dict[str, Any]
# An element: its tag, its attributes, and the elements or the text within it.
MathML = tuple[str, Mapping[str, str], Sequence["MathML | str"]]


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    default: Any
    _: KW_ONLY
    place: str = "side"  # Or "more", "bar", "hidden", or the name of one of the page's details.
    plot: str = ""  # The one that a phone keeps in view while this is used, if not the first.
    private: bool = False  # Never written into a link, or read from one.
    fleeting: bool = False  # Lasts for one frame.
    kept: bool = False  # Outlasts a preset, and Reset.
    restarts: bool = False  # A change resets the controls after this one in the table,
    carry: Callable[[Settings], Texts] = lambda _: {}  # except for what this takes along.

    def read(self, text: str) -> Any:
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return str(value)

    @cached_property
    def description(self) -> Json:
        return self.describe()

    @cached_property
    def shown_default(self) -> Json:
        return self.show(self.default)

    def describe(self) -> Json:
        """What the panel needs to draw this control."""
        return {"key": self.key, "label": self.label, "place": self.place, "plot": self.plot}

    def show(self, value: Any) -> Json:
        """What the panel needs to set this control."""
        return {"text": self.write(value)}


@dataclass(frozen=True)
class Slider(Control):
    """Dragged from stop to stop, though a link may name any number between the `ends`."""

    stops: Sequence[float]
    limit: tuple[float, str] | None = None  # A value to mark on the track, and what it means.
    allowed: tuple[float, float] | None = None  # If a link may go beyond the stops.

    @property
    def ends(self) -> tuple[float, float]:
        return self.allowed or (self.stops[0], self.stops[-1])

    def read(self, text: str) -> float:
        value = significant(float(text))
        low, high = self.ends
        if not low <= value <= high:
            raise ValueError(f"must be from {low:g} to {high:g}")
        return value

    def write(self, value: float) -> str:
        return _text(value)

    def describe(self) -> Json:
        texts, labels = _spelled(self.stops)
        described = {**super().describe(), "kind": "slider", "stops": texts, "labels": labels}
        if self.limit:
            last_within = bisect.bisect_right(self.stops, self.limit[0]) - 1
            described["limit"] = [(last_within + 0.5) / (len(self.stops) - 1), self.limit[1]]
        return described

    def show(self, value: float) -> Json:
        stop = max(bisect.bisect_right(self.stops, value) - 1, 0)
        return {"text": self.write(value), "label": _label(value), "stop": stop}


@dataclass(frozen=True)
class Count(Slider):
    def read(self, text: str) -> int:
        if not float(text).is_integer():
            raise ValueError("must be a whole number")
        return int(super().read(text))


@dataclass(frozen=True)
class Timeline(Count):
    """Play moves it on by one stop in each 60th of a second."""

    def describe(self) -> Json:
        return {**super().describe(), "kind": "timeline"}


@dataclass(frozen=True)
class Choice(Control):
    """One of `options`, which maps names to labels. A `menu` suits many, or long ones."""

    options: Mapping[str, str]
    menu: bool = False
    rare: Sequence[str] = ()  # These are folded away.

    def read(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(f"must be one of {', '.join(self.options)}")
        return text

    def describe(self) -> Json:
        kind = "menu" if self.menu else "choice"
        options = list(self.options.items())
        return {**super().describe(), "kind": kind, "options": options, "rare": self.rare}


@dataclass(frozen=True)
class Several(Control):
    """At least one of `options`, unless the default is none. The `rare` ones are folded away."""

    options: Mapping[str, str]
    rare: Sequence[str] = ()

    def read(self, text: str) -> list[str]:
        names = text.split(",") if text or self.default else []
        if not set(names) <= set(self.options):
            raise ValueError(f"must list some of {', '.join(self.options)}")
        return [name for name in self.options if name in names]

    def write(self, value: list[str]) -> str:
        return ",".join(value)

    def describe(self) -> Json:
        options = list(self.options.items())
        return {**super().describe(), "kind": "several", "options": options, "rare": self.rare}

    def show(self, value: list[str]) -> Json:
        return {**super().show(value), "names": value}


@dataclass(frozen=True)
class Switch(Control):
    def read(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise ValueError("must be 0 or 1")
        return text == "1"

    def write(self, value: bool) -> str:
        return str(int(value))

    def describe(self) -> Json:
        return {**super().describe(), "kind": "switch"}


@dataclass(frozen=True)
class Button(Switch):
    """Pressing it makes the changes that it would `carry`. Its `note` says what to expect."""

    note: str = ""

    def describe(self) -> Json:
        return {**super().describe(), "kind": "button", "note": self.note}


@dataclass(frozen=True)
class Text(Control):
    check: Callable[[str], object] = str

    def read(self, text: str) -> str:
        self.check(text)
        return text


@dataclass(frozen=True)
class Typed(Text):
    """A box to type in. `shown` gives what it should now read, and `typeset` how that was read."""

    shown: Callable[[str], str] = str
    typeset: Callable[[str], MathML | None] = lambda _: None

    def describe(self) -> Json:
        return {**super().describe(), "kind": "typed"}

    def show(self, value: str) -> Json:
        reading = self.typeset(value)
        if reading:
            return {"text": self.shown(value), "reading": reading}
        return {"text": self.shown(value)}


@dataclass(frozen=True)
class File(Text):
    """Its text is the token of an upload."""

    name: Callable[[str], str] = str

    def describe(self) -> Json:
        return {**super().describe(), "kind": "file"}

    def show(self, value: str) -> Json:
        return {**super().show(value), "label": self.name(value)}


@lru_cache(maxsize=256)
def _text(value: float) -> str:
    return f"{value + 0:g}".replace("+", "")  # In a link, + would mean a space.


@lru_cache(maxsize=256)
def _label(value: float) -> str:
    return _text(value).replace("inf", "∞").replace("-", "−")


@lru_cache(maxsize=256)
def _spelled(stops: Sequence[float]) -> tuple[str, str]:
    """Each as one text, with spaces between the stops, which is much quicker to copy."""
    return " ".join(map(_text, stops)), " ".join(map(_label, stops))
