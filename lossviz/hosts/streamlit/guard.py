"""Keeps other web sites from using a visitor's browser to reach this server.

Such a site can send requests here, and then their Origin gives it away. Or it can point its own
name at this machine (DNS rebinding), and then their Host does. A proxy can look like either, so
each refusal names the setting that would allow it.
"""

import ipaddress
import json
import socket
from fnmatch import fnmatchcase
from urllib.parse import SplitResult, urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from lossviz.hosts.addresses import is_loopback

ADVICE = """lossviz does not know {address}, so it takes it for another web site.

If you run this server and that address is yours, add this setting to .streamlit/config.toml, in
the folder where you start lossviz, and start it again. The file needs [server] only once.

[server]
{option} = [{quoted}]

Or set the environment variable {variable} to {address}
"""
VARIABLES = {
    "allowedHosts": "STREAMLIT_SERVER_ALLOWED_HOSTS",
    "corsAllowedOrigins": "STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS",
}
NAMELESS = "lossviz cannot tell which web site this request comes from, so it is refused."


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers = MutableHeaders(scope=scope)
        only_reads = scope.get("method") in ("GET", "HEAD")
        # Browsers always name the page that opens a socket or posts. Other programs need not.
        origin = None if only_reads else headers.get("origin")
        reason = refusal(headers.get("host", ""), origin)
        if reason and scope["type"] == "http":
            return await PlainTextResponse(reason, 403)(scope, receive, send)
        if reason:
            return await WebSocketClose(1008)(scope, receive, send)
        if scope["type"] == "websocket":
            _skip_streamlits_check(headers)
        await self.app(scope, receive, send)


def refusal(host: str, origin: str | None) -> str:
    """Why a request with these headers is refused, or nothing if it is welcome."""
    try:
        name = _name_in(host)
        if not _is_own_name(name):
            return _advice("allowedHosts", name)
        if origin is not None and not _is_own_page(origin, host):
            return _advice("corsAllowedOrigins", origin)
    except ValueError:
        return NAMELESS
    return ""


def _is_own_name(name: str) -> bool:
    try:
        ipaddress.ip_address(name)  # A stranger can point a name at us, but not a number.
    except ValueError:
        if any(allowed.hostname == name for allowed in _allowed_origins()):
            return True
        return any(fnmatchcase(name, pattern.lower()) for pattern in _own_names())
    return True


def _own_names() -> list[str]:
    machine = socket.gethostname()
    short_name = machine.partition(".")[0]
    address = st.get_option("server.address") or "0.0.0.0"
    names = ["localhost", "*.localhost", machine, short_name, f"{short_name}.local", address]
    names.append(st.get_option("browser.serverAddress"))
    names += st.get_option("server.allowedHosts")
    if not is_loopback(address):
        names.append("*.local")  # Only neighbours can claim these, and they can connect anyway.
    return names


def _is_own_page(origin: str, host: str) -> bool:
    name = _name_in(origin)
    page = _split(origin)
    if page.netloc == host:
        return True
    return any(
        allowed.hostname == name and allowed.port in (None, page.port)
        for allowed in _allowed_origins()
    )


def _allowed_origins() -> list[SplitResult]:
    return [_split(each.strip()) for each in st.get_option("server.corsAllowedOrigins")]


def _split(address: str) -> SplitResult:
    return urlsplit(address if "://" in address else f"//{address}")


def _name_in(address: str) -> str:
    name = _split(address).hostname
    if not name or address == "null":  # Any site can send "null", from a sandboxed frame.
        raise ValueError("no name")
    return name


def _advice(option: str, address: str) -> str:
    return ADVICE.format(
        option=option, variable=VARIABLES[option], address=address, quoted=json.dumps(address)
    )


def _skip_streamlits_check(headers: MutableHeaders) -> None:
    """Streamlit would refuse localhost if allowedHosts leaves it out, and would meet a new Origin
    by asking an outside service for this machine's address."""
    del headers["origin"]
    allowed = st.get_option("server.allowedHosts")
    if allowed:
        headers["host"] = allowed[0].replace("*", "any")
