"""Logistic regression on one feature: the exact minimum of cross-entropy, with no penalty."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, between, finite_array, real_array, same_length
from lossviz.fitting import newton
from lossviz.losses import Loss
from lossviz.training.classifiers import sigmoid
from lossviz.training.margins import Logistic


@dataclass(frozen=True)
class LogisticFit:
    intercept: float
    slope: float

    def predict(self, x: ArrayLike) -> Floats:
        """The probability of class 1."""
        return sigmoid(self.intercept + self.slope * real_array("x", x))


@dataclass(frozen=True, eq=False)
class Weighted(Loss):
    """Logistic loss, in which each point counts as often as its weight."""

    weights: Floats

    def value(self, r: Floats) -> Floats:
        return self.weights * Logistic().value(r)

    def gradient(self, r: Floats) -> Floats:
        return self.weights * Logistic().gradient(r)

    def curvature(self, r: Floats) -> Floats:
        return self.weights * Logistic().curvature(r)

    convex = True


def fit_logistic(x: ArrayLike, labels: ArrayLike, weight: float = 1) -> LogisticFit:
    """Each point of class 1 counts `weight` times.

    With one class only, the loss falls for ever, and this gives the limit: an infinite intercept.
    """
    x = finite_array("x", x)
    labels = finite_array("labels", labels)
    same_length(x=x, labels=labels)
    between("weight", weight, 0)
    if not np.isin(labels, (0, 1)).all():
        raise ValueError("labels must be 0 or 1")
    ones = x[labels == 1]
    zeros = x[labels == 0]
    if not len(ones) or not len(zeros):
        return LogisticFit(math.inf if len(ones) else -math.inf, 0.0)
    if zeros.max() <= ones.min() or ones.max() <= zeros.min():
        raise ValueError("the two classes do not overlap, so the loss has no one minimum")
    # The search is best conditioned around the stretch in which the classes meet.
    centre = (max(zeros.min(), ones.min()) + min(zeros.max(), ones.max())) / 2
    scale = np.abs(x - centre).mean()
    signed_rows = np.vstack([np.ones(len(x)), (x - centre) / scale]) * (2 * labels - 1)
    loss = Weighted(np.where(labels == 1, weight, 1.0))
    (bias, slope), _ = newton.minimise(signed_rows, np.zeros(len(x)), loss, np.zeros(2), caution=0)
    return LogisticFit(float(bias - slope * centre / scale), float(slope / scale))
