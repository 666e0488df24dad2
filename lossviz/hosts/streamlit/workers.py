"""Which worker does a job, so that nobody waits for another's slow work.

| Pool | Does | Priority |
| quick | Every frame at first, but only for a moment. | Normal |
| slow | What was too slow for that, and slides. | Low |
| large | The frames of large uploads. It is one process, so each file is read once. | Low |
"""

import asyncio
import multiprocessing
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from cachetools import LRUCache

from lossviz.hosts.streamlit import store, worker
from lossviz.hosts.streamlit.batching import Batcher
from lossviz.hosts.streamlit.pool import OutOfTimeError, Pool
from lossviz.hosts.streamlit.worker import Drawn, LacksCopyError, Loan, Outcome
from lossviz.lessons import SCENES
from lossviz.lessons.your_data import uploads
from lossviz.lessons.your_data.uploads import Upload
from lossviz.scene.stream import Request

CACHE_BYTES = 32 * 2**20
CORES = min(os.cpu_count() or 1, 4)
LARGE_BYTES = 128 * 2**10  # About 7,000 rows. Each quick worker can afford to read as much.

# Seconds. Shorter quick limits would protect the class sooner, and misjudge a slow laptop.
QUICK_LIMIT = 1
QUICK_LIMIT_EACH = 0.05  # For each frame of a batch.
FRAME_LIMIT = 20
FILE_LIMIT = 120

Files = dict[str, Upload]


class Made(NamedTuple):
    frames: list[Drawn]
    seconds: float | None  # Of the processor's time, which Windows rounds to 0. None if unknown.


def quick_limit(frames: int) -> float:
    return QUICK_LIMIT + QUICK_LIMIT_EACH * frames


def are_large(files: Files) -> bool:
    return any(len(each.content) > LARGE_BYTES for each in files.values())


class Workers:
    def __init__(self) -> None:
        self.quick = Pool(CORES + 1, in_background=False)
        self.slow = Pool(2, in_background=True)
        self.large = Pool(1, in_background=True)
        self.places = asyncio.Semaphore(CORES + 1)  # One for each quick worker.
        # Work ahead takes turns, and so leaves one quick worker free for frames on screen.
        self.turns = asyncio.Semaphore(CORES)
        # A class drags through the same stops, so most of its frames have been drawn already.
        self.cache: LRUCache[tuple[str, str], bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
        self.batchers = {
            name: Batcher(partial(self._draw_for_many, name), self.turn)
            for name, scene in SCENES.items()
            if scene.shares_jobs
        }

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self.turns, self.places:
            yield

    async def _draw_for_many(self, scene: str, requests: list[Request]) -> list[Drawn]:
        return (await run(self.quick, FRAME_LIMIT, {}, worker.draw, scene, requests)).result

    async def frames(self, scene: str, requests: Sequence[Request], is_slow: bool) -> Made:
        """Raises OutOfTimeError: after a moment, unless she or her file is known to be slow."""
        files = store.named_in(requests)
        keys = [(scene, each.key) for each in requests]
        found = {key: self.cache[key] for key in keys if key in self.cache and not files}
        lacking = {key: each for key, each in zip(keys, requests, strict=True) if key not in found}
        seconds = None
        if lacking:
            drawn, seconds = await self._draw(scene, list(lacking.values()), files, is_slow)
            fresh = {key: each.pickled for key, each in zip(lacking, drawn, strict=True)}
            found.update(fresh)
            if not files:
                self.cache.update(fresh)
            if len(lacking) == len(keys):
                return Made(drawn, seconds)
        return Made([Drawn(found[key]) for key in keys], seconds)

    async def _draw(self, scene: str, requests: list[Request], files: Files, is_slow: bool) -> Made:
        job = worker.draw, scene, requests
        if is_slow or are_large(files):
            outcome = await run(self._patient(files), FRAME_LIMIT, files, *job)
        elif scene in self.batchers:
            return Made(await self.batchers[scene].frames(requests), None)
        else:
            outcome = await run(self.quick, quick_limit(len(requests)), files, *job)
        return Made(outcome.result, outcome.seconds)

    async def short_job(self, files: Files, job: Callable[..., Any], *arguments: Any) -> Any:
        """One that is usually as quick as a frame, such as reading a file or an export."""
        if not are_large(files):
            with suppress(OutOfTimeError):
                return (await run(self.quick, QUICK_LIMIT, files, job, *arguments)).result
        return (await run(self._patient(files), FILE_LIMIT, files, job, *arguments)).result

    async def long_job(self, files: Files, job: Callable[..., Any], *arguments: Any) -> Any:
        return (await run(self.slow, FILE_LIMIT, files, job, *arguments)).result

    def _patient(self, files: Files) -> Pool:
        return self.large if are_large(files) else self.slow

    def close(self) -> None:
        """Without waiting, so that Ctrl+C works whatever state they are in."""
        for pool in self.quick, self.slow, self.large:
            pool.stop()
        for process in multiprocessing.active_children():
            process.kill()


async def run(
    pool: Pool, limit: float, files: Files, job: Callable[..., Any], *arguments: Any
) -> Outcome:
    loans = [Loan(token, each.name, each.previous, None) for token, each in files.items()]
    try:
        outcome = await pool.run(limit, worker.work, loans, job, *arguments)
    except LacksCopyError:
        loans = [loan._replace(content=files[loan.token].content) for loan in loans]
        outcome = await pool.run(limit, worker.work, loans, job, *arguments)
    for token in outcome.plotted:
        upload = uploads.find(token)
        if upload:
            upload.take_over()
    return outcome


WORKERS = Workers()
