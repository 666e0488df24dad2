"""Ways to turn the slope into a step. They follow PyTorch's conventions."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lossviz.checks import Floats, between, fraction

Direction = Callable[[Floats], Floats]


class Optimiser(ABC):
    @abstractmethod
    def begin(self) -> Direction:
        """A function from each step's slope to its direction, with a fresh memory."""


@dataclass(frozen=True)
class Plain(Optimiser):
    """Straight down the slope (Cauchy 1847)."""

    def begin(self) -> Direction:
        return lambda slope: slope


@dataclass(frozen=True)
class Momentum(Optimiser):
    """A heavy ball, which keeps a share beta of its velocity (Polyak 1964)."""

    beta: float = 0.9

    def __post_init__(self) -> None:
        fraction("beta", self.beta)

    def begin(self) -> Direction:
        velocity: Any = 0.0

        def direction(slope: Floats) -> Floats:
            nonlocal velocity
            velocity = self.beta * velocity + slope
            return velocity

        return direction


@dataclass(frozen=True)
class Adam(Optimiser):
    """Each weight's average slope, over its typical size (Kingma and Ba 2015)."""

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    def __post_init__(self) -> None:
        fraction("beta1", self.beta1)
        fraction("beta2", self.beta2)
        between("epsilon", self.epsilon, 0)

    def begin(self) -> Direction:
        mean: Any = 0.0
        square: Any = 0.0
        step = 0

        def direction(slope: Floats) -> Floats:
            nonlocal mean, square, step
            step += 1
            mean = self.beta1 * mean + (1 - self.beta1) * slope
            square = self.beta2 * square + (1 - self.beta2) * slope**2
            # Both averages start at zero, so early on they are too small by a known share.
            size = np.sqrt(square / (1 - self.beta2**step))
            return mean / (1 - self.beta1**step) / (size + self.epsilon)

        return direction


PLAIN = Plain()
