"""Where an axis is marked, and with what."""

import math

import numpy as np

from lossviz.scene.plot import Axis
from lossviz.scene.text import number

MOST = 8  # The panel leaves some out if it is short of room.
DAY = 86400
# Each is a unit of NumPy's, its length in seconds, and the numbers of it that make a round step.
CALENDAR = (
    ("s", 1, (1, 2, 5, 15, 30)),
    ("m", 60, (1, 2, 5, 15, 30)),
    ("h", 3600, (1, 3, 6, 12)),
    ("D", DAY, (1, 2, 5, 10)),
    ("M", 30.4 * DAY, (1, 3, 6)),
    ("Y", 365.25 * DAY, (1, 2, 5, 10, 20, 50, 100, 200, 500, 2000)),
)

Ticks = dict[float, str]


def ticks(axis: Axis) -> Ticks:
    if axis.ticks is not None:
        return {value: number(value) for value in axis.ticks}
    if axis.log:
        first, last = math.ceil(math.log10(axis.low)), math.floor(math.log10(axis.high))
        return {10.0**k: number(10.0**k) for k in range(first, last + 1, (last - first) // 5 + 1)}
    return _dates(axis.low, axis.high) if axis.dates else _round_numbers(axis.low, axis.high)


def _round_numbers(low: float, high: float) -> Ticks:
    power = 10.0 ** math.floor(math.log10((high - low) / MOST))
    step = next(each * power for each in (1, 2, 5, 10, 20) if (high - low) / each / power <= MOST)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return {count * step: _label(count * step, step).replace("-", "−") for count in counts}


def _label(value: float, step: float) -> str:
    if not value:
        return "0"
    if not 1e-4 <= step < 1e12:
        digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(step)) + 1
        return f"{value:.{max(digits, 1)}g}".replace("+", "")
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if step >= 2 * size or step >= size / 10 > 100:
            return str(round(value / size, 1)).removesuffix(".0") + suffix
    return str(round(value, 4)).removesuffix(".0")


def _dates(low: float, high: float) -> Ticks:
    steps = [(unit, length, count) for unit, length, counts in CALENDAR for count in counts]
    unit, _, count = next((s for s in steps if (high - low) / s[1] / s[2] <= MOST), steps[-1])
    ends = np.array([low, high]).astype("datetime64[s]").astype(f"datetime64[{unit}]")
    moments = np.arange(ends[0], ends[1] + 1)
    moments = moments[(moments.astype(int) + 1970 * (unit == "Y")) % count == 0]
    labels = np.datetime_as_string(moments.astype("datetime64[m]") if unit == "h" else moments)
    is_time_of_day = max(-low, high) < 2 * DAY  # Those fall on 1 January 1970.
    return {
        seconds: label[11:] or "00:00" if is_time_of_day else label.replace("T", " ")
        for seconds, label in zip(
            moments.astype("datetime64[s]").astype(float).tolist(), labels.tolist(), strict=True
        )
        if low <= seconds <= high
    }
