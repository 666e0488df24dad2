"""Names each column, decides what it holds, and suggests two to plot."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import pairwise

from lossviz.tables.cells import Kind, is_value, kind, usual_kind
from lossviz.tables.grid import Grid, spread
from lossviz.tables.numbers import mixed_units
from lossviz.tables.workbook_marks import UNSAVED

COUNTER = re.compile(r"column 1|(.*[ _.])?id|index|row|no\.?|#", re.I).fullmatch
CALENDAR = re.compile(r"(year|yr|yyyy)|(month|mon?|mm)|(day|dy|dd)", re.I).fullmatch
TIME_OF_DAY = re.compile(r"(time|(uhr)?zeit|hour|clock)( ?\(.*)?|column \d+", re.I).fullmatch
DECIMAL_DATE = re.compile(r"dec(imal)?[ _.]?(date|year)|decimal", re.I).fullmatch
COMPACT_DATE = re.compile(r"((?:1[89]|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?")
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
    is_compact: bool = False  # Dates such as 20240131.
    is_serial: bool = False  # Dates as a spreadsheet counts them, such as 45322.
    is_clock: bool = False  # Times with no date.

    def cells(self, grid: Grid, rows: list[int]) -> list[str]:
        cells, *more = (grid.column(index, rows) for index in self.indices)
        for parts in more:
            digits = 2 * (self.joint == "-")
            pairs = zip(cells, parts, strict=True)
            cells = [a + self.joint + b.zfill(digits) if a and b else "" for a, b in pairs]
        if self.is_compact:
            return [re.sub(r"^(\d{4})(\d\d)(\d\d)?", _with_dashes, cell) for cell in cells]
        return cells


def _with_dashes(match: re.Match[str]) -> str:
    return "-".join(filter(None, match.groups()))


def find_columns(grid: Grid, rows: list[int], labels: list[str]) -> list[Column]:
    columns: list[Column] = []
    for index, label in enumerate(labels):
        cells = [cell for cell in grid.column(index, spread(rows)) if kind(cell) != "missing"]
        cells = cells or [cell for cell in grid.column(index, rows) if kind(cell) != "missing"]
        if label or cells:
            name = _unique(label or f"column {len(columns) + 1}", columns)
            columns.append(_column(name, index, cells[:1000]))
    joined = (_with_time(columns), _year_month_day(grid, spread(rows), columns))
    return columns + [replace(c, name=_unique(c.name, columns)) for c in joined if c]


def _unique(label: str, columns: list[Column]) -> str:
    keys, name, copy = {name_key(column.name) for column in columns}, label, 1
    while name_key(name) in keys:
        copy += 1
        name = f"{label} ({copy})"
    return name


def _column(name: str, index: int, cells: list[str]) -> Column:
    column = Column(name, (index,), usual_kind(cells))
    values = [cell for cell in cells if is_value(cell)]
    if column.kind == "date":
        return replace(column, is_clock=all(re.match(r"\d+:", cell) for cell in values))
    if column.kind != "number":
        return replace(column, refusal=_refusal(cells))
    if units := mixed_units(values):
        return replace(column, refusal=f"it mixes units, such as {' and '.join(units)}")
    is_named_so = re.search("dat[eu]|day|month|time|yyyy", name, re.I)
    is_unmistakable = len(set(values)) >= 5 and len(values[0]) == 8
    if (is_named_so or is_unmistakable) and all(map(COMPACT_DATE.fullmatch, values)):
        return replace(column, kind="date", is_compact=True)
    if name_key(name) in ("date", "datum") and all(map(SERIAL_DATE, values)):
        return replace(column, kind="date", is_serial=True)
    return column


def _refusal(cells: list[str]) -> str:
    if UNSAVED in cells:
        return "its formulas have no saved values: open the workbook, and save it again"
    unread = [cell for cell in cells if not is_value(cell) and re.match(r"[<>≤≥~≈=+-]* ?\d", cell)]
    if 2 * (len(unread) + sum(map(is_value, cells))) > len(cells) and unread:
        return f"most of its cells are not plain numbers, such as {unread[0][:30]}"
    return TEXT if cells else EMPTY


def _with_time(columns: list[Column]) -> Column | None:
    """A date, and the time of day beside it. A name such as "finish time" marks a reading."""
    for day, clock in pairwise(columns):
        is_day = day.kind == "date" and not (day.is_clock or day.is_serial)
        if is_day and clock.is_clock and (TIME_OF_DAY(clock.name) or day.name == "column 1"):
            name = f"{day.name} and {clock.name}"
            return replace(day, name=name, indices=day.indices + clock.indices)
    return None


def _year_month_day(grid: Grid, rows: list[int], columns: list[Column]) -> Column | None:
    found = {m.lastindex: c for c in columns if not c.refusal and (m := CALENDAR(c.name))}
    if 1 not in found or 2 not in found:
        return None
    parts = [found[part] for part in (1, 2, 3) if part in found]
    name, indices = "-".join(c.name for c in parts), tuple(c.indices[0] for c in parts)
    joined = Column(name, indices, "date", joint="-")
    return joined if usual_kind(joined.cells(grid, rows)) == "date" else None


def suggest(columns: list[Column]) -> tuple[Column | None, Column]:
    """x is what tells the time, or else the first column. y is the next that is a reading."""
    offered = [column for column in columns if not column.refusal]
    joined = [column for column in offered if len(column.indices) > 1]
    parts = {index for column in joined for index in column.indices}
    rest = [c for c in offered if not parts.intersection(c.indices)]
    # "column 1" among real names is a saved index; among made-up names it is data.
    if len(rest + joined) > 2 and COUNTER(rest[0].name) and rest[1].name != "column 2":
        rest = rest[1:]
    days = [column for column in rest if column.kind == "date" and not column.is_clock]
    readings = [column for column in rest if column not in days] or offered[:1]
    times = [column for column in readings[:-1] if DECIMAL_DATE(column.name)] + joined + days
    x = next(iter(times + readings[:-1]), None)
    return x, next((column for column in readings if column != x), readings[0])


def doubt(columns: list[Column], x: Column | None, y: Column) -> str:
    """Why the suggestion may not be what was meant, if it passes over a column."""
    refused = [column for column in columns if column.refusal]
    if x:
        refused = [c for c in refused if c.refusal != TEXT and c.indices < y.indices]
    return " ".join(f"“{c.name}” is not on offer: {c.refusal}." for c in refused[:3])
