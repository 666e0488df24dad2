"""Loss functions, the fits they want, and what gradient descent reaches."""

from lossviz import datasets
from lossviz.classification import CrossEntropy, HalfBrier, train_classifier
from lossviz.descent import Run, descend
from lossviz.fitting import Fit, fit, suggest_delta
from lossviz.losses import (
    Absolute,
    Barron,
    Expectile,
    Huber,
    LogCosh,
    Loss,
    Pinball,
    Squared,
    Threshold,
    Tukey,
)
from lossviz.tables import read_table

__version__ = "0.1.0"
__all__ = [
    "Absolute",
    "Barron",
    "CrossEntropy",
    "Expectile",
    "Fit",
    "HalfBrier",
    "Huber",
    "LogCosh",
    "Loss",
    "Pinball",
    "Run",
    "Squared",
    "Threshold",
    "Tukey",
    "datasets",
    "descend",
    "fit",
    "read_table",
    "suggest_delta",
    "train_classifier",
]
