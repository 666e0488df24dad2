"""The penalty and gradient plots, and the marks that link them to the fit plot."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit, noise_level
from lossviz.losses import LOSSES, Loss
from lossviz.scenes.frame import Axis, Plot, Readout, number
from lossviz.scenes.points import Points

RESIDUAL = "← too low      residual r      too high →"


def loss_plots(
    losses: Mapping[str, Loss], r: Axis, penalty: Axis, gradient: Axis
) -> dict[str, Plot]:
    """Each loss's curves, exact at every seam and jump."""
    note = " (compressed axes)" if r.knee else ""
    penalties, gradients = Plot(f"Penalty{note}", r, penalty), Plot(f"Gradient{note}", r, gradient)
    even, hair = r.grid(120), (r.high - r.low) * 1e-9
    for style, loss in losses.items():
        beside_kinks = [kink + side * hair for kink in loss.kinks for side in (-1, 1)]
        grid = np.sort(np.append(even, [*beside_kinks, *loss.seams]))
        penalties.add("line", style, grid, loss.value(grid))
        gradients.add("line", style, grid, loss.gradient(grid))
    return {"penalty": penalties, "gradient": gradients}


def compressed_axes(
    knee: float, reach: float, names: Iterable[str] = ("squared",)
) -> tuple[Axis, Axis, Axis]:
    """Axes on which a seam near `knee` and residuals near `reach` can both be found."""
    powers = {LOSSES[name].power for name in names}
    low, high = min(power * knee**power for power in powers), max(reach**p / p for p in powers)
    weak, strong = min(knee ** (p - 1) for p in powers), max(reach ** (p - 1) for p in powers)
    return (
        Axis(RESIDUAL, -reach, reach, knee=knee),
        Axis("", -low / 2, high, knee=low),
        Axis("", -1.5 * strong, 1.5 * strong, knee=weak),
    )


def linear_axes(reach: float, penalty: float, gradient: float) -> tuple[Axis, Axis, Axis]:
    return (
        Axis(RESIDUAL, -reach, reach),
        Axis("", -0.04 * penalty, penalty),
        Axis("", -gradient, gradient),
    )


def mark_points(
    plots: Mapping[str, Plot], points: Points, fit: Fit, *groups: tuple[str, str, np.ndarray]
) -> None:
    """Draw each (kind, style, selection) of observations on every plot given."""
    for kind, style, chosen in groups:
        r, ids = residuals(points, fit, chosen), points.ids[chosen]
        for name, (x, y) in _places(points.x[chosen], points.y[chosen], r, fit.loss).items():
            if name in plots:
                plots[name].dots(style, x, y, ids, kind)


def mark_focus(plots: Mapping[str, Plot], points: Points, fit: Fit, focus: int) -> None:
    """Light up one observation in all three plots."""
    if (i := points.position(focus)) is None:
        return
    x, y, r = points.x[i : i + 1], points.y[i : i + 1], residuals(points, fit, [i])
    plots["fit"].add("line", "focus", [x[0], x[0]], [y[0], y[0] + r[0]])
    for name, (across, up) in _places(x, y, r, fit.loss).items():
        plot = plots[name]
        across, up = across.clip(plot.x.low, plot.x.high), up.clip(plot.y.low, plot.y.high)
        plot.add("halos", "focus", across, up)
        value = {"fit": r, "penalty": fit.loss.value(r), "gradient": fit.loss.gradient(r)}[name][0]
        words = f"{'residual' if name == 'fit' else name} {number(value)}"
        plot.text("focus", across[0], up[0], words)


def mark_pulls(
    plot: Plot, points: Points, fit: Fit, far: np.ndarray, shown: np.ndarray | slice = slice(None)
) -> Readout:
    """Arrows from the curve towards each point, as long as that point's gradient."""
    pull = -fit.loss.gradient(residuals(points, fit))
    size = np.abs(pull)
    length = 0.2 * (plot.y.high - plot.y.low) * pull[shown] / (size.max() or 1)
    x, start = points.x[shown], (points.y + fit.residuals)[shown]
    plot.pairs("arrows", "pull", x, start, x, start + length)
    share = size[far].sum() / (size.sum() or 1)
    return Readout("Outliers' pull", f"{share:.0%}", f"from {far.mean():.0%} of the points")


def on_curve(points: Points, fit: Fit) -> np.ndarray:
    """Which points the fit passes through, but for rounding."""
    return residuals(points, fit) == 0


def shortfall(fits: Mapping[str, Fit]) -> str:
    """A warning, if any curve on show is not known to be a minimum."""
    names = [name for name, fit in fits.items() if not fit.converged]
    return f" The {' and '.join(names)} fit did not converge." if names else ""


def residuals(points: Points, fit: Fit, chosen: Any = slice(None)) -> Floats:
    """Rounding must not decide which side of a kink a point is drawn on."""
    r = fit.residuals[chosen]
    return np.where(np.abs(r) <= 1e-13 * np.abs(points.y[chosen]) + points.rounding, 0, r)


def _places(x: Floats, y: Floats, r: Floats, loss: Loss) -> dict[str, tuple[Floats, Floats]]:
    return {"fit": (x, y), "penalty": (r, loss.value(r)), "gradient": (r, loss.gradient(r))}


def outliers(robust: Fit) -> np.ndarray:
    """The points more than three noise levels from a robust fit."""
    return np.abs(robust.residuals) > 3 * noise_level(robust)
