"""What a lesson asks a student to try: predict, do it, see what happened, and read why.

No step holds its answer. That is computed from the `facts` of the frame that the step ends on.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlencode

from lossviz.scene.frame import Frame
from lossviz.scene.polls import ChoicePoll, LinePoll, NumberPoll, line_poll

Facts = dict[str, Any]


@dataclass(frozen=True)
class Choose:
    """Each option has a test, and exactly one of them holds."""

    options: Mapping[str, Callable[[Facts], Any]]

    def poll(self, frame: Frame) -> ChoicePoll:
        (right,) = (option for option, holds in self.options.items() if holds(frame.facts))
        return ChoicePoll(list(self.options), right)


@dataclass(frozen=True)
class Estimate:
    truth: Callable[[Facts], float]
    within: float  # How far off a right answer may be.
    unit: str = ""

    def poll(self, frame: Frame) -> NumberPoll:
        return NumberPoll(float(self.truth(frame.facts)), self.within, self.unit)


@dataclass(frozen=True)
class PlaceLine:
    """On the plot `fit`. She is told which loss's fit her line is nearest to."""

    def poll(self, frame: Frame) -> LinePoll:
        return line_poll(frame.plots["fit"])


@dataclass(frozen=True, eq=False)
class Step:
    """A view, a question about it, and something to do that answers the question."""

    link: str  # The view that it opens on.
    ask: str
    prediction: Choose | Estimate | PlaceLine | None
    why: str  # Filled in from the facts.
    do: str = ""
    change: str = ""  # What `do` comes to, as a link.
    goal: Callable[[Facts], Any] | None = None  # If there are many ways, and `change` is but one.
    controls: Sequence[str] = ()  # Those to offer, beside those of the change.
    is_hidden: bool = False  # If the picture would give the answer away, until she has predicted.
    plot: str = ""  # The one that a phone keeps in view, if not that of the first control.

    @property
    def end(self) -> str:
        """The link of the view that it ends on."""
        return joined(self.link, self.change)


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


def joined(link: str, change: str) -> str:
    return urlencode(dict(parse_qsl(f"{link}&{change}")), safe=",")
