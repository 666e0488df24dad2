"""Small data sets. The synthetic ones are seeded, and touch no global random state."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats, Indices, between, whole

MAX_SEED = 2**32 - 1


@dataclass(frozen=True, eq=False)
class Dataset:
    """Readings around a known `truth`; those at the indices `outliers` are spikes."""

    x: Floats
    y: Floats
    outliers: Indices
    truth: Callable[[ArrayLike], Floats]


@dataclass(frozen=True, eq=False)
class SpreadDataset:
    """Outcomes that vary. `quantile(x, tau)` is the true one, or None for real data."""

    x: Floats
    y: Floats
    quantile: Callable[[Floats, float], Floats] | None


def thermostat(spikes: int = 4, size: float = 120, noise: float = 0.3, seed: int = 7) -> Dataset:
    """60 readings of 71 + 4(t − ½)². A spike replaces its reading with `size`."""
    _check(60, spikes, size, noise, seed)

    def truth(t: ArrayLike) -> Floats:
        return 71 + 4 * (np.asarray(t, float) - 0.5) ** 2

    generator = random.Random(int(seed))
    t = np.arange(60) / 59
    y = truth(t) + [generator.gauss(0, noise) for _ in t]
    drawn: set[int] = set()
    while len(drawn) < spikes:  # Drawn in turn, so one more spike never moves the others.
        drawn.add(generator.randrange(60))
    outliers = np.array(sorted(drawn), dtype=np.intp)
    y[outliers] = size
    return Dataset(t, y, outliers, truth)


def sine(spikes: int = 3, size: float = 2.5, noise: float = 0.15, seed: int = 0) -> Dataset:
    """30 readings of sin 2πx. A spike adds `size` to its reading."""
    _check(30, spikes, size, noise, seed)
    generator = np.random.default_rng(seed)
    x = np.sort(generator.uniform(0, 1, 30))
    order = list(dict.fromkeys([5, 14, 23, *np.random.default_rng(1).permutation(30)]))
    return _spiked(
        x,
        lambda x: np.sin(2 * np.pi * np.asarray(x, float)),
        generator,
        noise,
        order[:spikes],
        size,
    )


def ramp(spikes: int = 0, size: float = 6, noise: float = 0.3, seed: int = 0) -> Dataset:
    """12 readings of 2 + 2x on [0, 2]: few enough for one point far out in x to overrule."""
    _check(12, spikes, size, noise, seed)
    generator = np.random.default_rng(seed)
    x = np.linspace(0, 2, 12)
    order = [3, 8, 5, 10, 1, 6, 9, 2, 7, 4, 11, 0]
    return _spiked(
        x, lambda x: 2 + 2 * np.asarray(x, float), generator, noise, order[:spikes], size
    )


def trend(spikes: int = 4, size: float = 12, noise: float = 0.35, seed: int = 0) -> Dataset:
    """60 readings of 10 − 0.7x on [0, 10]. Its spikes lie at the right, and so tilt a line."""
    _check(12, spikes, size, noise, seed)
    generator = np.random.default_rng(seed)
    x = np.linspace(0, 10, 60)
    order = [56, 51, 58, 54, 49, 47, 59, 52, 45, 57, 43, 50]
    return _spiked(
        x, lambda x: 10 - 0.7 * np.asarray(x, float), generator, noise, order[:spikes], size
    )


def houses(count: int = 120, seed: int = 0) -> SpreadDataset:
    """Synthetic prices (thousands) by floor area (m²): skewed, and wider for larger houses."""

    def price(area: Floats, z: Floats | float) -> Floats:
        return 40 + 2.6 * area * np.exp(0.25 * z)

    return _spread(price, 40, 240, count, seed)


def forecast(count: int = 120, seed: int = 0) -> SpreadDataset:
    """Synthetic temperatures (°C) by hour of the day, least certain in the afternoon."""

    def temperature(hour: Floats, z: Floats | float) -> Floats:
        warmth = 1 - ((hour - 14) / 8) ** 2
        return 12 + 10 * warmth + (1.2 + 1.3 * warmth) * z

    return _spread(temperature, 6, 21, count, seed)


def deliveries(count: int = 120, seed: int = 0) -> SpreadDataset:
    """Synthetic delivery times (minutes) by distance (km), with a long tail of late ones."""

    def minutes(distance: Floats, z: Floats | float) -> Floats:
        return 8 + (4 + 1.6 * distance) * np.exp(0.8 * z)

    return _spread(minutes, 1, 10, count, seed)


def engel() -> SpreadDataset:
    """Income and food spending of 235 Belgian households (Engel 1857; Koenker and Bassett 1982)."""
    return _real("engel")


def crime() -> SpreadDataset:
    """Poverty (%) and murders per 100,000 people, in 50 US states and Washington, DC, in 2009.

    From the Statistical Abstract of the United States.
    """
    return _real("crime")


def nile() -> SpreadDataset:
    """The Nile's yearly flow at Aswan, in 10⁸ m³, from 1871 to 1970 (Cobb 1978)."""
    return _real("nile")


