"""One HTML file that holds the panel and its frames, and so works with no server."""

from html import escape
from pathlib import Path
from string import Template

from lossviz import web
from lossviz.lessons.lesson import Lesson
from lossviz.scene.controls import Json, Settings, Slider
from lossviz.scene.stream import Request, changes, compact, render

FOLDER = Path(__file__).parent


def slides(lesson: Lesson, settings: Settings) -> str:
    frames = compact(_frames(lesson, settings)).replace("<", r"\u003c")  # No text can end a script.
    return Template((FOLDER / "slides.html").read_text("utf-8")).substitute(
        title=escape(lesson.title),
        styles=web.styles(),
        frames=frames,
        plotly=web.PLOTLY.read_text("utf-8"),
        script=web.script(FOLDER / "slides.js"),
    )


def _frames(lesson: Lesson, settings: Settings) -> Json:
    scene = lesson.scene
    texts = scene.write({**settings, "present": False})
    (first,) = render(scene, [Request(texts)])
    sliders = [c for c in scene.table(settings) if isinstance(c, Slider) and c.key == first["lead"]]
    keys = [each.key for each in sliders]
    start = {each.key: each.write(settings[each.key]) for each in sliders}
    places = [start] + [{each.key: each.write(stop)} for each in sliders for stop in each.stops]
    patches: list[object] = []
    before: Json = {}
    for place, frame in zip(
        places, render(scene, [Request(texts | p) for p in places]), strict=True
    ):
        frame = _without_python(frame, place)
        patches.append([list(place.values()), changes(before, frame)])
        before = frame
    return {"sliders": keys, "start": start, "patches": patches}


def _without_python(frame: Json, place: dict[str, str]) -> Json:
    """The frame with only the controls that still work, and nothing private."""
    return {
        **frame,
        "controls": [each for each in frame["controls"] if each["key"] in place],
        "values": {key: frame["values"][key] for key in (*place, "present", "notice")},
        "state": place,
        "link": "",
        "buttons": [],
        "presets": [],
    }
