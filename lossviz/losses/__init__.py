"""Losses of one residual, and the registry by which the pages offer them."""

from lossviz.losses.classic import Absolute, Huber, Pinball, Squared, Threshold
from lossviz.losses.loss import LOSSES, Loss, LossLike, as_loss
from lossviz.losses.smooth import Barron, Expectile, LogCosh, Tukey

__all__ = [
    "LOSSES",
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
