"""A scene: its table of controls, the function that draws it, and what a visitor can do to it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from lossviz.scene.controls import Choice, Control, Count, Settings, Switch, Text, Texts
from lossviz.scene.frame import Frame
from lossviz.scene.shelf import SHELF, agree, read_shelf, write_shelf
from lossviz.scene.steps import Topic
from lossviz.scene.values import left_out, nearest_value, read_value

SAMPLES = 1_000_000
PRESENT = Switch("present", "Present", False, place="hidden", kept=True)
NOTICE = Text("notice", "Notice", "", place="hidden", private=True, fleeting=True)
RESUME = Text("resume", "Work so far", "", place="hidden", private=True, fleeting=True)
TASK = Count("task", "Step", 0, range(100), place="hidden", kept=True)  # guide.py reads these two.
ANSWER = Text("answer", "Prediction", "", place="hidden", private=True, kept=True)
OMIT = Text("omit", "Left out", "", place="hidden")  # What a step does not need: see Frame.without.
COMMON = (PRESENT, NOTICE, RESUME, SHELF, TASK, ANSWER, OMIT)
OF_POINTS = ("edits", "chosen")  # These name points by number, which means nothing in other data.


class ReadSettings(dict[str, Any]):
    """Settings that keep the table of controls that read them, so that it is built only once."""

    controls: list[Control]


class Gesture(NamedTuple):
    """Something done to a point or a handle. Places and moves are shares of its plot's axes."""

    verb: str
    handle: int
    across: float
    up: float


@dataclass(frozen=True)
class DataInLink(Choice):
    """A choice of data that may travel in the link. `rewrite` has the last word on its texts."""

    rewrite: Callable[[Settings, Texts], Texts] = lambda _, texts: texts
    implied: str = ""  # The data of a link that has other settings, and does not name its data.


def swap_data(scene: Scene, before: Settings, after: Settings, by_choice: bool) -> Settings:
    """Puts the work on the old data aside. A choice of data also brings back the work on it."""
    old_name = scene.data_name(before)
    new_name = scene.data_name(after)
    if old_name == new_name:
        return after
    shelf = read_shelf(before)
    earlier = next((entry for entry in shelf if agree(entry, new_name, new_name)), {})
    shelf = [entry for entry in shelf if entry is not earlier]
    work = scene.write(before, lambda each: not (each.kept or each.restarts))
    if work:
        shelf.insert(0, {**old_name, **work})
    texts = {**scene.write(after), "shelf": write_shelf(shelf)}
    if not by_choice:
        return scene.read(texts)
    # What the new data has in common with the old is as she has just left it.
    common = scene.common_keys(before, after)
    own = {key: text for key, text in earlier.items() if key not in common}
    carried = scene.write(before, lambda each: each.key in common)
    for control in scene.all_controls(before):
        if control.restarts:
            carried |= control.carry(before)
    return scene.read({**own, **carried, **texts})


