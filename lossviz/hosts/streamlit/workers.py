"""Where frames are computed: away from the event loop, so that nobody waits for another's work.

Frames of the built-in data go to other processes, which can use every core. An upload stays in
this one, so its frames go to a thread.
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
        self._thread = ThreadPoolExecutor(1)
        # A class drags through the same stops, so most of its frames have been drawn already.
        self.cache: LRUCache[tuple[str, str], bytes] = LRUCache(CACHE_BYTES, getsizeof=len)

    def start(self) -> None:
        self._processes = multiprocessing.get_context("spawn").Pool(CORES + 1, prepare_worker)

    async def frames(self, scene: str, requests: Sequence[Request], private: bool) -> list[Json]:
        keys = [(scene, each.key) for each in requests]
        found = {key: self.cache[key] for key in keys if key in self.cache}
        if lacking := {k: each for k, each in zip(keys, requests, strict=True) if k not in found}:
            fresh = await self.run(private, render_pickled, scene, list(lacking.values()))
            found.update(zip(lacking, fresh, strict=True))
            if not private:
                self.cache.update(zip(lacking, fresh, strict=True))
        return [pickle.loads(found[key]) for key in keys]

    async def run(self, private: bool, job: Callable[..., Result], *arguments: Any) -> Result:
        if private:
            return await asyncio.wrap_future(self._thread.submit(job, *arguments))
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()
        self._processes.apply_async(job, arguments, {}, future.set_result, future.set_exception)
        return await asyncio.wait_for(asyncio.wrap_future(future), TIMEOUT)

    def close(self) -> None:
        self._processes.terminate()
        self._thread.shutdown(cancel_futures=True)


WORKERS = Workers()


def is_private(request: Request) -> bool:
    """Whether it may show an upload."""
    return any("upload" in each for each in (request.settings, *request.actions))
