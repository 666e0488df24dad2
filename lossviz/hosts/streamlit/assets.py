"""Serves the panel's scripts and Plotly's, so that no page needs the internet."""

import gzip
import zlib
from functools import cache
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lossviz import web

HERE = Path(__file__).parent
MODULES = web.modules(HERE / "mount.js", HERE / "socket.js")
FILES = {**MODULES, "plotly.js": web.plotly(), "panel.css": web.styles()}
# All at once, or the browser would learn of each module only from the one that imports it.
PRELOAD = ", ".join(
    [
        *(f"<lossviz/{name}>; rel=modulepreload" for name in MODULES),
        "<lossviz/panel.css>; rel=preload; as=style",
    ]
)


@cache
def compressed(name: str) -> tuple[bytes, str]:
    """Once, because compressing Plotly for every visitor would stall all the others."""
    content = FILES[name].encode()
    return gzip.compress(content, 4), f'W/"{zlib.crc32(content)}"'


def serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in FILES:
        return Response(status_code=404)
    body, tag = compressed(name)
    headers = {"ETag": tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.headers.get("If-None-Match") == tag:
        return Response(status_code=304, headers=headers)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(FILES[name], headers=headers, media_type=kind)
    return Response(body, headers={**headers, "Content-Encoding": "gzip"}, media_type=kind)


class Preload:
    """Has the browser fetch the panel while it is still starting Streamlit."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def hinted(message: Message) -> None:
            is_start = message["type"] == "http.response.start"
            if is_start and "text/html" in Headers(scope=message).get("content-type", ""):
                MutableHeaders(scope=message).append("Link", PRELOAD)
            await send(message)

        await self.app(scope, receive, hinted if scope["type"] == "http" else send)
