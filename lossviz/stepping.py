"""The gradient-descent loop, for curves and classifiers alike.

Each epoch needs the one before, so NumPy cannot do them all at once. Numba compiles this loop
together with the loss's own gradient method, which makes a run quick enough to follow a drag.
"""

import dataclasses
import marshal
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from lossviz.checks import Floats, between, whole

MAX_EPOCHS = 1_000_000


def take_steps(
    gradient: Any, features: Floats, targets: Floats, start: Floats, rate: float, epochs: int
) -> Floats:
    """The weights after 0, 1, … epochs. `gradient` is a method of a loss, taking residuals."""
    between("learning_rate", rate, 0)
    whole("epochs", epochs, 0, MAX_EPOCHS)
    history = np.empty((epochs + 1, len(start)))
    history[0] = start
    # Compiled code cannot take the loss itself, so a record of its fields stands in for `self`.
    fields = {"_": 0.0, **dataclasses.asdict(gradient.__self__)}
    record = np.array(tuple(fields.values()), [(name, float) for name in fields])[()]
    loop = _compiled(gradient.__func__)
    loop(record, np.array(features, order="C"), np.array(targets), float(rate), history)
    return history


@cache
def _compiled(gradient: Callable[..., float]) -> Callable[..., Any]:
    import numba  # Slow to import, and only training needs it.

    numba.extending.register_jitable(error_model="numpy")(gradient)
    code = gradient.__code__
    # Numba keys its disk cache on what the loop closes over, so an edited gradient recompiles.
    version = marshal.dumps((code.co_code, code.co_consts, code.co_names), 0).hex()

    def loop(loss: Any, features: Floats, targets: Floats, rate: float, history: Floats) -> str:
        size, count = features.shape
        r = np.empty(count)
        for epoch in range(len(history) - 1):
            for i in range(count):
                r[i] = -targets[i]
            for k in range(size):
                weight = history[epoch, k]
                for i in range(count):
                    r[i] += weight * features[k, i]
            for i in range(count):
                r[i] = gradient(loss, r[i])
            for k in range(size):
                slope = 0.0
                for i in range(count):
                    slope += r[i] * features[k, i]
                history[epoch + 1, k] = history[epoch, k] - rate * slope / count
        return version

    ours = gradient.__module__.startswith("lossviz.")  # Others may call code that changes unseen.
    options = {"nogil": True, "fastmath": {"reassoc"}, "error_model": "numpy"}
    return numba.njit(loop, cache=ours, **options)  # type: ignore[call-overload]
