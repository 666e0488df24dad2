"""What stands below the plots: the explanation, the formulas and the questions."""

import inspect
from collections.abc import Iterable
from html import escape
from typing import Any

import streamlit as st

from lossviz.lessons.lesson import Lesson, Question
from lossviz.losses import Loss
from lossviz.scene.controls import Settings
from lossviz.scene.text import listed


def show(lesson: Lesson, settings: Settings) -> None:
    st.header("How it works", anchor=False)
    st.markdown(inspect.cleandoc(lesson.explanation))
    losses = lesson.losses(settings)
    st.markdown(_tuning(losses.values(), settings))
    with st.container(key="formulas", horizontal=True, gap="large", vertical_alignment="center"):
        for label, loss in losses.items():
            if isinstance(loss, Loss):
                st.latex(rf"\text{{{label}}}(r) = {loss.formula}", width="content")
        for formula in lesson.formulas(settings):
            st.latex(formula, width="content")
    source = st.expander("Show the source", key="source", on_change="rerun")
    if source.open:
        shown: list[Any] = [*lesson.source(settings), *map(type, losses.values())]
        source.code("\n\n".join(map(inspect.getsource, shown)))
    st.header("Check your understanding", anchor=False)
    with st.container(key="questions"):
        for question in lesson.questions:
            _ask(lesson, question)
    if lesson.reading:
        st.header("History and further reading", anchor=False)
        st.markdown(inspect.cleandoc(lesson.reading))


def _ask(lesson: Lesson, question: Question) -> None:
    answers: dict[str, str] = st.session_state.answers
    key, options = f"{lesson.scene.name}: {question.prompt}", list(question.options)
    given = answers.get(key) if answers.get(key) in options else None
    with st.container(border=True):
        choice = st.radio(
            question.prompt, options, options.index(given) if given else None, key=key
        )
        if choice is None or choice != given:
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
            st.warning("**Not quite.** Look at the picture, and try again.")
        st.html(f'<a class="lv-show-me" href="?{escape(question.link)}">Show me</a>')


def _tuning(losses: Iterable[object], settings: Settings) -> str:
    """The formulas change only when a slider is let go, so they say which values they show."""
    tuned = {each for loss in losses if isinstance(loss, Loss) for each in loss.parameters}
    values = sorted(
        f"{each.symbol} = {settings[each.key]:g}" for each in tuned if each.key in settings
    )
    return f"With {listed(values)}:" if values else ""
