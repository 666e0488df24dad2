"""The observations, drawn on the fit plot and at their residuals on the loss plots."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit, noise_level
from lossviz.losses import Loss
from lossviz.scene.frame import Readout
from lossviz.scene.plot import Plot
from lossviz.scene.points import Points
from lossviz.scene.text import listed, number

Selection = np.ndarray | slice
ALL = slice(None)


class Group(NamedTuple):
    kind: str
    style: str
    chosen: Selection = ALL


def mark_points(
    plots: Mapping[str, Plot], points: Points, fit: Fit, *groups: Group, among: Selection = ALL
) -> None:
    """Draw these observations on every plot given, each as the group that selects it.

    How they are grouped would give the answer away, so all are disguised as the first group.
    """
    ids = points.ids[among]
    if "fit" in plots:
        x = points.x[among]
        y = points.y[among]
        disguise = f"{groups[0].style} given"
        for kind, style, chosen in groups:
            plots["fit"].dots(style, x[chosen], y[chosen], ids[chosen], kind, disguise=disguise)
    r = residuals(points, fit, among)
    for name, height in ("penalty", fit.loss.value), ("gradient", fit.loss.gradient):
        if name in plots:
            y = height(r)
            for kind, style, chosen in groups:
                optional = f"{style} optional"  # These plots are small, so a pin's label may go.
                plots[name].dots(optional, r[chosen], y[chosen], ids[chosen], kind, _at_residual)


def mark_focus(plots: Mapping[str, Plot], points: Points, fit: Fit, focus: int) -> None:
    """Light up one observation in all three plots."""
    i = points.position(focus)
    if i is None:
        return
    x = points.x[i : i + 1]
    y = points.y[i : i + 1]
    r = residuals(points, fit, [i])
    plots["fit"].add("line", "focus", [x[0], x[0]], [y[0], y[0] + r[0]])
    for name, (across, up) in _places(x, y, r, fit.loss).items():
        plot = plots.get(name)
        if not plot:
            continue
        across = across.clip(plot.x.low, plot.x.high)
        up = up.clip(plot.y.low, plot.y.high)
        plot.add("halos", "focus", across, up)
        value = {"fit": r, "penalty": fit.loss.value(r), "gradient": fit.loss.gradient(r)}[name][0]
        words = f"{'residual' if name == 'fit' else name} {number(value)}"
        plot.text("focus", across[0], up[0], words)


def mark_pulls(
    plot: Plot, points: Points, fit: Fit, far: np.ndarray, shown: Selection = ALL
) -> Readout:
    """Arrows from the curve towards each point, as long as that point's gradient."""
    pull = -fit.loss.gradient(residuals(points, fit))
    size = np.abs(pull)
    length = 0.2 * (plot.y.high - plot.y.low) * pull[shown] / (size.max() or 1)
    x = points.x[shown]
    start = (points.y + fit.residuals)[shown]
    plot.pairs("arrows", "pull", x, plot.y.clip(start), x, plot.y.clip(start + length))
    share = size[far].sum() / (size.sum() or 1)
    return Readout("Outliers' pull", f"{share:.0%}", f"from {far.mean():.0%} of the points")


def on_curve(points: Points, fit: Fit) -> np.ndarray:
    """Which points the fit passes through, but for rounding."""
    return residuals(points, fit) == 0


def shortfall(fits: Mapping[str, Fit]) -> str:
    """A warning, if any curve on show is not proved to be the best."""
    names = [fit.loss.label for fit in fits.values() if not fit.is_best]
    return f" For {listed(names)} it is the best minimum found." if names else ""


def mean_loss(points: Points, fit: Fit, judge: Loss) -> float:
    """One fit's mean loss under any loss. That of an exact fit is 0, and not rounding noise."""
    return float(judge.value(residuals(points, fit)).sum()) / len(points.y)


def residuals(points: Points, fit: Fit, chosen: Any = slice(None)) -> Floats:
    """Rounding must not decide which side of a kink a point is drawn on."""
    return without_rounding(points, fit.residuals[chosen], chosen)


def without_rounding(points: Points, r: Floats, chosen: Any = slice(None)) -> Floats:
    return np.where(np.abs(r) <= points.rounding[chosen], 0, r)


def _at_residual(r: float, height: float) -> str:
    return f"{number(height)} at r = {number(r)}"


def _places(x: Floats, y: Floats, r: Floats, loss: Loss) -> dict[str, tuple[Floats, Floats]]:
    return {"fit": (x, y), "penalty": (r, loss.value(r)), "gradient": (r, loss.gradient(r))}


def outliers(robust: Fit) -> np.ndarray:
    """The points more than three noise levels from a robust fit."""
    return np.abs(robust.residuals) > 3 * noise_level(robust)
