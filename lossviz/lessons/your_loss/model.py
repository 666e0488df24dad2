"""A typed formula, or a gradient shaped by hand, as a loss; and its fit and its training run."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.fitting.survey import survey
from lossviz.lessons.your_loss.formula import Node, parse
from lossviz.losses import Loss
from lossviz.scene.points import Points
from lossviz.training.descent import pose
from lossviz.training.loop import gradient_descent, in_batches, record
from lossviz.training.optimisers import PLAIN

DATA = datasets.thermostat()
POINTS = Points(DATA.x, DATA.y, degree=3)
PROBLEM = pose(POINTS.basis, DATA.y, rescale=True)
TRUTH = DATA.truth(DATA.x)
EPOCHS = 200
KNOTS = np.array([-4, -3, -2, -1, -0.3, 0.3, 1, 2, 3, 4])  # Where the gradient has handles.
STRONGEST = 4

OPERATIONS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power},
    **{"<": lambda a, b: 1.0 * (a < b), "<=": lambda a, b: 1.0 * (a <= b)},
    **{">": lambda a, b: 1.0 * (a > b), ">=": lambda a, b: 1.0 * (a >= b)},
    **{"negative": np.negative, "abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "log": np.log},
    **{"cosh": np.cosh, "tanh": np.tanh, "sin": np.sin, "cos": np.cos, "sign": np.sign},
    **{"min": np.minimum, "max": np.maximum, "clip": np.clip, "where": np.where},
}


def evaluate(node: Node, r: Floats, k: Floats | float) -> Any:
    """All in floating point, so that 9^9^9 overflows at once."""
    if node.operands:
        return OPERATIONS[node.name](*[evaluate(each, r, k) for each in node.operands])
    return r if node.name == "r" else k if node.name == "k" else node.number


@dataclass(frozen=True)
class Written(Loss):
    tree: Node
    k: Any  # Or a column of values, to train one run for each.

    def value(self, r: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return evaluate(self.tree, r, self.k)


@dataclass(frozen=True)
class Sketched(Loss):
    """Its gradient runs straight from handle to handle, and is level beyond the last."""

    pulls: tuple[float, ...]
    shape = "smooth"

    @cached_property
    def corners(self) -> tuple[Floats, Floats, Floats]:
        """Residuals, with the gradient and the value at each."""
        middle = len(KNOTS) // 2
        r, pulls = np.insert(KNOTS, middle, 0), np.insert(self.pulls, middle, 0.0)
        areas = np.cumsum([0, *(np.diff(r) * (pulls[1:] + pulls[:-1]) / 2)])
        return r, pulls, areas - areas[middle]

    def value(self, r: Floats) -> Floats:
        corners, pulls, values = self.corners
        within = np.clip(r, corners[0], corners[-1])
        left = corners.searchsorted(within, "right") - 1
        pull = self.gradient(r)
        return (
            values[left] + (within - corners[left]) * (pulls[left] + pull) / 2 + (r - within) * pull
        )

    def gradient(self, r: Floats) -> Floats:
        return np.interp(r, *self.corners[:2])

    @property
    def convex(self) -> bool:
        return list(self.pulls) == sorted(self.pulls)


def read_pulls(text: str) -> tuple[float, ...]:
    pulls = tuple(map(float, text.split("_")))
    if len(pulls) != len(KNOTS) or not all(
        0 <= pull * np.sign(r) <= STRONGEST for pull, r in zip(pulls, KNOTS, strict=True)
    ):
        raise ValueError(f"must be {len(KNOTS)} pulls towards zero, each at most {STRONGEST}")
    return pulls


@lru_cache(maxsize=64)
def checked(text: str) -> Node:
    """Refuses a formula that is no loss, wherever its slider stands."""
    tree = parse(text).tree
    with np.errstate(all="ignore"):
        for k in 0.5, 2:
            with suppress(ValueError):
                survey(Written(tree, k), DATA.y)
                return tree
        try:
            survey(Written(tree, 1.0), DATA.y)
        except ValueError as error:
            hint = " Should an r be |r|?" * ("NaN" in str(error))
            raise ValueError(f"{error}.{hint}") from None
    return tree


def best_fit(loss: Loss) -> Fit | ValueError:
    """Or why there is none: the slider may have taken the minimum away."""
    try:
        return POINTS.fit(loss)
    except ValueError as error:
        return error


def distances(loss: Loss, rate: Floats | float, runs: int = 1) -> Floats:
    """For each run from zero, its RMS distance from the truth after each epoch."""
    start = np.zeros((runs, len(PROBLEM.features)))
    batches = in_batches(PROBLEM.features, PROBLEM.y)
    weights = record(gradient_descent(loss.gradient, batches, start, rate, PLAIN), EPOCHS)
    with np.errstate(all="ignore"):
        found = np.sqrt(np.square(weights @ PROBLEM.features - TRUTH).mean(axis=-1)).T
    return np.fmin(found, np.inf)  # A run that ends in NaN has diverged.
