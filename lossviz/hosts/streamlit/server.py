"""What lossviz adds to Streamlit's server: frames, files, classes, and a guard before all of it."""

import asyncio
import gc
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import FrameType

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Route, WebSocketRoute
from threadpoolctl import threadpool_limits

from lossviz.hosts.streamlit import assets, browser, diagnosis, files, frames, store, worker
from lossviz.hosts.streamlit.classroom import joining, rooms, sockets
from lossviz.hosts.streamlit.guard import Guard
from lossviz.hosts.streamlit.lectures import LECTURES
from lossviz.hosts.streamlit.workers import WORKERS

MOST_SOCKETS = 10_000
MIDDLEWARE = [Middleware(Guard), Middleware(diagnosis.AddScript)]


def routes() -> list[BaseRoute]:
    root = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    base = f"{root}/lossviz"
    return [
        Route(f"{root}/join", joining.serve),
        Route(f"{root}/join/", joining.serve),
        WebSocketRoute(f"{base}/class/{{code}}", sockets.serve),
        Route(f"{base}/lectures", LECTURES.serve),
        WebSocketRoute(f"{base}/frames/{{scene}}", frames.serve),
        Route(f"{base}/upload", files.upload, methods=["POST"]),
        Route(f"{base}/download/{{scene}}/{{name}}", files.download, methods=["POST"]),
        WebSocketRoute(f"{base}/diagnosis", diagnosis.accept),
        Route(f"{base}/diagnosis", diagnosis.explain, methods=["POST"]),
        Route(f"{base}/{{name:path}}", assets.serve),
    ]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # By default a busy thread keeps Python to itself for 5 ms at a time: a third of a frame.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # What is loaded by now stays, so collections need not pause to look at it.
    _watch_for_stop()
    _allow_many_sockets()
    chores = asyncio.create_task(_chores())
    browser.open_unless_headless()  # The port is open by now, so its request will wait for us.
    with threadpool_limits(1):
        yield
    chores.cancel()
    WORKERS.close()


def _allow_many_sockets() -> None:
    """Each counts as an open file, of which macOS allows only 256 unless it is asked."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MOST_SOCKETS if hard == resource.RLIM_INFINITY else min(MOST_SOCKETS, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _watch_for_stop() -> None:
    """The server's own handlers wait for every transfer, so those must hear of it too."""
    loop = asyncio.get_running_loop()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(files.STOPPING.set)
        handler = handlers[signal.Signals(number)]
        if callable(handler):
            handler(number, frame)

    for number in handlers:
        signal.signal(number, stop)


async def _chores() -> None:
    await WORKERS.short_job({}, worker.borrow)  # Starts the quick workers.
    await LECTURES.current()  # These two, before the first visitor needs them.
    await asyncio.to_thread(lambda: assets.FILES["plotly.js"].compressed)
    while True:
        await asyncio.sleep(10)
        store.discard_abandoned()
        rooms.end_idle()
