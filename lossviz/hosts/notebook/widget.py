"""The panel as a Jupyter widget."""

from collections import UserDict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from lossviz import web
from lossviz.hosts.desk import Desk
from lossviz.hosts.notebook.figures import figures_of
from lossviz.hosts.notebook.views import changed
from lossviz.lessons import SCENES
from lossviz.lessons.lesson import Lesson
from lossviz.scene.controls import Json, Texts
from lossviz.scene.scene import Scene
from lossviz.scene.stream import compact

HERE = Path(__file__).parent
MAX_BYTES = 7 << 20  # Jupyter drops the connection on a message of over 10 MB.
TOO_LARGE = "A notebook takes files of up to 7 MB. Pass x and y to show instead."
INTERNAL = (
    *("present", "notice", "resume", "hover", "chosen"),
    *("shelf", "share", "shared", "own_costs"),
)


class Panel(anywidget.AnyWidget):
    _esm = web.script(HERE / "widget.js")
    _css = web.styles() + (HERE / "widget.css").read_text("utf-8")
    _about = traitlets.Dict().tag(sync=True)
    _texts = traitlets.Dict().tag(sync=True)

    def __init__(self, scene: Scene, lesson: Lesson | None, texts: Texts) -> None:
        about = lesson.describe() if lesson else {"scene": scene.name}
        about |= {"maxBytes": MAX_BYTES, "tooLarge": TOO_LARGE}
        super().__init__(_about=about, _texts=dict(texts))
        self._scene, self._desk = scene, Desk({**SCENES, scene.name: scene})
        self.on_msg(self._answer)

    @property
    def settings(self) -> "LiveSettings":
        """As they stand on screen. Assign to one of them, or to the whole, to move the panel."""
        return LiveSettings(self)

    @settings.setter
    def settings(self, changes: Mapping[str, Any]) -> None:
        now = self.settings
        different = {key: value for key, value in changes.items() if now.get(key) != value}
        self._texts = dict(changed(self._scene, self._texts, different))

    @property
    def figures(self) -> dict[str, Any]:
        """The plots as they stand, as Plotly figures by name."""
        return figures_of(self._scene, self._texts)

    def __repr__(self) -> str:
        return f"<lossviz panel: {self._scene.name}>"

    def _answer(self, _: object, content: Json, __: object) -> None:
        message = content["message"]
        try:
            is_for_plotly = message == {"kind": "plotly"}
            text = (
                compact({"result": web.plotly()})
                if is_for_plotly
                else self._desk.answer(compact(message))
            )
        except (
            Exception
        ) as error:  # Her own function may raise anything, and no cell would show it.
            text = compact({"error": f"{type(error).__name__}: {error}"})
        self.send({"id": content["id"], "text": text})


class LiveSettings(UserDict[str, Any]):
    def __init__(self, panel: Panel) -> None:
        self._panel = panel

    @property
    def data(self) -> dict[str, Any]:  # type: ignore[override]
        settings = self._panel._scene.read(self._panel._texts)
        return {key: value for key, value in settings.items() if key not in INTERNAL}

    def __setitem__(self, key: str, value: Any) -> None:
        self._panel.settings = {key: value}

    def update(self, other: Any = (), /, **changes: Any) -> None:
        """All at once, so that a change of data cannot reset what is given beside it."""
        self._panel.settings = dict(other, **changes)
