"""Names each column, decides what it holds, and suggests two to plot."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache, partial
from itertools import chain, count, pairwise

from lossviz.tables.cells import Kind, is_value, kind, usual_kind
from lossviz.tables.grid import Grid, sampled
from lossviz.tables.header import YEAR
from lossviz.tables.sheet_xml import UNSAVED

IS_ID = re.compile(
    r"(.*[ _.])?id|(?-i:.*[a-z]I[Dd])|index|idx|obs|(s\.? ?)?n[or]\.?|#|unnamed: \d+|\.\.\.\d+"
    r"|row[ _.]?(names?|number|num|no|id)?",
    re.I,
).fullmatch
IS_STEP = re.compile(r"(.*[ _/])?(step|epoch|iter(ation)?)", re.I).fullmatch
IS_TIMESTAMP = re.compile(r"(wall|unix|relative)[ _]?time.*|_?time_?stamp", re.I).fullmatch
NAMES_A_TIME = re.compile(r"(time|(uhr)?zeit|hour|clock)( ?\(.*)?|column \d+", re.I).fullmatch
IS_DECIMAL_DATE = re.compile(r"dec(imal)?[ _.]?(date|year)|decimal", re.I).fullmatch
COMPACT_DATE = re.compile(r"((?:1[89]|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?")
DOTTED_MONTH = re.compile(r"(0[1-9]|1[0-2])\.((?:19|20)\d\d)")
TWO_YEARS = re.compile(r"(\d{4}) ?[-–/] ?(?:\d\d)?(\d\d)")
IS_STOPWATCH = re.compile(r"\d:\d\d|\d+:\d\d[.,]\d+").fullmatch  # As 1:02 follows 58 and 59.
IS_DURATION = re.compile(r"(2[5-9]|[3-9]\d|[1-9]\d\d+):|\d+:\d\d[.,]\d").match  # 25:10, 1:23.4
IS_SERIAL_DATE = re.compile(r"[2-5]\d{4}([.,]\d+)?(e0)?").fullmatch  # From 1954 to 2064.
TEXT = "it holds text"
EMPTY = "it is empty"


def name_key(name: str) -> str:
    """Names match whatever their case, spacing and way of storing accents."""
    return unicodedata.normalize("NFC", " ".join(str(name).split())).casefold()


@dataclass(frozen=True)
class Column:
    name: str
    indices: tuple[int, ...]  # Several, if it joins a date to its time, or a year to its month.
    kind: Kind
    refusal: str = ""  # Why it is not on offer, if it is not.
    respell: Callable[[str], str] | None = None  # If only the whole column shows what cells mean.
    joint: str = " "  # Between the cells that it joins.
    is_serial: bool = False  # Dates as a spreadsheet counts them, such as 45322.
    is_clock: bool = False  # Times with no date.
    is_constant: bool = False
    is_aside: bool = False  # A row's number or a note in the margin, and so no reading.

    @property
    def is_reading(self) -> bool:
        return self.kind == "number" or self.is_clock

    def cells(self, grid: Grid, rows: list[int]) -> list[str]:
        cells, *more = (grid.column(index, rows) for index in self.indices)
        if self.respell:
            cells = list(map(self.respell, cells))
        digits = 2 if self.joint == "-" else 0  # As in 2025-03.
        for parts in more:
            pairs = zip(cells, parts, strict=True)
            cells = [a + self.joint + b.zfill(digits) if a and b else "" for a, b in pairs]
        return cells


def _compact_date(cell: str) -> str:
    match = COMPACT_DATE.fullmatch(cell)
    return "-".join(filter(None, match.groups())) if match else cell


@lru_cache(maxsize=1024)
def _serial_date(cell: str) -> str:
    if not IS_SERIAL_DATE(cell):
        return cell
    moment = datetime(1899, 12, 30) + timedelta(days=float(cell.replace(",", ".")))
    return str(moment).removesuffix(" 00:00:00")


def _season(cell: str) -> str:
    """The year in which one such as 2005-06 begins, or nothing if the cell is no season."""
    match = TWO_YEARS.fullmatch(cell)
    return match[1] if match and (int(match[1]) + 1) % 100 == int(match[2]) else ""


def find_columns(grid: Grid, rows: list[int], labels: list[str]) -> list[Column]:
    columns: list[Column] = []
    sample = sorted({*rows[:20], *sampled(rows)})  # Even steps alone may keep time with a cycle.
    for index, label in enumerate(labels):
        cells = [cell for cell in grid.column(index, sample) if kind(cell) != "missing"]
        cells = cells or [cell for cell in grid.column(index, rows) if kind(cell) != "missing"]
        if label or cells:
            name = _unique(label or f"column {len(columns) + 1}", columns)
            column = _column(name, index, cells[:1000])
            is_unnamed = not label and any(labels)
            is_index = IS_ID(label) or (is_unnamed and not columns and _are_row_numbers(cells))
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
    taken = {name_key(column.name) for column in columns}
    names = chain([label], (f"{label} ({copy})" for copy in count(2)))
    return next(name for name in names if name_key(name) not in taken)


def _column(name: str, index: int, cells: list[str]) -> Column:
    column = Column(name, (index,), usual_kind(cells))
    values = [cell for cell in cells if is_value(cell)]
    pairs = set(filter(TWO_YEARS.fullmatch, cells))
    if len(pairs) > max(len(set(cells)) / 2, 1):
        others = sorted(cell for cell in pairs if not _season(cell))
        if not others:
            return replace(column, kind="number", respell=_season)
        if len(others) < len(pairs) / 2 or any(int(cell[-2:]) > 12 for cell in pairs):
            return replace(column, refusal="its cells are neither all months nor all seasons")
    if column.kind == "date" or (column.kind == "number" and any(map(IS_STOPWATCH, values))):
        are_clocks = [bool(re.match(r"\d+:", cell)) for cell in values if kind(cell) == "date"]
        return replace(column, kind="date", is_clock=sum(are_clocks) > len(are_clocks) / 2)
    if column.kind != "number":
        return replace(column, refusal=_refusal(cells))
    if all(map(DOTTED_MONTH.fullmatch, values)) and min(values).startswith("0"):
        return replace(column, kind="date", respell=partial(DOTTED_MONTH.sub, r"\2-\1"))
    is_named_so = re.search("dat[eu]|day|month|time|yyyy", name, re.I)
    is_unmistakable = len(set(values)) >= 5 and len(values[0]) == 8
    if (is_named_so or is_unmistakable) and all(map(COMPACT_DATE.fullmatch, values)):
        return replace(column, kind="date", respell=_compact_date)
    if name_key(name) in ("date", "datum") and all(map(IS_SERIAL_DATE, values)):
        return replace(column, kind="date", respell=_serial_date, is_serial=True)
    return column


def _refusal(cells: list[str]) -> str:
    if UNSAVED in cells:
        return "its formulas have no saved values: open the workbook, and save it again"
    unread = [cell for cell in cells if not is_value(cell) and re.match(r"[<>≤≥~≈=+-]* ?\d", cell)]
    if unread and len(unread) + sum(map(is_value, cells)) > len(cells) / 2:
        return f"most of its cells are not plain numbers, such as {unread[0][:30]}"
    return TEXT if cells else EMPTY


def _with_time(grid: Grid, rows: list[int], columns: list[Column]) -> Column | None:
    """A date, and the time of day beside it. A name such as "finish time" marks a reading."""
    if sum(column.is_reading for column in columns) < 2:  # The time is then all there is to plot.
        return None
    for day, clock in pairwise(columns):
        is_day = day.kind == "date" and not day.is_clock
        if is_day and clock.is_clock and (NAMES_A_TIME(clock.name) or day.name == "column 1"):
            if any(map(IS_DURATION, clock.cells(grid, rows))):
                return None
            name = f"{day.name} and {clock.name}"
            is_constant = day.is_constant and clock.is_constant
            indices = day.indices + clock.indices
            return Column(name, indices, "date", day.refusal, day.respell, is_constant=is_constant)
    return None


def _year_month_day(columns: list[Column]) -> Column | None:
    offered = [column for column in columns if not column.refusal]
    years, months, days = (
        [column for column in offered if re.fullmatch(names, column.name, re.I)]
        for names in ("year|yr|yyyy", "month|mon?|mm", "day|dy|dd")
    )
    if not years or not months:
        return None
    parts = years[-1:] + months[-1:] + days[-1:]
    name = "-".join(part.name for part in parts)
    indices = tuple(part.indices[0] for part in parts)
    return Column(name, indices, "date", joint="-", is_constant=all(c.is_constant for c in parts))


def suggest(columns: list[Column]) -> tuple[Column | None, Column]:
    """x is what tells the time, or else the first column. y is the next that is a reading."""
    offered = [column for column in columns if not column.refusal]
    joined = [column for column in offered if len(column.indices) > 1]
    parts = {index for column in joined for index in column.indices}
    rest = [c for c in offered if c in joined or not parts.intersection(c.indices)]
    is_flat_y = len(columns) == 2 and columns[1].is_constant and columns[1].kind == "number"
    varying = [column for column in rest if is_flat_y or not column.is_constant]
    rest = varying if any(column.is_reading for column in varying) else rest
    useful = [column for column in rest if not column.is_aside]
    times = [column for column in useful if IS_STEP(column.name) or IS_DECIMAL_DATE(column.name)]
    times += [column for column in joined if column in useful]
    times += [column for column in useful if not column.is_reading]
    times += [column for column in useful if IS_TIMESTAMP(column.name)]
    readings = [column for column in useful if column not in times]
    if times and readings:
        return times[0], readings[0]
    if len(readings) > 1:
        return readings[0], readings[1]
    y = (readings or [column for column in rest if column.is_reading] or offered)[-1]
    before = [column for column in rest if column.indices < y.indices or not column.is_reading]
    return next((column for column in times + before if column != y), None), y


def doubt(columns: list[Column], x: Column | None, y: Column) -> str:
    """Why the suggestion may not be what was meant, if it passes over a column."""
    refused = [column for column in columns if column.refusal]
    if x:
        refused = [c for c in refused if c.refusal != TEXT and c.indices < y.indices]
    return " ".join(f"“{c.name}” is not on offer: {c.refusal}." for c in refused[:3])
