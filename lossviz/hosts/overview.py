"""The two pages that have no panel, as HTML: the route, and which loss to use.

A link's `data-address` is relative to the first page. overview.js makes it work in each host.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from html import escape

from lossviz.hosts.drawing import image
from lossviz.lessons.lesson import ESSENTIALS, FURTHER
from lossviz.lessons.route import ROUTE, START, SUMMARY, Page, Place
from lossviz.lessons.summary import ADVICE, NOTES

PICTURE = 250, 130  # The width and height of its axes.
INTRODUCTION = (
    "A model is a rule for making predictions. It learns by making its mistakes as cheap as it "
    "can, and the <b>loss function</b> says what each one costs. In each lesson you predict what "
    "will happen, try it, and see why. You need to know only what a mean and a slope are."
)


@cache
def _route() -> str:
    parts = [f"<p>{INTRODUCTION}</p>"]
    first = 1
    for heading, places in ROUTE.items():
        minutes = sum(each.topic.minutes for each in places)
        cards = "".join(_card(place, number) for number, place in enumerate(places, first))
        parts.append(f"<h2>{heading} <small>about {minutes} minutes</small></h2><ol>{cards}</ol>")
        first += len(places)
    parts.append(f"<h2>At the end</h2><p>{_link(SUMMARY.path, SUMMARY.title)}</p>")
    parts.append("<p>Your progress stays in this browser. <button>Clear my progress</button></p>")
    return "".join(parts)


def _card(place: Place, number: int) -> str:
    lesson, topic = place
    frame = lesson.scene.at(f"part={topic.part}" if topic.part else lesson.scene.opening)
    first_plot = next(iter(frame.plots.values())).copy()
    first_plot.marks = [mark for mark in first_plot.marks if mark.kind != "text"]  # No room.
    first_plot.legend = []
    return (
        f'<li data-topic="{place.name}" data-steps="{len(topic.steps)}">'
        f"{image(first_plot, *PICTURE)}<h3>{_link(place.address, f'{number}. {topic.title}')}</h3>"
        f"<p>{escape(topic.question)}</p><p>{topic.minutes} minutes <b></b></p></li>"
    )


def _summary() -> str:
    def code(text: str) -> str:
        lines = escape(text).replace("(", "(<wbr>").splitlines()  # The best place to wrap.
        return "<br>".join(f"<code>{line}</code>" for line in lines)

    choosing = ("What it estimates", "When it suits", "How it fails")
    libraries = ("PyTorch", "Keras", "scikit-learn")
    advice = ((each.loss, each.estimates, each.suits, each.fails) for each in ADVICE)
    names = ((each.loss, each.pytorch, each.keras, each.scikit_learn) for each in ADVICE)
    notes = "".join(f"<li>{escape(note)}</li>" for note in NOTES)
    further = _link(ROUTE[FURTHER][0].address, f"{FURTHER}: {ROUTE[FURTHER][0].topic.title}")
    return (
        f"{_table(choosing, advice, escape)}<h2>If you write code: their names</h2>"
        f"{_table(libraries, names, code)}<ul>{notes}</ul>"
        f"<p>{further}</p><p>{_link(START.path, f'{ESSENTIALS}, and all the lessons')}</p>"
    )


def _table(head: Sequence[str], rows: Iterable[Sequence[str]], show: Callable[[str], str]) -> str:
    """On a phone each cell has a line of its own, and so needs its column's name."""
    lines = ["".join(f'<th scope="col">{name}</th>' for name in ("Loss", *head))]
    for loss, *texts in rows:
        cells = (
            f'<td data-column="{name}">{show(text)}</td>'
            for name, text in zip(head, texts, strict=True)
        )
        lines.append(f'<th scope="row">{escape(loss)}</th>{"".join(cells)}')
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _link(address: str, text: str) -> str:
    return f'<a data-address="{escape(address)}">{escape(text)}</a>'


OVERVIEWS: dict[Page, Callable[[], str]] = {START: _route, SUMMARY: _summary}
