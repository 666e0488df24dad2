"""A scene: its table of controls, the function that draws it, and what a visitor can do to it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from lossviz.scene.controls import Control, Count, Settings, Switch, Text, Texts, Typed
from lossviz.scene.frame import Frame

SAMPLES = 1_000_000
PRESENT = Switch("present", "Present", False, place="hidden", kept=True)
NOTICE = Text("notice", "Notice", "", place="hidden", private=True, fleeting=True)
RESUME = Text("resume", "Work so far", "", place="hidden", private=True, fleeting=True)


class Gesture(NamedTuple):
    """Something done to a point or a handle. Places and moves are shares of its plot's axes."""

    verb: str
    handle: int
    across: float
    up: float


@dataclass(frozen=True)
class Scene:
    """`controls` yields one control at a time, and may consult the settings of earlier ones."""

    name: str
    controls: Callable[[Settings], Iterator[Control]]
    draw: Callable[[Settings], Frame]
    lead: tuple[str, ...] = ()  # The main slider is the first of these that is on show.
    opening: str = ""  # The link of a simpler view, on which a bare address opens.
    # Each label has a link. One that starts with & adds to the present settings.
    presets: Mapping[str, str] = field(default_factory=dict)
    buttons: Mapping[str, Callable[[Settings], Texts]] = field(default_factory=dict)
    on_gesture: Callable[[Settings, Gesture], Texts] = lambda *_: {}
    # Has the last word on an action, given the settings before and after it.
    on_change: Callable[["Scene", Settings, Settings], Settings] = lambda _, __, after: after
    # A scene that trains draws many frames at once far quicker than it draws them one by one.
    draw_together: Callable[[Sequence[Settings]], Sequence[Frame | ValueError]] | None = None
    batch: int = 8  # How many frames are worth drawing at once.

    def all_controls(self, settings: Settings) -> Iterator[Control]:
        yield from (PRESENT, NOTICE, RESUME)
        yield from self.controls(settings)

    def detail(self, name: str, draw: Callable[[Settings], Frame], batch: int = 8) -> "Scene":
        """Another picture of the same settings, on which every action has the same effect."""
        return replace(self, name=f"{self.name}-{name}", draw=draw, draw_together=None, batch=batch)

    def read(self, texts: Texts, strict: bool = False) -> Settings:
        """A bad value falls back to its default, or, if `strict`, raises ValueError."""
        settings: Settings = {}
        for control in self.all_controls(settings):
            settings[control.key] = control.default
            if control.key in texts:
                try:
                    settings[control.key] = control.read(texts[control.key])
                except ValueError as error:
                    if strict:
                        raise ValueError(f"{control.key}: {error}") from None
        if strict and (unknown := texts.keys() - settings.keys()):
            raise ValueError(f"{min(unknown):.40}: no such setting")
        return settings

    def write(self, settings: Settings, chosen: Callable[[Control], bool] = bool) -> dict[str, str]:
        """The texts that restore these settings. Those at their defaults need none."""
        return {
            each.key: each.write(settings[each.key])
            for each in self.all_controls(settings)
            if settings[each.key] != each.default and not each.fleeting and chosen(each)
        }

    def link(self, settings: Settings) -> str:
        texts = self.write(settings, lambda each: not each.private)
        if self.opening and texts == dict(parse_qsl(self.opening)):
            return ""
        if self.opening and not texts:  # Every default, which a bare address would not open.
            texts = self._spelled(settings, lambda each: each.key in dict(parse_qsl(self.opening)))
        return urlencode(texts, safe=",")

    def _spelled(self, settings: Settings, chosen: Callable[[Control], bool]) -> dict[str, str]:
        return {c.key: c.write(settings[c.key]) for c in self.all_controls(settings) if chosen(c)}

    def at(self, query: str = "") -> Frame:
        """The frame that a link such as `delta=5&spikes=8` opens."""
        return self.finished(self.read(dict(parse_qsl(query)), strict=True))

    def finished(self, settings: Settings) -> Frame:
        while (frame := self.draw(settings)).resume:
            settings = {**settings, "resume": frame.resume}
        return frame

    def after(self, settings: Settings, action: Sequence[Any]) -> Settings:
        """The settings after one thing that a visitor has done."""
        return self.on_change(self, settings, self._act(settings, action))

    def _act(self, settings: Settings, action: Sequence[Any]) -> Settings:
        match action:
            case ["set" | "slide", str(key), str(text)]:
                return self._set(settings, key, text)
            case ["preset", str(query)] if query.startswith("&"):
                return self._open(query, self.write(settings))
            case ["preset", str(query)]:
                return self._open(query, self.write(settings, lambda each: each.kept))
            case ["address", str(query)]:
                own = self.write(settings, lambda each: each.kept and each.private)
                return self._open(query or self.opening, own)
            case ["reset"]:
                stay = self._spelled(settings, lambda each: each.kept or each.restarts)
                return self.read({**dict(parse_qsl(self.opening)), **stay})
            case ["press", str(label)] if label in self.buttons:
                changes = self.buttons[label](settings)
            case ["gesture", str(verb), int(handle), int() | float() as x, int() | float() as y]:
                if not abs(x) + abs(y) < 1000:
                    raise ValueError("a gesture must be near the plot")
                changes = self.on_gesture(settings, Gesture(verb, handle, x, y))
            case _:
                raise ValueError(f"no such action: {action!r:.60}")
        return self.read({**self.write(settings), **changes})

    def _set(self, settings: Settings, key: str, text: str) -> Settings:
        controls = {each.key: each for each in self.all_controls(settings)}
        if key not in controls:
            return settings
        if isinstance(controls[key], Typed):
            controls[key].read(text)  # A typing mistake is worth a message.
        earlier = list(controls)[: list(controls).index(key)]
        stay = self.write(settings, lambda each: each.key in earlier or not controls[key].restarts)
        return self.read({**stay, **controls[key].carry(settings), key: text})

    def _open(self, query: str, kept: Texts) -> Settings:
        """A link cannot set what is private, such as the token of somebody's upload."""
        given = dict(parse_qsl(query))
        settings: Settings = {}
        for control in self.all_controls(settings):
            texts = kept if control.private or control.key not in given else given
            try:
                settings[control.key] = control.read(texts[control.key])
            except (KeyError, ValueError):
                settings[control.key] = control.default
        return settings


def seed_control(default: int) -> Count:
    """The panel offers "New sample" wherever there is one of these."""
    return Count("seed", "Sample", default, range(SAMPLES), place="hidden")
