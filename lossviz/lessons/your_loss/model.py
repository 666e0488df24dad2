"""A typed formula, or a gradient shaped by hand, as a loss, and its fit."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.fitting.loss_checks import check_loss
from lossviz.lessons.your_loss.formula import parse
from lossviz.lessons.your_loss.tree import Node, constant, evaluate, mentions, parts
from lossviz.losses import Loss
from lossviz.scene.points import Points

DATA = datasets.thermostat()
POINTS = Points(DATA.x, DATA.y, degree=3)
TRUTH = DATA.truth(DATA.x)
KNOTS = np.array([-4, -3, -2, -1, -0.3, 0.3, 1, 2, 3, 4])  # Where the gradient has handles.
STRONGEST = 4


@dataclass(frozen=True)
class Written(Loss):
    tree: Node
    k: Any  # Or a column of values, to train one run for each.

    @np.errstate(divide="ignore", invalid="ignore")  # An overflow is for the caller.
    def value(self, r: Floats) -> Floats:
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
        r = np.insert(KNOTS, middle, 0)
        pulls = np.insert(self.pulls, middle, 0.0)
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
                check_loss(Written(tree, k), DATA.y)
                return tree
        try:
            check_loss(Written(tree, 1.0), DATA.y)
        except ValueError as error:
            raise ValueError(_cause(tree, error)) from None
    return tree


def _cause(tree: Node, error: ValueError) -> str:
    """A fault in the formula's own numbers comes before whatever it leads to."""
    for part in reversed(list(parts(tree))):  # The innermost first.
        if mentions(part, "r") or mentions(part, "k") or np.isfinite(constant(part)):
            continue
        if part.name == "/" and constant(part.operands[1]) == 0:
            return "the formula divides by zero."
        return "a part of the formula that has no r in it overflows, or has no real value."
    if "NaN" in str(error):
        return f"{error}. Should an r be |r|?"
    return f"{error}."


def best_fit(loss: Loss) -> Fit | ValueError:
    """Or why there is none: the slider may have taken the minimum away."""
    try:
        return POINTS.fit(loss)
    except ValueError as error:
        return error
