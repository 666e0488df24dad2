"""What a scene draws: plots, readouts, tables and one sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lossviz.scene.controls import MathML
from lossviz.scene.plot import Plot


class Readout(NamedTuple):
    label: str
    value: str
    note: str = ""
    style: str = ""
    click: tuple[str, ...] = ()  # A setting and its new text, if the card is a switch.
    is_off: bool = False


class Listing(NamedTuple):
    """A table, in which every cell stays text."""

    caption: str
    head: Sequence[str]
    rows: Sequence[Sequence[object]]
    styles: Sequence[str] = ()  # For each row, a class from layout.css.


@dataclass
class Frame:
    """A phone keeps the first plot in view.

    `facts` holds the numbers behind the picture: questions are marked from them.
    """

    plots: dict[str, Plot]
    readouts: list[Readout]
    sentence: str
    facts: dict[str, Any] = field(default_factory=dict)
    listings: list[Listing] = field(default_factory=list)
    editable: bool = False  # Whether points can be added and removed, as well as moved.
    notice: str = ""
    code: Mapping[str, str] = field(default_factory=dict)  # To copy, by its caption.
    # Long work comes in steps. The panel asks for the next with this as the setting `resume`.
    resume: str = ""
    progress: float = 1

    def without(self, omitted: str) -> Frame:
        """Takes a list such as `truth,slice-plot,huber-card,cards,notice`. Others are styles."""
        if not omitted:
            return self
        names = set(omitted.split(","))
        kept = [name for name in self.plots if f"{name}-plot" not in names]
        plots = {name: self.plots[name].copy() for name in kept}
        for plot in plots.values():
            plot.marks = [mark for mark in plot.marks if names.isdisjoint(mark.style.split())]
            plot.legend = [each for each in plot.legend if names.isdisjoint(each[1].split())]
            plot.role = "main" if len(plots) == 1 else plot.role
        readouts = [
            card for card in self.readouts if names.isdisjoint(("cards", f"{card.style}-card"))
        ]
        notice = "" if "notice" in names else self.notice
        return replace(self, plots=plots or self.plots, readouts=readouts, notice=notice)


class NeedsAnswerError(ValueError):
    """There is no frame until the visitor sets `key` to one of `options`, which have labels."""

    def __init__(self, question: str, key: str, options: Mapping[str, str | MathML]) -> None:
        super().__init__(question)
        self.key = key
        self.options = options
