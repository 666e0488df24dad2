"""The frame socket: each message is a wish, which replaces the last, and replies carry frames."""

import asyncio
import logging
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from lossviz.hosts.streamlit.workers import WORKERS, Workers, lane
from lossviz.lessons import SCENES
from lossviz.lessons.your_data import uploads
from lossviz.scene.controls import Json
from lossviz.scene.scene import Scene
from lossviz.scene.stream import Order, Wish, changes, compact, read_wish

MAX_MESSAGE = 131_072  # Room for the longest settings, and for the actions that state.js allows.
MIN_INTERVAL = 1 / 250  # Faster than a display, so this holds back only a flood.
HEARTBEAT = 2  # Seconds.
MOST_MISSED = 2
MOST_UNCONFIRMED = 2000
FAILED = "The server could not work that out, so nothing was changed."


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
        self.socket, self.scene, self.workers = socket, scene, workers
        self.wish = Wish([], [], 0, {})
        self.wished_now, self.wished_ahead = asyncio.Event(), asyncio.Event()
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
        if any(lane(each.request) for each in wish.now + wish.ahead[:1]):
            self.wish = wish._replace(ahead=[])  # These are too costly to make on a guess.
        else:
            # The last few moves of a drag stay wanted: the panel shows them in turn.
            missed = self.wish.now[-MOST_MISSED:] if self.scene.batch > 1 else []
            self.wish = wish._replace(now=wish.now and missed + wish.now)
        unconfirmed = [each for each in self.claimed.items() if each[1] > wish.received]
        self.claimed = dict(unconfirmed[-MOST_UNCONFIRMED:])
        self.wished_now.set()
        self.wished_ahead.set()

    async def serve_now(self) -> None:
        while await self.wished_now.wait():
            self.wished_now.clear()
            if orders := self.claim(self.wish.now, len(self.wish.now)):
                # The hand has outrun the queue, so what lies just ahead is now urgent as well.
                if self.waiting_turn:
                    orders += self.claim(self.wish.ahead, self.scene.batch - 1)
                if frames := await self.make(orders):
                    await self.send(orders, frames)
                else:
                    await self.socket.send_json({"error": FAILED})

    async def serve_ahead(self) -> None:
        while await self.wished_ahead.wait():
            self.wished_ahead.clear()
            while self.wish.ahead:
                self.waiting_turn = True
                async with self.workers.turns:
                    self.waiting_turn = False
                    orders = self.claim(self.wish.ahead, self.scene.batch)
                    frames = await self.make(orders)
                if frames:
                    await self.send(orders, frames)

    def claim(self, wished: list[Order], count: int) -> list[Order]:
        """Take from the front of the list, passing over what is already coming."""
        orders: list[Order] = []
        while wished and len(orders) < count:
            order = wished.pop(0)
            if (key := order.request.key) not in self.claimed:
                self.claimed[key] = float("inf")
                orders.append(order)
        return orders

    async def make(self, orders: list[Order]) -> list[Json]:
        """No frames, if the work fails or takes too long. They may then be asked for again."""
        try:
            return await self.workers.frames(self.scene.name, [order.request for order in orders])
        except Exception:
            logging.getLogger(__name__).exception("Frames could not be made")
            for order in orders:
                self.claimed.pop(order.request.key, None)
            return []

    async def send(self, orders: list[Order], frames: list[Json]) -> None:
        """A few at a time, so that the nearest arrive first and other visitors get a word in."""
        waiting = list(zip(orders, frames, strict=True))
        while waiting:
            async with self.sending:
                self.replies += 1
                reply = []
                for order, frame in waiting[:12]:
                    reply.append([*order.tag, changes(self.last_frame, frame)])
                    self.last_frame, self.claimed[order.request.key] = frame, self.replies
                await self.socket.send_text(compact(reply))
            waiting = waiting[12:]
            await asyncio.sleep(0)

    async def beat(self) -> None:
        """Tells the panel that the server is there, and the uploads that the visitor is."""
        while True:
            await asyncio.sleep(HEARTBEAT)
            uploads.find(self.wish.settings.get("upload", ""))
            await self.socket.send_text("[]")
