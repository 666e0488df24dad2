"""Keeps other web sites from using a visitor's browser to reach this server.

It stands before Streamlit's own socket too, which would meet an unknown Origin by asking an
outside service for this machine's address.
"""

import ipaddress
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] != "lifespan" and not permitted(Headers(scope=scope), scope["type"]):
            refusal = PlainTextResponse("Unknown host: add it to server.allowedHosts.", 403)
            answer = refusal if scope["type"] == "http" else WebSocketClose(1008)
        await answer(scope, receive, send)


def permitted(headers: Headers, kind: str) -> bool:
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        # Browsers always name the page that opens a socket. Other programs need not.
        if kind == "websocket" and origin is not None and urlsplit(origin).netloc != host:
            return False
        name = urlsplit(f"//{host}").hostname or ""
        known = st.get_option("server.address"), *st.get_option("server.allowedHosts")
        if name not in ("localhost", *(str(each).lower() for each in known)):
            ipaddress.ip_address(name)  # A stranger can point a name at us, but not a number.
    except ValueError:
        return False
    return True
