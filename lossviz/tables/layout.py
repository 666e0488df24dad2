"""Find the table among titles, comments, units and totals, and name its columns."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lossviz.checks import Indices
from lossviz.tables.dates import is_date
from lossviz.tables.grid import HEAD_ROWS, Grid, Mask, matches
from lossviz.tables.limits import MAX_ROWS, TOO_MANY_ROWS
from lossviz.tables.numbers import is_number
from lossviz.tables.table import Table, name_key

MISSING = r"[-\x{2013}\x{2014}.?]*|n/?a|nan|null|none|-?inf(inity)?|#n/a|#.*[!?]"
UNIT = (
    r"[(\[].*[)\]]|.?[°%].?|\p{Sc}|\pL{1,3}/\pL{1,3}\d?|[kmcµ]?[msglwv]|[kmg]?(wh|hz|pa)|hpa|h|k"
    r"|sec|min|deg ?[cf]?|ppm|usd|eur|units?|[ymdhs]{2,4}([-/.: ][ymdhs]{2,4})+"
)
TOTAL = r"(grand )?totals?:?|(sum|summe|gesamt|average|mean):?"
COUNTER = r"column 1|id|index|row|no\.?|#"
SAMPLE = 200


def is_value(cells: pa.Array) -> Mask:
    return is_number(cells) | is_date(cells)


def find_table(grid: Grid, delimiter: str = "") -> Table | None:
    """None if no column holds numbers."""
    header, start = _find_header(grid[:HEAD_ROWS])
    body = _without_total(grid[start:])
    if len(body) > MAX_ROWS:
        raise ValueError(TOO_MANY_ROWS)
    if header:
        _check_alignment(body, len(header))
    positions: dict[str, int] = {}
    plottable, dates = [], set()
    for index in range(max(body.width, len(header))):
        cells = body.column(index)
        cells = cells.filter(~matches(cells, MISSING))
        label = header[index] if index < len(header) else ""
        if not label and not len(cells):
            continue
        name = _unique(label or f"column {len(positions) + 1}", list(positions))
        positions[name] = index
        sample = cells.take(np.linspace(0, len(cells) - 1, min(len(cells), SAMPLE), dtype=int))
        number_count, date_count = is_number(sample).sum(), is_date(sample).sum()
        if 2 * max(number_count, date_count) >= len(sample) > 0:
            plottable.append(name)
            if date_count > number_count:
                dates.add(name)
    if dates.issuperset(plottable):
        return None
    return Table(
        columns=tuple(positions),
        plottable=tuple(plottable),
        suggested=_suggest(plottable, dates),
        _body=body,
        _positions=tuple(positions.values()),
        _dates=frozenset(dates),
        _delimiter=delimiter,
    )


class Cells(NamedTuple):
    """What each cell near the top of the file holds, by row and column."""

    value: Mask  # A number or a date.
    word: Mask  # Any other text, except a mark for a missing value.
    unit: Mask


def _find_header(head: Grid) -> tuple[list[str], int]:
    """The column labels, if there are any, and the index of the first data row."""
    texts = head.block()
    cells = _classify(texts, (len(head), head.width))
    has_value = np.asarray(cells.value.any(axis=1))
    if not has_value.any():
        return [], 0
    # A row may be a header if it has words in columns that otherwise hold numbers.
    is_numeric = cells.value.sum(axis=0) >= np.maximum(cells.word[has_value].sum(axis=0), 1)
    has_names = np.asarray(cells.word[:, is_numeric].any(axis=1))
    fullness, is_title = _fullness(cells, has_value)
    is_typical = has_value & ~has_names & (fullness >= np.median(fullness[has_value]))
    first_data = int((is_typical if is_typical.any() else has_value).argmax())
    candidates = np.flatnonzero((has_names & ~is_title)[:first_data])
    if not candidates.size:
        return [], int((has_value & ~has_names).argmax())

    def merit(row: int) -> tuple[int, ...]:
        """No values first; then the fullest, the one with fewest units, and the lowest."""
        return not has_value[row], fullness[row], -cells.unit[row].sum(), row

    header = max(candidates.tolist(), key=merit)
    labels = texts[header * head.width :][: head.lengths[header]].to_pylist()
    has_units_row = has_names[header + 1] and not has_value[header + 1]
    return [_tidy_label(label) for label in labels], header + 1 + int(has_units_row)


def _classify(texts: pa.Array, shape: tuple[int, int]) -> Cells:
    value = is_value(texts).reshape(shape)
    # A lone row of years above the data, as in "country, 2023, 2024", holds names.
    is_year = matches(texts, r"(19|20)\d\d").reshape(shape)
    only_years = (value == is_year).all(axis=1) & (value.sum(axis=1) > 1)
    rows_with_values = np.flatnonzero(value.any(axis=1))
    if only_years.sum() == 1 and len(rows_with_values) > 2 and only_years[rows_with_values[0]]:
        value[only_years] = False
    word = ~matches(texts, MISSING).reshape(shape) & ~value
    return Cells(value, word, matches(texts, UNIT).reshape(shape))


def _fullness(cells: Cells, has_value: Mask) -> tuple[Indices, Mask]:
    """How many of the data's columns each row fills, and whether it is a title in the first."""
    filled = cells.value | cells.word
    filled = filled[:, filled[has_value].any(axis=0)]
    count = filled.sum(axis=1)
    return count, (count == 1) & filled[:, 0] & (filled.shape[1] > 1)


def _tidy_label(label: str) -> str:
    label = re.sub(r"^# +|(?<=\d)e0$", "", label)  # a commented header; a workbook's number
    return unicodedata.normalize("NFC", " ".join(label.split()))


def _unique(label: str, taken: list[str]) -> str:
    keys, name, copy = {name_key(name) for name in taken}, label, 1
    while name_key(name) in keys:
        copy += 1
        name = f"{label} ({copy})"
    return name


def _without_total(body: Grid) -> Grid:
    """A closing total would pass for an outlier. Blanked, it is reported as a skipped row."""
    tail = body[-20:]
    cells, shape = tail.block(), (len(tail), tail.width)
    total = matches(cells, TOTAL).reshape(shape).any(1)
    observation = (is_value(cells).reshape(shape).sum(1) > 0) & ~total
    if observation.any() and total.any() and not observation[total.argmax() :].any():
        for row in tail.rows[total]:
            body = body.blanked(row)
    return body


def _check_alignment(body: Grid, width: int) -> None:
    """An unquoted 1,234 pushes the rest of its row under the wrong names."""
    long = body[body.lengths > width]
    spills = np.zeros(len(long), bool)
    for index in range(width, long.width):
        spills |= ~matches(long.column(index), "")
    for index in range(long.width if spills.any() else 0):
        if (rows := long.rows[spills & is_value(long.column(index))]).size:
            raise ValueError(
                f"Row {rows[0]} has more cells than the header's {width}. "
                "Name every column, and put quotes around values that contain the separator."
            )


def _suggest(plottable: list[str], dates: set[str]) -> tuple[str | None, str]:
    numbers = [name for name in plottable if name not in dates]
    if len(plottable) > 2 and len(numbers) > 1 and re.fullmatch(COUNTER, numbers[0], re.I):
        # "column 1" among real names is a saved index; among made-up names it is data.
        numbers = numbers if numbers[1] == "column 2" else numbers[1:]
    if dates:
        return next(name for name in plottable if name in dates), numbers[0]
    return (numbers[0], numbers[1]) if len(numbers) > 1 else (None, numbers[0])
