"""Start with `streamlit run app.py`."""

import streamlit as st

from lossviz import web
from lossviz.hosts.streamlit import menu, server


def main() -> None:
    st.set_page_config(page_icon=web.FOLDER / "icon.svg", layout="wide")
    st.navigation(menu.groups(), position="top").run()


# Given a file name instead of a function, Streamlit would open deep links without this file.
app = st.App(main, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=server.lifespan)
