"""Where frames are computed: away from the event loop, so that nobody waits for another's work.

Frames of the built-in data go to other processes, which can use every core. An upload stays in
this one, so its frames go to a thread: large uploads to one, and small ones to another.
"""

import asyncio
import multiprocessing
import os
import pickle
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from cachetools import LRUCache

from lossviz.hosts.jobs import prepare_worker, render_pickled
from lossviz.lessons.your_data import uploads
from lossviz.scene.controls import Json
from lossviz.scene.stream import Request

CACHE_BYTES = 32 * 2**20
CORES = min(os.cpu_count() or 1, 4)
TIMEOUT = 60  # Seconds. A worker that is killed never answers.

Result = TypeVar("Result")


class Workers:
    def __init__(self) -> None:
        # Work ahead takes turns, and so leaves one process free for frames that are on screen.
        self.turns = asyncio.Semaphore(CORES)
        self._threads = {lane: ThreadPoolExecutor(1) for lane in ("small", "large")}
        # A class drags through the same stops, so most of its frames have been drawn already.
        self.cache: LRUCache[tuple[str, str], bytes] = LRUCache(CACHE_BYTES, getsizeof=len)

    def start(self) -> None:
        self._processes = multiprocessing.get_context("spawn").Pool(CORES + 1, prepare_worker)

    async def frames(self, scene: str, requests: Sequence[Request]) -> list[Json]:
        private = max(map(lane, requests), default="")
        keys = [(scene, each.key) for each in requests]
        found = {key: self.cache[key] for key in keys if key in self.cache}
        if lacking := {k: each for k, each in zip(keys, requests, strict=True) if k not in found}:
            fresh = await self.run(private, render_pickled, scene, list(lacking.values()))
            found.update(zip(lacking, fresh, strict=True))
            if not private:
                self.cache.update(zip(lacking, fresh, strict=True))
        return [pickle.loads(found[key]) for key in keys]

    async def run(self, private: str, job: Callable[..., Result], *arguments: Any) -> Result:
        if private:
            return await asyncio.wrap_future(self._threads[private].submit(job, *arguments))
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()
        self._processes.apply_async(job, arguments, {}, future.set_result, future.set_exception)
        return await asyncio.wait_for(asyncio.wrap_future(future), TIMEOUT)

    def close(self) -> None:
        self._processes.terminate()
        for thread in self._threads.values():
            thread.shutdown(cancel_futures=True)


WORKERS = Workers()


def lane(request: Request) -> str:
    """The thread for a request that may show an upload. For any other it is empty."""
    tokens = [str(action[-1]) for action in request.actions if "upload" in action]
    tokens += [request.settings["upload"]] if "upload" in request.settings else []
    if not tokens:
        return ""
    return "large" if any(map(uploads.is_large, tokens)) else "small"
