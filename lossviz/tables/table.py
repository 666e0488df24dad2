"""A table that has been read, and the points chosen from it."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from lossviz.checks import Floats, Indices
from lossviz.tables.alignment import align
from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.cells import is_value
from lossviz.tables.columns import Column, doubt, find_columns, name_key, suggest
from lossviz.tables.dates import Form, Values, through_midnight, to_clocks, to_dates
from lossviz.tables.grid import Grid, sampled
from lossviz.tables.header import Head, labels
from lossviz.tables.numbers import mark_of, to_numbers
from lossviz.tables.options import SPACED, Options
from lossviz.tables.rows import HOLD_NO_DATA, SUMMARY, Rows, sort_rows
from lossviz.tables.summaries import unproved

IS_PLACEHOLDER = re.compile(r"-99\.0|-?9{3,}\.[09]9*|-?99\.9+").fullmatch
MAX_NAMED = 10  # Rows in a note. More would say more, but bury the reason.
SERIAL_OF_1970 = 25569  # A spreadsheet's number for 1 January 1970.
NO_QUESTIONS = Options(date_order="ymd", clock="h:mm", mixed_units="ignore")


@dataclass(frozen=True, eq=False)
class Selection:
    """Rows count from 1, as a spreadsheet shows them. `reasons` covers every skipped one."""

    x: Floats
    y: Floats
    rows: Indices
    reasons: dict[int, str]
    x_name: str
    y_name: str
    x_form: Form | None  # None for plain numbers.
    y_form: Form | None
    zone: float | None  # The seconds by which the zone that x names is ahead of UTC.
    y_zone: float | None
    decimal: str | None  # As understood, if it mattered. So is the next.
    date_order: str | None
    placeholders: tuple[float, ...]  # Values such as −9999, far from all the others.
    hidden: int  # How many of the points are in hidden rows.

    @property
    def x_is_date(self) -> bool:
        return self.x_form not in (None, "duration")

    @property
    def skipped(self) -> Indices:
        return np.array(sorted(self.reasons), np.intp)

    @property
    def notes(self) -> list[str]:
        """What whoever fits these points should know."""
        groups: dict[str, list[int]] = {}
        for row in sorted(self.reasons):
            groups.setdefault(self.reasons[row], []).append(row)
        notes = [f"Skipped {_named(rows)}: {reason}." for reason, rows in groups.items()]
        notes += [f"{each:g} may stand for a missing reading." for each in self.placeholders]
        if self.hidden:
            notes.append(f"Rows hidden in the workbook are included: {self.hidden:,}.")
        return notes


def _named(rows: list[int]) -> str:
    more = f" and {len(rows) - MAX_NAMED:,} more" if len(rows) > MAX_NAMED else ""
    noun = "rows" if len(rows) > 1 else "row"
    return f"{noun} {', '.join(map(str, rows[:MAX_NAMED]))}{more}"


@dataclass(eq=False)
class Table:
    """Cells stay text until their column is chosen."""

    grid: Grid = field(repr=False)
    options: Options = field(repr=False)
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        head = Head(self.grid)
        self.rows: Rows = sort_rows(head, self.options)
        self._columns: list[Column] = []
        if self.rows.data:
            names = labels(head, self.rows.header)
            names = align(self.grid, self.rows.data, names, self.options.unnamed)
            self._columns = find_columns(self.grid, self.rows.data, names)
        self.columns = tuple(each.name for each in self._columns if len(each.indices) == 1)
        self.plottable = tuple(each.name for each in self._columns if not each.refusal)
        self.refused = {each.name: each.refusal for each in self._columns if each.refusal}

    @property
    def has_readings(self) -> bool:
        """Dates alone give nothing to fit."""
        return any(column.is_reading and not column.refusal for column in self._columns)

    @property
    def suggested(self) -> tuple[str | None, str]:
        x, y = suggest(self._columns)
        return x.name if x else None, y.name

    @property
    def doubt(self) -> str:
        """Why `suggested` should not be plotted unasked, if it should not."""
        return doubt(self._columns, *suggest(self._columns))

    def xy(self, x: str | None, y: str) -> tuple[Floats, Floats]:
        """Two columns as numbers, with a warning if rows are left out or look wrong."""
        chosen = self.select(x, y)
        notes = chosen.notes
        if notes:
            warnings.warn(" ".join(notes), stacklevel=2)
        return chosen.x, chosen.y

    def select(self, x: str | None, y: str) -> Selection:
        """Two columns as numbers, and where each point came from. x=None counts 1, 2, 3…"""
        x_column = None if x is None else self._find(x)
        y_column = self._find(y)
        rows = np.array(self.rows.data)
        xs = Values(np.arange(1.0, len(rows) + 1))
        x_name = "row number"
        if x_column:
            xs = self._x_values(x_column, y_column)
            x_name = x_column.name
        ys = self._values(y_column, self.rows.data, self.options)
        reasons = {row: why for row, why in self.rows.skipped.items() if why not in HOLD_NO_DATA}
        kept = np.ones(len(rows), bool)
        placeholders: list[float] = []

        def leave_out(mask: np.ndarray, reason: str) -> None:
            reasons.update(dict.fromkeys(rows[mask & kept].tolist(), reason))
            kept[mask] = False

        number = "number in the usual unit" if self.options.mixed_units == "skip" else "number"
        for name, values in (x_name, xs), (y_column.name, ys):
            leave_out(~np.isfinite(values.numbers), f"no {values.form or number} in “{name}”")
            if values.form or name == "row number":
                continue
            for each in _placeholders(values.numbers):
                if self.options.skip_placeholders:
                    leave_out(values.numbers == each, f"{each:g} in “{name}”")
                else:
                    placeholders.append(each)
        if not kept.any():
            raise ValueError(f"No row has a number in both {x_name!r} and {y_column.name!r}.")
        if not self.options.summaries:
            chosen = [(x_column, xs), (y_column, ys)] if x_column else [(y_column, ys)]
            self._check_summaries(chosen)
        return Selection(
            x=through_midnight(xs.numbers[kept]) if xs.form == "time of day" else xs.numbers[kept],
            y=ys.numbers[kept],
            rows=rows[kept],
            reasons=reasons,
            x_name=x_name,
            y_name=y_column.name,
            x_form=xs.form,
            y_form=ys.form,
            zone=xs.zone,
            y_zone=ys.zone,
            decimal=ys.decimal or xs.decimal,
            date_order=xs.date_order if xs.form else ys.date_order,
            placeholders=tuple(dict.fromkeys(placeholders)),
            hidden=len(self.grid.hidden.intersection(rows[kept].tolist())),
        )

    def _find(self, name: str) -> Column:
        for column in self._columns:
            if name_key(column.name) == name_key(name):
                if column.refusal:
                    raise ValueError(f"Column {column.name!r} is not on offer: {column.refusal}.")
                return column
        listed = ", ".join(map(repr, self.columns))
        raise ValueError(f"There is no column {name!r}. The columns are {listed}.")

    def _x_values(self, x: Column, y: Column) -> Values:
        if x.is_clock and y.is_clock:  # What is said of y's laps need not hold for x's times.
            with suppress(AmbiguousError):
                return self._values(x, self.rows.data, replace(self.options, clock=None), is_x=True)
        return self._values(x, self.rows.data, self.options, is_x=True)

    def _values(
        self, column: Column, rows: list[int], options: Options, is_x: bool = False
    ) -> Values:
        if column.is_serial:  # As numbers, which is twice as quick as respelling them.
            cells = self.grid.column(column.indices[0], rows)
            days, _ = to_numbers(column.name, cells, options, self._file_decimal)
            return Values(86400 * (days - SERIAL_OF_1970), "date")
        cells = column.cells(self.grid, rows)
        if column.is_clock:
            return to_clocks(column.name, cells, options.clock, is_x)
        if column.kind == "date":
            return to_dates(column.name, cells, options.date_order)
        numbers, decimal = to_numbers(column.name, cells, options, self._file_decimal)
        return Values(numbers, decimal=decimal)

    def _check_summaries(self, chosen: list[tuple[Column, Values]]) -> None:
        """A word alone never costs a point: if x and y do not prove a row a summary, it asks."""
        labelled = [row for row, why in self.rows.skipped.items() if why == SUMMARY]
        for column, _ in chosen:
            cells = column.cells(self.grid, labelled)
            labelled = [row for row, cell in zip(labelled, cells, strict=True) if is_value(cell)]
        if not labelled:
            return
        for column, values in chosen:
            lenient = replace(NO_QUESTIONS, decimal=values.decimal or ".")
            claims = self._values(column, labelled, lenient).numbers
            known = np.isfinite(values.numbers)
            row = unproved(labelled, claims, np.array(self.rows.data)[known], values.numbers[known])
            if row:
                choices = {"skip": "a summary of other rows", "keep": "a row of data"}
                raise AmbiguousError(self.grid.quoted(row), "summaries", choices)

    def _file_decimal(self, unsure: str) -> str | None:
        """What the other columns say. Failing that, 1.234 between commas or spaces has a point."""
        mark = mark_of([cell for row in sampled(self.rows.data) for cell in self.grid.row(row)])
        return mark or ("." if "." in unsure and self.grid.separator in (",", *SPACED) else None)


def _placeholders(values: Floats) -> list[float]:
    """Runs of nines that lie further from the other values than those are from each other."""
    distinct = np.unique(values[np.isfinite(values)]).tolist()
    nines = [each for each in {*distinct[:2], *distinct[-2:]} if IS_PLACEHOLDER(str(each))]
    others = [each for each in distinct[:3] + distinct[-3:] if each not in nines]
    if not others:
        return []
    low, high = min(others), max(others)
    return sorted(each for each in nines if not 2 * low - high <= each <= 2 * high - low)
