"""The penalty and gradient plots."""

from collections.abc import Iterable, Mapping

import numpy as np

from lossviz.losses import LOSSES, Loss
from lossviz.scene.plot import Axis, Plot

FIT_LAYOUT = '"fit penalty" 1fr "fit gradient" 1fr / 3fr 2fr'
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
