"""Steps as the text of a lecture's file."""

import json
from collections.abc import Mapping
from urllib.parse import parse_qsl

from lossviz.lectures.slide import Lecture, Slide
from lossviz.lessons import LESSONS
from lossviz.lessons.lesson import Lesson
from lossviz.lessons.your_data import linking
from lossviz.lessons.your_data.controls import source
from lossviz.scene.controls import Settings
from lossviz.scene.polls import ChoicePoll, LinePoll, NumberPoll, Poll


def view_as_step(lesson: Lesson, settings: Settings) -> str:
    """Her own data goes into the link, since a lecture has no uploads."""
    shown = {**settings, "present": False, "task": 0}
    if settings.get("data") == "own":
        linking.check_size(source(settings))
        shown["shared"] = True
    caption = lesson.scene.topic(settings).question
    return _step({"link": address(lesson, shown), "caption": caption})


def address(lesson: Lesson, settings: Settings) -> str:
    return f"/{lesson.path}?{lesson.scene.link(settings)}".rstrip("?")


def lecture_as_file(lecture: Lecture) -> str:
    heading = f"format = 2\ntitle = {_value(lecture.title)}\n"
    return "\n".join([heading, *(_step(_entry(slide)) for slide in lecture.slides)])


def _entry(slide: Slide) -> dict[str, object]:
    entry: dict[str, object] = {}
    if slide.scene:
        lesson = LESSONS[slide.scene]
        entry["link"] = address(lesson, lesson.scene.read(dict(parse_qsl(slide.link))))
        entry["controls"] = list(slide.controls)
    if slide.scene and slide.question:
        entry["hide"] = slide.is_hidden
    entry |= {"question": slide.question, **_asking(slide.poll), "then": slide.then}
    entry |= {"caption": slide.caption, "text": slide.text, "do": slide.do, "notes": slide.notes}
    return {key: value for key, value in entry.items() if value != ""}


def _asking(poll: Poll | None) -> dict[str, object]:
    match poll:
        case ChoicePoll(options, right):
            return {"choices": list(options), "answer": right}
        case NumberPoll(right, within, unit):
            return {"answer": right, "within": within, "unit": unit}
        case LinePoll():
            return {"line": True}
    return {}


def _step(entry: Mapping[str, object]) -> str:
    return "[[step]]\n" + "".join(f"{key} = {_value(value)}\n" for key, value in entry.items())


def _value(value: object) -> str:
    """TOML writes these as JSON does, but has a plainer way for text with formulas."""
    if isinstance(value, str) and "\n" in value:
        return f"'''\n{value.strip()}\n'''"
    return json.dumps(value, ensure_ascii=False)
