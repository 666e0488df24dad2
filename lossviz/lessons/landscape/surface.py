"""The landscape in three dimensions, as a figure for Plotly."""

from typing import Any

import numpy as np

from lossviz.checks import Floats
from lossviz.lessons.landscape.model import INTERCEPTS, SLOPES, Landscape
from lossviz.scene.looks import look
from lossviz.scene.plot import Axis, Plot
from lossviz.training.run import Run


def surface_plot(ground: Landscape, run: Run, step: int) -> Plot:
    plot = Plot("The same map, in 3-D", SLOPES, INTERCEPTS[ground.offset])
    plot.description = (
        "The mean loss as a surface, with the path of descent on it. Drag to turn it."
    )
    slopes = plot.x.grid(29)
    intercepts = plot.y.grid(29)
    heights = ground.height(*np.meshgrid(slopes, intercepts))
    path = run.weights[:, ::-1].T
    path = path[:, (plot.x.clip(path[0]) == path[0]) & (plot.y.clip(path[1]) == path[1])]
    now = run.until(step).weights[-1:, ::-1].T.clip(-1e3, 1e3)

    def places(x: Floats, y: Floats, z: Floats) -> dict[str, Any]:
        return {"x": x.round(3).tolist(), "y": y.round(3).tolist(), "z": z.round(4).tolist()}

    def on_the_ground(x: Floats, y: Floats) -> dict[str, Any]:
        """But lifted a little, or the surface would hide half of it."""
        return places(x, y, ground.height(x, y) + 0.01 * np.ptp(heights))

    walker = {"type": "scatter3d", "hoverinfo": "skip", "line": {"color": "#e0004d", "width": 6}}
    ink = look(ground.loss.name)
    colours = [[0, ink.on_light], [0.3, ink.on_dark], [1, "#f4f4f4"]]
    surface = {"type": "surface", "colorscale": colours, "showscale": False, "hoverinfo": "skip"}
    axes = plot.x, plot.y, Axis("Mean loss", 0, 1.05 * float(heights.max()))
    scene: dict[str, Any] = {
        f"{name}axis": {"title": {"text": axis.title}, "range": [axis.low, axis.high], "nticks": 5}
        for name, axis in zip("xyz", axes, strict=True)
    }
    scene |= {"aspectmode": "manual", "aspectratio": {"x": 1, "y": 1, "z": 0.65}}
    scene["camera"] = {"eye": {"x": -0.7, "y": -1.5, "z": 1.1}, "center": {"z": -0.15}}
    plot.surface = {
        "data": [
            surface | places(slopes, intercepts, heights),
            walker | {"mode": "lines"} | on_the_ground(*path),
            walker | {"mode": "markers"} | on_the_ground(*now),
        ],
        "layout": {
            "scene": scene,
            "uirevision": "kept",  # The visitor's own camera outlasts each redraw.
            "showlegend": False,
            "margin": dict.fromkeys("lrtb", 0),
            "paper_bgcolor": "rgba(0,0,0,0)",
        },
    }
    return plot
