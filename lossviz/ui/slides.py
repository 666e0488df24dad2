"""One HTML file of the present view, with a frame for every stop of its main slider."""

from html import escape
from string import Template

import orjson
from plotly.offline import get_plotlyjs

from lossviz.scenes.controls import Settings
from lossviz.ui import STATIC, figures, widgets
from lossviz.ui.lesson import Lesson


def page(lesson: Lesson, settings: Settings, key: str) -> str:
    scene = lesson.scene
    (slider,) = (each for each in scene.controls(settings) if each.key == key)
    stops = widgets.stops(slider, settings[key])
    data = {
        "layout": lesson.layout(settings),
        "stops": [slider.write(stop) for stop in stops],
        "start": stops.index(settings[key]),
        "frames": [
            orjson.Fragment(figures.drawn(scene, {**settings, key: stop})[0]) for stop in stops
        ],
    }
    return Template(_static("slides.html")).substitute(
        title=escape(lesson.title),
        label=escape(slider.label),
        data=orjson.dumps(data).decode().replace("<", r"\u003c"),  # No text can end the script.
        plotly=get_plotlyjs(),
        css=_static("panel.css"),
        draw=_static("draw.js"),
    )


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")
