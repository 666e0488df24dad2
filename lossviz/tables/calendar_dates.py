"""Calendar days as people write them. One order of day, month and year serves a whole column."""

import re
from itertools import compress, pairwise

import numpy as np

from lossviz.checks import Floats
from lossviz.tables.ambiguity import AmbiguousError

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|o?ber)?"
MONTHS = "January February March April May June July August September October November December"
NUMBERED = {name[:3].lower(): str(number) for number, name in enumerate(MONTHS.split(), start=1)}
NUMBERED |= {"q1": "1", "q2": "4", "q3": "7", "q4": "10"}
GAP = r"(?:st|nd|rd|th)?[-/., ]+"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
# Each way to write a day, with what its parts mean. Some depend on the order.
FORMS: dict[str, str | dict[str, str]] = {
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)": "ymd",
    rf"(\d{{4}}){GAP}{MONTH}{GAP}(\d\d?)": "ymd",
    r"(\d{4})[-/m](\d\d?)": "ym",
    r"(\d\d?)[-/](\d{4})": "my",
    r"(\d{4})[- ]?(q[1-4])": "ym",
    r"(q[1-4])[-/ ](\d{4})": "my",
    rf"(\d{{4}}){GAP}{MONTH}": "ym",
    rf"{MONTH}{GAP}(\d{{4}})": "my",
    rf"(\d\d?){GAP}{MONTH}{GAP}(\d\d|\d{{4}})": "dmy",
    rf"{MONTH}{GAP}(\d\d?){GAP}(\d\d|\d{{4}})": "mdy",
    r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d\d|\d{4})": {"dmy": "dmy", "mdy": "mdy", "ymd": "ymd"},
    rf"{MONTH}{GAP}(\d\d?)": {"mdy": "md", "ymd": "my"},
    rf"(\d\d?){GAP}{MONTH}": {"dmy": "dm", "ymd": "ym"},
    MONTH: "m",
}
DAY = f"{WEEKDAY}(?:{'|'.join(FORMS)})"
PATTERNS = {re.compile(WEEKDAY + form): meaning for form, meaning in FORMS.items()}
LATEST_YEAR = 2049  # Two digits never mean a later one.
# Dates are compared as the number yyyymmdd, in which a day with no year has the year 0.
YEAR = 10_000

Parsed = tuple[list[str], str | dict[str, str]]  # A text's parts, and what they mean.


def to_days(name: str, texts: list[str], order: str | None) -> tuple[Floats, str | None, bool]:
    """Days since 1970 or NaN; the order, if it matters; and whether the texts give years."""
    distinct = {text: index for index, text in enumerate(dict.fromkeys(texts))}
    found = [_match(text) for text in distinct]
    orders = dict.fromkeys(each for _, meant in found if isinstance(meant, dict) for each in meant)
    if order in orders or not orders:
        dates = _read(found, order or "")
    else:
        readings = {each: _read(found, each) for each in orders}
        order = _infer_order(name, list(distinct), readings)
        dates = readings[order]
    dates = dates[[distinct[text] for text in texts]]
    has_years = bool((dates > YEAR).any())
    known = dates > YEAR if has_years else np.isfinite(dates)
    days = np.full(len(dates), np.nan)
    days[known] = _since_1970(dates[known] if has_years else _with_years(dates[known]))
    return days, order if orders else None, has_years


def _match(text: str) -> Parsed:
    for pattern, meaning in PATTERNS.items():
        match = pattern.fullmatch(text)
        if match:
            return [NUMBERED.get(part, part) for part in match.groups()], meaning
    return [], ""


def _read(found: list[Parsed], order: str) -> Floats:
    """NaN where a part is out of range. 31 April is not: a slip must not rule an order out."""
    every = []
    for parts, meaning in found:
        if isinstance(meaning, dict):
            meaning = meaning.get(order) or next(iter(meaning.values()))
        every.append(dict(zip(meaning, parts, strict=True)))
    years = _centuries({each["y"] for each in every if len(each.get("y", "")) == 2})
    dates = []
    for each in every:
        year = each.get("y", "0000")
        month, day = int(each.get("m", 0)), int(each.get("d", 1))
        is_in_range = len(year) > 1 and 1 <= month <= 12 and 1 <= day <= 31
        dates.append(int(years.get(year, year)) * YEAR + month * 100 + day if is_in_range else None)
    return np.array(dates, float)


