"""The student's page, /join. It is one small file, and needs no Streamlit session."""

from pathlib import Path
from string import Template

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from lossviz import web
from lossviz.hosts.streamlit.assets import Asset

HERE = Path(__file__).parent
PAGE = Asset(
    Template((HERE / "join.html").read_text("utf-8")).substitute(
        styles=web.page_styles() + (HERE / "join.css").read_text("utf-8"),
        script=web.inline(HERE / "join.js"),
    ),
    "text/html",
)


async def serve(request: Request) -> Response:
    if request.url.path.endswith("/"):  # The page's own links would miss from there.
        return RedirectResponse(f"../join?{request.url.query}".rstrip("?"))
    return PAGE.answer(request)