@dataclass(frozen=True, eq=False)
class Scene:
    """`controls` yields one control at a time, and may consult the settings of earlier ones."""

    name: str
    controls: Callable[[Settings], Iterator[Control]]
    draw: Callable[[Settings], Frame]
    lead: tuple[str, ...] = ()  # The main slider is the first of these that is on show.
    opening: str = ""  # The link of a simpler view, on which a bare address opens.
    topics: tuple[Topic, ...] = ()
    buttons: Mapping[str, Callable[[Settings], Texts]] = field(default_factory=dict)
    on_gesture: Callable[[Settings, Gesture], Texts] = lambda *_: {}
    # Has the last word on a change of data or of the address. It is told whether she chose the
    # data itself, and not a whole view such as a preset.
    on_change: Callable[[Scene, Settings, Settings, bool], Settings] = swap_data
    # A scene that trains draws many frames at once far quicker than it draws them one by one.
    draw_together: Callable[[Sequence[Settings]], Sequence[Frame | ValueError]] | None = None
    batch: int = 8  # How many frames are worth drawing at once.
    shares_jobs: bool = False  # If no frame can be slow, one job may draw those of many visitors.

    def all_controls(self, settings: Settings) -> list[Control]:
        if isinstance(settings, ReadSettings):
            return settings.controls
        return [*COMMON, *self.controls(settings)]

    def topic(self, settings: Settings) -> Topic:
        return next(each for each in self.topics if each.part == settings.get("part", ""))

    def detail(self, name: str, draw: Callable[[Settings], Frame], batch: int = 8) -> Scene:
        """Another picture of the same settings, on which every action has the same effect."""
        return replace(
            self, name=f"{self.name}-{name}", draw=draw, draw_together=None, batch=batch, topics=()
        )

    def read(self, texts: Texts, strict: bool = False) -> Settings:
        """A bad value falls back to its default, or, if `strict`, raises ValueError."""
        settings, refused = self._parse(texts, read_value)
        if strict and refused:
            control, error = refused[0]
            raise ValueError(f"{control.key}: {error}")
        unknown = texts.keys() - settings.keys()
        if strict and unknown:
            raise ValueError(f"{min(unknown):.40}: no such setting")
        return settings

    def _parse(
        self, texts: Texts, value_of: Callable[[Control, str], Any]
    ) -> tuple[Settings, list[tuple[Control, str]]]:
        """The settings, and each control that refused its text and kept its default, with why."""
        settings = ReadSettings()
        settings.controls = []
        refused = []
        for control in chain(COMMON, self.controls(settings)):
            if control.key in settings:
                raise KeyError(f"two controls of {self.name} have the key {control.key!r}")
            settings.controls.append(control)
            settings[control.key] = control.default
            if control.key in texts:
                try:
                    settings[control.key] = value_of(control, texts[control.key])
                except ValueError as error:
                    refused.append((control, str(error)))
        return settings, refused

    def write(
        self, settings: Settings, chosen: Callable[[Control], bool] | None = None
    ) -> dict[str, str]:
        """The texts that restore these settings. Those at their defaults need none."""
        return written(filter(chosen, self.all_controls(settings)), settings)

    def link(self, settings: Settings) -> str:
        controls = self.all_controls(settings)
        texts: Texts = written((each for each in controls if not each.private), settings)
        for control in controls:
            if isinstance(control, DataInLink):
                texts = control.rewrite(settings, texts)
        if self.opening and texts == dict(parse_qsl(self.opening)):
            return ""
        if self.opening and not texts:  # Every default, which a bare address would not open.
            texts = self.spelled(settings, lambda each: each.key in dict(parse_qsl(self.opening)))
        return urlencode(texts, safe=",")

    def spelled(self, settings: Settings, chosen: Callable[[Control], bool]) -> dict[str, str]:
        """As `write`, with those at their defaults too."""
        return {c.key: c.write(settings[c.key]) for c in self.all_controls(settings) if chosen(c)}

    def data_name(self, settings: Settings) -> dict[str, str]:
        """The texts that say which data is on show."""
        return self.spelled(settings, lambda each: each.restarts)

    def common_keys(self, before: Settings, after: Settings) -> set[str]:
        """The settings that mean the same for two data sets: their defaults and ranges agree."""
        old = {each.key: _scale(each) for each in self.all_controls(before)}
        return {
            each.key
            for each in self.all_controls(after)
            if old.get(each.key) == _scale(each) and not each.restarts and each.key not in OF_POINTS
        }

    def at(self, query: str = "") -> Frame:
        """The frame that a link such as `delta=5&spikes=8` opens."""
        return self.finished(self.read(dict(parse_qsl(query)), strict=True))

    def finished(self, settings: Settings) -> Frame:
        frame = self.draw(settings)
        while frame.resume:
            frame = self.draw({**settings, "resume": frame.resume})
        return frame.without(settings["omit"])

    def after(self, settings: Settings, action: Sequence[Any]) -> Settings:
        """The settings after one thing that a visitor has done. A refusal is a ValueError."""
        old_name = self.data_name(settings)
        after = self._act(settings, action)
        if self.data_name(after) == old_name and action[0] != "address":
            return after
        swapped = self.on_change(self, settings, after, action[0] == "set")
        return {**swapped, "notice": swapped["notice"] or after["notice"]}

    def _act(self, settings: Settings, action: Sequence[Any]) -> Settings:
        match action:
            case ["set" | "slide", str(key), str(text)]:
                return self._set(settings, key, text)
            case ["preset", str(query)]:
                return self._open(query, self.write(settings, lambda each: each.kept))
            case ["address", str(query)]:
                own = self.write(settings, lambda each: each.kept and each.private)
                return self._open(query or self.opening, own)
            case ["reset"]:
                stay = self.spelled(settings, lambda each: each.kept or each.restarts)
                return self.read({**dict(parse_qsl(self.opening)), **stay})
            case ["undo", dict(earlier)]:  # None stands for a setting that was at its default.
                texts = {**self.write(settings), **earlier}
                return self.read({k: text for k, text in texts.items() if isinstance(text, str)})
            case ["press", str(label)] if label in self.buttons:
                changes = self.buttons[label](settings)
            case ["gesture", str(verb), int(handle), int() | float() as x, int() | float() as y]:
                if not abs(x) + abs(y) < 1000:
                    raise ValueError("a gesture must be near the plot")
                changes = self.on_gesture(settings, Gesture(verb, handle, x, y))
            case ["overflow"]:  # The panel sends this in place of what no message could hold.
                raise ValueError("that was more than can be taken in at once.")
            case _:
                raise ValueError(f"no such action: {action!r:.60}")
        return self._changed(self.write(settings), changes)

    def _set(self, settings: Settings, key: str, text: str) -> Settings:
        controls = {each.key: each for each in self.all_controls(settings)}
        if key not in controls:
            return settings
        stay = list(controls.values())
        if controls[key].restarts:  # What else still applies is for `on_change` to say.
            if text == controls[key].write(settings[key]):
                return settings
            stay = stay[: list(controls).index(key)]
        texts = {**written(stay, settings), **controls[key].carry(settings)}
        return self._changed(texts, {key: text})

    def _changed(self, texts: Texts, changes: Texts) -> Settings:
        """A slider stops at its end. Any other change that cannot be made refuses them all."""
        settings, refused = self._parse({**texts, **changes}, nearest_value)
        for control, error in refused:
            if control.key in changes:
                subject = "" if isinstance(control, Text) else f"“{control.label}” "
                raise ValueError(f"{subject}{error}")
        return settings

    def _open(self, query: str, kept: Texts) -> Settings:
        """A link cannot set what is private, such as the token of somebody's upload."""
        pairs = parse_qsl(query, keep_blank_values=True)
        given = dict(pairs)
        faults = [(key, text, "it is given again") for key, text in pairs if text != given[key]]
        settings: Settings = {}
        for control in chain(COMMON, self.controls(settings)):
            key = control.key
            settings[key] = control.default
            if key in given and not control.private:
                text = given.pop(key)
                try:
                    settings[key] = read_value(control, text)
                except ValueError as error:
                    faults.append((key, text, str(error)))
            elif key in kept:
                with suppress(ValueError):
                    settings[key] = read_value(control, kept[key])
            elif given and isinstance(control, DataInLink):
                settings[key] = control.implied
        faults += [(key, text, "this view has no such setting") for key, text in given.items()]
        return {**settings, "notice": left_out(faults)}


def written(controls: Iterable[Control], settings: Settings) -> dict[str, str]:
    return {
        each.key: each.write(settings[each.key])
        for each in controls
        if settings[each.key] != each.default and not each.fleeting
    }


def _scale(control: Control) -> object:
    return control.default, getattr(control, "stops", None), getattr(control, "options", None)


def seed_control(default: int) -> Count:
    """The panel offers "New sample" wherever there is one of these."""
    return Count("seed", "Sample", default, range(SAMPLES), place="hidden")
