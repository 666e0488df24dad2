"""A few worker processes, which stop a job when its time is up or nobody waits for it any more."""

import asyncio
import multiprocessing
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from typing import Any

from pebble import ProcessExpired, ProcessPool

from lossviz.hosts.streamlit import worker

GRACE = 10  # Seconds for a worker to start. A pool that is any later than that has jammed.

# A fork server replaces a stopped worker in milliseconds, but is safe only on Linux.
CONTEXT: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
if sys.platform == "linux":
    CONTEXT.set_forkserver_preload([worker.__name__])


class OutOfTimeError(Exception):
    """A job was stopped at its time limit."""


class Pool:
    """Jobs are served in the order of asking. The processes start with the first."""

    def __init__(self, size: int, in_background: bool) -> None:
        self.size = size
        self.in_background = in_background
        self._free = asyncio.Semaphore(size)
        self._processes = self._new_processes()

    async def run[Result](
        self, limit: float, job: Callable[..., Result], *arguments: Any
    ) -> Result:
        """`limit` is in seconds. If the job's worker dies, the job gets one more chance."""
        async with self._free:
            with suppress(BrokenExecutor):
                return await self._attempt(limit, job, arguments)
            return await self._attempt(limit, job, arguments)

    async def _attempt[Result](
        self, limit: float, job: Callable[..., Result], arguments: Any
    ) -> Result:
        processes = self._processes
        try:
            if not processes.active:
                raise BrokenExecutor
            future = processes.schedule(job, arguments, timeout=limit)
            async with asyncio.timeout(limit + GRACE) as watchdog:
                return await asyncio.wrap_future(future)
        except TimeoutError:
            if not watchdog.expired():
                raise OutOfTimeError from None
        except ProcessExpired, BrokenExecutor:
            pass
        # A worker that is killed may take the lock on the pool's pipe with it, so start afresh.
        if self._processes is processes:
            self._processes = self._new_processes()
            threading.Thread(target=_retire, args=[processes], daemon=True).start()
        raise BrokenExecutor("a worker process has died")

    def _new_processes(self) -> ProcessPool:
        return ProcessPool(self.size, 0, worker.prepare, [self.in_background], CONTEXT)

    def stop(self) -> None:
        """Starts no more processes. It does not wait for those that are there."""
        self._processes.stop()


def _retire(processes: ProcessPool) -> None:
    """Jobs that are under way may finish first."""
    with suppress(TimeoutError):
        processes.close()
        processes.join(GRACE)
    processes.stop()
    processes.join()
