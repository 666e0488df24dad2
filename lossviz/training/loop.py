"""The gradient-descent loop, for curves and classifiers alike."""

from collections.abc import Callable, Iterator

import numpy as np

from lossviz.checks import Floats, Indices, whole
from lossviz.training.optimisers import Optimiser

MAX_EPOCHS = 1_000_000

Batches = Callable[[], list[tuple[Floats, Floats]]]


def gradient_descent(
    gradient: Callable[[Floats], Floats],
    batches: Batches,
    weights: Floats,
    learning_rate: Floats | float,
    optimiser: Optimiser,
) -> Iterator[Floats]:
    """The weights at the start, and after each epoch.

    Give `weights` one row for each run, and NumPy takes all their steps at once.
    """
    direction = optimiser.begin()
    while True:
        yield weights
        for features, y in batches():
            residuals = weights.dot(features) - y
            slope = gradient(residuals).dot(features.T) / features.shape[1]
            weights = weights - learning_rate * direction(slope)


def in_batches(features: Floats, y: Floats, size: int | None = None, seed: int = 0) -> Batches:
    """Each call gives one epoch's batches: all the points at once, or shuffled into small ones."""
    count = features.shape[1]
    if size is None or size >= count:
        return lambda: [(features, y)]
    generator = np.random.default_rng(seed)

    def shuffled() -> list[tuple[Floats, Floats]]:
        order: Indices = generator.permutation(count)
        parts = (order[first : first + size] for first in range(0, count, size))
        return [(features[:, part], y[..., part]) for part in parts]

    return shuffled


def record(steps: Iterator[Floats], epochs: int, extra: int = 0) -> Floats:
    """The weights after 0, 1, … epochs, and `extra` more. If they diverge, they end in NaN."""
    whole("epochs", epochs, 0, MAX_EPOCHS)
    first = next(steps)
    history = np.empty((1 + epochs + extra, *first.shape))
    history[0] = first
    with np.errstate(all="ignore"):
        for epoch in range(1, len(history)):
            history[epoch] = next(steps)
    return history
