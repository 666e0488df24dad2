"""A scene's plots as Plotly figures."""

import plotly.graph_objects as go

from lossviz.hosts.chart import SIZE, chart
from lossviz.scene.controls import Texts
from lossviz.scene.scene import Scene


def figures_of(scene: Scene, texts: Texts) -> dict[str, go.Figure]:
    plots = scene.finished(scene.read(texts)).plots
    return {name: go.Figure(chart(plot)).update_layout(SIZE) for name, plot in plots.items()}
