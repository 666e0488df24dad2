"""The frame socket: each message is a wish, which replaces the last, and replies carry frames."""

import asyncio
import logging
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from lossviz.hosts.streamlit import store
from lossviz.hosts.streamlit.pool import OutOfTimeError
from lossviz.hosts.streamlit.workers import (
    FRAME_LIMIT,
    WORKERS,
    Files,
    Workers,
    are_large,
    quick_limit,
)
from lossviz.lessons import SCENES
from lossviz.scene.controls import Json
from lossviz.scene.scene import Scene
from lossviz.scene.stream import Order, Request, Wish, changes, compact, read_wish

MAX_MESSAGE = 131_072  # Room for the longest settings, and for the actions that state.js allows.
MIN_INTERVAL = 1 / 250  # Faster than a display, so this holds back only a flood.
HEARTBEAT = 2  # Seconds.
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
        with suppress(WebSocketDisconnect):
            ended.result()
    finally:
        for task in tasks:
            task.cancel()


class Visitor:
    """At most two jobs at a time: the frame on screen, and one batch of those ahead."""

    def __init__(self, socket: WebSocket, scene: Scene, workers: Workers) -> None:
        self.socket = socket
        self.scene = scene
        self.workers = workers
        self.wish = Wish([], [], 0, {})
        self.wished_now = asyncio.Event()
        self.wished_ahead = asyncio.Event()
        self.on_screen: list[Order] = []  # The latest wish's own frame, if the panel lacks it.
        self.probation = 0  # While it lasts, she gets one frame at a time, from the slow workers.
        self.waiting_turn = False
        # Frames being made or on their way, with the number of the reply that carries each.
        self.claimed: dict[str, float] = {}
        self.replies = 0
        self.last_frame: Json = {}
        self.sending = asyncio.Lock()

    async def listen(self) -> None:
        while (message := await self.socket.receive())["type"] == "websocket.receive":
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
        if self.probation or self.files(wish):
            self.wish = wish._replace(ahead=[])  # These are too costly to make on a guess.
        else:
            # The last few moves of a drag stay wanted: the panel shows them in turn.
            missed = self.wish.now[-MOST_MISSED:] if self.scene.batch > 1 else []
            self.wish = wish._replace(now=wish.now and missed + wish.now)
        unconfirmed = [each for each in self.claimed.items() if each[1] > wish.received]
        self.claimed = dict(unconfirmed[-MOST_UNCONFIRMED:])
        self.wished_now.set()
        self.wished_ahead.set()

    def files(self, wish: Wish) -> Files:
        return store.named_in([Request(wish.settings), *(each.request for each in wish.now)])

    async def serve_now(self) -> None:
        while await self.wished_now.wait():
            self.wished_now.clear()
            orders = self.claim(self.wish.now, len(self.wish.now))
            if orders:
                # The hand has outrun the queue, so what lies just ahead is now urgent as well.
                if self.waiting_turn:
                    orders += self.claim(self.wish.ahead, self.scene.batch - 1)
                await self.send(await self.make(orders))

    async def serve_ahead(self) -> None:
        while await self.wished_ahead.wait():
            self.wished_ahead.clear()
            while self.wish.ahead:
                self.waiting_turn = True
                async with self.workers.turns:
                    self.waiting_turn = False
                    orders = self.claim(self.wish.ahead, self.scene.batch)
                    made = await self.make(orders)
                await self.send(made)

    def claim(self, wished: list[Order], count: int) -> list[Order]:
        """Take from the front of the list, passing over what is already coming."""
        orders: list[Order] = []
        while wished and len(orders) < count:
            order = wished.pop(0)
            key = order.request.key
            if key not in self.claimed:
                self.claimed[key] = float("inf")
                orders.append(order)
        return orders

    async def make(self, orders: list[Order]) -> list[tuple[Order, Json]]:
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
        self.wish = self.wish._replace(now=self.wish.now[-1:], ahead=[])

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

    async def send(self, waiting: list[tuple[Order, Json]]) -> None:
        """A few at a time, so that the nearest arrive first and other visitors get a word in."""
        while waiting:
            async with self.sending:
                self.replies += 1
                reply = []
                for order, frame in waiting[:12]:
                    reply.append([*order.tag, changes(self.last_frame, frame)])
                    self.last_frame = frame
                    self.claimed[order.request.key] = self.replies
                await self.socket.send_text(compact(reply))
            waiting = waiting[12:]
            await asyncio.sleep(0)

    async def beat(self) -> None:
        """Tells the panel that the server is there, and the uploads that the visitor is."""
        while True:
            await asyncio.sleep(HEARTBEAT)
            store.keep_alive(self.files(self.wish))
            await self.socket.send_text("[]")
