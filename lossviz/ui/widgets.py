"""One Streamlit widget for each kind of control."""

from typing import Any

import streamlit as st

from lossviz.scenes.controls import Choice, Control, Count, Several, Slider, Switch
from lossviz.scenes.scene import Scene
from lossviz.ui import state


def draggable(control: Control) -> bool:
    # Data with one distinct x leaves the degree a single stop, and so no slider.
    return (
        isinstance(control, Slider | Count) and len(control.stops) > 1 and control.place == "side"
    )


def stops(control: Control, value: Any) -> list[Any]:
    """A link may name a value between two stops, which then becomes one."""
    return sorted({*control.stops, value}) if isinstance(control, Slider | Count) else []


def widget(scene: Scene, control: Control, value: Any) -> None:
    key, values = control.key, stops(control, value)
    # Assigning on every run would snatch the thumb back from a visitor who has moved on.
    shape = scene.name, values, getattr(control, "options", None)
    if st.session_state.get(key) != value or st.session_state.get(f"{key} shape") != shape:
        st.session_state[key], st.session_state[f"{key} shape"] = value, shape

    def changed() -> None:
        if st.session_state[key] == []:  # The last loss cannot be switched off.
            st.session_state[key] = value
        carried = control.carry(state.current(scene)) if isinstance(control, Choice) else {}
        if state.restarts(control):
            state.replace(scene, {**carried, key: st.session_state[key]})
        else:
            state.change(scene, carried)

    def label(stop: float) -> str:
        return control.write(stop).replace("inf", "∞").replace("-", "−")

    common: dict[str, Any] = {"key": key, "on_change": changed}
    match control:
        case Slider() | Count() if draggable(control):
            # The panel reads the value from these labels during a drag.
            st.select_slider(control.label, values, format_func=label, **common)
        case Choice() | Several():
            names, common["format_func"] = list(control.options), control.options.__getitem__
            if isinstance(control, Several):
                st.pills(control.label, names, selection_mode="multi", **common)
            elif len(names) > 3:
                st.pills(control.label, names, required=True, **common)
            else:
                st.segmented_control(control.label, names, required=True, width="stretch", **common)
        case Switch():
            st.toggle(control.label, **common)
