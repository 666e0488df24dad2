"""The landing page's δ slider and three plots, as an ordinary Streamlit page."""

import plotly.graph_objects as go
import streamlit as st

from lossviz.scenes.controls import DELTAS
from lossviz.scenes.huber import HUBER


@st.fragment
def panel():
    delta = st.select_slider("δ", DELTAS, key="delta", width=250)
    plots = HUBER.at(f"delta={delta}").plots.values()
    for index, (column, plot) in enumerate(zip(st.columns(3), plots, strict=True)):
        lines = [go.Scatter(x=mark.x, y=mark.y) for mark in plot.marks if mark.kind == "line"]
        column.plotly_chart(go.Figure(lines, {"title": f"{delta}"}), key=f"plot {index}")


panel()
