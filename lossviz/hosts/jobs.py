"""The files that a page can ask for."""

from collections.abc import Mapping

from lossviz.hosts.chart import chart_json
from lossviz.hosts.slides import slides
from lossviz.lectures.writing import view_as_step
from lossviz.lessons import LESSONS, SCENES
from lossviz.scene.polls import marked
from lossviz.scene.scene import Scene
from lossviz.scene.stream import Request, compact, read_json, settings_for


def make_file(
    scene: str, name: str, request: Request, scenes: Mapping[str, Scene] = SCENES
) -> bytes:
    """A plot to enlarge, named SCENE.PLOT.chart; a verdict; a step; an export; or the slides."""
    match name.split("."):
        case [owner, plot, "chart"] if owner in scenes:
            return _chart(scenes[owner], plot, request).encode()
        case ["verdict", "json"]:
            poll = read_json(request.settings.get("poll", ""))
            return compact(marked(poll, request.settings.get("answer", ""))).encode()
    lesson = LESSONS[scene]
    settings = settings_for(lesson.scene, request)
    if name == "step.toml":
        return view_as_step(lesson, settings).encode()
    export = lesson.exports.get(name)
    return (export.make(settings) if export else slides(lesson, settings)).encode()


def _chart(scene: Scene, name: str, request: Request) -> str:
    plots = scene.finished(settings_for(scene, request)).plots
    if name not in plots:
        raise ValueError("this view has no such plot")
    return chart_json(plots[name])
