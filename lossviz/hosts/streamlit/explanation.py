"""What stands below the plots: the explanation and the formulas."""

import inspect

import streamlit as st

from lossviz.lessons.lesson import PHRASES, Lesson
from lossviz.scene.controls import Settings


def show(lesson: Lesson, settings: Settings) -> None:
    st.header(PHRASES["explanation"], anchor=False)
    st.markdown(inspect.cleandoc(lesson.scene.topic(settings).explanation))
    st.markdown(lesson.tuning(settings))
    with st.container(key="formulas", horizontal=True, gap="large", vertical_alignment="center"):
        for formula in lesson.latex(settings):
            st.latex(formula, width="content")
    source = st.expander(PHRASES["source"], key="source", on_change="rerun")
    if source.open:
        source.code(lesson.source_code(settings))
    if lesson.reading:
        st.header(PHRASES["reading"], anchor=False)
        st.markdown(inspect.cleandoc(lesson.reading))
