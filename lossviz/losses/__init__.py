"""Losses of one residual, and the registry that offers them on every page."""

from lossviz.losses.classic import Absolute, Huber, Pinball, Squared, Threshold
from lossviz.losses.loss import Loss, LossLike, as_loss
from lossviz.losses.smooth import Barron, Expectile, LogCosh, Tukey

__all__ = [
    "LOSSES",
    "REGISTRY",
    "Absolute",
    "Barron",
    "Expectile",
    "Huber",
    "LogCosh",
    "Loss",
    "LossLike",
    "Pinball",
    "Squared",
    "Threshold",
    "Tukey",
    "as_loss",
]

REGISTRY = Squared, Absolute, Huber, Pinball, Threshold, LogCosh, Expectile, Tukey, Barron
LOSSES: dict[str, type[Loss]] = {loss.name: loss for loss in REGISTRY}
