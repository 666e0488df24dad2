"""What a lesson declares: its scene, with the topics that it teaches, and its formulas."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from lossviz.losses import Loss
from lossviz.scene.controls import Json, Settings
from lossviz.scene.scene import Scene
from lossviz.scene.text import listed

ESSENTIALS = "The essentials"
FURTHER = "Going further"
# The words around every lesson, whichever host shows it.
PHRASES = {
    "explanation": "How it works",
    "source": "Show the source",
    "reading": "History and further reading",
    "start": "New to this? Start here →",
}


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
    title: str
    lede: str
    scene: Scene
    losses: Callable[[Settings], Mapping[str, Loss]]
    formulas: Callable[[Settings], tuple[str, ...]] = lambda _: ()  # Beside those of the losses.
    reading: str = ""
    source: Callable[[Settings], Sequence[Any]] = lambda _: ()  # Shown before that of the losses.
    details: tuple[Details, ...] = ()
    exports: Mapping[str, Export] = field(default_factory=dict)  # By the name of the file.

    @property
    def group(self) -> str:
        """In the menu."""
        return ESSENTIALS if self.scene.topics[0].is_essential else FURTHER

    @property
    def heading(self) -> str:
        return self.title if self.path else f"lossviz: {self.title}"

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
        values = {
            f"{parameter.symbol} = {value:g}"
            for loss in self.losses(settings).values()
            for parameter, value in zip(loss.parameters, vars(loss).values(), strict=False)
        }
        return f"With {listed(sorted(values))}:" if values else ""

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
            "part": self.scene.topic(settings).part,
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
