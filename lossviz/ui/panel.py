"""The live panel: a page run draws its frame, and panel.js keeps it moving between runs."""

from typing import Any

import streamlit as st

from lossviz.scenes.controls import Count, Settings
from lossviz.scenes.frame import Frame
from lossviz.scenes.scene import Scene
from lossviz.ui import figures, prefix, state, widgets

LOADER = """
export default async function (component) {
  const { mount } = await import(`${location.origin}${component.data.base}/panel.js`);
  return mount(component);
}
"""


def live_panel(scene: Scene, settings: Settings, layout: str, downloads: bool = False) -> bool:
    """Whether the scene could be drawn. `layout` places the plots, as CSS's grid-template does."""
    frame, drawn = figures.drawn(scene, settings)
    controls = list(scene.controls(settings))
    played = [each for each in controls if isinstance(each, Count) and each.place == "playback"]
    key = f"panel-{scene.name}"

    def commit() -> None:
        texts = st.session_state[key].commit
        if isinstance(texts, dict):
            state.change(scene, {name: str(text) for name, text in texts.items()})

    _mount(
        key,
        frame,
        layout,
        commit,
        scene=scene.name,
        settings=scene.write(settings),
        sliders={
            each.key: [each.write(stop) for stop in widgets.stops(each, settings[each.key])]
            for each in controls
            if widgets.draggable(each)
        },
        playback=[
            {"key": each.key, "label": each.label, "last": each.stops[-1]} for each in played
        ],
        downloads=downloads,
    )
    return drawn


def still_panel(frame: Frame, layout: str) -> None:
    _mount("panel-still", figures.encode(frame), layout, lambda: None)


def _mount(key: str, frame: bytes, layout: str, commit: Any, **more: Any) -> None:
    component = st.components.v2.component("lossviz_panel", js=LOADER, isolate_styles=False)
    data = {"base": f"{prefix()}/lossviz", "frame": frame.decode(), "layout": layout, **more}
    component(key=key, data=data, on_commit_change=commit)
