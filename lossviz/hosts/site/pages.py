"""Each lesson as the site shows it before Python has loaded: its words and its first frames."""

import inspect
import re
from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import parse_qsl, urlencode

from markdown_it import MarkdownIt

from lossviz.lectures.slide import Slide
from lossviz.lessons.lesson import Lesson
from lossviz.scene.controls import Json, Texts
from lossviz.scene.encoding import encode_controls
from lossviz.scene.guide import tasks
from lossviz.scene.scene import Scene
from lossviz.scene.stream import Request, changes, render, settings_for

MARKDOWN = MarkdownIt("js-default")
LINK = re.compile(r"\]\(\?(\S+?)\)")  # In Markdown, to a view of the same page.


def page(lesson: Lesson, slides: list[Slide]) -> Json:
    return {
        **lesson.describe(),
        "group": lesson.group,
        "title": lesson.title,
        "heading": lesson.heading,
        "lede": lesson.lede,
        "explanations": {each.part: _html(each.explanation) for each in lesson.scene.topics},
        "reading": _html(lesson.reading),
        "opening": lesson.scene.opening,
        "views": _linked_views(lesson, slides),
    }


def _html(markdown: str) -> str:
    return MARKDOWN.render(inspect.cleandoc(markdown))


def _linked_views(lesson: Lesson, slides: list[Slide]) -> list[Json]:
    """The opening view, and those of the lesson's steps, its words and the lectures."""
    scene = lesson.scene
    links = [scene.opening]
    links += [task.link for task in tasks(scene.topics)]
    links += [link for each in scene.topics for link in LINK.findall(each.explanation)]
    links += [link for each in slides if each.scene == scene.name for link in (each.link, each.end)]
    linked = [dict(parse_qsl(link, keep_blank_values=True)) for link in dict.fromkeys(links)]
    requests = [Request({}, [["preset", urlencode(texts)]]) for texts in linked]
    return _views(lesson, requests, linked)


def main_slider(lesson: Lesson) -> list[Json]:
    """The opening view at every stop of its main slider."""
    (opening,) = render(lesson.scene, [Request({}, [["address", ""]])])
    lead = opening["lead"]
    stops = next(each["stops"] for each in opening["controls"] if each["key"] == lead).split()
    moved = [{**opening["state"], lead: stop} for stop in stops]
    return _views(lesson, [Request(texts) for texts in moved], moved)


def _finished(scene: Scene, frame: Json) -> Json:
    """Work that comes in steps would otherwise wait for Python."""
    while frame.get("resume"):
        (frame,) = render(scene, [Request({**frame["state"], "resume": frame["resume"]})])
    return frame


def _views(lesson: Lesson, requests: list[Request], asked: Sequence[Texts]) -> list[Json]:
    """Each request's frame, as it is and as presented. views.js reads the result."""
    scene = lesson.scene
    frames: list[Json] = []
    names: list[Json] = []
    finished = [_finished(scene, frame) for frame in render(scene, requests)]
    for request, texts, frame in zip(requests, asked, finished, strict=True):
        settings = settings_for(scene, request)
        frame["workings"] = lesson.workings(settings)
        presented = encode_controls(scene, {**settings, "present": True})
        frames += [frame, {**frame, **presented}]
        way = "link" if request.actions else "settings"
        names += [{way: texts}, {way: {**texts, "present": "1"}}]
    patches = (changes(before, after) for before, after in pairwise([{}, *frames]))
    return [{**name, "patch": patch} for name, patch in zip(names, patches, strict=True)]
