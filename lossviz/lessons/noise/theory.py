"""Kinds of noise, and how much each estimate of a centre varies under them in a large sample."""

import math
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import Loss

WIDER = 3  # A contaminated reading's noise is this many times as wide.
NODES, WEIGHTS = np.polynomial.legendre.leggauss(40)


class Noise(NamedTuple):
    density: Callable[[Floats], Floats]
    variance: float


def normal(r: Floats) -> Floats:
    return np.exp(-(r**2) / 2) / math.sqrt(2 * math.pi)


def noise(kind: str, share: float = 0) -> Noise:
    return {
        "normal": Noise(normal, 1),
        "contaminated": Noise(
            lambda r: (1 - share) * normal(r) + share * normal(r / WIDER) / WIDER,
            1 - share + share * WIDER**2,
        ),
        "laplace": Noise(lambda r: np.exp(-np.abs(r)) / 2, 2),
        "heavy": Noise(lambda r: 6 * math.sqrt(3) / (math.pi * (3 + r**2) ** 2), 3),  # Student's t₃
        "cauchy": Noise(lambda r: 1 / (math.pi * (1 + r**2)), math.inf),
    }[kind]


def integral(function: Callable[[Floats], Floats], low: float, high: float) -> float:
    return (high - low) / 2 * float(WEIGHTS @ function(low + (high - low) * (NODES + 1) / 2))


def variances(of: Noise, delta: float) -> dict[str, float]:
    """n times the variance of each loss's estimate: its mean squared pull, over its stiffness²."""
    within = 2 * integral(of.density, 0, delta)
    squared_pull = 2 * integral(lambda r: r**2 * of.density(r), 0, delta) + delta**2 * (1 - within)
    return {
        "squared": of.variance,
        "absolute": 1 / (2 * of.density(np.zeros(1)).item()) ** 2,
        "huber": squared_pull / within**2,
    }


@cache
def minimax_delta(share: float) -> float:
    """The δ with the best worst case, if this share of readings may be anything (Huber 1964)."""
    bell = NormalDist()

    def is_too_small(delta: float) -> bool:
        return 2 * bell.pdf(delta) / delta - 2 * bell.cdf(-delta) > share / (1 - share)

    return _boundary(is_too_small, 0, 10) if share else math.inf


def overtakes_mean(name: str, delta: float) -> float:
    """The contaminated share from which this loss's estimate varies less than the mean."""

    def is_behind(share: float) -> bool:
        found = variances(noise("contaminated", share), delta)
        return found[name] > found["squared"]

    return _boundary(is_behind, 0, 0.5)


def _boundary(holds: Callable[[float], bool], low: float, high: float) -> float:
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return middle


def area(loss: Loss, beyond: float = 0) -> float:
    """Under exp(−loss), where r is further from zero than this. The loss must be unbounded."""
    far = 10 + 30 / loss.gradient(np.array([10.0])).item()
    ends = sorted({beyond, *(each for each in (*loss.knots, 10) if each > beyond), far})
    return 2 * sum(integral(lambda r: np.exp(-loss.value(r)), *piece) for piece in pairwise(ends))