def _centuries(short: set[str]) -> dict[str, str]:
    """Two-digit years go in the centuries that bring them closest together."""
    years = sorted(map(int, short))
    gaps = {a: b - a for a, b in pairwise([*years, *(each + 100 for each in years[:1])])}
    last = max(gaps, key=lambda year: gaps[year], default=0)
    latest = LATEST_YEAR - (LATEST_YEAR - last) % 100
    return {text: str(latest - (last - int(text)) % 100) for text in short}


def _infer_order(name: str, texts: list[str], readings: dict[str, Floats]) -> str:
    """The one order that reads every cell that any can. If there are several, or none, it asks."""
    if len(readings) == 3 and not _may_start_with_year(texts, readings):
        del readings["ymd"]
    readable = np.isfinite(np.array([*readings.values()]))
    fitting = list(compress(readings, (readable == readable.any(axis=0)).all(axis=1)))
    if "ymd" in fitting and _is_monthly(texts):
        return "ymd"
    rivals = {order: readings[order] for order in fitting or readings}
    dates = np.array(list(rivals.values()))
    differing = np.flatnonzero(np.fmax.reduce(dates) > np.fmin.reduce(dates))
    if not differing.size and not fitting:  # Some cells need one order, and some another.
        differing = np.flatnonzero(readable.any(axis=0) & ~readable.all(axis=0))
    if not differing.size:
        return next(iter(rivals))
    at = differing[0]
    choices = {order: _in_words(each[at]) for order, each in rivals.items()}
    raise AmbiguousError(f"In column {name!r}, {texts[at]}", "date_order", choices)


def _may_start_with_year(texts: list[str], readings: dict[str, Floats]) -> bool:
    """25-03-01 often does. 14/03/25 hardly ever does, unless that brings the days together."""

    def span(dates: Floats) -> float:
        return float(np.fmax.reduce(dates) - np.fmin.reduce(dates))

    if np.isnan(readings["ymd"]).all():
        return False
    usual = np.fmin(span(readings["dmy"]), span(readings["mdy"]))
    return any("-" in text for text in texts) or not usual <= span(readings["ymd"])


def _is_monthly(texts: list[str]) -> bool:
    """Jan-24, Feb-24 is how a spreadsheet writes months. In Jan-24, Jan-25 they may be days."""
    numbers = re.findall(rf"^{MONTH}[-/](\d\d)$", "\n".join(texts), re.M)
    return sum(a == b for (_, a), (_, b) in pairwise(numbers)) > max(len(numbers) - 1, 0) / 2


def _with_years(dates: Floats) -> Floats:
    """From 1970, or around the leap day of 1972. A January straight after autumn is a new year."""
    steps = np.diff(dates, prepend=0)
    is_in_order = ((steps >= 0) | (steps < -850)).all()  # In mmdd: over 8½ months back.
    years = np.cumsum(steps < 0) if is_in_order else np.zeros(len(dates))
    leap_years = years[dates == 229]  # 29 February.
    first = 1972 - leap_years[0] if leap_years.size else 1970
    return (first + years) * YEAR + dates


def _since_1970(dates: Floats) -> Floats:
    """NaN for a day that its month does not have."""
    whole = dates.astype(np.int64)
    months = (12 * (whole // YEAR - 1970) + whole // 100 % 100 - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (whole % 100 - 1).astype("timedelta64[D]")
    return np.where(days.astype("datetime64[M]") == months, days.astype(float), np.nan)


def _in_words(date: float) -> str:
    if np.isnan(date):
        return "no date"
    year, rest = divmod(int(date), YEAR)
    return f"{rest % 100} {MONTHS.split()[rest // 100 - 1]} {year or ''}".strip()
