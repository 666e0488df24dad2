"""Has the page say why it cannot connect, where Streamlit's alone would load for ever.

Behind a proxy the page may arrive and its sockets not, and a browser never tells a script why a
socket failed. So the page tries one, and if that fails it asks for the reason with a POST.
"""

from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from lossviz.hosts.streamlit.assets import PRELOAD

SCRIPT = b'<script type="module">%s</script>' % Path(__file__).with_suffix(".js").read_bytes()
# A proxy may serve our root at a path with no last slash, where the page's own links would miss.
ADD_SLASH = b"""<script>if (!location.pathname.endsWith("/"))
location.replace(`${location.origin}${location.pathname}/${location.search}`)</script>"""
NO_SOCKETS = """lossviz needs WebSockets, and something on the way to its server stops them.

If you run this server behind a proxy, have it pass them on. In nginx:

proxy_http_version 1.1;
proxy_set_header Upgrade $http_upgrade;
proxy_set_header Connection upgrade;
"""


async def accept(socket: WebSocket) -> None:
    await socket.accept()
    await socket.receive()  # The page hangs up.


async def explain(_: Request) -> Response:
    """The guard has let this through, and so it was not the guard that stopped the socket."""
    return PlainTextResponse(NO_SOCKETS)


class AddScript:
    """Appends the script, and the panel's preloads, to Streamlit's page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = MutableHeaders(scope=scope)
        if "text/html" not in request.get("accept", "") or scope["path"].endswith("/join"):
            return await self.app(scope, receive, send)
        for name in "accept-encoding", "if-none-match", "if-modified-since", "range":
            del request[name]  # The page is needed whole, and as plain text.
        scripts = ADD_SLASH + SCRIPT if scope["path"].endswith("/") else SCRIPT
        is_page = False

        async def send_with_script(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                response = MutableHeaders(scope=message)
                is_page = "text/html" in response.get("content-type", "")
                if is_page:
                    del response["content-length"]
            elif is_page and not message.get("more_body"):
                message["body"] = message.get("body", b"") + scripts + PRELOAD.encode()
            await send(message)

        await self.app(scope, receive, send_with_script)
