"""The classes on this server, each with what its phones should now show."""

import asyncio
import re
import secrets
import time
from collections import Counter
from typing import NamedTuple

from lossviz.hosts.streamlit.classroom.classes import Class, Round
from lossviz.lectures.slide import Slide

MOST_CLASSES = 20
IDLE_HOURS = 3
RUN = secrets.token_hex(4)  # A browser that knew another has seen this server restart.
RESTARTED = "The server was restarted, so the class and its answers are gone."
ENDED = f"The class has ended: its teacher ended it, or left it for {IDLE_HOURS} hours."
UNKNOWN = "No class has that code. Check it against the screen."


class Showing(NamedTuple):
    """It follows the teacher by a moment, since a picture has to be drawn for it."""

    view: str = "{}"  # As JSON, so that it is encoded once for all.
    slide: Slide | None = None
    stage: str = ""
    asked: Round | None = None


class Room:
    def __init__(self, secret: str) -> None:
        self.group = Class(secret)
        self.showing = Showing()
        self.has_ended = False
        self.listeners: set[asyncio.Event] = set()  # One for each socket.
        self.present: Counter[int] = Counter()  # How many sockets each student has open.

    @property
    def is_unused(self) -> bool:
        return not self.listeners and not self.group.students

    def publish(self, showing: Showing) -> None:
        self.showing = showing
        for listener in self.listeners:
            listener.set()


ROOMS: dict[str, Room] = {}


def start(code: str, secret: str) -> None:
    """Her browser draws the code, so that a proxy can route even her first message by it."""
    if not re.fullmatch(r"[0-9]{6}", code) or not re.fullmatch(r"[0-9a-f]{32}", secret):
        raise ValueError("A class needs a code of 6 digits, and a secret of 32 hexadecimal ones.")
    if code in ROOMS:
        return  # If it is another's, her secret will not open it.
    if len(ROOMS) >= MOST_CLASSES:
        unused = [each for each, room in ROOMS.items() if room.is_unused]
        if not unused:
            raise ValueError(f"This server already has {MOST_CLASSES} classes, which is its limit.")
        end(unused[0])
    ROOMS[code] = Room(secret)


def find(code: str, known_run: object) -> Room:
    if code in ROOMS:
        return ROOMS[code]
    if not known_run:
        raise ValueError(UNKNOWN)
    raise ValueError(ENDED if known_run == RUN else RESTARTED)


def end(code: str) -> None:
    room = ROOMS.pop(code, None)
    if room:
        room.has_ended = True
        room.publish(Showing())


def end_idle() -> None:
    for code, room in list(ROOMS.items()):
        if time.monotonic() - room.group.led_at > 3600 * IDLE_HOURS:
            end(code)
