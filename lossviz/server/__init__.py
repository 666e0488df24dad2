"""The web server: Streamlit, plus the frame socket, the panel's files and a guard before both."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Route, WebSocketRoute
from threadpoolctl import threadpool_limits

from lossviz.server import assets, frames
from lossviz.server.guard import Guard
from lossviz.ui import leaving, prefix

MIDDLEWARE = [Middleware(Guard)]


def routes() -> list[BaseRoute]:
    base = f"{prefix()}/lossviz"
    return [
        WebSocketRoute(f"{base}/frames/{{scene}}", frames.serve),
        Route(f"{base}/{{name}}", assets.serve),
    ]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # By default a busy thread keeps Python to itself for 5 ms at a time: a third of a frame.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # What is loaded by now stays, so collections need not pause to look at it.
    with threadpool_limits(1):  # Our matrices are thin, so more threads would only spin.
        chores = asyncio.create_task(_chores())
        yield
        chores.cancel()


async def _chores() -> None:
    await asyncio.to_thread(_warm_up)
    await leaving.watch()


def _warm_up() -> None:
    """Do now what the first visitor would otherwise wait for."""
    assets.compressed("plotly.js")
    for scene in frames.SCENES.values():
        scene.at("")
    frames.SCENES["classification"].at("part=race")
