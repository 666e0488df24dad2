"""Answers one visitor's panel with no server between: in a browser's worker, or a notebook.

Each message gets one short answer, and channel.js decides what to ask next. So work ahead never
keeps the frame on screen waiting for long.
"""

import math
from base64 import b64decode, b64encode
from collections.abc import Mapping

from lossviz.hosts.jobs import make_file
from lossviz.lessons import LESSONS, SCENES
from lossviz.lessons.your_data import uploads
from lossviz.scene.controls import Json, Texts
from lossviz.scene.scene import Scene
from lossviz.scene.stream import changes, compact, read_json, read_request, read_wish, render

MOST_TOGETHER = 25  # More would share a training loop better, but come too late for the hand.
ANSWERS_A_BATCH = 3  # More would keep the frame on screen waiting less, and cost more round trips.


class Responder:
    def __init__(self, scenes: Mapping[str, Scene] = SCENES) -> None:
        self.scenes = scenes
        self.sent: dict[str, Json] = {}  # Each view's latest frame, on which its next patch builds.
        self.settings: Texts = {}

    def answer(self, text: str) -> str:
        try:
            return compact({"result": self._result(read_json(text))})
        except ValueError as error:
            return compact({"error": str(error)})

    def _result(self, message: Json) -> object:
        match message:
            case {"kind": "wish", "scene": scene, "wish": wish, "view": view, "closed": closed}:
                self.sent = {name: self.sent[name] for name in self.sent.keys() - closed}
                return self._frames(self.scenes[scene], wish, view)
            case {"kind": "upload", "name": name, "content": content, "replaces": replaces}:
                try:
                    return uploads.store(
                        name, b64decode(content), replaces, message.get("token", "")
                    )
                except ValueError as error:
                    raise ValueError(uploads.refusal(name, error)) from None
            case {"kind": "withdraw", "token": token}:
                return uploads.withdraw(token)
            case {"kind": "held"}:
                return uploads.held_tokens()
            case {"kind": "download", "scene": scene, "name": name, "request": request}:
                return b64encode(
                    make_file(scene, name, read_request(request), self.scenes)
                ).decode()
            case {"kind": "workings", "scene": scene, "settings": texts}:
                return LESSONS[scene].workings(SCENES[scene].read(texts))
        raise ValueError("no such message")

    def _frames(self, scene: Scene, message: Json, view: str) -> list[object]:
        wish = read_wish(compact(message))
        room = math.ceil(scene.batch / ANSWERS_A_BATCH)
        if scene.draw_together:
            room = min(scene.batch, MOST_TOGETHER)
        # In mid-drag, a scene that trains brings the next stops along for little more than one.
        is_dragged = scene.draw_together and wish.only_slides_from(self.settings)
        self.settings = wish.settings
        orders = [*wish.now, *(wish.ahead or ())][: 1 if wish.now and not is_dragged else room]
        reply: list[object] = []
        for order, frame in zip(orders, render(scene, [o.request for o in orders]), strict=True):
            reply.append([*order.tag, changes(self.sent.get(view, {}), frame)])
            self.sent[view] = frame
        return reply
