"""A table that has been read, and the points chosen from it."""

import unicodedata
import warnings
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lossviz.checks import Floats, Indices
from lossviz.tables.ambiguity import DateOrder, DecimalMark

if TYPE_CHECKING:
    from lossviz.tables.grid import Grid


def name_key(name: str) -> str:
    """Names match whatever their case, spacing and way of storing accents."""
    return unicodedata.normalize("NFC", " ".join(str(name).split())).casefold()


@dataclass(frozen=True, eq=False)
class Selection:
    """`rows` and `skipped` count the file's rows from 1, as a spreadsheet shows them."""

    x: Floats
    y: Floats
    rows: Indices
    skipped: Indices
    x_name: str
    y_name: str
    x_is_date: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """Cells stay text until their column is chosen."""

    columns: tuple[str, ...]
    plottable: tuple[str, ...]
    suggested: tuple[str | None, str]
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    _body: "Grid" = field(repr=False)
    _positions: tuple[int, ...] = field(repr=False)
    _dates: frozenset[str] = field(repr=False)
    _delimiter: str = field(repr=False)
    _date_order: DateOrder | None = field(default=None, repr=False)
    _decimal: DecimalMark | None = field(default=None, repr=False)

    @property
    def row_count(self) -> int:
        return len(self._body)

    @property
    def nbytes(self) -> int:
        return self._body.cells.nbytes

    def read_with(self, date_order: Any, decimal: Any) -> "Table":
        """The same table, with these answers to an AmbiguousError."""
        return replace(self, _date_order=date_order or None, _decimal=decimal or None)

    def xy(self, x: str | None, y: str) -> tuple[Floats, Floats]:
        """Two columns as numbers, with a warning if rows are left out."""
        chosen = self.select(x, y)
        if count := len(chosen.skipped):
            rows = ", ".join(map(str, chosen.skipped[:10])) + (", ..." if count > 10 else "")
            noun = "row" if count == 1 else "rows"
            reason = "with an empty or non-numeric cell, or a total"
            warnings.warn(f"Skipped {count:,} {noun} {reason}: {noun} {rows}", stacklevel=2)
        return chosen.x, chosen.y

    def select(self, x: str | None, y: str) -> Selection:
        """Two columns as numbers, and where each point came from. x=None counts 1, 2, 3..."""
        x_name, y_name = "row number" if x is None else self._find(x), self._find(y)
        rows = self._body.rows
        xs = np.arange(1.0, len(rows) + 1) if x is None else self._values(x_name)
        ys = self._values(y_name)
        kept = np.isfinite(xs) & np.isfinite(ys)
        if not kept.any():
            raise ValueError(f"No row has a number in both {x_name!r} and {y_name!r}.")
        x_is_date = x is not None and x_name in self._dates
        return Selection(xs[kept], ys[kept], rows[kept], rows[~kept], x_name, y_name, x_is_date)

    def _find(self, name: str) -> str:
        for column in self.columns:
            if name_key(column) == name_key(name):
                return column
        listed = ", ".join(map(repr, self.columns))
        raise ValueError(f"There is no column {name!r}. The columns are {listed}.")

    def _values(self, name: str) -> Floats:
        # Imported here so that `import lossviz` stays quick.
        from lossviz.tables.dates import to_seconds
        from lossviz.tables.numbers import to_numbers

        cells = self._body.column(self._positions[self.columns.index(name)])
        if name in self._dates:
            return to_seconds(name, cells, self._date_order)
        below_header = self._body.cells[self._body.starts[0] :]
        return to_numbers(name, cells, self._decimal, below_header, self._delimiter)
