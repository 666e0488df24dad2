"""The penalty and gradient plots, on which the seam at δ can be found whatever δ is."""

from collections.abc import Mapping

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import Huber, Loss
from lossviz.scene.loss_plots import exact_grid, loss_axes, loss_plots
from lossviz.scene.plot import Plot
from lossviz.scene.text import number

SMALLEST, LARGEST = 0.06, 0.9  # The shares of the r axis between which a seam can be seen.
INSET_REACH = 2.5  # Times δ.
# Where each plot is empty: its shares of the two axes.
INSETS = {"penalty": ((0.2, 0.8), (0.4, 1.0)), "gradient": ((0.01, 0.47), (0.53, 1.0))}


def seam_plots(
    losses: Mapping[str, Loss], delta: float, reach: float, r: Floats, joined: bool
) -> dict[str, Plot]:
    """The axes hold still. When δ is too small or too large for them, an inset shows its range."""
    is_legible = SMALLEST * reach <= delta <= LARGEST * reach
    plots = _plots(losses, delta, reach, joined, named=is_legible)
    if is_legible:
        plots["penalty"].text("huber", [delta, -delta], delta**2 / 2, f"δ = {number(delta)}")
        return plots
    near = {name: loss for name, loss in losses.items() if loss.power == 2}
    inside = np.abs(r) <= delta
    for name, inner in _plots(near, delta, INSET_REACH * delta, joined, named=False).items():
        heights = Huber(delta).value(r) if name == "penalty" else Huber(delta).gradient(r)
        if joined and "huber" in losses:
            inner.add("dots", "data small", r[inside], heights[inside])
            inner.add("crosses", "beyond small", r[~inside], heights[~inside])
        inner.text("huber inner", 0, inner.y.share(0.8), f"δ = {number(delta)}")
        plots[name].inset(inner, *INSETS[name])
        plots[name].title += f" (inset: r to ±{number(INSET_REACH * delta)})"
    return plots


def _plots(
    losses: Mapping[str, Loss], delta: float, reach: float, joined: bool, named: bool
) -> dict[str, Plot]:
    axes = loss_axes(reach, reach**2 / 2, reach)
    plots = loss_plots(losses, axes, named)
    if not joined:
        others = {name: loss for name, loss in losses.items() if name != "huber"}
        plots["penalty"] = loss_plots(others, axes, named)["penalty"]
        _draw_gap(plots["penalty"], delta, named)
    for plot in plots.values():
        plot.band("band", -min(delta, reach), min(delta, reach))
    return plots


def _draw_gap(plot: Plot, delta: float, named: bool) -> None:
    """Beyond δ the line is now δ|r|, which starts at twice the parabola's height."""
    r = exact_grid(plot.x, Huber(delta))
    within = r[np.abs(r) <= delta]
    plot.add("line", "huber", within, within**2 / 2)
    for side in r[r <= -delta], r[r >= delta]:
        plot.add("line", "huber", side, delta * np.abs(side))
    if delta < plot.x.high:
        edges = np.array([-delta, delta])
        plot.pairs("segments", "alarm", edges, delta**2 / 2, edges, delta**2)
        if named:
            plot.text("alarm", edges, delta**2, f"gap {number(delta**2 / 2)}")
