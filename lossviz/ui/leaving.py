"""Frees what a visitor uploaded, once they have left.

Streamlit lets go of a closed session only when other visitors come or go, which may be never.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx


@dataclass
class Visit:
    session: AppSession
    forget: Callable[[], None]
    last_seen: float


_visits: dict[str, Visit] = {}


def on_leaving(forget: Callable[[], None]) -> None:
    context = get_script_run_ctx()
    if context and (session := Runtime.instance().get_app_session(context.session_id)):
        _visits[session.id] = Visit(session, forget, time.monotonic())


async def watch() -> None:
    # Long enough to survive a dropped connection, and while Streamlit can still find the session.
    grace = st.get_option("server.disconnectedSessionTTL") / 2
    while True:
        await asyncio.sleep(grace / 10)
        for name in list(_visits):
            if Runtime.instance().is_active_session(name):
                _visits[name].last_seen = time.monotonic()
            elif time.monotonic() - _visits[name].last_seen > grace:
                _end(_visits.pop(name))


def _end(visit: Visit) -> None:
    Runtime.instance().close_session(visit.session.id)
    visit.session.shutdown()  # Drops its files, even if a crowd has pushed it out of the runtime.
    visit.session.session_state.clear()
    visit.forget()
