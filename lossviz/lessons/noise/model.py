"""Samples of noise: one to look at, and thousands to hold a contest on."""

from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.lessons.noise.theory import WIDER
from lossviz.scene.points import Points

COUNT = 300
SAMPLES = 2000
SIZE = 50


@lru_cache(maxsize=8)
def _draws(kind: str, seed: int, shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """The noise, and a lot for each reading. A larger share then only adds to those widened."""
    generator = np.random.default_rng([seed, len(shape)])
    lots = generator.random(shape)
    if kind == "laplace":
        return generator.laplace(size=shape), lots
    if kind in ("heavy", "cauchy"):
        return generator.standard_t(3 if kind == "heavy" else 1, shape), lots
    return generator.standard_normal(shape), lots


def readings(kind: str, share: float, seed: int, shape: tuple[int, ...]) -> Floats:
    values, lots = _draws(kind, seed, shape)
    return np.where(lots < share, WIDER * values, values)


@lru_cache(maxsize=16)
def sample(kind: str, share: float, seed: int) -> Points:
    x = np.linspace(0, 10, COUNT)
    return Points(x, x + readings(kind, share, seed, (COUNT,)), degree=1)


@lru_cache(maxsize=2)
def _contest(kind: str, share: float, seed: int) -> tuple[Floats, Floats, Floats]:
    many = np.sort(readings(kind, share, seed, (SAMPLES, SIZE)))
    return many, many.mean(axis=1), (many[:, SIZE // 2 - 1] + many[:, SIZE // 2]) / 2


def estimates(kind: str, share: float, seed: int, delta: float) -> dict[str, Floats]:
    """Each loss's best guess at the centre, which is truly 0, from each sample."""
    many, means, medians = _contest(kind, share, seed)
    return {"squared": means, "absolute": medians, "huber": huber_centres(many, medians, delta)}


def huber_centres(samples: Floats, medians: Floats, delta: float) -> Floats:
    """Newton's method on every sample at once, since fitting each alone would be too slow."""
    centres = medians.copy()
    unsettled = np.arange(len(samples))
    for _ in range(50):
        misses = centres[unsettled, None] - samples[unsettled]
        pulls = misses.clip(-delta, delta)
        steps = pulls.sum(axis=1) / np.maximum(np.count_nonzero(pulls == misses, axis=1), 1)
        centres[unsettled] -= steps
        unsettled = unsettled[np.abs(steps) > 1e-5]
        if not len(unsettled):
            break
    return centres
