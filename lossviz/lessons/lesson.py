"""What a lesson declares: its scene, its words and its questions."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from lossviz.losses import Loss
from lossviz.scene.controls import Json, Settings
from lossviz.scene.scene import Scene
from lossviz.scene.text import listed

Facts = dict[str, Any]

# The words around every lesson, whichever host shows it.
PHRASES = {
    "explanation": "How it works",
    "source": "Show the source",
    "questions": "Check your understanding",
    "reading": "History and further reading",
    "check": "Check my answer",
    "right": "Right.",
    "wrong": "Not quite.",
    "retry": "Look at the picture, and try again.",
    "show": "Show me",
}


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

    def describe(self) -> Json:
        """What a panel needs to know of it."""
        slides = f"lossviz-{self.scene.name}.html", "Save for slides"
        return {
            "scene": self.scene.name,
            "path": self.path,
            "details": [each.describe() for each in self.details],
            "downloads": [slides, *((name, each.label) for name, each in self.exports.items())],
        }

    def tuning(self, settings: Settings) -> str:
        """The formulas change only when a slider is let go, so they say which values they show."""
        tuned = {each for loss in self.losses(settings).values() for each in loss.parameters}
        values = sorted(
            f"{each.symbol} = {settings[each.key]:g}" for each in tuned if each.key in settings
        )
        return f"With {listed(values)}:" if values else ""

    def latex(self, settings: Settings) -> list[str]:
        losses = self.losses(settings).items()
        return [
            *(rf"\text{{{label}}}(r) = {loss.formula}" for label, loss in losses),
            *self.formulas(settings),
        ]

    def source_code(self, settings: Settings) -> str:
        shown = [*self.source(settings), *map(type, self.losses(settings).values())]
        return "\n\n".join(map(source_of, shown))

    def workings(self, settings: Settings) -> Json:
        """The words that follow the settings."""
        return {
            "tuning": self.tuning(settings),
            "latex": self.latex(settings),
            "source": self.source_code(settings),
        }


@cache
def source_of(code: Any) -> str:
    """Of a loss, only its mathematics: what follows its gradient is for the solvers."""
    if not (isinstance(code, type) and issubclass(code, Loss)):
        return inspect.getsource(code)
    whole = inspect.getsource(code)
    last_method = inspect.getsource(code.value if code.gradient is Loss.gradient else code.gradient)
    return whole[whole.index("class ") : whole.index(last_method) + len(last_method)]
