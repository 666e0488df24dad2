"""Visitors without a browser: they speak to the frame socket and to Streamlit's own, as it does."""

import asyncio
import json
import random
import time
from contextlib import asynccontextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.mouse import HESITATION
from lossviz.lessons import LESSONS

DISPLAY = 1 / 60


def socket(port, path):
    return connect(f"ws://127.0.0.1:{port}/{path}", proxy=None, max_size=None, open_timeout=60)


class Panel:
    """Wishes as client.js does. It keeps which frames it has, and not what is in them."""

    def __init__(self, connection, settings):
        self.connection, self.settings = connection, settings
        self.have, self.wishes, self.received = set(), [], 0
        self.unanswered, self.held_back = 0, None

    def key(self, settings):
        return frozenset(settings.items())

    async def listen(self):
        async for message in self.connection:
            reply = json.loads(message)
            for number, stop, _ in reply:
                settings, slider = self.wishes[number]
                self.have.add(self.key(settings if stop is None else {**settings, slider: stop}))
            if reply:
                self.received += 1
                self.unanswered = 0
                if self.held_back:
                    await self.wish(*self.held_back)

    async def wish(self, slider="", stops=(), at=0, way=0):
        """`way` is that in which the hand is moving, if it is."""
        is_too_soon = self.unanswered >= 3 and time.perf_counter() - self.asked_at < 0.1
        self.held_back = (slider, stops, at, way) if way and is_too_soon else None
        if self.held_back:
            return
        self.unanswered += 1
        self.asked_at = time.perf_counter()
        behind = [8 if (i - at) * way < 0 else 1 for i in range(len(stops))]
        nearest = sorted(range(len(stops)), key=lambda i: abs(i - at) * behind[i])
        ahead = [stops[i] for i in nearest if not self.has({slider: stops[i]})]
        wish = {"id": len(self.wishes), "settings": self.settings, "received": self.received}
        self.wishes.append((self.settings, slider))
        wish |= {"now": not self.has({}), "slider": slider, "stops": ahead}
        await self.connection.send(json.dumps(wish))

    def has(self, changes):
        return self.key({**self.settings, **changes}) in self.have

    async def drag(self, slider, stops, seconds):
        """To and fro at a stop a frame. For each frame: was a new picture there to be shown?"""
        at, way = stops.index(self.settings[slider]), random.choice([-1, 1])
        await self.wish(slider, stops, at)
        await asyncio.sleep(HESITATION)
        began, trail, shown = time.perf_counter(), [], []
        for count in range(1, round(seconds * 60) + 1):
            way = way if 0 <= at + way < len(stops) else -way
            at += way
            self.settings = {**self.settings, slider: stops[at]}
            trail.append(self.key(self.settings))
            if not self.has({}):
                await self.wish(slider, stops, at, way)
            await asyncio.sleep(began + count * DISPLAY - time.perf_counter())
            ready = [i for i, key in enumerate(trail) if key in self.have]
            shown.append(bool(ready))
            if ready:
                trail = [] if ready[-1] == len(trail) - 1 else trail[ready[-3:][0] + 1 :]
        return shown


@asynccontextmanager
async def panel(port, scene, settings):
    async with socket(port, f"lossviz/frames/{scene}") as connection:
        opened = Panel(connection, settings)
        listening = asyncio.create_task(opened.listen())
        await opened.wish()
        while not opened.have:
            await asyncio.sleep(0.01)
        yield opened
        listening.cancel()


@asynccontextmanager
async def session(port, scene):
    """Gives a function that runs the page, words and all, as releasing a slider does."""
    async with socket(port, "_stcore/stream") as stream:
        components = []

        async def run(settings):
            request = BackMsg()
            request.rerun_script.page_name = LESSONS[scene].path
            request.rerun_script.query_string = ""
            for name in components[-1:]:
                state = json.dumps({"report": {"settings": settings}})
                request.rerun_script.widget_states.widgets.add(id=name, json_value=state)
            await stream.send(request.SerializeToString())
            while not (reply := ForwardMsg.FromString(await stream.recv())).HasField(
                "script_finished"
            ):
                components.extend(filter(None, [reply.delta.new_element.bidi_component.id]))

        await run({})
        yield run
