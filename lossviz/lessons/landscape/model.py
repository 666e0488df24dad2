"""A few points, the mean loss of every line through them, and descent from any start."""

from functools import cached_property, lru_cache
from itertools import chain, repeat

import numpy as np
from contourpy import contour_generator

from lossviz.checks import Floats, Indices
from lossviz.fitting import Fit
from lossviz.losses import Loss
from lossviz.scene.plot import Axis
from lossviz.scene.points import Points
from lossviz.training.loop import Batches, gradient_descent, in_batches
from lossviz.training.optimisers import Adam, Momentum, Plain
from lossviz.training.problem import pose
from lossviz.training.run import Run, finished_run, record_ahead

STEPS = 200
BATCH = 3
OPTIMISERS = {"plain": Plain(), "batches": Plain(), "momentum": Momentum(0.9), "adam": Adam()}
OFFSET = 3  # The mean of x, unless it is centred.
# Nine points rise together, and three on the right fall away. Their x has a variance of about 1.
X = np.array([-1.6, -1.3, -1.0, -0.7, -0.4, -0.1, 0.2, 0.5, 1.1, 0.7, 1.2, 1.5])
Y = np.array([-1.2, -1.7, -0.6, -0.9, 0.1, -0.5, 0.6, 0.3, 1.4, -2.2, -2.9, -3.1])
NOISE = 0.35  # Of the nine. It stays when points are moved, so "there" always looks the same.
X_AXIS = Axis("x", -2, 2)
Y_AXIS = Axis("y", -6, 6)
SLOPES = Axis("Slope", -3.5, 3.5)
INTERCEPTS = {0: Axis("Intercept", -3.5, 2.5), OFFSET: Axis("Intercept", -9, 9)}
GRID = 64  # A finer one would sharpen the contours' corners, at a cost that grows as its square.
CROWDED = np.sinh(np.linspace(-2.5, 2.5, GRID)) / np.sinh(2.5)  # From −1 to 1, densest at 0.
# Closer together near the bottom, where the shape matters most.
CONTOURS = (np.arange(1.5, 12) / 8.5) ** 2


class Landscape:
    def __init__(self, loss: Loss, edits: str, offset: int) -> None:
        self.ids, self.points = _points(edits, offset)
        self.loss = loss
        self.offset = offset
        self.best: Fit = self.points.fit(loss)
        self.problem = pose(self.points.basis, self.points.y, noise=NOISE)

    def height(self, slope: Floats | float, intercept: Floats | float) -> Floats:
        """The mean loss of each line."""
        points = zip(self.points.x.tolist(), self.points.y.tolist(), strict=True)
        total = np.zeros(np.shape(slope))
        with np.errstate(over="ignore"):
            for x, y in points:
                total += self.loss.value(np.asarray(slope * x + (intercept - y)))
        return total / len(self.points.x)

    @cached_property
    def rings(self) -> list[list[Floats]]:
        """For each level, the closed curves of (slope, intercept) that enclose lower ground."""
        intercept, slope = self.best.coefficients
        # The grid is finest at the minimum, and is sheared to follow the valley.
        slopes = slope + (SLOPES.high + abs(slope) + 1) * CROWDED[:, None] + np.zeros(GRID)
        middle = intercept + self.offset * slope
        intercepts = middle + (8 + abs(middle)) * CROWDED - self.offset * slopes
        heights = self.height(slopes, intercepts)
        lowest = self.best.objective
        aside = np.array([-3, 3])
        rise = self.height(slope + aside, intercept - self.offset * aside).max() - lowest
        levels = [level for level in lowest + CONTOURS * rise if level < heights.max()]
        heights[[0, -1]] = heights[:, [0, -1]] = 2 * heights.max()  # Closes every curve.
        tracer = contour_generator(slopes, intercepts, heights, line_type="Separate")
        return [list(map(np.asarray, tracer.lines(level))) for level in levels]


@lru_cache(maxsize=32)
def _points(edits: str, offset: int) -> tuple[Indices, Points]:
    centred = Points(X, Y, 1, edits)
    return centred.ids, Points(centred.x + offset, centred.y, 1)


landscape = lru_cache(maxsize=32)(Landscape)


def _one_at_a_time(epochs: Batches) -> Batches:
    """On this page one batch is one step, and not one part of an epoch."""
    batches = chain.from_iterable(each() for each in repeat(epochs))
    return lambda: [next(batches)]


@lru_cache(maxsize=32)
def walk(ground: Landscape, start: tuple[float, float], optimiser: str, rate: float) -> Run:
    """Its weights are the intercept and the slope, after each step."""
    problem = ground.problem
    batches = in_batches(problem.features, problem.y)
    if optimiser == "batches":
        batches = _one_at_a_time(in_batches(problem.features, problem.y, BATCH))
    method = OPTIMISERS[optimiser]
    steps = gradient_descent(ground.loss.gradient, batches, np.array(start), rate, method)
    return finished_run(ground.best, problem, record_ahead(steps, STEPS), optimiser == "batches")
