"""A lesson's page: its heading, the panel, and the words below.

The panel owns the settings. It reports them here, and the words follow.
"""

from pathlib import Path
from typing import Any

import streamlit as st

from lossviz.hosts.overview import OVERVIEWS
from lossviz.hosts.streamlit import explanation, menu, sharing
from lossviz.lessons.lesson import PHRASES, Lesson
from lossviz.lessons.route import START, Page, onward
from lossviz.scene.controls import Json, Settings
from lossviz.tables.limits import MAX_BYTES, TOO_LARGE

FOLDER = Path(__file__).parent
LOADER = (FOLDER / "loader.js").read_text("utf-8")


def show(lesson: Lesson) -> None:
    st.html(FOLDER / "page.css")
    with st.container(key="embedded" if st.context.is_embedded else "lesson"):
        heading = _heading(lesson.heading, lesson.lede)
        if not lesson.path:
            heading.html(f'<a href="{START.path}">{PHRASES["start"]}</a>', width="content")
        with st.container(key="panel"):
            settings = _panel(lesson)
        # The words and the menu wait for the panel, which spares the first plot their scripts.
        if settings is not None:
            with heading:
                menu.for_phones()
                sharing.invitation(lesson.scene.link(settings))
            with st.container(key="words"):
                explanation.show(lesson, settings)


def show_overview(page: Page) -> None:
    st.html(FOLDER / "page.css")
    with st.container(key="lesson"):
        with _heading(page.title, page.lede):
            menu.for_phones()
        _component(page.path, {"path": page.path, "html": OVERVIEWS[page]()})


def _heading(title: str, lede: str) -> Any:
    heading = st.container(key="heading", horizontal=True, vertical_alignment="center")
    heading.title(title, anchor=False, width="content")
    heading.markdown(lede)
    return heading


def _component(name: str, data: Json) -> Any:
    """Runs mount.js on this data, and gives what that last reported."""
    component = st.components.v2.component("lossviz_panel", js=LOADER, isolate_styles=False)
    return component(key=f"panel-{name}", data=data, on_report_change=lambda: None).report


def _panel(lesson: Lesson) -> Settings | None:
    scene = lesson.scene
    st.session_state.runs = st.session_state.get("runs", 0) + 1
    data = {
        **lesson.describe(),
        "onward": onward(),
        "maxBytes": MAX_BYTES,
        "tooLarge": TOO_LARGE,
        "run": st.session_state.runs,  # So that the panel hears of every use of the navigation.
    }
    match _component(scene.name, data):
        case {"settings": dict(texts)}:
            return scene.read({key: str(text) for key, text in texts.items()})
    return None