def moons(seed: int = 0) -> tuple[Floats, Floats]:
    """Two interlocking half-circles of 100 points each: the points, and their labels 0 and 1."""
    generator = np.random.default_rng(seed)

    def arc(centre: tuple[float, float], side: int) -> Floats:
        angle = generator.uniform(0, np.pi, 100)
        circle = np.column_stack([np.cos(angle), np.sin(angle)])
        return np.add(centre, side * circle) + generator.normal(0, 0.15, (100, 2))

    return np.vstack([arc((0, 0), 1), arc((1, 0.5), -1)]), np.repeat([0.0, 1.0], 100)


def patients(count: int = 1000, seed: int = 0) -> tuple[Floats, Floats]:
    """Test scores, and labels. One in twenty is ill, with a 1, and scores 2 higher on average."""
    whole("count", count, 1, 1_000_000)
    whole("seed", seed, 0, MAX_SEED)
    score_draws, label_draws = np.random.default_rng(seed).spawn(2)  # More keep the first ones.
    labels = (label_draws.random(count) < 0.05).astype(float)
    return score_draws.standard_normal(count) + 2 * labels, labels


def normal_quantiles(count: int) -> Floats:
    """A standard normal sample with no luck in it: its quantiles, evenly spaced."""
    return np.array([NormalDist().inv_cdf((rank + 0.5) / count) for rank in range(count)])


def _real(name: str) -> SpreadDataset:
    """Each is in the public domain, and is as distributed with statsmodels."""
    lines = files("lossviz").joinpath("data", f"{name}.csv").read_text().splitlines()
    x, y = np.loadtxt(lines, delimiter=",", skiprows=1, unpack=True)
    return SpreadDataset(x, y, None)


def _check(count: int, spikes: int, size: float, noise: float, seed: int) -> None:
    whole("spikes", spikes, 0, count)
    between("size", size, -math.inf)
    whole("seed", seed, 0, MAX_SEED)
    if not 0 <= noise < math.inf:
        raise ValueError(f"noise must be a finite number, 0 or above, not {noise!r}")


def _spiked(
    x: Floats,
    truth: Callable[[ArrayLike], Floats],
    generator: np.random.Generator,
    noise: float,
    spikes: list[int],
    size: float,
) -> Dataset:
    outliers = np.array(sorted(spikes), dtype=np.intp)
    y = truth(x) + generator.normal(0, noise, len(x))
    y[outliers] += size
    return Dataset(x, y, outliers, truth)


def _spread(
    outcome: Callable[[Floats, Floats | float], Floats],
    low: float,
    high: float,
    count: int,
    seed: int,
) -> SpreadDataset:
    """`outcome(x, z)` rises with a standard normal z, so z's quantile gives the true one."""
    whole("count", count, 1, 1_000_000)
    whole("seed", seed, 0, MAX_SEED)
    x_draws, z_draws = np.random.default_rng(seed).spawn(2)  # More points keep the first ones.
    x = x_draws.uniform(low, high, count)
    y = outcome(x, z_draws.standard_normal(count))
    return SpreadDataset(x, y, lambda x, tau: outcome(x, NormalDist().inv_cdf(tau)))
