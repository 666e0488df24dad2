"""The work that a server hands to its worker processes, which import nothing of the server."""

import pickle
import signal
from collections.abc import Sequence

from lossviz.hosts.slides import slides
from lossviz.lessons import LESSONS, SCENES
from lossviz.scene.stream import Request, render, settings_for


def prepare_worker() -> None:
    from threadpoolctl import threadpool_limits  # Here, since a browser has none and needs none.

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's business.
    threadpool_limits(1)  # Our matrices are thin, so more threads would only spin.


def render_pickled(scene: str, requests: Sequence[Request]) -> list[bytes]:
    """As bytes, a frame is small, and its size is known to the cache."""
    return [pickle.dumps(frame) for frame in render(SCENES[scene], requests)]


def make_file(scene: str, name: str, request: Request) -> bytes:
    """One of a lesson's exports, or else its slides."""
    lesson = LESSONS[scene]
    settings = settings_for(lesson.scene, request)
    export = lesson.exports.get(name)
    return (export.make(settings) if export else slides(lesson, settings)).encode()
