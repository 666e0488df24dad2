"""Trains a polynomial by gradient descent."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from lossviz.checks import Floats, between, finite_array, whole
from lossviz.fitting import Basis, Fit, fit_basis
from lossviz.fitting.smoothing import Smoothed
from lossviz.losses import Loss, LossLike
from lossviz.training.loop import gradient_descent, in_batches
from lossviz.training.optimisers import PLAIN, Optimiser
from lossviz.training.problem import Problem, pose, powers
from lossviz.training.run import Run, finished_run, record_ahead


def descend(
    x: ArrayLike,
    y: ArrayLike,
    loss: LossLike,
    degree: int = 3,
    learning_rate: float = 0.05,
    epochs: int = 4000,
    *,
    optimiser: Optimiser = PLAIN,
    batch_size: int | None = None,
    seed: int = 0,
    start: ArrayLike | None = None,
    rescale: bool = False,
) -> Run:
    """By default, plain full-batch descent in raw powers of x, from all-zero coefficients.

    `seed` shuffles the mini-batches. `start` holds coefficients of ascending powers of x.
    `rescale` first makes those powers uncorrelated, each with a mean square of 1.
    """
    between("learning_rate", learning_rate, 0)
    whole("seed", seed, 0, 2**32 - 1)
    if batch_size is not None:
        whole("batch_size", batch_size, 1, 2**32 - 1)
    if not isinstance(optimiser, Optimiser):
        raise ValueError(f"optimiser must be Plain(), Momentum() or Adam(), not {optimiser!r}")
    basis = Basis(x, degree)
    y = finite_array("y", y)
    optimum = fit_basis(basis, y, loss)
    problem = pose(basis, y, rescale)
    sloped = optimum.loss
    if type(sloped).gradient is Loss.gradient:  # Differences need a step that suits the data.
        sloped = Smoothed(sloped, 1e-6 * problem.yardstick)
    batches = in_batches(problem.features, y, batch_size, seed)
    weights = _first_weights(basis, problem, start)
    steps = gradient_descent(sloped.gradient, batches, weights, learning_rate, optimiser)
    is_batched = batch_size is not None and batch_size < len(y)
    return finished_run(optimum, problem, record_ahead(steps, epochs), is_batched)


def descend_together(
    optima: Sequence[Fit], problems: Sequence[Problem], rates: Sequence[float], epochs: int
) -> list[Run]:
    """Many classic runs in one loop. They share their x, and their kind of built-in loss."""
    losses: list[Any] = [optimum.loss for optimum in optima]
    parameters = zip(*map(astuple, losses), strict=True)
    loss = type(losses[0])(*(_column(values) for values in parameters))
    features = problems[0].features
    y = np.array([problem.y for problem in problems])
    if loss.shape == "quadratic":
        features, y = _as_few_points(features, y)
    start = np.zeros((len(y), len(features)))
    rate = start + _column(rates)  # NumPy multiplies arrays of one shape most quickly.
    steps = gradient_descent(loss.gradient, in_batches(features, y), start, rate, PLAIN)
    histories = record_ahead(steps, epochs).swapaxes(0, 1)
    return list(map(finished_run, optima, problems, histories, strict=True))


def _as_few_points(features: Floats, y: Floats) -> tuple[Floats, Floats]:
    """One point for each feature, on which squared loss has the same gradient as on all."""
    rotation, triangle = np.linalg.qr(features.T)
    scale = (len(features) / features.shape[1]) ** 0.5
    return scale * triangle.T, scale * y @ rotation


def stable_rate(x: ArrayLike, degree: int = 3) -> float:
    """Above this learning rate, 2 / λmax, descent on squared loss diverges."""
    rows = powers(finite_array("x", x), degree)
    return float(2 / np.linalg.eigvalsh(rows @ rows.T / rows.shape[1])[-1])


def _first_weights(basis: Basis, problem: Problem, start: ArrayLike | None) -> Floats:
    if start is None:
        return np.zeros(basis.degree + 1)
    start = finite_array("start", start)
    if len(start) != basis.degree + 1:
        raise ValueError(f"start needs {basis.degree + 1} coefficients, not {len(start)}")
    if problem.rescaled:
        return problem.features @ polyval(basis.x, start) / len(basis.x)
    return start


def _column(values: Sequence[float]) -> Floats | float:
    """One value for each run. If they all agree, a plain number is quicker."""
    return values[0] if len(set(values)) == 1 else np.array(values)[:, None]
