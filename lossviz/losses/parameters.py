"""The numbers that tune a loss. Losses with the same parameter share one slider."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np


@dataclass(frozen=True)
class Parameter:
    """Without `stops` it is a size, in the units of y, and its slider is scaled to the data."""

    key: str
    label: str  # Its symbol, a colon, and a few words.
    usual: float  # Where its slider starts.
    low: float = 0
    high: float = math.inf
    closed: bool = False  # Whether low and high themselves are allowed.
    stops: tuple[float, ...] = ()
    per_noise: float | None = None  # Its usual tuning, in standard deviations of the noise.

    @property
    def symbol(self) -> str:
        return self.label.partition(":")[0]

    @property
    def in_units_of_y(self) -> bool:
        return not self.stops

    def check(self, name: str, value: object) -> None:
        """A column of values is allowed too: it stands for many losses, trained together."""
        for each in value.flat if isinstance(value, np.ndarray) else [value]:
            number = float(each) if isinstance(each, float | Real) else math.nan
            at_an_end = self.closed and number in (self.low, self.high)
            if not (self.low < number < self.high or at_an_end):
                raise ValueError(f"{name} must be {self._range()}, not {value!r}")

    def _range(self) -> str:
        if self.closed:
            return f"a number from {self.low:g} to {self.high:g}"
        if self.high == math.inf:
            return f"a finite number above {self.low:g}"
        return f"a number strictly between {self.low:g} and {self.high:g}"


PERCENTS = tuple(percent / 100 for percent in range(1, 100))
ALPHAS = (-math.inf, -32, -16, -8, -6, -5, *(tenths / 10 for tenths in range(-40, 21)))

# 1.345 and 4.685 each keep 95% of squared loss's efficiency on normal noise.
HUBER_TUNING = 1.345
DELTA = Parameter("delta", "δ: where Huber turns straight", 1.0, per_noise=HUBER_TUNING)
TAU = Parameter("tau", "τ: the quantile", 0.75, high=1, stops=PERCENTS)
WIDTH = Parameter("width", "w: the miss that goes unnoticed", 3.0)
C = Parameter("c", "c: where Tukey gives up", 5.0, per_noise=4.685)
ALPHA = Parameter("alpha", "α: Barron's shape", 0.0, -math.inf, 2, closed=True, stops=ALPHAS)
