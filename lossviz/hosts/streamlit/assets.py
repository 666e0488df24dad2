"""Serves the panel's scripts and Plotly's, so that no page needs the internet."""

import gzip
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from lossviz import web

HERE = Path(__file__).parent
# For the page, so that the panel loads while Streamlit is still starting.
PRELOAD = '<script type="module" async src="lossviz/panel.js"></script>'
PRELOAD += '<link rel="preload" as="style" href="lossviz/panel.css">'


@dataclass
class Asset:
    text: str
    kind: str

    @cached_property
    def compressed(self) -> bytes:
        """Once, because compressing Plotly for every visitor would stall all the others."""
        return gzip.compress(self.text.encode(), 4, mtime=0)

    @cached_property
    def tag(self) -> str:
        return f'W/"{zlib.crc32(self.compressed)}"'

    def answer(self, request: Request) -> Response:
        headers = {"ETag": self.tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        if request.headers.get("If-None-Match") == self.tag:
            return Response(status_code=304, headers=headers)
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return Response(self.text, headers=headers, media_type=self.kind)
        headers["Content-Encoding"] = "gzip"
        return Response(self.compressed, headers=headers, media_type=self.kind)


FILES = {
    # In one script, since each request would wait its turn behind Streamlit's own.
    "panel.js": Asset(web.inline(HERE / "mount.js"), "text/javascript"),
    "plotly.js": Asset(web.plotly(), "text/javascript"),
    "panel.css": Asset(web.styles(), "text/css"),
}


def serve(request: Request) -> Response:
    asset = FILES.get(request.path_params["name"])
    return asset.answer(request) if asset else Response(status_code=404)
