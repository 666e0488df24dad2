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

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

Ticks = dict[float, str]


def ticks(axis: Axis) -> Ticks:
    if axis.ticks is not None:
        return {value: number(value) for value in axis.ticks}
    if axis.log:
        first = math.ceil(math.log10(axis.low))
        last = math.floor(math.log10(axis.high))
        return {10.0**k: number(10.0**k) for k in range(first, last + 1, (last - first) // 5 + 1)}
    if axis.time:
        return _dates(axis.low, axis.high, axis.time)
    return _round_numbers(axis.low, axis.high)


def without_year(text: str) -> str:
    """1970-03-14T09:00 is 14 Mar 09:00."""
    return f"{int(text[8:10])} {MONTHS[int(text[5:7]) - 1]} {text[11:]}".strip()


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


def _dates(low: float, high: float, form: str) -> Ticks:
    steps = [(unit, length, count) for unit, length, counts in CALENDAR for count in counts]
    unit, _, count = next((s for s in steps if (high - low) / s[1] / s[2] <= MOST), steps[-1])
    kind = f"datetime64[{unit}]"
    first, last = np.array([low, high]).astype("datetime64[s]").astype(kind).astype(int).tolist()
    moments = np.arange(first, last + 1).astype(kind)
    moments = moments[(moments.astype(int) + 1970 * (unit == "Y")) % count == 0]
    found = {}
    for moment in moments:
        seconds = float(moment.astype("datetime64[s]").astype(float))
        if not low <= seconds <= high:
            continue
        full = str(moment.astype("datetime64[s]" if unit == "s" else "datetime64[m]"))
        has_time = unit in "smh"
        if form == "time of day":
            # Over more than a day, the same time comes round again.
            day = f"day {seconds // DAY + 1:.0f}, " if high - low > 1.25 * DAY else ""
            found[seconds] = day + full[11:]
        elif form == "day of the year":
            found[seconds] = without_year(full if has_time else full[:10])
        else:
            found[seconds] = full.replace("T", " ") if has_time else str(moment)
    return found
