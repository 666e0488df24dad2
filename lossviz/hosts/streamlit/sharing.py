"""Invites the class, when the server is shared."""

from urllib.parse import urlsplit

import segno
import streamlit as st
from starlette.requests import Request

from lossviz.hosts import addresses

MAX_QR_LENGTH = 1500


def is_reachable() -> bool:
    """Whether it listens on a network, or has been told of a proxy."""
    named = ("server.allowedHosts", "server.corsAllowedOrigins")
    is_listening = not addresses.is_loopback(st.get_option("server.address") or "")
    return _is_shared() or is_listening or any(map(st.get_option, named))


def is_from_this_machine(request: Request) -> bool:
    """And not through a proxy on it, which names its own port, or else needs corsAllowedOrigins."""
    address, port = request.scope["server"]
    is_direct = request.url.port == port and not st.get_option("server.corsAllowedOrigins")
    return is_direct and request.client is not None and request.client.host == address


def _is_shared() -> bool:
    """The lossviz command sets this option, when it listens for others."""
    return st.get_option("browser.serverAddress") != "localhost"


def public_address(address: str) -> str:
    """The same page, as other devices reach it. If she came through a proxy, so must they."""
    page = urlsplit(address)
    port = st.get_option("server.port")
    if _is_shared() and page.port == port:
        public = addresses.link(st.get_option("browser.serverAddress"), port)
        page = page._replace(netloc=urlsplit(public).netloc)
    return page.geturl()


def qr_image(address: str) -> str:
    return segno.make(address, micro=False).svg_data_uri(light="white")


def invitation(link: str) -> None:
    """To the present view."""
    if not _is_shared() or not st.context.url:
        return
    popover = st.popover("Invite the class", type="tertiary", key="invite", on_change="rerun")
    if popover.open:
        address = public_address(urlsplit(st.context.url)._replace(query=link).geturl())
        if len(address) <= MAX_QR_LENGTH:
            code = qr_image(address)
            popover.html(f'<img src="{code}" width="380" alt="QR code for the address below">')
        popover.code(address, language=None, wrap_lines=True)
        popover.markdown(
            "Anyone who can reach this address can open lossviz. There is no password."
        )
