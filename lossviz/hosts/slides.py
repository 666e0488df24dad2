"""One HTML file that holds the panel and its frames, and so works with no server."""

import time
from html import escape
from itertools import pairwise
from pathlib import Path
from string import Template

from lossviz import web
from lossviz.lessons.lesson import Lesson
from lossviz.scene.controls import Json, Settings
from lossviz.scene.stream import Request, changes, compact, render
from lossviz.scene.text import listed

FOLDER = Path(__file__).parent
UPLOAD_SECONDS = 4  # After which no further slider is begun, since a large file would take minutes.


def slides(lesson: Lesson, settings: Settings) -> str:
    frames = compact(_frames(lesson, settings)).replace("<", r"\u003c")  # No text can end a script.
    return Template((FOLDER / "slides.html").read_text("utf-8")).substitute(
        title=escape(lesson.title),
        styles=web.page_styles(),
        frames=frames,
        plotly=web.plotly() if '"solid":{' in frames else "",
        script=web.inline(FOLDER / "slides.js"),
    )


def _frames(lesson: Lesson, settings: Settings) -> list[Json]:
    """The saved view, then each slider's stops with the others as saved, each as a patch."""
    scene = lesson.scene
    began = time.monotonic()
    texts = scene.write({**settings, "present": False, "task": 0})
    (saved,) = render(scene, [Request(texts)])
    if saved.get("resume"):  # The file cannot ask again, so it needs finished frames.
        texts["resume"] = saved["resume"]
        (saved,) = render(scene, [Request(texts)])
    sliders = [each for each in saved["controls"] if "stops" in each]
    sliders.sort(key=lambda each: (each["key"] != saved["lead"], each["kind"] != "timeline"))
    frames: list[tuple[dict[str, str], Json]] = [({}, saved)]
    kept: set[str] = set()
    for slider in sliders:
        if kept and texts.get("upload") and time.monotonic() - began > UPLOAD_SECONDS:
            break
        places = [{slider["key"]: stop} for stop in slider["stops"].split()]
        frames += zip(places, render(scene, [Request(texts | p) for p in places]), strict=True)
        kept.add(slider["key"])
    missing = [each["label"] for each in sliders if each["key"] not in kept]
    if missing:
        notice = f"These sliders would have taken too long to save: {listed(missing)}."
        frames = [(place, {**frame, "notice": notice}) for place, frame in frames]
    whole = [{}, *(_without_python(frame, place, kept) for place, frame in frames)]
    return [changes(before, after) for before, after in pairwise(whole)]


def _without_python(frame: Json, place: dict[str, str], sliders: set[str]) -> Json:
    """The frame with only the controls that still work, and nothing private."""
    cards = {i: {**card, "click": []} for i, card in frame.get("readouts", {}).items()}
    return {
        **frame,
        "controls": [each for each in frame["controls"] if each["key"] in sliders],
        "values": {key: frame["values"][key] for key in (*sorted(sliders), "present", "notice")},
        "readouts": cards,
        "state": place,
        "link": "",
        "buttons": [],
        "guide": {},
    }
