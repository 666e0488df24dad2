"""Names each column, decides what it holds, and suggests two to plot."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise

from lossviz.tables.cells import Kind, is_value, kind, usual_kind
from lossviz.tables.grid import Grid, spread
from lossviz.tables.header import YEAR
from lossviz.tables.workbook_marks import UNSAVED

COUNTER = re.compile(
    r"(.*[ _.])?id|(?-i:.*[a-z]I[Dd])|index|idx|obs|(s\.? ?)?n[or]\.?|#|unnamed: \d+|\.\.\.\d+"
    r"|row[ _.]?(names?|number|num|no|id)?",
    re.I,
).fullmatch
STEP = re.compile(r"(.*[ _/])?(step|epoch|iter(ation)?)", re.I).fullmatch
STAMP = re.compile(r"(wall|unix|relative)[ _]?time.*|_?time_?stamp", re.I).fullmatch
CALENDAR = re.compile(r"(year|yr|yyyy)|(month|mon?|mm)|(day|dy|dd)", re.I).fullmatch
TIME_OF_DAY = re.compile(r"(time|(uhr)?zeit|hour|clock)( ?\(.*)?|column \d+", re.I).fullmatch
DECIMAL_DATE = re.compile(r"dec(imal)?[ _.]?(date|year)|decimal", re.I).fullmatch
COMPACT_DATE = re.compile(r"((?:1[89]|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?")
DOTTED_MONTH = re.compile(r"(0[1-9]|1[0-2])\.((?:19|20)\d\d)")
TWO_YEARS = re.compile(r"(\d{4}) ?[-–/] ?(?:\d\d)?(\d\d)")
STOPWATCH = re.compile(r"\d:\d\d|\d+:\d\d[.,]\d+").fullmatch  # As 1:02 follows 58 and 59.
NO_TIME_OF_DAY = re.compile(r"(2[5-9]|[3-9]\d|[1-9]\d\d+):|\d+:\d\d[.,]\d").match  # 25:10, 1:23.4
SERIAL_DATE = re.compile(r"[2-5]\d{4}([.,]\d+)?(e0)?").fullmatch  # From 1954 to 2064.
TEXT, EMPTY = "it holds text", "it is empty"


def name_key(name: str) -> str:
    """Names match whatever their case, spacing and way of storing accents."""
    return unicodedata.normalize("NFC", " ".join(str(name).split())).casefold()


@dataclass(frozen=True)
class Column:
    name: str
    indices: tuple[int, ...]  # Several, if it joins a date to its time, or a year to its month.
    kind: Kind
    refusal: str = ""  # Why it is not on offer, if it is not.
    joint: str = " "
    respell: Callable[[str], str] | None = None  # If only the whole column shows what cells mean.
    is_serial: bool = False  # Dates as a spreadsheet counts them, such as 45322.
    is_clock: bool = False  # Times with no date.
    is_constant: bool = False
    is_aside: bool = False  # A row's number or a note in the margin, and so no reading.

    def cells(self, grid: Grid, rows: list[int]) -> list[str]:
        cells, *more = (grid.column(index, rows) for index in self.indices)
        if self.respell:
            cells = list(map(self.respell, cells))
        for parts in more:
            digits = 2 * (self.joint == "-")
            pairs = zip(cells, parts, strict=True)
            cells = [a + self.joint + b.zfill(digits) if a and b else "" for a, b in pairs]
        return cells


def _compact_date(cell: str) -> str:
    match = COMPACT_DATE.fullmatch(cell)
    return "-".join(filter(None, match.groups())) if match else cell


@lru_cache(maxsize=1024)
def _serial_date(cell: str) -> str:
    if not SERIAL_DATE(cell):
        return cell
    moment = datetime(1899, 12, 30) + timedelta(days=float(cell.replace(",", ".")))
    return str(moment).removesuffix(" 00:00:00")


def _dotted_month(cell: str) -> str:
    return DOTTED_MONTH.sub(r"\2-\1", cell)


def _season(cell: str) -> str:
    """The year in which one such as 2005-06 begins, or nothing if the cell is no season."""
    match = TWO_YEARS.fullmatch(cell)
    return match[1] if match and (int(match[1]) + 1) % 100 == int(match[2]) else ""


def find_columns(grid: Grid, rows: list[int], labels: list[str]) -> list[Column]:
    columns: list[Column] = []
    sample = sorted({*rows[:20], *spread(rows)})  # Even steps alone may keep time with a cycle.
    for index, label in enumerate(labels):
        cells = [cell for cell in grid.column(index, sample) if kind(cell) != "missing"]
        cells = cells or [cell for cell in grid.column(index, rows) if kind(cell) != "missing"]
        if label or cells:
            name = _unique(label or f"column {len(columns) + 1}", columns)
            column = _column(name, index, cells[:1000])
            is_unnamed = not label and any(labels)
            is_index = COUNTER(label) or (is_unnamed and not columns and _are_row_numbers(cells))
            is_note = is_unnamed and bool(columns) and len(cells) < len(sample)
            is_aside = bool(is_index or is_note) and column.kind == "number"
            columns.append(replace(column, is_constant=len(set(cells)) == 1, is_aside=is_aside))
    for joined in _with_time(grid, sample, columns), _year_month_day(columns):
        if joined and usual_kind(joined.cells(grid, sample)) == "date":
            columns.append(replace(joined, name=_unique(joined.name, columns)))
    return columns


def _are_row_numbers(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and not all(map(YEAR.fullmatch, cells))


def _unique(label: str, columns: list[Column]) -> str:
    keys, name, copy = {name_key(column.name) for column in columns}, label, 1
    while name_key(name) in keys:
        copy += 1
        name = f"{label} ({copy})"
    return name


def _column(name: str, index: int, cells: list[str]) -> Column:
    column = Column(name, (index,), usual_kind(cells))
    values = [cell for cell in cells if is_value(cell)]
    pairs = set(filter(TWO_YEARS.fullmatch, cells))
    if len(pairs) > max(len(set(cells)) / 2, 1):
        others = sorted(cell for cell in pairs if not _season(cell))
        if not others:
            return replace(column, kind="number", respell=_season)
        if 2 * len(others) < len(pairs) or any(int(cell[-2:]) > 12 for cell in pairs):
            return replace(column, refusal="its cells are neither all months nor all seasons")
    if column.kind == "date" or (column.kind == "number" and any(map(STOPWATCH, values))):
        are_clocks = [bool(re.match(r"\d+:", cell)) for cell in values if kind(cell) == "date"]
        return replace(column, kind="date", is_clock=2 * sum(are_clocks) > len(are_clocks))
    if column.kind != "number":
        return replace(column, refusal=_refusal(cells))
    if all(map(DOTTED_MONTH.fullmatch, values)) and min(values).startswith("0"):
        return replace(column, kind="date", respell=_dotted_month)
    is_named_so = re.search("dat[eu]|day|month|time|yyyy", name, re.I)
    is_unmistakable = len(set(values)) >= 5 and len(values[0]) == 8
    if (is_named_so or is_unmistakable) and all(map(COMPACT_DATE.fullmatch, values)):
        return replace(column, kind="date", respell=_compact_date)
    if name_key(name) in ("date", "datum") and all(map(SERIAL_DATE, values)):
        return replace(column, kind="date", respell=_serial_date, is_serial=True)
    return column


def _refusal(cells: list[str]) -> str:
    if UNSAVED in cells:
        return "its formulas have no saved values: open the workbook, and save it again"
    unread = [cell for cell in cells if not is_value(cell) and re.match(r"[<>≤≥~≈=+-]* ?\d", cell)]
    if 2 * (len(unread) + sum(map(is_value, cells))) > len(cells) and unread:
        return f"most of its cells are not plain numbers, such as {unread[0][:30]}"
    return TEXT if cells else EMPTY


def _with_time(grid: Grid, rows: list[int], columns: list[Column]) -> Column | None:
    """A date, and the time of day beside it. A name such as "finish time" marks a reading."""
    if sum(map(_is_reading, columns)) < 2:  # The time is then all that there is to plot.
        return None
    for day, clock in pairwise(columns):
        is_day = day.kind == "date" and not day.is_clock
        if is_day and clock.is_clock and (TIME_OF_DAY(clock.name) or day.name == "column 1"):
            if any(map(NO_TIME_OF_DAY, clock.cells(grid, rows))):
                return None
            name = f"{day.name} and {clock.name}"
            is_constant = day.is_constant and clock.is_constant
            indices = day.indices + clock.indices
            return replace(
                day, name=name, indices=indices, is_constant=is_constant, is_serial=False
            )
    return None


def _year_month_day(columns: list[Column]) -> Column | None:
    found = {m.lastindex: c for c in columns if not c.refusal and (m := CALENDAR(c.name))}
    if 1 not in found or 2 not in found:
        return None
    parts = [found[part] for part in (1, 2, 3) if part in found]
    name, indices = "-".join(c.name for c in parts), tuple(c.indices[0] for c in parts)
    return Column(name, indices, "date", joint="-", is_constant=all(c.is_constant for c in parts))


def suggest(columns: list[Column]) -> tuple[Column | None, Column]:
    """x is what tells the time, or else the first column. y is the next that is a reading."""
    offered = [column for column in columns if not column.refusal]
    joined = [column for column in offered if len(column.indices) > 1]
    parts = {index for column in joined for index in column.indices}
    rest = [c for c in offered if c in joined or not parts.intersection(c.indices)]
    is_flat_y = len(columns) == 2 and columns[1].is_constant and columns[1].kind == "number"
    varying = [column for column in rest if is_flat_y or not column.is_constant]
    rest = varying if any(map(_is_reading, varying)) else rest
    useful = [column for column in rest if not column.is_aside]
    times = [column for column in useful if STEP(column.name) or DECIMAL_DATE(column.name)]
    times += [column for column in joined if column in useful]
    times += [column for column in useful if not _is_reading(column)]
    times += [column for column in useful if STAMP(column.name)]
    readings = [column for column in useful if column not in times]
    if times and readings:
        return times[0], readings[0]
    if len(readings) > 1:
        return readings[0], readings[1]
    y = (readings or [column for column in rest if _is_reading(column)] or offered)[-1]
    before = [column for column in rest if column.indices < y.indices or not _is_reading(column)]
    return next((column for column in times + before if column != y), None), y


def _is_reading(column: Column) -> bool:
    return column.kind == "number" or column.is_clock


def doubt(columns: list[Column], x: Column | None, y: Column) -> str:
    """Why the suggestion may not be what was meant, if it passes over a column."""
    refused = [column for column in columns if column.refusal]
    if x:
        refused = [c for c in refused if c.refusal != TEXT and c.indices < y.indices]
    return " ".join(f"“{c.name}” is not on offer: {c.refusal}." for c in refused[:3])
