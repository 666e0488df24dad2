"""One step of a lecture, ready to be shown. A lecture is a list of them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from lossviz.scene.controls import Json, MathML
from lossviz.scene.polls import Poll, write_poll
from lossviz.scene.steps import joined

ALIKE = 0.8  # Words that share more than this are the same question, mended.

Paragraph = list[str | MathML]


@dataclass(frozen=True, eq=False)
class Slide:
    caption: str
    question: str = ""  # The caption waits until this has been answered.
    poll: Poll | None = None
    scene: str = ""  # With none, there are only words.
    link: str = ""
    then: str = ""  # The settings that it moves on to, as a link.
    controls: Sequence[str] = ()
    is_hidden: bool = False  # Whether the picture's answer waits too.
    do: str = ""
    text: str = ""
    paragraphs: Sequence[Paragraph] = ()  # The text, with its formulas typeset.
    notes: str = ""

    @property
    def stages(self) -> list[str]:
        """Each takes one click."""
        if self.poll:
            return ["ask", "answers", "truth"]
        return ["ask", "truth"] if self.question or self.then else ["truth"]

    @property
    def end(self) -> str:
        return joined(self.link, self.then)

    @cached_property
    def key(self) -> str:
        """Names what is asked, so answers stay with their question while the file is edited."""
        asked = self._view_and_poll, self.question, self.text.strip()
        return hashlib.sha256(repr(asked).encode()).hexdigest()[:12]

    @property
    def _view_and_poll(self) -> object:
        return self.scene, self.link, self.then, self.poll and self.poll.describe()

    def rewords(self, other: Slide) -> bool:
        words = SequenceMatcher(a=self.question + self.text, b=other.question + other.text)
        return self._view_and_poll == other._view_and_poll and words.ratio() > ALIKE

    def describe(self) -> Json:
        plain = "key stages caption question scene link then end controls is_hidden do notes"
        described = {name: getattr(self, name) for name in plain.split()}
        described["paragraphs"] = list(self.paragraphs)
        if self.poll:
            described |= {"poll": self.poll.describe(), "marking": write_poll(self.poll)}
        return described


class Lecture(NamedTuple):
    title: str
    slides: Sequence[Slide]
    remarks: Sequence[str] = ()  # On what is probably a mistake, but does not stop it.
