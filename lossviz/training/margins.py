"""Losses of the margin m = y·f, for labels y = ±1, and the straight boundary that each wants."""

from dataclasses import dataclass

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import newton
from lossviz.losses import Loss
from lossviz.training.classifiers import sigmoid

RIDGE = 0.01  # Without this penalty on the weights, two classes that lie apart have no minimum.


@dataclass(frozen=True)
class ZeroOne(Loss):
    """1 for a wrong side, however near or far."""

    def value(self, m: Floats) -> Floats:
        return 1.0 * (m <= 0)

    name = "zero-one"
    label = "0–1"
    kinks = (0.0,)
    formula = r"[m \le 0]"


@dataclass(frozen=True)
class Hinge(Loss):
    """max(0, 1 − m) (Cortes and Vapnik 1995). `rounding` softens its corner for Newton's method."""

    rounding: float = 1e-9

    def value(self, m: Floats) -> Floats:
        return np.maximum(1 - m, 0)

    def gradient(self, m: Floats) -> Floats:
        return -((1 - m) / self.rounding + 0.5).clip(0, 1)

    def curvature(self, m: Floats) -> Floats:
        return (np.abs(1 - m) < self.rounding / 2) / self.rounding

    name = "hinge"
    label = "Hinge"
    kinks = (1.0,)
    convex = True
    formula = r"\max(0, 1 - m)"


@dataclass(frozen=True)
class Logistic(Loss):
    """log(1 + e^−m), which is cross-entropy."""

    def value(self, m: Floats) -> Floats:
        return np.logaddexp(0, -m)

    def gradient(self, m: Floats) -> Floats:
        return -sigmoid(-m)

    def curvature(self, m: Floats) -> Floats:
        wrong = sigmoid(-m)
        return wrong * (1 - wrong)

    name = "entropy"
    label = "Logistic"
    convex = True
    formula = r"\log(1 + e^{-m})"


@dataclass(frozen=True)
class Exponential(Loss):
    """e^−m, which AdaBoost minimises (Friedman, Hastie and Tibshirani 2000)."""

    def value(self, m: Floats) -> Floats:
        return np.exp(-m)

    def gradient(self, m: Floats) -> Floats:
        return -np.exp(-m)

    def curvature(self, m: Floats) -> Floats:
        return np.exp(-m)

    name = "exponential"
    label = "Exponential"
    convex = True
    formula = "e^{-m}"


@dataclass(frozen=True)
class SquaredMargin(Loss):
    """(1 − m)², which is least squares on the labels."""

    def value(self, m: Floats) -> Floats:
        return (1 - m) ** 2

    def gradient(self, m: Floats) -> Floats:
        return 2 * (m - 1)

    def curvature(self, m: Floats) -> Floats:
        return np.full_like(m, 2)

    name = "squared"
    label = "Squared"
    convex = True
    formula = "(1 - m)^2"


@dataclass(frozen=True)
class Focal(Loss):
    """Logistic loss, times the probability given to the wrong class to the γ (Lin et al. 2017)."""

    gamma: float = 2

    def value(self, m: Floats) -> Floats:
        return sigmoid(-m) ** self.gamma * np.logaddexp(0, -m)

    def gradient(self, m: Floats) -> Floats:
        wrong = sigmoid(-m)
        return -(wrong**self.gamma) * (self.gamma * (1 - wrong) * np.logaddexp(0, -m) + wrong)

    name = "focal"
    label = "Focal"
    formula = r"(1 + e^m)^{-\gamma} \log(1 + e^{-m})"


def best_score(loss: Loss, p: Floats) -> Floats:
    """The score f with the least expected loss, where the class +1 has probability p."""
    low = np.full_like(p, -12)
    high = np.full_like(p, 12)
    for _ in range(30):
        f = (low + high) / 2
        is_falling = p * loss.gradient(f) < (1 - p) * loss.gradient(-f)
        low = np.where(is_falling, f, low)
        high = np.where(is_falling, high, f)
    return f


@dataclass(frozen=True)
class WithRidge(Loss):
    """The margins' loss, followed by that of the two weights, as if they were two more points."""

    loss: Loss
    strength: float

    def value(self, r: Floats) -> Floats:
        return np.concatenate([self.loss.value(r[:-2]), self.strength * r[-2:] ** 2 / 2])

    def gradient(self, r: Floats) -> Floats:
        return np.concatenate([self.loss.gradient(r[:-2]), self.strength * r[-2:]])

    def curvature(self, r: Floats) -> Floats:
        least = 1e-6  # The bias has no ridge to hold it.
        stiffness = np.maximum(self.loss.curvature(r[:-2]), least)
        return np.concatenate([stiffness, [self.strength] * 2])

    convex = True  # Focal loss is not quite, but its slopes guide the search well enough.


def boundary(points: Floats, labels: Floats, loss: Loss) -> Floats:
    """The bias and two weights with the least mean loss, plus RIDGE × ½|weights|²."""
    signed = np.vstack([np.ones(len(labels)), points.T]) * labels
    if isinstance(loss, ZeroOne):
        return _fewest_errors(signed)
    rows = np.hstack([signed, np.eye(3)[:, 1:]])
    weights: Floats = np.zeros(3)
    stages = [Hinge(10.0**-k) for k in (0, 1, 2, 4, 7)] if isinstance(loss, Hinge) else [loss]
    for stage in stages:
        whole = WithRidge(stage, RIDGE * len(labels))
        zeros = np.zeros(rows.shape[1])
        weights, _ = newton.minimise(rows, zeros, whole, weights, 40, caution=0, tolerance=1e-7)
    return weights


def _fewest_errors(signed: Floats) -> Floats:
    """Some best line all but touches two points, so try every pair.

    Many tie. This takes the one that faces most nearly from one class's middle to the other's.
    """
    first, second = np.triu_indices(signed.shape[1], 1)
    lines = np.cross(signed.T[first], signed.T[second])
    lines /= np.hypot(*lines.T[1:])[:, None] + 1e-300
    wrong = np.count_nonzero(lines @ signed < -1e-9, axis=1)
    errors = np.concatenate([wrong, signed.shape[1] - 2 - wrong])  # Each may face either way.
    lines = np.vstack([lines, -lines])
    ours = signed[0] > 0
    towards = np.median(signed[1:, ours], axis=1) + np.median(signed[1:, ~ours], axis=1)
    tied = np.flatnonzero(errors == errors.min())
    best = tied[(lines[tied, 1:] @ towards).argmax()]
    pair = signed[:, [first[best % len(first)], second[best % len(first)]]]
    return lines[best] + 1e-7 * np.linalg.pinv(pair).sum(axis=0)  # Puts both on their own sides.
