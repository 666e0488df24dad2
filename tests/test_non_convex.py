"""Losses with several minima, against a far longer search. benchmarks/minima.py runs more seeds."""

import numpy as np
import pytest

from lossviz import Barron, Tukey, fit
from tests import oracles

# Each at its usual tuning for noise of size 1, with the weights that the oracle's steps need.
LOSSES = [
    (Tukey(4.685), lambda r: np.maximum(1 - (r / 4.685) ** 2, 0) ** 2),
    (Barron(0, 1.345), lambda r: 1 / (1 + (r / 1.345) ** 2 / 2)),
    (Tukey(4.685), lambda r: np.maximum(1 - (r / 4.685) ** 2, 0) ** 2),
    (Barron(-2, 1.345), lambda r: (1 + (r / 1.345) ** 2 / 4) ** -2),
    (Barron(-np.inf, 2.11), lambda r: np.exp(-((r / 2.11) ** 2) / 2)),
]


def trial(seed, count=None, share=None, degree=None):
    """The fit, and its objective over that of the best of 2,000 random starts."""
    generator = np.random.default_rng(seed)
    pick, (loss, weight) = generator.choice, LOSSES[seed % len(LOSSES)]
    count, share = count or pick([20, 60, 60, 200]), share or pick([0.1, 0.3, 0.5, 0.5])
    degree = degree or int(generator.integers(1, 7))
    x = generator.uniform(-1, 1, count)
    y = np.polyval(generator.normal(0, 5, degree + 1), x) + generator.normal(size=count)
    errors = pick([generator.normal(0, 30, count), generator.normal(20, 5, count), 15 * (x + 1)])
    bad = generator.permutation(count)[: int(share * count)]
    y[bad] += errors[bad]
    best = fit(x, y, loss, degree)
    return best, best.objective / oracles.best_of_random_starts(x, y, loss.value, weight, degree)


@pytest.mark.parametrize("seed", range(20))
def test_within_a_percent_of_2000_random_starts(seed):
    best, ratio = trial(seed)
    assert best.converged and ratio <= 1.01


@pytest.mark.parametrize("seed", range(0, 75, 5))
def test_tukey_at_degree_5_with_half_the_points_bad(seed):
    best, ratio = trial(seed, count=60, share=0.5, degree=5)
    assert best.converged and ratio <= 1.01
