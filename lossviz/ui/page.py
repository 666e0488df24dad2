"""The layout that every page shares: controls on the left, plots on the right, words below."""

import inspect
import random
from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl

import streamlit as st

from lossviz.losses import Loss
from lossviz.scenes.controls import Settings
from lossviz.scenes.scene import Scene
from lossviz.ui import STATIC, sharing, slides, state
from lossviz.ui.lesson import Lesson, Question
from lossviz.ui.panel import live_panel
from lossviz.ui.widgets import draggable, widget

Section = Callable[[Settings], None]


def show(
    lesson: Lesson,
    above: Section | None = None,
    side: Section | None = None,
    below: Section | None = None,
    downloads: bool = False,
) -> None:
    """`above` goes over the plots, `side` adds to the controls, and `below` to the words."""
    scene, presenting = lesson.scene, state.presenting()
    st.html(STATIC / "page.css")
    if presenting:
        st.html(STATIC / "present.css")
    settings = state.load(scene)
    controls = {each.key: each for each in scene.controls(settings)}
    sliders = [key for key, each in controls.items() if draggable(each)]
    lead = next((key for key in (*lesson.lead, *sliders) if key in sliders), None)

    page = st.container(key="page")
    left, right = page.container(key="controls"), page.container(key="stage")
    with right.container(key="heading", horizontal=True, vertical_alignment="bottom"):
        st.title(lesson.title, anchor=False, width="content")
        st.markdown(lesson.lede)
    with right.container(key="scenes", horizontal=True):
        for label, query in lesson.links.items():
            _link(lesson, label, query)
    if above and not presenting:
        with right.container(key="above"):
            above(settings)
    with left.container(key="lead"):
        if lead:
            widget(scene, controls[lead], settings[lead])
    with left.container(key="rest"):
        for key in sliders if presenting else controls:
            if key != lead and controls[key].place == "side":
                widget(scene, controls[key], settings[key])
        if not presenting:
            _buttons(lesson, settings, side)
            _more(scene, settings)
    with right.container(key="main"):
        live_panel(scene, settings, lesson.layout(settings), downloads)
    with page.container(key="tools", horizontal=True):
        _tools(lesson, settings, lead)
    if not presenting:
        with right.container(key="words"):
            if below:
                below(settings)
            _words(lesson, settings)


def _buttons(lesson: Lesson, settings: Settings, side: Section | None) -> None:
    with st.container(key="buttons", horizontal=True, gap="xsmall"):
        if side:
            side(settings)
        if "seed" in settings:
            st.button(
                "New sample",
                on_click=lambda: state.change(lesson.scene, {"seed": str(random.randrange(10**6))}),
            )
        st.button("Reset", on_click=state.reset, args=(lesson.scene,))


def _more(scene: Scene, settings: Settings) -> None:
    if more := [each for each in scene.controls(settings) if each.place == "more"]:
        with st.expander("More", expanded=any(settings[each.key] != each.default for each in more)):
            for control in more:
                widget(scene, control, settings[control.key])


def _tools(lesson: Lesson, settings: Settings, lead: str | None) -> None:
    if state.presenting():
        st.button("Exit", on_click=st.query_params.__delitem__, args=("present",), type="tertiary")
    else:
        st.button(
            "Present", on_click=st.query_params.update, args=({"present": "1"},), type="tertiary"
        )
        if lead:
            st.download_button(
                "Save for slides",
                partial(slides.page, lesson, settings, lead),
                f"lossviz-{lesson.scene.name}.html",
                "text/html",
                on_click="ignore",
                type="tertiary",
            )
    sharing.invitation(lesson.scene.link(settings))


def _words(lesson: Lesson, settings: Settings) -> None:
    st.header("How it works", anchor=False)
    st.markdown(inspect.cleandoc(lesson.explanation))
    losses = lesson.losses(settings)
    with st.container(horizontal=True, gap="large", vertical_alignment="center"):
        for label, loss in losses.items():
            if isinstance(loss, Loss):
                st.latex(rf"\text{{{label}}}(r) = {loss.formula}", width="content")
    source = st.expander("Show the source", key="source", on_change="rerun")
    if source.open:
        source.code("\n\n".join(inspect.getsource(type(loss)) for loss in losses.values()))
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
            st.warning(f"**Not quite: “{right}”.** {why}")
        _link(lesson, "Show me", question.link)


def _link(lesson: Lesson, label: str, query: str) -> None:
    st.page_link(lesson.path, label=label, query_params={**dict(parse_qsl(query)), **state.mode()})
