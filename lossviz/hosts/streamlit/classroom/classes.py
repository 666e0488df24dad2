"""What a class remembers: who has joined, what is on show, and each round of answers.

It is all in memory. A student is only a number, which her browser's random token stands for.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from lossviz.lectures.slide import Slide

MOST_STUDENTS = 1500
MOST_ROUNDS = 100
LONGEST_ANSWER = 100


@dataclass(eq=False)
class Round:
    """One asking of a question."""

    number: int  # Within the class, so that a late answer cannot count for another question.
    slide: Slide
    answers: dict[int, str] = field(default_factory=dict)  # By the student's number.
    is_shown: bool = False


class Class:
    def __init__(self, secret: str) -> None:
        self.secret = secret
        self.students: dict[str, int] = {}
        self.rounds: list[Round] = []
        self.on_show: Slide | None = None
        self.open_round: Round | None = None
        self.led_at = time.monotonic()

    def admit(self, token: str) -> int:
        if token not in self.students and len(self.students) >= MOST_STUDENTS:
            raise ValueError(f"This class is full: it has {MOST_STUDENTS:,} students.")
        return self.students.setdefault(token, len(self.students) + 1)

    def follow_rewording(self, slide: Slide, lecture: Sequence[Slide]) -> None:
        """If she has only mended the words of the step on show, its answers stay with it."""
        old = self.on_show
        if old and slide.rewords(old) and old.key not in {each.key for each in lecture}:
            for each in self.rounds:
                each.slide = slide if each.slide.key == old.key else each.slide

    def show(self, slide: Slide, stage: str) -> None:
        """Coming back to a question whose answers have been shown asks it again."""
        self.led_at = time.monotonic()
        self.on_show = slide
        self.open_round = None
        rounds = [each for each in self.rounds if each.slide.key == slide.key]
        for each in rounds:
            each.slide = slide  # She may have mended its answer.
            each.is_shown = each.is_shown or (stage != "ask" and bool(each.answers))
        if stage != "ask" or not slide.poll:
            return
        if not rounds or rounds[-1].is_shown:
            if len(self.rounds) >= MOST_ROUNDS:
                raise ValueError(f"A class can ask {MOST_ROUNDS} questions. Start a new one.")
            rounds.append(Round(len(self.rounds) + 1, slide))
            self.rounds.append(rounds[-1])
        self.open_round = rounds[-1]

    def answer(self, student: int, round_number: int, text: str) -> None:
        """It replaces her last one. Raises ValueError, and changes nothing, if it is no answer."""
        known = [each.answers.get(student) for each in self.rounds if each.number == round_number]
        if known == [text]:
            return  # Her phone has sent it again, since it never heard back.
        asked = self.open_round
        if not asked or asked.number != round_number or not asked.slide.poll:
            raise ValueError("That question had closed, so your last answer was not counted.")
        if len(text) > LONGEST_ANSWER:
            raise ValueError(f"An answer may have {LONGEST_ANSWER} characters.")
        asked.slide.poll.read(text)
        asked.answers[student] = text

    def answered_rounds(self, slide: Slide) -> list[Round]:
        return [each for each in self.rounds if each.slide.key == slide.key and each.answers]
