"""What stands below the plots: the explanation, the formulas and the questions."""

import inspect
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from lossviz.losses import Loss
from lossviz.scenes.controls import Settings
from lossviz.ui import state
from lossviz.ui.lesson import Lesson, Question


def show(lesson: Lesson, settings: Settings) -> None:
    st.header("How it works", anchor=False)
    st.markdown(inspect.cleandoc(lesson.explanation))
    losses = lesson.losses(settings)
    with st.container(horizontal=True, gap="large", vertical_alignment="center"):
        for label, loss in losses.items():
            if isinstance(loss, Loss):
                st.latex(rf"\text{{{label}}}(r) = {loss.formula}", width="content")
    source = st.expander("Show the source", key="source", on_change="rerun")
    if source.open:
        shown: list[Any] = [*lesson.source, *map(type, losses.values())]
        source.code("\n\n".join(map(inspect.getsource, shown)))
    st.header("Check your understanding", anchor=False)
    with st.container(key="questions"):
        for index, question in enumerate(lesson.questions):
            _ask(lesson, question, f"{lesson.scene.name} question {index}")
    if lesson.reading:
        st.header("History and further reading", anchor=False)
        st.markdown(inspect.cleandoc(lesson.reading))


@st.fragment
def _ask(lesson: Lesson, question: Question, key: str) -> None:
    answers: dict[str, str] = st.session_state.setdefault("answers", {})
    with st.container(border=True):
        options, given = list(question.options), answers.get(key)
        index = options.index(given) if given else None
        choice = st.radio(question.prompt, options, index, key=key, disabled=bool(given))
        if not given:
            st.button(
                "Check my answer",
                key=f"{key} check",
                disabled=choice is None,
                on_click=answers.update,
                args=({key: choice},),
            )
            return
        right, why = question.mark(lesson.scene)
        if given == right:
            st.success(f"**Right.** {why}")
        else:
            st.warning(f"**Not quite. The answer is “{right}”.** {why}")
        scene_link(lesson, "Show me", question.link)


def scene_link(lesson: Lesson, label: str, query: str) -> None:
    st.page_link(lesson.path, label=label, query_params={**dict(parse_qsl(query)), **state.mode()})
