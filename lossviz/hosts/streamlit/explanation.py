"""What stands below the plots: the explanation, the formulas and the questions."""

import inspect
from html import escape

import streamlit as st

from lossviz.lessons.lesson import PHRASES, Lesson, Question
from lossviz.scene.controls import Settings


def show(lesson: Lesson, settings: Settings) -> None:
    st.header(PHRASES["explanation"], anchor=False)
    st.markdown(inspect.cleandoc(lesson.explanation))
    st.markdown(lesson.tuning(settings))
    with st.container(key="formulas", horizontal=True, gap="large", vertical_alignment="center"):
        for formula in lesson.latex(settings):
            st.latex(formula, width="content")
    source = st.expander(PHRASES["source"], key="source", on_change="rerun")
    if source.open:
        source.code(lesson.source_code(settings))
    st.header(PHRASES["questions"], anchor=False)
    with st.container(key="questions"):
        for question in lesson.questions:
            _ask(lesson, question)
    if lesson.reading:
        st.header(PHRASES["reading"], anchor=False)
        st.markdown(inspect.cleandoc(lesson.reading))


def _ask(lesson: Lesson, question: Question) -> None:
    answers: dict[str, str] = st.session_state.answers
    key = f"{lesson.scene.name}: {question.prompt}"
    options = list(question.options)
    given = answers.get(key) if answers.get(key) in options else None
    with st.container(border=True):
        choice = st.radio(
            question.prompt, options, options.index(given) if given else None, key=key
        )
        if choice is None or choice != given:
            st.button(
                PHRASES["check"],
                key=f"{key} check",
                disabled=choice is None,
                on_click=answers.update,
                args=({key: choice},),
            )
            return
        right, why = question.mark(lesson.scene)
        if given == right:
            st.success(f"**{PHRASES['right']}** {why}")
        else:
            st.warning(f"**{PHRASES['wrong']}** {PHRASES['retry']}")
        st.html(f'<a class="lv-show-me" href="?{escape(question.link)}">{PHRASES["show"]}</a>')
