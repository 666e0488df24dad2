"""Where sliders stop."""

import math
from functools import lru_cache

# Round numbers about 8% apart, so that every decade has the same stops.
DECADE = (
    *(1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 2, 2.2, 2.4, 2.5, 2.8, 3),
    *(3.2, 3.5, 3.8, 4, 4.3, 4.6, 5, 5.5, 6, 6.5, 7, 7.5, 8, 8.5, 9.2),
)


def significant(value: float, digits: int = 6) -> float:
    return float(f"{value:.{digits}g}") + 0.0  # Adding 0 turns −0 into 0.


def even_stops(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(round(low + i * step, 6) + 0.0 for i in range(round((high - low) / step) + 1))


@lru_cache(maxsize=64)
def round_stops(low: float, high: float) -> tuple[float, ...]:
    """The two ends, and 100 to 250 round numbers between them."""
    power = 10.0 ** math.floor(math.log10((high - low) / 100))
    step = next(each * power for each in (5, 2, 1) if (high - low) / each / power > 99.9)
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    return tuple(sorted({low, high, *(significant(count * step) for count in counts)}))


@lru_cache(maxsize=64)
def log_stops(low: float, high: float, unit: float = 1) -> tuple[float, ...]:
    stops = (significant(stop * 10.0**power) for power in range(-4, 4) for stop in DECADE)
    return tuple(significant(stop * unit) for stop in stops if low <= stop <= high)


def quickening_stops(last: int) -> tuple[int, ...]:
    """Most of a run happens early, so start one step at a time and gather speed."""
    stops = [0]
    while stops[-1] < last:
        stride = next(each for each in (20, 10, 5, 2, 1) if stops[-1] >= 20 * each or each == 1)
        stops.append(min(stops[-1] + stride, last))
    return tuple(stops)


DELTAS = log_stops(0.05, 100)
