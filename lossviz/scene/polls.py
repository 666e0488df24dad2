"""A prediction that is ready to be asked: how an answer is read from text, and how it is marked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import LOSSES
from lossviz.scene.controls import Json
from lossviz.scene.plot import Plot
from lossviz.scene.text import listed, number

LARGEST_NUMBER = 1e12
HANDLES = (0.15, 0.85)  # Where a line is held, as shares of the x axis.
PLACES = 50  # At which a line is compared with each fit.
SAME_FIT = 0.002  # Of the y axis. Fits that are closer than this look like one.


class Verdict(NamedTuple):
    is_right: bool | None  # None if no answer is the right one.
    text: str


@dataclass(frozen=True)
class ChoicePoll:
    kind: ClassVar[str] = "choice"
    options: Sequence[str]
    right: str = ""

    def describe(self) -> Json:
        """What a page needs to ask it. That never holds the right answer."""
        return {"kind": self.kind, "options": list(self.options)}

    def read(self, text: str) -> str:
        if text not in self.options:
            raise ValueError("That is none of the options.")
        return text

    def mark(self, text: str) -> Verdict:
        answer = self.read(text)
        if not self.right:
            return Verdict(None, f"You chose “{answer}”.")
        if answer == self.right:
            return Verdict(True, f"Right: “{answer}”.")
        return Verdict(False, f"You chose “{answer}”, but the answer is “{self.right}”.")

    def reveal(self) -> Verdict:
        """For someone who gave no answer."""
        return Verdict(None, f"The answer is “{self.right}”." if self.right else "")


@dataclass(frozen=True)
class NumberPoll:
    kind: ClassVar[str] = "number"
    right: float
    within: float = 0  # How far off a right answer may be.
    unit: str = ""

    def describe(self) -> Json:
        return {"kind": self.kind, "unit": self.unit}

    def read(self, text: str) -> float:
        typed = text.strip().removesuffix(self.unit.strip()).strip().replace("−", "-")
        if self.unit == "×":
            typed = typed.rstrip("xX ")  # As a keyboard has it.
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+", typed):
            raise ValueError("That comma could mean two things. Leave it out, or type a point.")
        try:
            value = float(typed.replace(",", "."))  # Many phones offer only a decimal comma.
        except ValueError:
            raise ValueError("Type one number, such as 2.5.") from None
        if not abs(value) <= LARGEST_NUMBER:
            raise ValueError("Type a number no further than a trillion from zero.")
        return value

    def spelled(self, value: float) -> str:
        return f"{number(value, 4)}{self.unit}"

    def mark(self, text: str) -> Verdict:
        value = self.read(text)
        hers = self.spelled(value)
        right = self.spelled(self.right)
        if hers == right:
            return Verdict(True, f"Right: {right}.")
        if abs(value - self.right) <= self.within * (1 + 1e-9):  # 0.8 − 0.7 is a hair over 0.1.
            return Verdict(True, f"Close enough: you said {hers}, and it is {right}.")
        return Verdict(False, f"You said {hers}, but the answer is {right}.")

    def reveal(self) -> Verdict:
        return Verdict(None, f"The answer is {self.spelled(self.right)}.")


@dataclass(frozen=True)
class LinePoll:
    """An answer is the line's height at each handle. All places are shares of the plot's axes."""

    kind: ClassVar[str] = "line"
    across: Sequence[float]  # Evenly spaced, from the first point to the last.
    fits: Mapping[str, Sequence[float]]  # Each fit's heights there, by its label.
    x_ends: Sequence[float]
    y_ends: Sequence[float]

    def describe(self) -> Json:
        return {"kind": self.kind, "handles": HANDLES}

    def read(self, text: str) -> tuple[float, float]:
        try:
            left, right = map(float, text.split())
        except ValueError:
            raise ValueError("That is no line.") from None
        if not (0 <= left <= 1 and 0 <= right <= 1):
            raise ValueError("That line is off the plot.")
        return left, right

    def heights(self, text: str, across: Sequence[float] | Floats) -> Floats:
        left, right = self.read(text)
        slope = (right - left) / (HANDLES[1] - HANDLES[0])
        return left + slope * (np.asarray(across) - HANDLES[0])

    def nearest(self, text: str) -> str:
        """The fit from which the line has the least mean squared vertical distance."""
        hers = self.heights(text, self.across)
        return min(self.fits, key=lambda label: np.square(hers - self.fits[label]).sum())

    def equation(self, text: str) -> tuple[float, float]:
        """The line's intercept and slope, in the units of the data."""
        first, last = np.polyval([np.ptp(self.y_ends), self.y_ends[0]], self.heights(text, (0, 1)))
        slope = (last - first) / np.ptp(self.x_ends)
        return float(first - slope * self.x_ends[0]), float(slope)

    def mark(self, text: str) -> Verdict:
        return Verdict(None, f"Your line is nearest to the fit of {self.nearest(text)}.")

    def reveal(self) -> Verdict:
        return Verdict(None, "")


Poll = ChoicePoll | NumberPoll | LinePoll


def line_poll(plot: Plot) -> LinePoll:
    """For any plot that has points, and the fits of two losses or more."""
    lines = [mark for mark in plot.marks if mark.kind == "line" and mark.style in LOSSES]
    points = [mark.x for mark in plot.marks if mark.ids is not None and "handle" not in mark.style]
    if len(lines) < 2 or not points:
        raise ValueError("a line needs a plot of points, with the fits of two losses or more")
    x = np.concatenate(points)
    grid = np.linspace(x.min(), x.max(), PLACES)
    groups: list[tuple[list[str], Floats]] = []
    for line in lines:
        heights = plot.y.place(np.interp(grid, line.x, line.y))
        same = [labels for labels, other in groups if np.abs(heights - other).max() < SAME_FIT]
        if same:
            same[0].append(LOSSES[line.style].label)
        else:
            groups.append(([LOSSES[line.style].label], heights))
    return LinePoll(
        across=plot.x.place(grid).tolist(),
        fits={listed(labels): heights.tolist() for labels, heights in groups},
        x_ends=plot.x.warped_ends,
        y_ends=plot.y.warped_ends,
    )


def write_poll(poll: Poll) -> Json:
    return {"kind": poll.kind, "fields": asdict(poll)}


def marked(written: Json, answer: str) -> Json:
    """One person's verdict, for a page that holds the poll itself."""
    kinds = {"choice": ChoicePoll, "number": NumberPoll, "line": LinePoll}
    try:
        poll = kinds[written["kind"]](**written["fields"])
        return (poll.mark(answer) if answer else poll.reveal())._asdict()
    except ValueError as error:
        return {"problem": str(error)}
    except LookupError, TypeError, AttributeError:
        raise ValueError("that is no poll") from None
