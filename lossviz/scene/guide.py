"""Where she stands in a lesson's steps, for the panel to show beside the picture.

The setting `task` counts through the steps of all the lesson's topics, each followed by its
ending. At 0 she is playing freely. `answer` holds the task's number, a colon, and her prediction.
"""

from bisect import bisect
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl

from lossviz.scene.controls import Control, Json, Settings, Slider
from lossviz.scene.frame import Frame
from lossviz.scene.polls import Poll
from lossviz.scene.scene import Scene
from lossviz.scene.steps import Step, Topic, joined

NEAR = 0.04  # Of a slider's length: about what a thumb can tell apart.


class Task(NamedTuple):
    topic: Topic
    step: Step | None  # None at the topic's ending.
    link: str


@lru_cache(maxsize=64)
def tasks(topics: tuple[Topic, ...]) -> list[Task]:
    found: list[Task] = []
    for topic in topics:
        for step in (*topic.steps, None):
            view = step.link if step else topic.steps[-1].end
            found.append(Task(topic, step, joined(view, f"task={len(found) + 1}")))
    return found


def first_link(scene: Scene, topic: Topic) -> str:
    return next(task.link for task in tasks(scene.topics) if task.topic is topic)


def topic_name(scene: Scene, topic: Topic) -> str:
    """Browsers keep their progress under this name, so it must not change."""
    return f"{scene.name} {topic.part}".strip()


def guide(scene: Scene, settings: Settings, frame: Frame | ValueError) -> Json:
    if not scene.topics:
        return {}
    every = tasks(scene.topics)
    index = settings["task"] - 1
    if index not in range(len(every)):
        return _invitation(scene, scene.topic(settings))
    topic, step, link = every[index]
    place = topic.steps.index(step) if step else len(topic.steps)
    described = {
        "topic": topic_name(scene, topic),
        "title": topic.title,
        "number": place + 1,
        "count": len(topic.steps),
        "link": link,
        "previous": every[index - 1].link if place else "",
        "next": every[index + 1].link if step else "",
    }
    if step is None:
        return {**described, "stage": "ending", "ask": topic.remember}
    return {**described, "ask": step.ask, **_standing(scene, settings, frame, step)}


@lru_cache(maxsize=64)
def _invitation(scene: Scene, topic: Topic) -> Json:
    return {"stage": "invitation", "ask": topic.question, "next": first_link(scene, topic)}


def _standing(scene: Scene, settings: Settings, frame: Frame | ValueError, step: Step) -> Json:
    controls = [*dict(parse_qsl(step.change)), *step.controls]
    has_strayed = _has_strayed(scene, settings, step, controls)
    standing = {"controls": controls, "plot": step.plot, "has_strayed": has_strayed}
    why, poll = ending_of(scene, step)
    answered = _answered(settings, poll) if poll else {}
    if poll:
        standing["prediction"] = poll.describe()
    if poll and "verdict" not in answered:
        return {**standing, **answered, "is_hidden": step.is_hidden, "stage": "predict"}
    stage = "do" if has_strayed else _stage(scene, settings, frame, step)
    show = joined(step.end, f"task={settings['task']}")
    return {**standing, **answered, "stage": stage, "do": step.do, "why": why, "show": show}


@lru_cache(maxsize=128)
def ending_of(scene: Scene, step: Step) -> tuple[str, Poll | None]:
    """Why it came out so, and the right answer. Both come from the frame that it ends on."""
    frame = scene.at(step.end)
    return step.why.format_map(frame.facts), step.prediction.poll(
        frame
    ) if step.prediction else None


def _answered(settings: Settings, poll: Poll) -> Json:
    task, _, answer = settings["answer"].partition(":")
    if task != str(settings["task"]):
        return {}
    try:
        return {"answer": answer, "verdict": poll.mark(answer)._asdict()}
    except ValueError as error:
        return {"refused": {"answer": answer, "why": str(error)}}


def _has_strayed(scene: Scene, settings: Settings, step: Step, controls: list[str]) -> bool:
    """Whether she has changed anything else, so that the step's words may no longer be true."""
    start = scene.read(dict(parse_qsl(step.link)))
    return any(
        settings.get(each.key) != start[each.key]
        for each in scene.all_controls(start)
        if not (each.private or each.kept or each.key in (*controls, "omit"))
    )


def _stage(scene: Scene, settings: Settings, frame: Frame | ValueError, step: Step) -> str:
    """If she lets go at "near", the panel finishes the move, so that words and picture agree."""
    if step.goal:
        return "see" if isinstance(frame, Frame) and step.goal(frame.facts) else "do"
    start = scene.read(dict(parse_qsl(step.link)))
    end = scene.read(dict(parse_qsl(step.end)))
    changed = dict(parse_qsl(step.change))
    left = [
        each
        for each in scene.all_controls(end)
        if each.key in changed and settings[each.key] != end[each.key]
    ]
    if not left:
        return "see"
    is_near = all(
        _is_near(each, start[each.key], settings[each.key], end[each.key]) for each in left
    )
    return "near" if is_near else "do"


def _is_near(control: Control, start: float, now: float, end: float) -> bool:
    """Whether a slider has gone past its end, or has stopped only just short of it."""
    if not isinstance(control, Slider):
        return False
    stops_short = bisect(control.stops, end) - bisect(control.stops, now)
    if end < start:
        stops_short = -stops_short
    return (now - start) * (end - start) > 0 and stops_short <= NEAR * len(control.stops)
