"""The outcomes at one x: their distribution, with its mean, median and quantile."""

from statistics import NormalDist

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from lossviz.checks import Floats
from lossviz.datasets import SpreadDataset
from lossviz.fitting import Fit
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.points import Points
from lossviz.scene.text import number, told_apart

NEIGHBOURS = 40
TAUS = np.array([NormalDist().cdf(z) for z in np.linspace(-3.2, 3.2, 49)])
NODES, WEIGHTS = hermegauss(12)  # For an exact mean over a normal draw.

Outline = tuple[Floats, Floats]


def slice_plot(
    data: SpreadDataset, points: Points, fits: dict[str, Fit], at: float, tau: float, axis: Axis
) -> tuple[Plot, dict[str, float]]:
    """Synthetic data has a true distribution. Real data has only its curves, and points nearby."""
    if data.quantile:
        title = f"True outcomes at {number(at)}"
        (y, density), found = _true(data, at, tau)
    else:
        nearest = np.argsort(np.abs(points.x - at), kind="stable")[:NEIGHBOURS]
        title = f"{len(nearest)} nearest, slid along the curve to {number(at)}"
        found = {name: float(fit.predict(at)) for name, fit in fits.items()}
        y, density = _histogram(found["pinball"] - fits["pinball"].residuals[nearest], axis)
    plot = Plot(title, axis, Axis("", 0, 2.05, ticks=()), role="beside")
    height = density / (density.max() or 1)
    plot.between("pinball", np.minimum(y, found["pinball"]), 0 * y, height)
    plot.add("line", "data thin", y, height)
    names = {"squared": "mean", "absolute": "median", "pinball": f"{number(tau)} quantile"}
    kind = "true " if data.quantile else ""  # The curves above are fitted, and so differ from it.
    labels = {style: f"{kind}{names[style]} {text}" for style, text in told_apart(found).items()}
    # Like stairs going down, so that no name lies across the next line.
    for style, top in zip(sorted(found, key=found.__getitem__), (1.85, 1.5, 1.15), strict=True):
        plot.add("line", f"{style} thin", [found[style]] * 2, [0, top])
        plot.text(style, found[style], top, labels[style])
    plot.description = ", ".join(labels.values())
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


def _histogram(y: Floats, axis: Axis) -> Outline:
    counts, edges = np.histogram(y, axis.grid(37))
    return edges.repeat(2)[1:-1], 1.0 * counts.repeat(2)
