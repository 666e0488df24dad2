"""Visitors without a browser: they speak to the frame socket and to Streamlit's own."""

import asyncio
import itertools
import json
import time
from contextlib import asynccontextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from lossviz.server.frames import SCENES

DISPLAY = 1 / 60


def socket(port, path):
    return connect(f"ws://127.0.0.1:{port}/{path}", proxy=None, compression=None, max_size=None)


def to_and_fro(scene, key, start, **settings):
    """The requests of an endless drag."""
    scene = SCENES[scene]
    settings = scene.read(settings)
    slider = next(each for each in scene.controls(settings) if each.key == key)
    requests = [json.dumps(scene.write({**settings, key: stop})) for stop in slider.stops]
    return itertools.islice(itertools.cycle(requests + requests[-2:0:-1]), start, None)


async def drag(port, scene, requests, seconds):
    """Asks for a frame at every refresh of the display, as soon as the last one has come."""
    waits = []
    async with socket(port, f"lossviz/frames/{scene}") as frames:
        end = time.perf_counter() + seconds
        while (asked := time.perf_counter()) < end:
            await frames.send(next(requests))
            assert (await frames.recv(decode=False)).startswith(b'{"figures"')
            waits.append(time.perf_counter() - asked)
            await asyncio.sleep(DISPLAY - waits[-1])
    return waits


@asynccontextmanager
async def session(port):
    """Gives a function that runs a page, as opening it or releasing a slider does."""
    async with socket(port, "_stcore/stream") as stream:

        async def run(scene, query=""):
            request = BackMsg()
            request.rerun_script.page_name = "" if scene == "huber" else scene
            request.rerun_script.query_string = query
            await stream.send(request.SerializeToString())
            while (
                ForwardMsg.FromString(await stream.recv()).WhichOneof("type") != "script_finished"
            ):
                pass

        yield run
