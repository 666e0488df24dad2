"""Files to and from a visitor. Neither kind touches the server's disk."""

import asyncio

from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import PlainTextResponse, Response

from lossviz.hosts.jobs import make_file
from lossviz.hosts.streamlit.frames import MAX_MESSAGE
from lossviz.hosts.streamlit.workers import WORKERS, lane
from lossviz.lessons import LESSONS
from lossviz.lessons.your_data import uploads
from lossviz.scene.stream import read_json, read_request
from lossviz.tables.limits import MAX_BYTES, TOO_LARGE

UPLOAD_TURNS = asyncio.Semaphore(2)
PATIENCE = 120  # Seconds for one file to arrive.


async def upload(request: HttpRequest) -> Response:
    """The body is a line of JSON, then the file. With no name, it only withdraws the old one."""
    name = "The file"
    # Files wait their turn unread, so that a whole class's cannot fill the memory at once.
    async with UPLOAD_TURNS:
        try:
            line, _, content = (await _body(request, MAX_BYTES + 1024)).partition(b"\n")
            about = read_json(line)
            name, replaces = str(about.get("name", "")), str(about.get("replaces", ""))
            if not name:
                return PlainTextResponse(uploads.withdraw(replaces))
            return PlainTextResponse(
                await asyncio.to_thread(uploads.store, name, content, replaces)
            )
        except ValueError as error:
            return PlainTextResponse(uploads.refusal(name, error), 400)


async def download(request: HttpRequest) -> Response:
    scene, name = request.path_params["scene"], request.path_params["name"]
    if scene not in LESSONS:
        return Response(status_code=404)
    try:
        wanted = read_request(read_json(await _body(request, MAX_MESSAGE)))
        async with WORKERS.turns:
            content = await WORKERS.run(lane(wanted), make_file, scene, name, wanted)
    except ValueError as error:
        return PlainTextResponse(f"It cannot be saved: {error}", 400)
    return Response(content, media_type="application/octet-stream")


async def _body(request: HttpRequest, limit: int) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(PATIENCE):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise ValueError(TOO_LARGE)
    except (TimeoutError, ClientDisconnect):
        raise ValueError("It took too long to arrive.") from None
    return bytes(body)
