"""Dates and times as people write them, as seconds since 1970 (UTC).

Arrow splits the text and NumPy knows the calendar. Arrow's own strptime turns 31 February into
March, and pandas' holds the GIL for a whole column.
"""

from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lossviz.checks import Floats
from lossviz.tables.ambiguity import AmbiguousError, DateOrder
from lossviz.tables.grid import Mask, matches

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
NAME = rf"(?:{'|'.join(MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|o?ber)?"
GAP = r"(?:st|nd|rd|th)?[-/., ]+"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DAY = (
    rf"{WEEKDAY}(?:\d\d\d\d[-/.](?:\d\d?|{NAME})[-/.]\d\d?|\d\d\d\d[-/]\d\d|\d\d?/\d\d\d\d"
    rf"|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?|{NAME}{GAP}\d\d\d\d"
    rf"|(?:\d\d?{GAP}{NAME}|{NAME}{GAP}\d\d?){GAP}\d\d(?:\d\d)?)"
)
CLOCK = (
    r"(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r"\pZ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?(?:(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?"
)


def is_date(cells: pa.Array) -> Mask:
    return matches(cells, rf"{DAY}(?:(?:t|,? +){CLOCK})?|{CLOCK}")


def to_seconds(name: str, cells: pa.Array, order: DateOrder | None) -> Floats:
    """NaN where a cell is no date. A time alone falls on 1 January 1970."""
    text = pc.ascii_lower(pc.if_else(is_date(cells), cells, "0/0/0"))
    # Each distinct day and each distinct time is read once.
    halves = pc.extract_regex(text, r"^(?P<day>[^:]*?)(?:(?:^|t|,? +)(?P<clock>\d\d?:.*))?$")
    days, clocks = (half.dictionary_encode() for half in halves.flatten())
    dmy, mdy = (reading[np.asarray(days.indices)] for reading in _days(days.dictionary))
    if not order:
        day_first = (np.isfinite(dmy) & np.isnan(mdy)).any()
        month_first = (np.isfinite(mdy) & np.isnan(dmy)).any()
        unsure = np.flatnonzero(abs(dmy - mdy) > 0)
        if unsure.size and day_first == month_first:
            at = unsure[0]
            choices = {"dmy": _in_words(dmy[at]), "mdy": _in_words(mdy[at])}
            raise AmbiguousError(name, cells[at].as_py(), "date_order", choices)
        order = "dmy" if day_first else "mdy"
    since_midnight = _clocks(clocks.dictionary)[np.asarray(clocks.indices)]
    return np.asarray((dmy if order == "dmy" else mdy) * 86400 + since_midnight)


def _days(text: pa.Array) -> tuple[Floats, Floats]:
    """Days since 1970, read day first and month first. Most spellings give the same for both."""
    text = pc.if_else(pc.equal(text, ""), "1970-1-1", text)
    pattern = rf"^{WEEKDAY}(?P<a>\d+|[a-z]+){GAP}(?P<b>\d+|[a-z]+)(?:{GAP}(?P<c>\d+))?$"
    parts = pc.extract_regex(text, pattern).flatten()
    a, b, c = (_numbers(part) for part in parts)
    a_size, _, c_size = (np.asarray(pc.binary_length(part)) for part in parts)
    a_month, b_month = (_month_names(part) for part in parts[:2])
    a, b = a + a_month, b + b_month
    year = np.where(c_size == 2, c + np.where(c < 69, 2000, 1900), c)
    fixed = [(a_size == 4) & (a_month == 0), c_size == 0, a_month > 0, b_month > 0]
    dmy, mdy = _calendar(year, b, a), _calendar(year, a, b)
    readings = [_calendar(a, b, np.where(c_size, c, 1)), _calendar(b, a, np.ones_like(a)), mdy, dmy]
    return np.select(fixed, readings, dmy), np.select(fixed, readings, mdy)


def _calendar(year: Floats, month: Floats, day: Floats) -> Floats:
    months = ((year - 1970) * 12 + month - 1).astype(int).astype("datetime64[M]")
    dates = months.astype("datetime64[D]") + (day - 1).astype(int)
    real = (year >= 1) & (month >= 1) & (month <= 12) & (dates.astype("datetime64[M]") == months)
    return np.where(real, dates.astype(int), np.nan)


def _clocks(text: pa.Array) -> Floats:
    parts = pc.extract_regex(pc.if_else(pc.equal(text, ""), "0:00", text), f"^{CLOCK}$").flatten()
    hour, minute, second, _, zone, zone_minute = (_numbers(part) for part in parts)
    hour = np.select(
        [matches(parts[3], "am"), matches(parts[3], "pm")], [hour % 12, hour % 12 + 12], hour
    )
    offset = zone * 60 + np.copysign(zone_minute, zone)
    return np.asarray((hour * 60 + minute - offset) * 60 + second)


def _numbers(part: pa.Array) -> Floats:
    digits = pc.if_else(matches(part, "[a-z]*"), "0", pc.replace_substring(part, ",", "."))
    return np.asarray(digits.cast(pa.float64()))


def _month_names(part: pa.Array) -> Floats:
    index = pc.index_in(pc.utf8_slice_codeunits(part, 0, 3), pa.array(MONTHS))
    return np.asarray(index.fill_null(-1), float) + 1


def _in_words(days: float) -> str:
    date = datetime(1970, 1, 1) + timedelta(days)
    return f"{date.day} {date:%B %Y}"
