"""What the arguments of `show` mean."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from lossviz.hosts.notebook.columns import source_of
from lossviz.hosts.notebook.own import own_lesson
from lossviz.lessons import LESSONS
from lossviz.lessons.lesson import Lesson
from lossviz.lessons.your_data.model import built_in
from lossviz.scene.controls import Texts
from lossviz.scene.scene import Scene

FOR_HER_DATA = ("your-data", "huber")  # Her data opens with the losses of these lessons.


def view(what: Any, settings: dict[str, Any]) -> tuple[Lesson, Texts]:
    if what is None or isinstance(what, str):
        name = ("huber" if what is None else what).strip("/").replace("_", "-")
        if name not in LESSONS:
            raise ValueError(f"there is no lesson {what!r}: there are {', '.join(LESSONS)}")
        if not _brings_data(name, settings):
            scene = LESSONS[name].scene
            return LESSONS[name], changed(scene, _opening(scene, settings), settings)
        if name not in FOR_HER_DATA:
            raise ValueError(
                f"the lesson {what!r} has data of its own. For yours, leave its name out: "
                'show(x=x, y=y, losses=["squared", "pinball"])'
            )
        what = None
    if settings.keys() & {"x", "y", "data"}:
        data = source_of(*(settings.pop(key, None) for key in ("x", "y", "data")))
    else:
        data = built_in("thermostat")
    lesson = own_lesson(what, data)
    return lesson, changed(lesson.scene, {}, settings)


def _brings_data(name: str, settings: Mapping[str, Any]) -> bool:
    """Some lessons have a setting called x, y or data, but that is one number or one word."""
    places = [settings[key] for key in ("x", "y") if key in settings]
    if name in FOR_HER_DATA and places:
        return True
    given = [*places, settings.get("data", "")]
    return not all(isinstance(each, str) or not hasattr(each, "__len__") for each in given)


def _opening(scene: Scene, settings: Mapping[str, Any]) -> Texts:
    """The simple view that a lesson opens on, unless a setting is on show only in the full one."""

    def on_show(texts: Texts) -> set[str]:
        controls = scene.all_controls(scene.read(texts))
        return {each.key for each in controls if each.place != "hidden"}

    opening = dict(parse_qsl(scene.opening))
    return {} if settings.keys() & (on_show({}) - on_show(opening)) else opening


def changed(scene: Scene, texts: Texts, changes: Mapping[str, Any]) -> Texts:
    """The texts of these settings after the changes. A bad name or value raises ValueError."""
    given = {key: _text(value) for key, value in changes.items()}
    old = settings = scene.read(texts)
    # Each is set as a visitor would set it, so that a change of data starts afresh.
    for key in [key for key in old if key in given]:
        if _text(settings.get(key)) != given[key]:
            with suppress(ValueError):  # If it is new, it is named below.
                settings = scene.after(settings, ["set", key, given[key]])
    new = {key: text for key, text in given.items() if key not in old or _text(old[key]) != text}
    return scene.write(scene.read({**scene.write(settings), **new}, strict=True))


def _text(value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return ",".join(map(str, value))
    return str(int(value)) if str(value) in ("True", "False") else str(value)
