"""Everything a visitor sees: widgets, the live panel, questions and exports."""

from pathlib import Path

import streamlit as st

STATIC = Path(__file__).parent / "static"


def prefix() -> str:
    """The path under which the app is served: "" or, for example, "/stats"."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
