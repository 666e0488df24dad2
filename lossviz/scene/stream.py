"""From a panel's wish to the frames that answer it, with nothing sent twice.

A wish names the frame on screen, and the stops of one slider that the panel still lacks. Each
frame goes out as a JSON Merge Patch (RFC 7386) of the one before.
"""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from lossviz.scene.controls import Json, Settings, Texts
from lossviz.scene.encoding import encode
from lossviz.scene.frame import Frame
from lossviz.scene.scene import Scene

MAX_AHEAD = 200
MAX_ACTIONS = 100
ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False)


class Request(NamedTuple):
    """One frame: these settings, after these actions."""

    settings: Texts
    actions: Sequence[Sequence[Any]] = ()

    @property
    def key(self) -> str:
        return repr((sorted(self.settings.items()), list(self.actions)))


class Order(NamedTuple):
    """A request, and the tag by which the panel will know its frame."""

    tag: tuple[int, str | None]
    request: Request


class Wish(NamedTuple):
    now: list[Order]  # The frame on screen, unless the panel has it.
    ahead: Iterator[Order] | None  # Nearest first. Most are overtaken before their turn comes.
    received: int  # How many replies the panel had when it wished.
    settings: Texts
    slider: str = ""

    def only_slides_from(self, earlier: Texts) -> bool:
        return {key for key, _ in self.settings.items() ^ earlier.items()} <= {self.slider}


def read_json(text: str | bytes) -> Json:
    try:
        message = json.loads(text)
    except ValueError, RecursionError:
        message = None
    if not isinstance(message, dict):
        raise ValueError("a message must be a JSON object")
    return message


def read_request(message: Json) -> Request:
    settings = message.get("settings", {})
    actions = message.get("actions", [])
    if not (isinstance(settings, dict) and _all(str, settings.values())):
        raise ValueError('settings must be an object of strings, such as {"delta": "5"}')
    if not (isinstance(actions, list) and _all(list, actions) and len(actions) <= MAX_ACTIONS):
        raise ValueError(f"actions must be a list of at most {MAX_ACTIONS} lists")
    return Request(settings, actions)


def read_wish(text: str) -> Wish:
    message = read_json(text)
    request = read_request(message)
    number = message.get("id", 0)
    received = message.get("received", 0)
    slider = message.get("slider", "")
    stops = message.get("stops", [])
    if {type(number), type(received)} != {int}:
        raise ValueError("id and received must be whole numbers")
    if not (isinstance(stops, list) and _all(str, [slider, *stops]) and len(stops) <= MAX_AHEAD):
        raise ValueError(f"a wish may name one slider, and at most {MAX_AHEAD} stops, as strings")
    now = [Order((number, None), request)] if message.get("now") else []
    ahead = (Order((number, stop), Request({**request.settings, slider: stop})) for stop in stops)
    return Wish(now, ahead if stops else None, received, request.settings, slider)


def _all(kind: type, values: Iterable[object]) -> bool:
    return all(isinstance(each, kind) for each in values)


def settings_for(scene: Scene, request: Request) -> Settings:
    settings = scene.read(request.settings)
    for action in request.actions:
        try:
            settings = scene.after(settings, action)
        except Exception as error:
            settings = {**settings, "notice": f"Nothing was changed: {_explained(error)}"}
    return settings


def render(scene: Scene, requests: Sequence[Request]) -> list[Json]:
    """Every request gets a frame, if only one that says why it has no picture."""
    every = [settings_for(scene, request) for request in requests]
    # All are drawn and then all encoded, since a processor is quicker at work that repeats.
    frames = _drawn_together(scene, every) or [_drawn(scene, settings) for settings in every]
    return [_encoded(scene, *pair) for pair in zip(every, frames, strict=True)]


def _drawn_together(scene: Scene, every: list[Settings]) -> Sequence[Frame | ValueError]:
    """Gives none if any fails. Drawn one by one, a failure spoils only its own frame."""
    with suppress(Exception):
        return scene.draw_together(every) if scene.draw_together else []
    return []


def _drawn(scene: Scene, settings: Settings) -> Frame | ValueError:
    try:
        return scene.draw(settings)
    except Exception as error:
        return _explained(error)


def _encoded(scene: Scene, settings: Settings, frame: Frame | ValueError) -> Json:
    try:
        return encode(scene, settings, frame)
    except Exception as error:
        return encode(scene, settings, _explained(error))


def _explained(error: Exception) -> ValueError:
    """A ValueError is a refusal, such as of too few points. Anything else is a bug."""
    if isinstance(error, ValueError):
        return error
    logging.getLogger(__name__).error("A frame failed", exc_info=error)
    return ValueError(f"{type(error).__name__}: {error}")


def changes(old: Json, new: Json) -> Json:
    """The patch that turns one frame into the next. None removes a key."""
    patch: Json = {} if old.keys() == new.keys() else dict.fromkeys(old.keys() - new.keys())
    for key, value in new.items():
        before = old.get(key)
        if before is value or before == value:
            continue
        is_nested = type(before) is dict and type(value) is dict
        patch[key] = changes(old[key], value) if is_nested else value
    return patch


def compact(message: object) -> str:
    return ENCODER.encode(message)
