"""Invites the class to the present view, when the server is shared."""

from urllib.parse import urlsplit

import segno
import streamlit as st

from lossviz.hosts import addresses

MAX_QR_LENGTH = 1500


def invitation(link: str) -> None:
    # The lossviz command sets this option, and only when asked to share.
    host = st.get_option("browser.serverAddress")
    if host == "localhost" or not st.context.url:
        return
    popover = st.popover("Invite the class", type="tertiary", key="invite", on_change="rerun")
    if popover.open:
        page = urlsplit(st.context.url)._replace(query=link)
        port = st.get_option("server.port")
        if page.port == port:  # Otherwise the class needs her proxy too.
            page = page._replace(netloc=urlsplit(addresses.link(host, port)).netloc)
        address = page.geturl()
        if len(address) <= MAX_QR_LENGTH:
            code = segno.make(address, micro=False).svg_data_uri(light="white")
            popover.html(f'<img src="{code}" width="380" alt="QR code for the address below">')
        popover.code(address, language=None, wrap_lines=True)
        popover.markdown(
            "Anyone who can reach this address can open lossviz. There is no password."
        )
