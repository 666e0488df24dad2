"""Opens the app in a browser, which Streamlit does for a plain script but not for an `st.App`."""

import threading
import webbrowser

import streamlit as st

from lossviz.hosts import addresses


def open_unless_headless() -> None:
    if st.get_option("server.headless"):  # Also true on Linux with no display.
        return
    host = st.get_option("server.address")
    if not host or host in addresses.EVERY_NETWORK:
        host = "127.0.0.1"
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    port = st.get_option("server.port")
    link = addresses.link(host, port, st.get_option("server.baseUrlPath"), scheme)
    # With some browsers this returns only when their window is closed.
    threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
