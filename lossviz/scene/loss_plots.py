"""The penalty and gradient plots."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import Loss
from lossviz.scene.plot import Axis, Plot, Role

RESIDUAL = "← too low\u2003residual r\u2003too high →"

LossAxes = tuple[Axis, Axis, Axis]


def loss_axes(reach: float, penalty: float, gradient: float) -> LossAxes:
    return (
        Axis(RESIDUAL, -reach, reach),
        Axis("", -0.04 * penalty, penalty),
        Axis("", -gradient, gradient),
    )


def loss_plots(
    losses: Mapping[str, Loss], axes: LossAxes, named: bool = True, role: Role = "beside"
) -> dict[str, Plot]:
    r, penalty, gradient = axes
    plots = {
        "penalty": Plot("Penalty", r, penalty, role=role),
        "gradient": Plot("Gradient", r, gradient, role=role),
    }
    for style, loss in losses.items():
        add_loss(plots, style, loss, named)
    return plots


def add_loss(plots: Mapping[str, Plot], style: str, loss: Loss, named: bool = True) -> None:
    """Draws it on the gradient plot, and on the penalty plot if there is one."""
    r = exact_grid(plots["gradient"].x, loss)
    for name, height in ("penalty", loss.value), ("gradient", loss.gradient):
        if name in plots and named:
            plots[name].curve(style, r, height(r), loss.label)
        elif name in plots:
            plots[name].add("line", style, r, height(r))


@lru_cache(maxsize=64)
def _even_grid(r: Axis) -> Floats:
    return r.grid(64)


def exact_grid(r: Axis, loss: Loss) -> Floats:
    """Residuals at which a line through the loss's values is exact at every knot and jump."""
    hair = (r.high - r.low) * 1e-9
    special = [*(kink + side * hair for kink in loss.kinks for side in (-1, 1)), *loss.knots]
    grid = np.concatenate([_even_grid(r), [each for each in special if r.low < each < r.high]])
    grid.sort()
    return grid
