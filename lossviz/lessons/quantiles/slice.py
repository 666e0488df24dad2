"""The outcomes at one x: their distribution, with its mean, median and quantile."""

from statistics import NormalDist

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from lossviz.checks import Floats
from lossviz.datasets import SpreadDataset
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.points import Points
from lossviz.scene.text import number

NEIGHBOURS = 40
TAUS = np.array([NormalDist().cdf(z) for z in np.linspace(-3.2, 3.2, 49)])
NODES, WEIGHTS = hermegauss(12)  # For an exact mean over a normal draw.

Outline = tuple[Floats, Floats]


def slice_plot(
    data: SpreadDataset, points: Points, at: float, tau: float, axis: Axis
) -> tuple[Plot, dict[str, float]]:
    """Synthetic data has a true distribution. Real data has only the points nearby."""
    if data.quantile:
        title, ((y, density), found) = "True outcomes", _true(data, at, tau)
    else:
        nearest = points.y[np.argsort(np.abs(points.x - at), kind="stable")[:NEIGHBOURS]]
        title, ((y, density), found) = f"The {len(nearest)} nearest", _seen(nearest, tau, axis)
    plot = Plot(f"{title} at {number(at)}", axis, Axis("", 0, 2.05, ticks=()))
    height = density / (density.max() or 1)
    plot.between("pinball", np.minimum(y, found["pinball"]), 0 * y, height)
    plot.add("line", "data thin", y, height)
    names = {"squared": "mean", "absolute": "median", "pinball": f"{number(tau)} quantile"}
    # Like stairs going down, so that no name lies across the next line.
    for style, top in zip(sorted(found, key=found.__getitem__), (1.85, 1.5, 1.15), strict=True):
        plot.add("line", f"{style} thin", [found[style]] * 2, [0, top])
        plot.text(style, found[style], top, f"{names[style]} {number(found[style])}")
    plot.description = ", ".join(f"{names[style]} {number(found[style])}" for style in found)
    return plot, found


def _true(data: SpreadDataset, at: float, tau: float) -> tuple[Outline, dict[str, float]]:
    def quantiles(taus: Floats | list[float]) -> Floats:
        assert data.quantile
        return np.array([data.quantile(np.array(at), each) for each in taus])

    y = quantiles(TAUS)
    mean = quantiles([NormalDist().cdf(z) for z in NODES]) @ WEIGHTS / WEIGHTS.sum()
    median, quantile = quantiles([0.5, tau])
    outline = (y[1:] + y[:-1]) / 2, np.diff(TAUS) / np.diff(y)
    return outline, {"squared": mean, "absolute": median, "pinball": quantile}


def _seen(y: Floats, tau: float, axis: Axis) -> tuple[Outline, dict[str, float]]:
    counts, edges = np.histogram(y, axis.grid(37))
    outline = edges.repeat(2)[1:-1], 1.0 * counts.repeat(2)
    quantile = float(np.quantile(y, tau, method="inverted_cdf"))
    return outline, {"squared": y.mean(), "absolute": float(np.median(y)), "pinball": quantile}
