"""A page's settings live in its link. Widgets write the link, and each run reads it."""

from collections.abc import Mapping

import streamlit as st

from lossviz.scenes.controls import Choice, Control, Settings
from lossviz.scenes.scene import Scene


def load(scene: Scene) -> Settings:
    """The link's settings, with the private ones that this visitor's session holds."""
    settings = st.session_state.settings = scene.read(st.query_params, private=_private(scene))
    return settings


def current(scene: Scene) -> Settings:
    """The last run's settings, as the widgets have them now."""
    settings: Settings = st.session_state.settings
    shown = [each.key for each in scene.controls(settings) if each.place in ("side", "more")]
    return {**settings, **{key: st.session_state[key] for key in shown if key in st.session_state}}


def change(scene: Scene, texts: Mapping[str, str]) -> None:
    """Write the whole link afresh: the browser's copy may lag behind a quick run of changes."""
    now = current(scene)
    changed = {
        each.key: each.write(now[each.key])
        for each in scene.controls(st.session_state.settings)
        if now[each.key] != each.default
    }
    replace(scene, {**changed, **texts})


def replace(scene: Scene, texts: Mapping[str, str]) -> None:
    """Every setting not named returns to its default, except that an upload stays."""
    private = _private(scene)
    settings = st.session_state.settings = scene.read(
        {"upload": private.get("upload", ""), **texts}
    )
    private.update(
        (each.key, each.write(settings[each.key]))
        for each in scene.controls(settings)
        if each.private
    )
    st.query_params.from_dict({**scene.link(settings), **mode()})


def reset(scene: Scene) -> None:
    """Back to the defaults for the present data."""
    settings: Settings = st.session_state.settings
    kept = [each.key for each in scene.controls(settings) if restarts(each)]
    replace(scene, {key: settings[key] for key in kept})


def restarts(control: Control) -> bool:
    return isinstance(control, Choice) and control.restarts


def presenting() -> bool:
    return st.query_params.get("present") == "1"


def mode() -> dict[str, str]:
    """The part of the link that every change keeps."""
    return {"present": "1"} if presenting() else {}


def _private(scene: Scene) -> dict[str, str]:
    private: dict[str, str] = st.session_state.setdefault(f"{scene.name} private", {})
    return private
