"""A student's x and y, as arrays or as the names of columns, made into data for a lesson."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from lossviz.checks import Floats, finite_array, real_array, same_length
from lossviz.lessons.your_data.model import Source
from lossviz.scene.text import counted

MISSING = ("None", "nan", "NaT", "<NA>")  # As Python, NumPy and pandas print a blank.
SECOND = np.timedelta64(1, "s")


class Column(NamedTuple):
    name: str
    values: Floats  # NaN where there is none.
    has_dates: bool = False


def source_of(x: Any, y: Any, table: Any) -> Source:
    if x is None or y is None:
        raise ValueError('give both x and y, as in x=xs, y=ys or x="area", y="rent", data=table')
    across = _column("x", x, table)
    up = _column("y", y, table)
    same_length(x=across.values, y=up.values)
    is_blank = np.isnan(across.values) | np.isnan(up.values)
    if is_blank.all():
        raise ValueError("no row has both an x and a y")
    rows = np.flatnonzero(~is_blank)
    blanks = len(is_blank) - len(rows)
    return Source(
        "Your data",
        across.values[rows],
        up.values[rows],
        rows + 1,
        across.name,
        up.name,
        dates=across.has_dates,
        y_form="date" if up.has_dates else None,
        note=f"Left out: {counted(blanks, 'row')} with a missing value." if blanks else "",
    )


def _column(axis: str, given: Any, table: Any) -> Column:
    if isinstance(given, str | int):
        name = str(given)
        given = _look_up(axis, given, table)
    else:
        name = str(getattr(given, "name", None) or axis)
    values = _array(given)
    if values.dtype.kind in "US":
        raise ValueError(
            f"{name} holds text. Convert it first, as with pd.to_numeric or pd.to_datetime"
        )
    if values.dtype.kind == "M":
        column = Column(name, (values.astype("M8[us]") - np.datetime64(0, "s")) / SECOND, True)
    elif values.dtype.kind == "m":
        column = Column(f"{name}, in seconds", values / SECOND)
    else:
        column = Column(name, real_array(name, values))
    finite_array(name, np.where(np.isnan(column.values), 0, column.values))
    return column


def _look_up(axis: str, name: str | int, table: Any) -> Any:
    if table is None:
        raise ValueError(f"{axis}={name!r} names a column, so give its table too: data=table")
    if not (isinstance(table, Mapping) or hasattr(table, "columns")):
        raise ValueError(f"data must be a DataFrame or a dict, not {type(table).__name__}")
    names = list(getattr(table, "columns", table))
    if name not in names:
        raise ValueError(f"data has no column {name!r}: it has {', '.join(map(repr, names)):.300}")
    return table[name]


def _array(given: Any) -> np.ndarray:
    """Python's own dates and blanks become NumPy's."""
    values = np.asarray(given.tolist() if np.ma.is_masked(given) else given)
    if values.dtype.kind != "O" or values.ndim != 1:
        return values
    cells = [None if str(cell) in MISSING else cell for cell in values]
    if any(isinstance(cell, date) for cell in cells):
        return np.array([_in_utc(cell) for cell in cells], "M8[us]")
    if any(isinstance(cell, timedelta) for cell in cells):
        return np.array(cells, "m8[us]")
    cells = [np.nan if cell is None else cell for cell in cells]
    try:
        return np.array(cells, float)
    except TypeError, ValueError:
        return np.array(cells, str)


def _in_utc(cell: Any) -> Any:
    if isinstance(cell, datetime) and cell.tzinfo:
        return cell.astimezone(UTC).replace(tzinfo=None)
    return cell
