"""What the arguments of `show` mean."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from lossviz.hosts.notebook.own import own_scene
from lossviz.lessons import LESSONS
from lossviz.lessons.lesson import Lesson
from lossviz.scene.controls import Texts
from lossviz.scene.scene import Scene


def view(what: Any, settings: dict[str, Any]) -> tuple[Scene, Lesson | None, Texts]:
    has_data = "x" in settings or "y" in settings
    if what is None and not has_data:
        what = "huber"
    if not isinstance(what, str) or (what == "your-data" and has_data):
        loss = None if isinstance(what, str) else what
        scene = own_scene(loss, settings.pop("x", None), settings.pop("y", None))
        return scene, None, changed(scene, {}, settings)
    if not (lesson := LESSONS.get(what.strip("/").replace("_", "-"))):
        raise ValueError(f"there is no lesson {what!r}: there are {', '.join(LESSONS)}")
    opening = {} if settings else dict(parse_qsl(lesson.scene.opening))
    return lesson.scene, lesson, changed(lesson.scene, opening, settings)


def changed(scene: Scene, texts: Texts, changes: Mapping[str, Any]) -> Texts:
    """The texts of these settings after the changes. A bad name or value raises ValueError."""
    given = {key: _text(value) for key, value in changes.items()}
    # Each is set as a visitor would set it, so that a change of data starts afresh.
    settings = scene.read(texts)
    for key in [key for key in settings if key in given]:
        if scene.write(settings).get(key) != given[key]:
            with suppress(ValueError):  # It is named below.
                settings = scene.after(settings, ["set", key, given[key]])
    return scene.write(scene.read({**scene.write(settings), **given}, strict=True))


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(int(value)) if str(value) in ("True", "False") else str(value)
