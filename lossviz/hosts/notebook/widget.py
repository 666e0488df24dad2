"""The panel as a Jupyter widget.

Python holds the settings. Each view reports only what it has changed, and is told what they all
then are, so a cell and a hand can each change a setting at the same time.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from threading import RLock
from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython.display import display

from lossviz import web
from lossviz.hosts.notebook.figures import figures_of
from lossviz.hosts.notebook.still import still
from lossviz.hosts.notebook.views import changed
from lossviz.hosts.responder import Responder
from lossviz.lessons import SCENES
from lossviz.lessons.lesson import Lesson
from lossviz.scene.controls import Json, Texts
from lossviz.scene.stream import compact

HERE = Path(__file__).parent
MAX_BYTES = 7 << 20  # Jupyter drops the connection on a message of over 10 MB.
TOO_LARGE = "A notebook takes files of up to 7 MB. Pass x and y to show instead."
INTERNAL = (
    *("present", "notice", "resume", "hover", "chosen", "task", "answer"),
    *("shelf", "share", "shared", "own_costs", "given", "yours"),
)


class Panel(anywidget.AnyWidget):
    _esm = web.inline(HERE / "widget.js")
    _css = web.styles() + (HERE / "widget.css").read_text("utf-8")
    _about = traitlets.Dict().tag(sync=True)

    def __init__(self, lesson: Lesson, texts: Texts) -> None:
        self._scene = lesson.scene
        self._texts = dict(texts)
        self._lock = RLock()  # Jupyter may hand over a view's messages while a cell runs.
        self._still_name = f"lv-still-{uuid4().hex}"
        self._is_displayed = False
        scenes = [lesson.scene, *(each.scene for each in lesson.details)]
        self._responder = Responder({each.name: each for each in scenes})
        about = lesson.describe()
        about |= {"maxBytes": MAX_BYTES, "tooLarge": TOO_LARGE, "still": self._still_name}
        if lesson.scene.name not in SCENES:
            about["downloads"] = []  # They are made from a lesson's own data and losses.
        super().__init__(_about=about)
        self.on_msg(self._answer)

    @property
    def settings(self) -> LiveSettings:
        """As they stand on screen. Assign to one of them, or to the whole, to move the panel."""
        return LiveSettings(self)

    @settings.setter
    def settings(self, changes: Mapping[str, Any]) -> None:
        with self._lock:
            self._publish(changed(self._scene, self._texts, changes))

    @property
    def figures(self) -> dict[str, Any]:
        """The plots as they stand, as Plotly figures by name."""
        return figures_of(self._scene, self._texts)

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name.startswith("_") or hasattr(type(self), name)):
            raise AttributeError(f"a panel has no {name}: write panel.settings[{name!r}] = …")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<lossviz panel: {self._scene.name}>"

    def _ipython_display_(self) -> None:
        """Two outputs, since a notebook shows a dead widget in preference to any picture of it."""
        live, metadata = self._repr_mimebundle_() or ({}, {})
        display({**live, "text/plain": ""}, metadata=metadata, raw=True)
        display(self._still(), display_id=self._still_name, raw=True)
        self._is_displayed = True

    def _still(self) -> dict[str, str]:
        return still(self._scene, self._scene.read(self._texts), self._still_name)

    def _publish(self, texts: Texts) -> None:
        """Brings every view, and every still in the notebook, up to these settings."""
        if texts == self._texts:
            return
        self._texts = dict(texts)
        self.send({"settings": self._texts})
        if self._is_displayed:
            output = self._still()
            display(output, display_id=self._still_name, update=True, raw=True)
            self.send({"still": output})

    def _answer(self, _: object, content: Json, __: object) -> None:
        try:
            text = self._reply(content["message"])
        except Exception as error:  # Her own function may raise anything. No cell would show it.
            text = compact({"error": f"{type(error).__name__}: {error}"})
        self.send({"id": content["id"], "text": text})

    def _reply(self, message: Json) -> str:
        match message:
            case {"kind": "plotly"}:
                return compact({"result": web.plotly()})
            case {"kind": "settings", "changes": changes}:  # None is a return to the default.
                with self._lock:
                    merged = {**self._texts, **changes}
                    self._publish({key: text for key, text in merged.items() if text is not None})
                    return compact({"result": self._texts})
        return self._responder.answer(compact(message))


class LiveSettings(Mapping[str, Any]):
    def __init__(self, panel: Panel) -> None:
        self._panel = panel

    def copy(self) -> dict[str, Any]:
        """A plain dict, which no longer follows the panel."""
        settings = self._panel._scene.read(self._panel._texts)
        return {key: value for key, value in settings.items() if key not in INTERNAL}

    __copy__ = copy

    def update(self, other: Any = (), /, **changes: Any) -> None:
        """All at once, so that a change of data cannot reset what is given beside it."""
        self._panel.settings = dict(other, **changes)

    def __getitem__(self, key: str) -> Any:
        return self.copy()[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.update({key: value})

    def __iter__(self) -> Iterator[str]:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self.copy())

    def __or__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**self.copy(), **other}

    def __repr__(self) -> str:
        return repr(self.copy())
