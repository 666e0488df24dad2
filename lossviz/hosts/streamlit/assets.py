"""Serves the panel's scripts and Plotly's, so that no page needs the internet."""

import gzip
import zlib
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from lossviz import web

HERE = Path(__file__).parent
# In one script, since each request would wait its turn behind Streamlit's own.
PANEL = web.inline(HERE / "socket.js", HERE / "mount.js")
FILES = {"panel.js": PANEL, "plotly.js": web.plotly(), "panel.css": web.styles()}
# For the page, so that the panel loads while Streamlit is still starting.
PRELOAD = '<script type="module" async src="lossviz/panel.js"></script>'
PRELOAD += '<link rel="preload" as="style" href="lossviz/panel.css">'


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
