"""Calendar days as people write them. strptime reads them, once their order is known."""

import math
import re
from datetime import datetime
from itertools import pairwise

import numpy as np

from lossviz.checks import Floats
from lossviz.tables.ambiguity import AmbiguousError

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|o?ber)?"
QUARTERS = {"q1": "jan", "q2": "apr", "q3": "jul", "q4": "oct"}
GAP = r"(?:st|nd|rd|th)?[-/., ]+"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
# Each way to write a day, with what its parts mean. Some depend on the order.
FORMS: dict[str, str | dict[str, str]] = {
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)": "%Y %m %d",
    rf"(\d{{4}}){GAP}{MONTH}{GAP}(\d\d?)": "%Y %b %d",
    r"(\d{4})[-/m](\d\d)": "%Y %m",
    r"(\d\d?)/(\d{4})": "%m %Y",
    r"(\d{4})[- ]?(q\d)": "%Y %b",
    r"(q\d)[-/ ](\d{4})": "%b %Y",
    rf"(\d{{4}}){GAP}{MONTH}": "%Y %b",
    rf"{MONTH}{GAP}(\d{{4}})": "%b %Y",
    rf"(\d\d?){GAP}{MONTH}{GAP}(\d\d|\d{{4}})": "%d %b %Y",
    rf"{MONTH}{GAP}(\d\d?){GAP}(\d\d|\d{{4}})": "%b %d %Y",
    r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d\d|\d{4})": {
        "dmy": "%d %m %Y",
        "mdy": "%m %d %Y",
        "ymd": "%Y %m %d",
    },
    rf"{MONTH}{GAP}(\d\d?)": {"ymd": "%b %Y", "mdy": "%b %d"},
    rf"(\d\d?){GAP}{MONTH}": {"ymd": "%Y %b", "dmy": "%d %b"},
    MONTH: "%b",
}
DAY = f"{WEEKDAY}(?:{'|'.join(FORMS)})"
PATTERNS = {re.compile(WEEKDAY + form): meaning for form, meaning in FORMS.items()}
EPOCH = datetime(1970, 1, 1)
LATEST_YEAR = 2049  # Two digits never mean a later one.

Parts = dict[str, str]  # Such as {"%Y": "24", "%b": "jan"}.


def to_days(name: str, texts: list[str], order: str | None) -> tuple[Floats, str | None]:
    """Days since 1970, NaN where there is no such day, and the order, if it matters."""
    distinct = {text: index for index, text in enumerate(dict.fromkeys(texts))}
    found = [_match(text) for text in distinct]
    orders = dict.fromkeys(each for _, meant in found if isinstance(meant, dict) for each in meant)
    if order in orders or not orders:
        days, order = _read(found, order or ""), order if orders else None
    else:
        readings = {each: _read(found, each) for each in orders}
        days = readings[order := _settle(name, list(distinct), readings)]
    days = days[[distinct[text] for text in texts]]
    has_year = any("%Y" in _parts(*each, order or "") for each in found)
    return days if has_year else _through_new_years(days), order


def _match(text: str) -> tuple[list[str], str | dict[str, str]]:
    for pattern, meaning in PATTERNS.items():
        if match := pattern.fullmatch(text):
            return [QUARTERS.get(part, part) for part in match.groups()], meaning
    return [], ""


def _parts(parts: list[str], meaning: str | dict[str, str], order: str) -> Parts:
    codes = meaning if isinstance(meaning, str) else meaning.get(order, "")
    return dict(zip(codes.split(), parts, strict=False))


def _read(found: list[tuple[list[str], str | dict[str, str]]], order: str) -> Floats:
    every = [_parts(*each, order) for each in found]
    years = _centuries({parts["%Y"] for parts in every if len(parts.get("%Y", "")) == 2})
    days = []
    for parts in every:
        year = parts.get("%Y", "1970")
        whole = {**parts, "%Y": years.get(year, year)}
        try:
            moment = datetime.strptime(" ".join(whole.values()), " ".join(whole))
            days.append((moment - EPOCH).days if parts else math.nan)
        except ValueError:
            days.append(math.nan)
    return np.array(days, float)


def _centuries(short: set[str]) -> dict[str, str]:
    """Two-digit years go in the centuries that bring them closest together."""
    years = sorted(map(int, short))
    gaps = {a: b - a for a, b in pairwise([*years, *(each + 100 for each in years[:1])])}
    last = max(gaps, key=lambda year: gaps[year], default=0)
    latest = LATEST_YEAR - (LATEST_YEAR - last) % 100
    return {text: str(latest - (last - int(text)) % 100) for text in short}


def _settle(name: str, texts: list[str], readings: dict[str, Floats]) -> str:
    """The one order that reads every cell that any can. If there are several, or none, it asks."""
    if "ymd" in readings and len(readings) == 3 and not _may_start_with_year(texts, readings):
        del readings["ymd"]
    readable = np.isfinite(list(readings.values()))
    fitting = [o for o, ok in zip(readings, readable, strict=True) if (ok == readable.any(0)).all()]
    if len(fitting) == 2 and len(readings) == 2 and "ymd" in fitting and _is_monthly(texts):
        return "ymd"
    rivals = {order: readings[order] for order in fitting or readings}
    days = np.array(list(rivals.values()))
    differing = np.flatnonzero(np.fmax.reduce(days) > np.fmin.reduce(days))
    if not differing.size and not fitting:  # Some cells need one order, and some another.
        differing = np.flatnonzero(readable.any(0) & ~readable.all(0))
    if not differing.size:
        return next(iter(rivals))
    at = differing[0]
    choices = {order: _in_words(each[at]) for order, each in rivals.items()}
    raise AmbiguousError(f"In column {name!r}, {texts[at]}", "date_order", choices)


def _may_start_with_year(texts: list[str], readings: dict[str, Floats]) -> bool:
    """25-03-01 often does. 14/03/25 hardly ever does, unless that brings the days together."""

    def span(days: Floats) -> float:
        return np.fmax.reduce(days) - np.fmin.reduce(days)

    if np.isnan(readings["ymd"]).all():
        return False
    usual = np.fmin(span(readings["dmy"]), span(readings["mdy"]))
    return any("-" in text for text in texts) or not usual <= span(readings["ymd"])


def _is_monthly(texts: list[str]) -> bool:
    """In Jan-24, Feb-24 the number is a year. In Jan-24, Jan-25 it may be a day."""
    numbers = [re.sub(r"\D", "", text) for text in texts if text]
    return sum(a == b for a, b in pairwise(numbers)) > (len(numbers) - 1) / 2


def _through_new_years(days: Floats) -> Floats:
    """With no year, days fall in 1970, and a January straight after a December in the next."""
    steps = np.diff(days[known := np.isfinite(days)], prepend=0)
    if ((steps >= 0) | (steps < -270)).all():
        years = np.cumsum(steps < 0).astype("datetime64[Y]")
        days[known] += years.astype("datetime64[D]").astype(float)
    return days


def _in_words(days: float) -> str:
    if math.isnan(days):
        return "no date"
    date = datetime.fromordinal(EPOCH.toordinal() + int(days))
    return f"{date.day} {date:%B %Y}"
