"""Draws the frames of everyone who is waiting in one job, since they can share a descent loop."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple

from lossviz.hosts.streamlit.worker import Drawn
from lossviz.scene.stream import Request

FRAMES_FOR_ALL = 300  # About a second's work. More would give finer drags, but later.
LEAST_SHARE = 6


class Waiting(NamedTuple):
    requests: list[Request]
    frames: asyncio.Future[list[Drawn]]


class Batcher:
    def __init__(
        self,
        draw: Callable[[list[Request]], Awaitable[list[Drawn]]],
        turn: Callable[[], AbstractAsyncContextManager[None]],
    ) -> None:
        self.draw = draw
        self.turn = turn
        self.waiting: list[Waiting] = []
        self.jobs: set[asyncio.Task[None]] = set()  # Python would drop a task that nobody holds.
        self.crowd = 0  # How many are waiting, or being drawn for.

    @property
    def share(self) -> int:
        """How many frames one visitor should ask for."""
        return max(FRAMES_FOR_ALL // (self.crowd + 1), LEAST_SHARE)

    async def frames(self, requests: list[Request]) -> list[Drawn]:
        if not self.waiting:
            job = asyncio.create_task(self._draw_all())
            self.jobs.add(job)
            job.add_done_callback(self.jobs.discard)
        hers = Waiting(requests, asyncio.Future())
        self.waiting.append(hers)
        self.crowd += 1
        try:
            return await asyncio.shield(hers.frames)
        finally:
            self.crowd -= 1

    async def _draw_all(self) -> None:
        async with self.turn():
            batch = self.waiting
            self.waiting = []
            try:
                frames = iter(await self.draw([one for each in batch for one in each.requests]))
            except Exception as error:
                for each in batch:
                    each.frames.set_exception(error)
                return
        for each in batch:
            first, *rest = (next(frames) for _ in each.requests)
            each.frames.set_result([Drawn(first.pickled), *rest])  # Its patch is from another's.
