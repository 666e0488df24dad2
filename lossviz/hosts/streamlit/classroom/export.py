"""A class's answers as CSV: one row for each answer."""

import csv
import io
from collections import Counter
from collections.abc import Iterable

from lossviz.hosts.streamlit.classroom.classes import Round
from lossviz.lessons.your_data.exports import inert
from lossviz.scene.polls import ChoicePoll, LinePoll, NumberPoll, Poll

COLUMNS = ("question", "round", "student", "answer", "right", "intercept", "slope", "nearest fit")


def answers_csv(rounds: Iterable[Round]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    askings: Counter[str] = Counter()
    for asked in rounds:
        slide = asked.slide
        askings[slide.key] += 1
        about = {"question": inert(slide.question), "round": askings[slide.key]}
        for student, answer in sorted(asked.answers.items()):
            writer.writerow({**about, "student": student, **_cells(slide.poll, answer)})
    return "\N{BYTE ORDER MARK}" + text.getvalue()  # Or Excel would not read it as UTF-8.


def _cells(poll: Poll | None, answer: str) -> dict[str, object]:
    match poll:
        case LinePoll():
            intercept, slope = poll.equation(answer)
            return {"intercept": intercept, "slope": slope, "nearest fit": poll.nearest(answer)}
        case NumberPoll():
            return {"answer": poll.read(answer), "right": poll.mark(answer).is_right}
        case ChoicePoll():
            return {"answer": inert(answer), "right": poll.mark(answer).is_right}
    return {}
