"""Files to and from a visitor. Neither kind touches the server's disk."""

import asyncio
import secrets
from collections.abc import Awaitable
from concurrent.futures import BrokenExecutor
from typing import Any

from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import PlainTextResponse, Response

from lossviz.hosts.jobs import make_file
from lossviz.hosts.streamlit import store, worker
from lossviz.hosts.streamlit.frames import MAX_MESSAGE
from lossviz.hosts.streamlit.pool import OutOfTimeError
from lossviz.hosts.streamlit.workers import FILE_LIMIT, WORKERS
from lossviz.lessons import LESSONS
from lossviz.lessons.your_data import uploads
from lossviz.scene.stream import read_json, read_request
from lossviz.tables.limits import MAX_BYTES, TOO_LARGE

VISITOR_COOKIE = "lossviz_visitor"  # A class often shares one address, but a browser's tabs this.
HEAD_BYTES = 2048  # The line before the file.
SILENCE = 30  # Seconds in which no more of a file arrives, after which it is given up.

STOPPING = asyncio.Event()


async def upload(request: HttpRequest) -> Response:
    """The body is a line of JSON, then the file. With no name, it only withdraws the old one."""
    visitor = request.cookies.get(VISITOR_COOKIE, "")[:40] or secrets.token_hex(16)
    response = await _unless_stopping(_upload(request, visitor))
    response.set_cookie(VISITOR_COOKIE, visitor, path=None, httponly=True)
    return response


async def _upload(request: HttpRequest, visitor: str) -> Response:
    name = "The file"
    try:
        body = _Body(request)
        about = read_json(await body.first_line())
        replaces = str(about.get("replaces", ""))
        if not about.get("name"):
            return PlainTextResponse(uploads.withdraw(replaces))
        name = str(about["name"])
        size = min(int(request.headers.get("content-length", MAX_BYTES)), MAX_BYTES)
        with store.room_for(visitor, size) as token:
            file = uploads.Upload(name, await body.rest(size))
            await _while_wanted(request, WORKERS.short_job({token: file}, worker.borrow))
            uploads.keep(token, file, replaces)
        return PlainTextResponse(token)
    except ValueError as error:
        return PlainTextResponse(uploads.refusal(name, error), 400)


async def download(request: HttpRequest) -> Response:
    if request.path_params["scene"] not in LESSONS:
        return Response(status_code=404)
    return await _unless_stopping(_download(request, **request.path_params))


async def _download(request: HttpRequest, scene: str, name: str) -> Response:
    run = WORKERS.long_job if name.endswith((".html", ".chart")) else WORKERS.short_job
    try:
        wanted = read_request(read_json(await _Body(request).rest(MAX_MESSAGE)))
        job = run(store.named_in([wanted]), make_file, scene, name, wanted)
        content = await _while_wanted(request, job)
    except ValueError as error:
        return PlainTextResponse(f"That cannot be done: {error}", 400)
    return Response(content, media_type="application/octet-stream")


class _Body:
    """A request's body, which is read only as far as it is asked for."""

    def __init__(self, request: HttpRequest) -> None:
        self._chunks = request.stream()
        self._read = bytearray()

    async def first_line(self) -> bytes:
        while b"\n" not in self._read and len(self._read) < HEAD_BYTES and await self._more():
            pass
        line, _, self._read = self._read.partition(b"\n")
        return bytes(line)

    async def rest(self, limit: int) -> bytes:
        while len(self._read) <= limit:
            if not await self._more():
                return bytes(self._read)
        raise ValueError(TOO_LARGE)

    async def _more(self) -> bool:
        try:
            async with asyncio.timeout(SILENCE):
                chunk = await anext(self._chunks, b"")
        except TimeoutError, ClientDisconnect:
            raise ValueError("It stopped arriving.") from None
        self._read += chunk
        return bool(chunk)


async def _while_wanted(request: HttpRequest, job: Awaitable[Any]) -> Any:
    """The job's result. Once the body has been read, all that can still come is a goodbye."""
    try:
        return await _race(job, request.receive(), ValueError("Nobody is waiting for it."))
    except OutOfTimeError:
        raise ValueError(f"It took over {FILE_LIMIT} seconds, so it was stopped.") from None
    except BrokenExecutor:
        raise ValueError("The server's worker died on it, perhaps for lack of memory.") from None


async def _unless_stopping(answer: Awaitable[Response]) -> Response:
    """The server would wait for every answer before it stopped."""
    try:
        return await _race(answer, STOPPING.wait(), InterruptedError())
    except InterruptedError:
        return PlainTextResponse("The server is being stopped.", 503, {"Connection": "close"})


async def _race(work: Awaitable[Any], rival: Awaitable[Any], error: Exception) -> Any:
    """The work's result. If the rival ends first, the work is cancelled and the error raised."""
    tasks = asyncio.ensure_future(work), asyncio.ensure_future(rival)
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    if tasks[0] not in done:
        raise error
    return tasks[0].result()
