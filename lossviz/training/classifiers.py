"""Scores for probability forecasts, and a linear classifier trained on them.

Everything is computed from logits, so no probability is ever clipped. A score is written in
terms of the `error`: the logit that the model gives to the wrong class.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, Indices, between, finite_array, same_length, whole
from lossviz.training.loop import MAX_EPOCHS, gradient_descent, in_batches, record
from lossviz.training.optimisers import PLAIN


def sigmoid(logit: ArrayLike) -> Floats:
    return np.exp(-np.logaddexp(0, -np.asarray(logit, float)))


def logit(probability: ArrayLike) -> Floats:
    p = np.asarray(probability, float)
    return np.log(p) - np.log1p(-p)


class Score(ABC):
    @abstractmethod
    def penalty(self, error: Floats) -> Floats: ...

    @abstractmethod
    def slope(self, error: Floats) -> Floats: ...

    def value(self, logit: ArrayLike, label: ArrayLike) -> Floats:
        return self.penalty(_sign(label) * np.asarray(logit))

    def gradient(self, logit: ArrayLike, label: ArrayLike) -> Floats:
        """In the logit."""
        sign = _sign(label)
        with np.errstate(over="ignore"):
            return sign * self.slope(sign * np.asarray(logit))

    def expected(self, logit: ArrayLike, truth: float) -> Floats:
        """The average penalty when the label is 1 with probability `truth`."""
        return truth * self.value(logit, 1) + (1 - truth) * self.value(logit, 0)


@dataclass(frozen=True)
class CrossEntropy(Score):
    """−log of the probability given to the true class. Its gradient is p − y."""

    def penalty(self, error: Floats) -> Floats:
        return np.logaddexp(0, error)

    def slope(self, error: Floats) -> Floats:
        return 1 / (1 + np.exp(-error))


@dataclass(frozen=True)
class HalfBrier(Score):
    """Squared loss on the probability, ½(p − y)². Its gradient is (p − y) p (1 − p)."""

    def penalty(self, error: Floats) -> Floats:
        return sigmoid(error) ** 2 / 2

    def slope(self, error: Floats) -> Floats:
        wrong = 1 / (1 + np.exp(-error))  # The probability given to the wrong class.
        right = 1 / (1 + np.exp(error))
        return wrong**2 * right


@dataclass(frozen=True, eq=False)
class Classifier:
    """`history[s]` holds the bias and the weights after s steps."""

    history: Floats = field(repr=False)
    signed_features: Floats = field(repr=False)

    def accuracy(self, steps: Indices | int = -1) -> Floats:
        """On the training points. A forecast of exactly ½ counts as half right."""
        return (1 - np.sign(self.history[steps] @ self.signed_features).mean(axis=-1)) / 2

    def nll(self, steps: Indices | int = -1) -> Floats:
        """The mean cross-entropy, whichever score was trained on."""
        return CrossEntropy().penalty(self.history[steps] @ self.signed_features).mean(-1)


def train_classifier(
    points: ArrayLike,
    labels: ArrayLike,
    score: Score,
    start: ArrayLike | None = None,
    learning_rate: float = 0.5,
    steps: int = 400,
) -> Classifier:
    """Full-batch descent for a logistic model. `start` is the bias, then a weight per column."""
    points = finite_array("points", points, dimensions=2)
    labels = finite_array("labels", labels)
    same_length(points=points, labels=labels)
    size = points.shape[1] + 1
    start = np.zeros(size) if start is None else finite_array("start", start)
    if len(start) != size:
        raise ValueError(f"start needs {size} numbers: a bias and a weight per column")
    between("learning_rate", learning_rate, 0)
    whole("steps", steps, 0, MAX_EPOCHS)
    if not isinstance(score, Score):
        raise ValueError(f"score must be CrossEntropy() or HalfBrier(), not {score!r}")
    return train_together(points, labels, score, start[None], learning_rate, steps)[0]


def train_together(
    points: Floats, labels: Floats, score: Score, starts: Floats, rates: Floats | float, steps: int
) -> list[Classifier]:
    """One run for each row of `starts` and of `rates`, in one loop."""
    features = np.vstack([np.ones(len(labels)), points.T]) * _sign(labels)
    batches = in_batches(features, np.zeros(len(labels)))  # An error is measured from zero.
    histories = record(gradient_descent(score.slope, batches, starts, rates, PLAIN), steps)
    return [Classifier(history, features) for history in histories.swapaxes(0, 1)]


def _sign(label: ArrayLike) -> Floats:
    """Turns the logit of class 1 into the logit of the wrong class."""
    labels = np.asarray(label)
    other = labels[(labels != 0) & (labels != 1)]
    if other.size:
        raise ValueError(f"labels must be 0 or 1, not {other[0]}")
    return 1.0 - 2 * labels
