"""The frame socket: each message is a wish, which replaces the last, and replies carry frames."""

import asyncio
import logging
import math
import pickle
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager, nullcontext
from itertools import islice

from starlette.websockets import WebSocket, WebSocketState

from lossviz.hosts.streamlit import store
from lossviz.hosts.streamlit.pool import OutOfTimeError
from lossviz.hosts.streamlit.worker import Drawn
from lossviz.hosts.streamlit.workers import (
    FRAME_LIMIT,
    WORKERS,
    Files,
    Workers,
    are_large,
    quick_limit,
)
from lossviz.lessons import SCENES
from lossviz.scene.scene import Scene
from lossviz.scene.stream import Order, Request, Wish, changes, compact, read_wish

MAX_MESSAGE = 131_072  # Room for the longest settings, and for the actions that state.js allows.
MIN_INTERVAL = 1 / 250  # Faster than a display, so this holds back only a flood.
HEARTBEAT = 2  # Seconds.
FRAMES_A_REPLY = 12  # More would compress better, and keep the nearest waiting on a slow line.
MOST_MISSED = 2
MOST_UNCONFIRMED = 2000
FAILED = "The server could not work that out, so nothing was changed."
TOO_SLOW = (
    f"That took the server over {FRAME_LIMIT} seconds, so it was stopped and nothing was changed. "
    "Try a simpler formula or loss, or fewer points."
)
PROBATION = 10  # Cheap frames in a row, after which a slow visitor is served as a quick one again.


async def serve(socket: WebSocket) -> None:
    scene = SCENES.get(socket.path_params["scene"])
    if scene is None:
        return await socket.close(1008)
    await socket.accept()
    visitor = Visitor(socket, scene, WORKERS)
    loops = visitor.listen, visitor.serve_now, visitor.serve_ahead, visitor.beat
    tasks = [asyncio.create_task(loop()) for loop in loops]
    try:
        (ended, *_), _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        error = ended.exception()
        if error and socket.application_state is WebSocketState.CONNECTED:  # Else she has left.
            raise error
    finally:
        for task in tasks:
            task.cancel()


