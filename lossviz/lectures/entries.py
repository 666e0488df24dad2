"""From one [[step]] of a lecture's file to its slide."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from lossviz.lectures import views
from lossviz.lectures.data_files import points_in
from lossviz.lectures.formulas import typeset
from lossviz.lectures.slide import Slide
from lossviz.scene.polls import LARGEST_NUMBER, ChoicePoll, NumberPoll, Poll, line_poll
from lossviz.scene.text import listed

Entry = dict[str, Any]

WORDS = "words, in quotes"
LIST = 'a list, such as ["a", "b"]'
NUMBER = "a number"
SWITCH = "true or false"
FORMAT_1 = {"link": WORDS, "caption": WORDS, "question": WORDS, "controls": LIST}
FORMAT_2 = {
    **FORMAT_1,
    **dict.fromkeys(["plot", "then", "do", "text", "notes", "unit", "data", "x", "y"], WORDS),
    **{"hide": SWITCH, "line": SWITCH, "choices": LIST, "answer": NUMBER, "within": NUMBER},
}
# More would crowd the plot off a small screen.
LONGEST = {"caption": 300, "question": 300, "do": 150, "text": 600, "unit": 20}
LONGEST_CHOICE = 80
MOST_CHOICES = 6
FOR_A_LINE = {"losses": "squared,absolute,huber", "omit": "cards"}  # On her own data.
NEEDS = {
    **dict.fromkeys(["choices", "answer", "line"], "question"),
    **dict.fromkeys(["within", "unit"], "answer"),
    **dict.fromkeys(["x", "y"], "data"),
}


def check_keys(entry: object, version: int) -> None:
    if not isinstance(entry, dict):
        raise ValueError("it must begin with a line that reads [[step]]")
    kinds = FORMAT_1 if version == 1 else FORMAT_2
    for key, value in entry.items():
        if key in FORMAT_2 and key not in kinds:
            raise ValueError(f"to use {key}, begin the file with the line: format = 2")
        if key not in kinds:
            raise ValueError(f"“{key}” is none of {listed(list(kinds))}")
        kind = WORDS if key == "answer" and "choices" in entry else kinds[key]
        if _kind_of(value) != kind:
            raise ValueError(f"its {key} must be {kind}")
        if key in LONGEST and len(value) > LONGEST[key]:
            raise ValueError(f"its {key} is longer than {LONGEST[key]} characters")
        if key in NEEDS and NEEDS[key] not in entry:
            raise ValueError(f"it has {key}, and so needs its {NEEDS[key]}")
    for key in ("link", "caption") if version == 1 else ("caption",):
        if key not in entry:
            raise ValueError(f"it needs a {key}")


def _kind_of(value: object) -> str:
    match value:
        case str():
            return WORDS
        case bool():
            return SWITCH
        case int() | float() if abs(value) <= LARGEST_NUMBER and math.isfinite(value):
            return NUMBER
        case list() if all(isinstance(each, str) for each in value):
            return LIST
    return ""


def read_entry(entry: Entry, folder: Path) -> Slide:
    words = {key: entry.get(key, "") for key in ("caption", "question", "do", "text", "notes")}
    slide = Slide(**words, paragraphs=typeset(words["text"]), poll=_poll(entry))
    if "link" in entry or "data" in entry:
        return _with_view(slide, entry, folder)
    for key in "controls", "plot", "then", "hide", "line":
        if key in entry:
            raise ValueError(f"it has {key}, and so needs its link")
    return slide


def _poll(entry: Entry) -> Poll | None:
    if entry.get("line") and ("choices" in entry or "answer" in entry):
        raise ValueError("it asks for a line, so it can have no choices and no answer")
    if "choices" in entry:
        return _choices(entry["choices"], entry.get("answer", ""))
    if "answer" in entry:
        return NumberPoll(entry["answer"], abs(entry.get("within", 0)), entry.get("unit", ""))
    return None


def _choices(choices: list[str], answer: str) -> ChoicePoll:
    if not 2 <= len(set(choices)) == len(choices) <= MOST_CHOICES:
        raise ValueError(f"it needs from 2 to {MOST_CHOICES} choices, all different")
    if not all(0 < len(each.strip()) <= len(each) <= LONGEST_CHOICE for each in choices):
        raise ValueError(f"each choice needs from 1 to {LONGEST_CHOICE} characters")
    if answer and answer not in choices:
        raise ValueError(f"its answer, “{answer}”, is none of its choices")
    return ChoicePoll(choices, answer)


def _with_view(slide: Slide, entry: Entry, folder: Path) -> Slide:
    scene, texts, _ = views.read_address(entry.get("link", "/your-data"))
    if "data" in entry:
        if scene.name != "your-data":
            raise ValueError("it has data, so its link must be to /your-data")
        points, remark = points_in(folder / entry["data"], entry.get("x"), entry.get("y"))
        texts = {**(FOR_A_LINE if entry.get("line") else {}), **texts, **points}
        slide = replace(slide, notes=f"{slide.notes}\n\n{remark}".strip())
    if texts.get("data") == "linked":  # Its notice is about the address bar.
        texts = {**texts, "omit": f"{texts.get('omit', '')},notice".lstrip(",")}
    link = views.tidy_link(scene, texts)
    then = entry.get("then", "").removeprefix("?")
    if then and not parse_qsl(then):
        raise ValueError('its then must be like the end of a link, as in "delta=5"')
    end = views.tidy_link(scene, {**texts, **dict(parse_qsl(then))})
    poll = slide.poll
    plot = entry.get("plot", "")
    if entry.get("line"):
        if then:
            raise ValueError("it asks for a line, so its view must hold still: take out its then")
        plots = views.frame_at(scene.name, end).plots
        plot = plot or next(iter(plots))
        poll = line_poll(plots[plot]) if plot in plots else None
    return replace(
        slide,
        poll=poll,
        scene=scene.name,
        link=views.with_one_plot(scene, link, plot) if plot else link,
        then=then,
        controls=views.controls_of(scene, link, then, entry.get("controls")),
        is_hidden=bool(slide.question) and entry.get("hide", not then),
    )
