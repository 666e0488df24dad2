"""What lossviz adds to Streamlit's server: frames, files, and a guard before all of it."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Route, WebSocketRoute
from threadpoolctl import threadpool_limits

from lossviz.hosts.streamlit import assets, files, frames, lecture
from lossviz.hosts.streamlit.guard import Guard
from lossviz.hosts.streamlit.workers import WORKERS
from lossviz.lessons.your_data import uploads

MIDDLEWARE = [Middleware(Guard), Middleware(assets.Preload)]


def routes() -> list[BaseRoute]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/") + "/lossviz"
    return [
        WebSocketRoute(f"{base}/frames/{{scene}}", frames.serve),
        Route(f"{base}/upload", files.upload, methods=["POST"]),
        Route(f"{base}/download/{{scene}}/{{name}}", files.download, methods=["POST"]),
        Route(f"{base}/{{name}}", assets.serve),
    ]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # By default a busy thread keeps Python to itself for 5 ms at a time: a third of a frame.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # What is loaded by now stays, so collections need not pause to look at it.
    WORKERS.start()
    chores = asyncio.create_task(_chores())
    with threadpool_limits(1):
        yield
    chores.cancel()
    WORKERS.close()


async def _chores() -> None:
    await asyncio.to_thread(assets.compressed, "plotly.js")  # Before the first visitor needs them.
    await asyncio.to_thread(lecture.steps)
    while True:
        await asyncio.sleep(10)
        uploads.discard_abandoned()