class Visitor:
    """At most two jobs at a time: the frame on screen, and one batch of those ahead."""

    def __init__(self, socket: WebSocket, scene: Scene, workers: Workers) -> None:
        self.socket = socket
        self.scene = scene
        self.workers = workers
        self.batcher = workers.batchers.get(scene.name)  # It waits for a worker on her behalf.
        self.wish = Wish([], None, 0, {})
        self.wished_now = asyncio.Event()
        self.wished_ahead = asyncio.Event()
        self.on_screen: list[Order] = []  # The latest wish's own frame, if the panel lacks it.
        self.probation = 0  # While it lasts, she gets one frame at a time, from the slow workers.
        self.waiting_turn = False
        self.is_untried = False  # A new view may be slow, so work ahead waits for its first frame.
        # Frames being made or on their way, with the number of the reply that carries each.
        self.claimed: dict[str, float] = {}
        self.replies = 0
        self.last_frame = pickle.dumps({})
        self.sending = asyncio.Lock()

    async def listen(self) -> None:
        while True:
            message = await self.socket.receive()
            if message["type"] != "websocket.receive":
                return
            text = message.get("text") or ""
            if len(message.get("bytes") or text) > MAX_MESSAGE:
                return await self.socket.close(1009, f"a wish may have {MAX_MESSAGE:,} characters")
            try:
                self.hear(read_wish(text))
            except ValueError as error:
                await self.socket.send_json({"error": str(error)})
            await asyncio.sleep(MIN_INTERVAL)

    def hear(self, wish: Wish) -> None:
        self.on_screen = list(wish.now)
        is_new_view = self.is_untried or not wish.only_slides_from(self.wish.settings)
        self.is_untried = is_new_view and bool(wish.now)
        if wish.received != self.wish.received or len(self.claimed) > MOST_UNCONFIRMED:
            unconfirmed = [each for each in self.claimed.items() if each[1] > wish.received]
            self.claimed = dict(unconfirmed[-MOST_UNCONFIRMED:])
        if self.probation or self.files(wish):
            self.wish = wish._replace(ahead=None)  # These are too costly to make on a guess.
        else:
            # The last few moves of a drag stay wanted: the panel shows them in turn.
            missed = self.wish.now[-MOST_MISSED:] if self.scene.batch > 1 else []
            self.wish = wish._replace(now=wish.now and missed + wish.now)
        self.wished_now.set()
        self.wished_ahead.set()

    def files(self, wish: Wish) -> Files:
        return store.named_in([Request(wish.settings), *(each.request for each in wish.now)])

    def place(self) -> AbstractAsyncContextManager[object]:
        """Frames are chosen only once a worker is free, since a hand moves on while it waits."""
        is_slow = self.probation or are_large(self.files(self.wish))
        return nullcontext() if is_slow or self.batcher else self.workers.places

    async def serve_now(self) -> None:
        while await self.wished_now.wait():
            async with self.place() if self.wish.now else nullcontext():
                self.wished_now.clear()
                orders = self.claim(self.wish.now, len(self.wish.now))
                self.wish.now.clear()
                # The hand has outrun the queue, so what lies just ahead is now urgent as well.
                if orders and self.waiting_turn and not self.is_untried:
                    orders += self.claim(self.wish.ahead, self.scene.batch - 1)
                made = await self.make(orders) if orders else []
            self.is_untried = self.is_untried and bool(self.wish.now)
            self.wished_ahead.set()
            await self.send(made)

    async def serve_ahead(self) -> None:
        while await self.wished_ahead.wait():
            self.wished_ahead.clear()
            while self.wish.ahead and not self.is_untried:
                self.waiting_turn = True
                async with nullcontext() if self.batcher else self.workers.turn():
                    self.waiting_turn = False
                    if self.is_untried:
                        break
                    made = await self.make(self.claim_ahead())
                await self.send(made)

    def claim_ahead(self) -> list[Order]:
        """In a crowd she gets a few along the whole slider, so her drag moves in longer strides."""
        ahead: Iterable[Order] = self.wish.ahead or ()
        if self.batcher and self.batcher.share < self.scene.batch:
            lacking = [each for each in ahead if each.request.key not in self.claimed]
            ahead = lacking[:: math.ceil(len(lacking) / self.batcher.share) or 1]
        orders = self.claim(ahead, self.scene.batch)
        if len(orders) < self.scene.batch:
            self.wish = self.wish._replace(ahead=None)
        return orders

    def claim(self, wished: Iterable[Order] | None, count: int) -> list[Order]:
        """The first few, passing over what is already coming."""
        unclaimed = (each for each in wished or () if each.request.key not in self.claimed)
        orders = []
        for order in islice(unclaimed, count):
            self.claimed[order.request.key] = float("inf")
            orders.append(order)
        return orders

    async def make(self, orders: list[Order]) -> list[tuple[Order, Drawn]]:
        """Each with its frame. There are none if the work fails, or takes too long."""
        is_slow = self.probation > 0
        try:
            requests = [order.request for order in orders]
            frames, seconds = await self.workers.frames(self.scene.name, requests, is_slow)
        except OutOfTimeError:
            has_had_long = is_slow or are_large(self.files(self.wish))
            self.slow_down()
            await self.give_up(orders, TOO_SLOW if has_had_long else "")
            return []
        except Exception:
            logging.getLogger(__name__).exception("Frames could not be made")
            await self.give_up(orders, FAILED)
            return []
        if seconds is not None:
            self.judge(seconds, len(orders))
        return list(zip(orders, frames, strict=True))

    def judge(self, seconds: float, frames: int) -> None:
        if seconds > quick_limit(frames) / 2:
            self.slow_down()
        elif self.probation:
            self.probation -= 1

    def slow_down(self) -> None:
        self.probation = PROBATION
        self.wish = self.wish._replace(now=self.wish.now[-1:], ahead=None)

    async def give_up(self, orders: list[Order], why: str) -> None:
        """If the frame on screen was among them, she is told why. With no reason, it is retried."""
        keys = {order.request.key for order in orders}
        for key in keys:
            self.claimed.pop(key, None)
        if not any(order.request.key in keys for order in self.on_screen):
            return
        if why:
            await self.socket.send_json({"error": why})
        else:
            self.wish = self.wish._replace(now=list(self.on_screen))
            self.wished_now.set()

    async def send(self, made: list[tuple[Order, Drawn]]) -> None:
        """A few at a time, so that the nearest arrive first and other visitors get a word in."""
        async with self.sending:
            for first in range(0, len(made), FRAMES_A_REPLY):
                self.replies += 1
                entries = [self.entry(*each) for each in made[first : first + FRAMES_A_REPLY]]
                await self.socket.send_text(f"[{','.join(entries)}]")
                await asyncio.sleep(0)

    def entry(self, order: Order, frame: Drawn) -> str:
        patch = frame.patch
        if patch is None:
            patch = compact(changes(pickle.loads(self.last_frame), pickle.loads(frame.pickled)))
        self.last_frame = frame.pickled
        self.claimed[order.request.key] = self.replies
        number, stop = order.tag
        return f"[{number},{compact(stop)},{patch}]"

    async def beat(self) -> None:
        """Tells the panel that the server is there, and the uploads that the visitor is."""
        while True:
            await asyncio.sleep(HEARTBEAT)
            store.keep_alive(self.files(self.wish))
            await self.socket.send_text("[]")
