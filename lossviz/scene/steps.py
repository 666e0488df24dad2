"""What a lesson asks a student to try: predict, do it, see what happened, and read why.

No step holds its answer. That is computed from the `facts` of the frame that the step ends on.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lossviz.scene.controls import Json, Texts
from lossviz.scene.text import number

Facts = dict[str, Any]


class Verdict(NamedTuple):
    is_right: bool
    text: str


class Prediction:
    """Something that she commits to before she looks. Her answer travels as text."""

    def describe(self) -> Json:
        """What the panel needs to ask for it."""
        raise NotImplementedError

    def mark(self, answer: str, facts: Facts) -> Verdict:
        """Raises ValueError if the text is no answer to this."""
        raise NotImplementedError

    def settings(self, answer: str) -> Texts:
        """What her answer adds to the view."""
        return {}


@dataclass(frozen=True)
class Choose(Prediction):
    """Each option has a test, and exactly one of them holds."""

    options: Mapping[str, Callable[[Facts], Any]]

    def describe(self) -> Json:
        return {"kind": "choice", "options": list(self.options)}

    def mark(self, answer: str, facts: Facts) -> Verdict:
        if answer not in self.options:
            raise ValueError("that is none of the options")
        (right,) = (option for option, holds in self.options.items() if holds(facts))
        if answer == right:
            return Verdict(True, f"Right: “{right}”.")
        return Verdict(False, f"You chose “{answer}”, but the picture shows “{right}”.")


@dataclass(frozen=True)
class Estimate(Prediction):
    truth: Callable[[Facts], float]
    within: float  # How far off a right answer may be.
    unit: str = ""

    def describe(self) -> Json:
        return {"kind": "number", "unit": self.unit}

    def mark(self, answer: str, facts: Facts) -> Verdict:
        if not math.isfinite(float(answer)):
            raise ValueError("that is no number")
        truth = self.truth(facts)
        hers, shown = (f"{number(each, 4)}{self.unit}" for each in (float(answer), truth))
        if hers == shown:
            return Verdict(True, f"Right: {shown}.")
        if abs(float(answer) - truth) <= self.within:
            return Verdict(True, f"Close enough: you said {hers}, and it is {shown}.")
        return Verdict(False, f"You said {hers}, but the picture shows {shown}.")


@dataclass(frozen=True)
class PlaceLine(Prediction):
    """The view has a line to drag. Its place is in `edits`, so those are her answer."""

    is_near: Callable[[Facts], Any]

    def describe(self) -> Json:
        return {"kind": "line"}

    def mark(self, answer: str, facts: Facts) -> Verdict:
        if self.is_near(facts):
            return Verdict(True, "Your line was close to the best one.")
        return Verdict(False, "The best line is some way from yours.")

    def settings(self, answer: str) -> Texts:
        return {"edits": answer}


@dataclass(frozen=True, eq=False)
class Step:
    """A view, a question about it, and something to do that answers the question."""

    link: str  # The view that it opens on.
    ask: str
    prediction: Prediction | None
    why: str  # Filled in from the facts.
    do: str = ""
    change: str = ""  # What `do` comes to, as a link.
    goal: Callable[[Facts], Any] | None = None  # If there are many ways, and `change` is but one.
    controls: Sequence[str] = ()  # Those to offer, beside those of the change.
    is_hidden: bool = False  # If the picture would give the answer away, until she has predicted.
    plot: str = ""  # The one that a phone keeps in view, if not that of the first control.


@dataclass(frozen=True, eq=False)
class Topic:
    """One place on the route. Most lessons have one."""

    title: str
    question: str
    minutes: int
    steps: Sequence[Step]
    remember: str
    explanation: str  # In Markdown. A link that starts with ? opens a view.
    is_essential: bool = False
    part: str = ""  # The value of the setting `part`, where a lesson has several topics.
