"""What a page file declares: its words, its scene, its links and its questions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from lossviz.scenes.controls import Settings
from lossviz.scenes.scene import Scene

Facts = dict[str, Any]


@dataclass(frozen=True)
class Question:
    """No answer is written down: each option has a test, run on the frame that `link` opens."""

    prompt: str
    link: str
    options: Mapping[str, Callable[[Facts], Any]]
    why: str  # Filled in from the same frame's facts.

    def mark(self, scene: Scene) -> tuple[str, str]:
        facts = scene.at(self.link).facts
        (right,) = (option for option, holds in self.options.items() if holds(facts))
        return right, self.why.format_map(facts)


@dataclass(frozen=True)
class Lesson:
    path: str
    title: str
    lede: str
    scene: Scene
    layout: Callable[[Settings], str]
    lead: tuple[str, ...]  # The main slider is the first of these that is on show.
    links: Mapping[str, str]
    questions: tuple[Question, ...]
    explanation: str
    losses: Callable[[Settings], Mapping[str, object]]
    reading: str = ""
    source: tuple[Callable[..., Any], ...] = ()  # Shown before that of the losses.
