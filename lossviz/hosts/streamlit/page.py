"""A lesson's page: its heading, the panel, and the words below.

The panel owns the settings. It reports them here, and the words follow.
"""

from pathlib import Path

import streamlit as st

from lossviz.hosts.streamlit import explanation, lecture, sharing
from lossviz.lessons.lesson import Lesson
from lossviz.scene.controls import Settings
from lossviz.tables.limits import MAX_BYTES, TOO_LARGE

FOLDER = Path(__file__).parent
LOADER = (FOLDER / "loader.js").read_text("utf-8")


def show(lesson: Lesson) -> None:
    st.html(FOLDER / "page.css")
    with st.container(key="embedded" if st.context.is_embedded else "lesson"):
        heading = st.container(key="heading", horizontal=True, vertical_alignment="center")
        heading.title(lesson.title, anchor=False, width="content")
        heading.markdown(lesson.lede)
        with st.container(key="panel"):
            settings = _panel(lesson)
        # The words wait for the panel, which spares the first plot their typesetting.
        if settings is not None:
            with heading:
                sharing.invitation(lesson.scene.link(settings))
            with st.container(key="words"):
                explanation.show(lesson, settings)


def _panel(lesson: Lesson) -> Settings | None:
    scene = lesson.scene
    st.session_state.runs = st.session_state.get("runs", 0) + 1
    data = {
        **lesson.describe(),
        "steps": lecture.steps(),
        "answers": st.session_state.setdefault("answers", {}),
        "maxBytes": MAX_BYTES,
        "tooLarge": TOO_LARGE,
        "run": st.session_state.runs,  # So that the panel hears of every use of the navigation.
    }
    component = st.components.v2.component("lossviz_panel", js=LOADER, isolate_styles=False)
    report = component(key=f"panel-{scene.name}", data=data, on_report_change=lambda: None).report
    match report:
        case {"settings": dict(texts), "answers": dict(remembered)}:
            st.session_state.answers = remembered | st.session_state.answers
            return scene.read({key: str(text) for key, text in texts.items()})
    return None
