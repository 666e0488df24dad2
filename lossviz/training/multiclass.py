"""Softmax, and cross-entropy over several classes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, finite_array, fraction, whole


def softmax(logits: ArrayLike) -> Floats:
    """The probability of each class."""
    return np.exp(log_softmax(finite_array("logits", logits)))


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)  # So that exp cannot overflow.
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class SoftmaxCrossEntropy:
    """−Σ target × log p. Its gradient in the logits is p − target. Labels count from 0."""

    smoothing: float = 0

    def __post_init__(self) -> None:
        fraction("smoothing", self.smoothing)

    def target(self, label: int, classes: int) -> Floats:
        """One-hot, with a share `smoothing` spread over all the classes, as in PyTorch."""
        whole("label", label, 0, classes - 1)
        one_hot = np.arange(classes) == label
        return (1 - self.smoothing) * one_hot + self.smoothing / classes

    def value(self, logits: ArrayLike, label: int) -> float:
        logits = finite_array("logits", logits)
        return float(0 - self.target(label, len(logits)) @ log_softmax(logits))

    def gradient(self, logits: ArrayLike, label: int) -> Floats:
        p = softmax(logits)
        return p - self.target(label, len(p))
