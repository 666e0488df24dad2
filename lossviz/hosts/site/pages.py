"""Each lesson as the site shows it before Python has loaded: its words and its first frames."""

import inspect
from itertools import pairwise

from markdown_it import MarkdownIt

from lossviz.hosts.desk import workings
from lossviz.lessons.lesson import Lesson, Question
from lossviz.scene.controls import Json
from lossviz.scene.scene import Scene
from lossviz.scene.stream import Request, changes, render

MARKDOWN = MarkdownIt("js-default")


def page(lesson: Lesson) -> Json:
    requests, frames = _first_frames(lesson.scene)
    return {
        **lesson.describe(),
        "title": lesson.title,
        "lede": lesson.lede,
        "explanation": MARKDOWN.render(inspect.cleandoc(lesson.explanation)),
        "reading": MARKDOWN.render(inspect.cleandoc(lesson.reading)),
        "workings": workings(lesson.scene.name, frames[0]["state"]),
        "questions": [_marked(question, lesson.scene) for question in lesson.questions],
        "requests": [each._asdict() for each in requests],
        "patches": [changes(before, after) for before, after in pairwise([{}, *frames])],
    }


def _marked(question: Question, scene: Scene) -> Json:
    right, why = question.mark(scene)
    options = list(question.options)
    return {
        "prompt": question.prompt,
        "link": question.link,
        "options": options,
        "right": right,
        "why": why,
    }


def _first_frames(scene: Scene) -> tuple[list[Request], list[Json]]:
    """The opening view, every stop of its main slider, and its presets."""
    arrival = Request({}, [["address", ""]])
    (opening,) = render(scene, [arrival])
    state, lead = opening["state"], opening["lead"]
    stops = next(each["stops"] for each in opening["controls"] if each["key"] == lead).split()
    requests = [Request({**state, lead: stop}) for stop in stops]
    requests += [Request(state, [["preset", link]]) for link in scene.presets.values()]
    return [arrival, *requests], [opening, *render(scene, requests)]
