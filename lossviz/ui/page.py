"""The layout that every page shares: controls on the left, plots on the right, words below."""

import random
from collections.abc import Callable
from functools import partial

import streamlit as st

from lossviz.scenes.controls import Settings
from lossviz.scenes.scene import Scene
from lossviz.ui import STATIC, sharing, slides, state, words
from lossviz.ui.lesson import Lesson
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
    tools = page.container(key="tools", horizontal=True)
    with left.container(key="lead"):
        if lead:
            widget(scene, controls[lead], settings[lead])
    rest = left.container(key="rest")
    # When presenting, all but the sliders and the plots waits behind one button.
    extras = tools.popover("Options", type="tertiary") if presenting else rest
    for key, control in controls.items():
        if key != lead and control.place == "side":
            with rest if key in sliders else extras:
                widget(scene, control, settings[key])
    if not presenting:
        with right.container(key="heading", horizontal=True, vertical_alignment="bottom"):
            st.title(lesson.title, anchor=False, width="content")
            st.markdown(lesson.lede)
    with (extras if presenting else right).container(key="scenes", horizontal=True):
        for label, query in lesson.links.items():
            words.scene_link(lesson, label, query)
    if above and not presenting:
        with right.container(key="above"):
            above(settings)
    with right.container(key="main"):
        drawn = live_panel(scene, settings, lesson.layout(settings), downloads)
    with extras:
        _buttons(lesson, settings, side if drawn else None)
        _more(scene, settings)
    with tools:
        _tools(lesson, settings, lead if drawn else None)
    if not presenting:
        with right.container(key="words"):
            if below and drawn:
                below(settings)
            words.show(lesson, settings)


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
