"""What a lesson declares: its scene, its words and its questions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lossviz.losses import Loss
from lossviz.scene.controls import Json, Settings
from lossviz.scene.scene import Scene

Facts = dict[str, Any]


@dataclass(frozen=True)
class Question:
    """No answer is written down: each option has a test, run on the frame that `link` opens."""

    prompt: str
    link: str
    options: Mapping[str, Callable[[Facts], Any]]
    why: str  # Filled in from the same frame's facts.

    def mark(self, scene: Scene) -> tuple[str, str]:
        """The right option, and why."""
        facts = scene.at(self.link).facts
        (right,) = (option for option, holds in self.options.items() if holds(facts))
        return right, self.why.format_map(facts)


class Details(NamedTuple):
    """A second panel below the main one, which follows the same settings."""

    title: str
    scene: Scene
    is_open: bool = False

    def describe(self) -> Json:
        name = self.scene.name
        place = name.rpartition("-")[2]  # Controls with this `place` stand above it.
        return {"title": self.title, "scene": name, "place": place, "open": self.is_open}


class Export(NamedTuple):
    label: str
    make: Callable[[Settings], str]


@dataclass(frozen=True)
class Lesson:
    path: str  # Of its page, with no slash. The landing page's is empty.
    group: str  # In the navigation.
    menu: str
    title: str
    lede: str
    scene: Scene
    questions: tuple[Question, ...]
    explanation: str
    losses: Callable[[Settings], Mapping[str, Loss]]
    formulas: Callable[[Settings], tuple[str, ...]] = lambda _: ()  # Beside those of the losses.
    reading: str = ""
    source: Callable[[Settings], Sequence[Any]] = lambda _: ()  # Shown before that of the losses.
    details: tuple[Details, ...] = ()
    exports: Mapping[str, Export] = field(default_factory=dict)  # By the name of the file.
