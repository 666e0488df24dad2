"""Keeps other web sites from using a visitor's browser to reach this server.

It stands before Streamlit's own socket too, which would meet an unknown Origin by asking an
outside service for this machine's address.
"""

import ipaddress
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers, allowed = MutableHeaders(scope=scope), st.get_option("server.allowedHosts")
        changes_things = scope.get("method") not in ("GET", "HEAD")
        if not permitted(
            headers, changes_things, [*allowed, st.get_option("server.address") or ""]
        ):
            refusal = PlainTextResponse("Unknown host: add it to server.allowedHosts.", 403)
            return await (refusal if scope["type"] == "http" else WebSocketClose(1008))(
                scope, receive, send
            )
        if allowed and scope["type"] == "websocket":
            # Streamlit would check the host again, and refuse localhost if the list leaves it out.
            headers["host"] = allowed[0].replace("*", "any")
            del headers["origin"]
        await self.app(scope, receive, send)


def permitted(headers: Headers, changes_things: bool, allowed: list[str]) -> bool:
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        # Browsers always name the page that opens a socket or posts. Other programs need not.
        if changes_things and origin is not None and urlsplit(origin).netloc != host:
            return False
        name = urlsplit(f"//{host}").hostname or ""
        if not any(fnmatchcase(name, pattern.lower()) for pattern in ("localhost", *allowed)):
            ipaddress.ip_address(name)  # A stranger can point a name at us, but not a number.
    except ValueError:
        return False
    return bool(name)
