"""Loss functions, the fits they want, and what gradient descent reaches."""

from typing import TYPE_CHECKING, Any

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
from lossviz.training.logistic import fit_logistic
from lossviz.training.multiclass import SoftmaxCrossEntropy, softmax
from lossviz.training.optimisers import Adam, Momentum, Plain
from lossviz.training.run import Run

if TYPE_CHECKING:
    from lossviz.hosts.notebook.widget import Panel
    from lossviz.losses import LossLike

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
    "SoftmaxCrossEntropy",
    "Squared",
    "Threshold",
    "Tukey",
    "datasets",
    "descend",
    "figures",
    "fit",
    "fit_logistic",
    "read_table",
    "show",
    "softmax",
    "suggest_delta",
    "train_classifier",
]


def show(what: str | LossLike | None = None, **settings: Any) -> Panel:
    """The live panel, in a notebook: of a lesson, or of your own loss or data.

    `show("huber", delta=5)`, `show(my_loss)`, `show(my_loss, x=x, y=y)` or
    `show(my_loss, x="area", y="rent", data=table)`.
    """
    from lossviz.hosts.notebook import panel

    return panel(what, settings)


def figures(what: str | LossLike | None = None, **settings: Any) -> dict[str, Any]:
    """The plots that `show` would draw, as Plotly figures by name."""
    from lossviz.hosts.notebook import plotly_figures

    return plotly_figures(what, settings)
