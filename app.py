"""Start with `streamlit run app.py`."""

from typing import Any

import streamlit as st

from lossviz import web
from lossviz.hosts.streamlit import server
from lossviz.lessons import LESSONS


def main() -> None:
    st.set_page_config(page_icon=web.FOLDER / "icon.svg", layout="wide")
    groups: dict[str, list[Any]] = {}
    for name, lesson in LESSONS.items():
        file, path = f"pages/{name.replace('-', '_')}.py", lesson.path
        page = st.Page(file, title=lesson.menu, url_path=path or None, default=not path)
        groups.setdefault(lesson.group, []).append(page)
    st.navigation(groups, position="top").run()


# Given a file name instead of a function, Streamlit would open deep links without this file.
app = st.App(main, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=server.lifespan)
