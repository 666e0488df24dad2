"""Ends the sessions of visitors who uploaded something and then left.

Streamlit forgets a closed session only when another comes or goes, which may be never.
"""

import asyncio
import gc
import time

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

_last_seen: dict[str, float] = {}


def free_on_leaving() -> None:
    if context := get_script_run_ctx():
        _last_seen[context.session_id] = time.monotonic()


async def watch() -> None:
    # Long enough to survive a dropped connection, and while Streamlit can still find the session.
    grace = st.get_option("server.disconnectedSessionTTL") / 2
    while True:
        await asyncio.sleep(grace / 10)
        for session, seen in list(_last_seen.items()):
            if Runtime.instance().is_active_session(session):
                _last_seen[session] = time.monotonic()
            elif time.monotonic() - seen > grace:
                Runtime.instance().close_session(session)
                del _last_seen[session]
                asyncio.get_running_loop().call_later(0.1, gc.collect)  # A session has cycles.
