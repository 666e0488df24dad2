"""Three logits, the loss that they are given, and descent on them."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.scene.controls import Settings
from lossviz.training.loop import gradient_descent, in_batches, record
from lossviz.training.multiclass import SoftmaxCrossEntropy, log_softmax
from lossviz.training.optimisers import PLAIN

CLASSES = 3
STEPS = 300
RATE = 1.0
LARGEST = 10_000  # Of a logit in a link.


@dataclass(frozen=True)
class Objective:
    """It takes a row of logits, or many rows."""

    label: int
    smoothing: float
    is_twice: bool  # The bug: the loss is handed probabilities, and takes them for logits.

    @cached_property
    def target(self) -> Floats:
        return SoftmaxCrossEntropy(self.smoothing).target(self.label, CLASSES)

    def log_seen(self, logits: Floats) -> Floats:
        """The logarithms of the probabilities that the loss works with."""
        return log_softmax(np.exp(log_softmax(logits)) if self.is_twice else logits)

    def value(self, logits: Floats) -> Floats:
        return 0 - self.log_seen(logits) @ self.target

    def gradient(self, logits: Floats) -> Floats:
        outer = np.exp(self.log_seen(logits)) - self.target
        if not self.is_twice:
            return outer
        p = np.exp(log_softmax(logits))  # The chain rule, back through the first softmax.
        return p * (outer - p @ outer)

    @property
    def floor(self) -> float:
        """No logits have a lower loss. That needs a smoothing of at most ½."""
        if self.is_twice:
            return SoftmaxCrossEntropy(self.smoothing).value(
                np.eye(CLASSES)[self.label], self.label
            )
        aimed_at = self.target[self.target > 0]
        return float(0 - aimed_at @ np.log(aimed_at))


def objective(settings: Settings) -> Objective:
    return Objective(int(settings["label"]) - 1, settings["smoothing"], settings["twice"])


def read_logits(text: str) -> Floats:
    try:
        logits = np.array(re.split("[_,]", text), float)
    except ValueError:
        logits = np.empty(0)
    if len(logits) != CLASSES or not (np.abs(logits) <= LARGEST).all():
        raise ValueError(f"must be three numbers within ±{LARGEST:,}, such as 2_1_0")
    return logits


def logits_on_show(settings: Settings) -> Floats:
    start = settings["logits"]
    step = settings["step"]
    trained = _descent(start, objective(settings))[step] if step else read_logits(start)
    return trained + settings["shift"]


@lru_cache(maxsize=256)
def _descent(start: str, loss: Objective) -> Floats:
    """The logits are the weights themselves. The loop averages over them, which the rate undoes."""
    batches = in_batches(np.eye(CLASSES), np.zeros(CLASSES))
    steps = gradient_descent(loss.gradient, batches, read_logits(start), CLASSES * RATE, PLAIN)
    return record(steps, STEPS)
