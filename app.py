"""Start with `streamlit run app.py`."""

import streamlit as st

from lossviz import web
from lossviz.hosts.streamlit import server
from lossviz.lessons import LESSONS


def main() -> None:
    st.set_page_config(page_icon=web.FOLDER / "icon.svg", layout="wide")
    pages = [
        st.Page(
            f"pages/{name.replace('-', '_')}.py",
            title=lesson.menu,
            url_path=lesson.path or None,
            default=not lesson.path,
        )
        for name, lesson in LESSONS.items()
    ]
    st.navigation(pages, position="top").run()


# Given a file name instead of a function, Streamlit would open deep links without this file.
app = st.App(main, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=server.lifespan)
