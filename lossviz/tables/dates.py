"""A column of dates, times or durations, as seconds."""

import math
import re
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from lossviz.checks import Floats
from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.calendar_dates import DAY, to_days

HOUR = 3600
ZONES = {
    **{"z": 0, "utc": 0, "gmt": 0, "wet": 0, "bst": 1, "west": 1, "cet": 1, "cest": 2},
    **{"eet": 2, "eest": 3, "jst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
}
CLOCK = re.compile(
    r"(\d{1,6}):(\d\d)(?::(\d\d))?([.,]\d+)?\s?(?:([ap])\.?m\.?)?"
    rf" ?({'|'.join(ZONES)})?(?: ?([-+])(\d\d?):?(\d\d)?)?"
)
DATE = re.compile(rf"{DAY}(?:(?:t|,? +){CLOCK.pattern})?|{CLOCK.pattern}")
DAY_AND_CLOCK = re.compile(r"([^:]*?)(?:(?:^|t|,? +)(\d+:.*))?", re.S)
ISO = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?\n)+")
MINUTES_FIRST = re.compile(r"(?<![:\w])m(?:m|in)?:s(?:s|ec)?\b", re.I)
HOURS_FIRST = re.compile(r"\bh[hr]?:m", re.I)
STOPWATCH_NAME = re.compile(r"lap|pace|split|duration|\bmin", re.I)
SECONDS = re.compile(r"\d+(?:[.,]\d+)?(?:e0)?")

Form = Literal["date", "day of the year", "time of day", "duration"]


class Values(NamedTuple):
    """A column as numbers, NaN where there is none. Dates are seconds since 1970 in UTC."""

    numbers: Floats
    form: Form | None = None  # None for plain numbers.
    date_order: str | None = None  # If it mattered.
    zone: float | None = None  # The seconds by which the first that is named is ahead of UTC.
    decimal: str | None = None


def is_date(cell: str) -> bool:
    return bool(DATE.fullmatch(cell.lower()))


def to_dates(name: str, cells: list[str], order: str | None) -> Values:
    if ISO.fullmatch("\n".join(cells) + "\n"):
        with suppress(ValueError):  # Long files are mostly like this, and NumPy is much quicker.
            return Values(np.array(cells, "datetime64[us]").astype(float) / 1e6, "date")
    halves = (DAY_AND_CLOCK.fullmatch(cell.lower()) for cell in cells)
    day_texts, clock_texts = zip(*(h.groups("") if h else ("", "") for h in halves), strict=True)
    days, order, has_years = to_days(name, list(day_texts), order)
    clocks, offsets, zone = _clocks([text or "0:00" for text in clock_texts], HOUR)
    clocks[clocks > 24 * HOUR] = np.nan
    form: Form = "date" if has_years else "day of the year"
    return Values(24 * HOUR * days + clocks - offsets, form, order, zone)


def to_clocks(name: str, cells: list[str], clock: str | None, is_x: bool) -> Values:
    texts = [cell.lower() for cell in cells]
    unit = _leading_unit(name, texts, clock, is_x)
    clocks, offsets, zone = _clocks(texts, unit)
    is_duration = unit != HOUR or (clocks > 24 * HOUR).any()
    return Values(clocks - offsets, "duration" if is_duration else "time of day", zone=zone)


def _clocks(texts: list[str], unit: int) -> tuple[Floats, Floats, float | None]:
    """Their seconds, their zones' offsets, and the first zone, which serves those with none."""
    read = {text: _clock(text, unit) for text in dict.fromkeys(texts)}
    clocks, zones = np.array([read[text] for text in texts]).T
    zone = next(iter(zones[np.isfinite(zones)].tolist()), None)
    return clocks, np.where(np.isfinite(zones), zones, zone or 0), zone


def _leading_unit(name: str, cells: list[str], answer: str | None, is_x: bool) -> int:
    """The seconds that a stands for in a:b, which are the same all the way down a column."""
    text = "\n".join(dict.fromkeys(cells))
    if MINUTES_FIRST.search(name) or re.search(r"^\d+:\d\d[.,]\d+$", text, re.M):
        return 60  # 1:23.45 is a stopwatch's.
    short = re.findall(r"^\d+:\d\d$", text, re.M)
    if not short or HOURS_FIRST.search(name) or re.search(r":\d\d ?[ap]\.?m", text):
        return HOUR
    if answer:
        return HOUR if answer == "h:mm" else 60
    # 14:30 is a time of day, and so is 9:00 in an x that moves forward. 1:25 may well be a lap.
    pairs = [tuple(map(int, each.split(":"))) for each in short]
    is_clock_like = any(len(each) == 5 for each in short) or (is_x and pairs == sorted(pairs))
    is_mixed = re.search(rf":\d\d:|^{SECONDS.pattern}$", text, re.M)
    if is_clock_like and max(pairs) <= (24, 0) and not (is_mixed or STOPWATCH_NAME.search(name)):
        return HOUR
    choices = {"h:mm": "{} h {} min".format(*pairs[0]), "m:ss": "{} min {} s".format(*pairs[0])}
    raise AmbiguousError(f"In column {name!r}, {short[0]}", "clock", choices)


def through_midnight(seconds: Floats) -> Floats:
    """Times of day that move on in small steps are a log, in which 00:00 comes after 23:30."""
    unwrapped = np.unwrap(seconds, period=24 * HOUR)
    return unwrapped if (np.abs(np.diff(unwrapped)) <= 6 * HOUR).all() else seconds


def _clock(text: str, unit: int) -> tuple[float, float]:
    """Its seconds, and its zone's, each NaN if there are none. `unit` is that of a in a:b."""
    if unit == 60 and SECONDS.fullmatch(text):  # Under a minute, a stopwatch shows no colon.
        return float(text.replace(",", ".")), math.nan
    match = CLOCK.fullmatch(text)
    if not match:
        return math.nan, math.nan
    first, second, third, fraction, am_pm, zone, sign, hours, minutes = match.groups("")
    if third or am_pm:
        unit = HOUR
    if int(second) > 59 or int(third or 0) > 60 or (fraction and not third and unit == HOUR):
        return math.nan, math.nan
    lead = int(first) % 12 + {"a": 0, "p": 12}[am_pm] if am_pm else int(first)
    seconds = lead * unit + int(second) * unit / 60 + int(third or 0) + float(f"0.{fraction[1:]}")
    if not zone and not sign:
        return seconds, math.nan
    offset = HOUR * int(hours or 0) + 60 * int(minutes or 0)
    return seconds, HOUR * ZONES.get(zone, 0) + (-offset if sign == "-" else offset)
