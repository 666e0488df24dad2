"""Loss functions, the fits they want, and what gradient descent reaches."""

from lossviz import datasets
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
from lossviz.training.classifiers import CrossEntropy, HalfBrier, train_classifier
from lossviz.training.descent import descend
from lossviz.training.optimisers import Adam, Momentum, Plain
from lossviz.training.run import Run

__version__ = "0.1.0"
__all__ = [
    "Absolute",
    "Adam",
    "Barron",
    "CrossEntropy",
    "Expectile",
    "Fit",
    "HalfBrier",
    "Huber",
    "LogCosh",
    "Loss",
    "Momentum",
    "Pinball",
    "Plain",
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
