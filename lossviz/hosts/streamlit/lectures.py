"""The lectures that this server presents. A teacher's own is read again whenever she saves it."""

import asyncio
import os
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from lossviz.hosts.streamlit import assets, sharing
from lossviz.lectures.programme import Programme, describe, for_anyone, programme
from lossviz.lectures.reading import read_lecture
from lossviz.scene.stream import compact


class Lectures:
    def __init__(self, file: Path | None) -> None:
        self.file = file
        self.watched = {file} if file else set()
        self.stamps: dict[Path, object] | None = None
        self.programme: Programme = {}
        self.for_teacher = self.for_others = _asset(self.programme, "")
        self.reading = asyncio.Lock()

    async def current(self) -> Programme:
        async with self.reading:
            stamps = {path: _stamp(path) for path in self.watched}
            if stamps != self.stamps:
                await asyncio.to_thread(self._read)
                self.stamps = stamps
        return self.programme

    def _read(self) -> None:
        problem = ""
        try:
            self.programme = programme(read_lecture(self.file, self.watched) if self.file else None)
        except ValueError as error:
            self.programme = self.programme or programme()
            problem = f"{str(error).rstrip('.')}. The last good version is still running."
            print(problem, flush=True)
        self.for_teacher = _asset(self.programme, problem)
        self.for_others = _asset(for_anyone(self.programme), problem)

    async def serve(self, request: Request) -> Response:
        await self.current()
        is_hers = sharing.is_from_this_machine(request)
        return (self.for_teacher if is_hers else self.for_others).answer(request)


def _asset(lectures: Programme, problem: str) -> assets.Asset:
    return assets.Asset(compact(describe(lectures, problem)), "application/json")


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


_OWN = os.environ.get("LOSSVIZ_LECTURE")  # The command names her file there.
LECTURES = Lectures(Path(_OWN) if _OWN else None)
