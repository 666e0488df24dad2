"""Gives every row of a file its part: the header, data, or skipped for a stated reason."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from statistics import mode

from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.cells import has_value, is_value, kind
from lossviz.tables.grid import JOINT, Grid
from lossviz.tables.header import UNIT, Head, find_header
from lossviz.tables.limits import HEAD_ROWS, MAX_ROWS, TOO_MANY_ROWS
from lossviz.tables.options import SPACED, Options

ABOVE = "above the table"
UNITS = "units"
COMMENT = "a comment"
REPEAT = "the header again"
HOLD_NO_DATA = (ABOVE, UNITS, COMMENT, REPEAT)
SUMMARY = "a summary"

STATISTIC = (
    r"(grand |sub-?)?totals?|sum|summe|(ins)?gesamt|average|avg|mean|mittelwert|median|variance"
    r"|s\.?d\.?|sem|std|st(d|andard)?\.? ?(dev|err)\w*\.?"
)
# Among the data, only the bare word counts, and not SD, which may be somebody's initials.
IS_SUMMARY = re.compile(rf"(?=.{{4}}|sum|avg)({STATISTIC}):?", re.I).fullmatch
OPENS_SUMMARY = re.compile(rf"({STATISTIC})\b.*|.* (totals?|average|mean):?", re.I).fullmatch
# These could be names, so they count only beside another summary.
JOINS_SUMMARY = re.compile(r"(min(imum)?|max(imum)?|count|n|range|mode|se)[.:]?", re.I).fullmatch
HAS_NUMBER = re.compile(rf"(?:^|{JOINT})[-+]?\d[\d.,]*(?:e[-+]?\d+)?(?:{JOINT}|$)").search


@dataclass(frozen=True)
class Rows:
    header: int  # 0 if there is none.
    data: list[int]
    skipped: dict[int, str]  # Every other row that is not empty, with the reason.


def sort_rows(head: Head, options: Options) -> Rows:
    grid = head.grid
    header = find_header(head) if options.header_row is None else options.header_row
    skipped = {row: ABOVE for row in grid.lines if row < header}
    skipped |= _before_the_data(head, header)
    body = [row for row in grid.lines if row > header and row not in skipped]
    wordy = [row for row in body if not HAS_NUMBER(grid.lines[row])]
    skipped |= _asides(head, header, body, wordy)
    if options.last_row is None:
        end = _next_table(head, body, [row for row in wordy if row not in skipped], options)
        skipped |= {row: "in another table" for row in body if row >= end}
        if options.summaries != "keep":
            skipped |= _summaries(head, [row for row in body if row not in skipped])
    else:
        skipped |= {row: "below the last row" for row in body if row > options.last_row}
    if options.skip_hidden:
        skipped |= {row: "hidden in the workbook" for row in body if row in grid.hidden}
    if grid.separator in SPACED:
        skipped |= _uneven(grid, [row for row in body if row not in skipped])
    data = [row for row in body if row not in skipped]
    if len(data) > MAX_ROWS:
        raise ValueError(TOO_MANY_ROWS)
    return Rows(header, data, skipped)


def _before_the_data(head: Head, header: int) -> dict[int, str]:
    """Units under a header; with no header, titles. Any other row is a reading that failed."""
    skipped = {}
    for row, cells in head.cells.items():
        if row <= header:
            continue
        is_title = head.names(cells[:1] if len(cells) >= head.width else cells)
        if has_value(cells) and (header or not is_title):
            break
        if not header:
            skipped[row] = ABOVE
        elif any(map(UNIT.fullmatch, cells)):
            skipped[row] = UNITS
    return skipped


def _asides(head: Head, header: int, body: list[int], wordy: list[int]) -> dict[int, str]:
    lines = head.grid.lines
    # Where the first column holds names, #3 is one of them.
    comment = "#" if 0 in head.value_columns else "# "
    comments = (row for row in body if lines[row].startswith(comment))
    repeats = {row: REPEAT for row in wordy if lines[row] == lines.get(header)}
    return repeats | {row: COMMENT for row in comments if kind(head.grid.row(row)[0]) == "word"}


def _next_table(head: Head, body: list[int], wordy: list[int], options: Options) -> float:
    """The row at which another table begins. If that would cost any points, it asks."""
    grid = head.grid
    first = next((row for row in body if has_value(grid.row(row))), 0)
    start = next((row for row in wordy if row > first and head.starts_a_table(row)), None)
    if not start or options.text_row == "note":
        return math.inf
    below = (head.count_values(grid.row(row)) for row in body if row > start)
    most = max(islice(below, HEAD_ROWS), default=0)
    if not most:
        return math.inf
    gives_points = most > 1 or head.count_values(grid.row(first)) < 2
    if gives_points and not options.text_row:
        choices = {"note": "a note among the data", "table": "the start of another table"}
        raise AmbiguousError(grid.quoted(start), "text_row", choices)
    return start


def _summaries(head: Head, rows: list[int]) -> dict[int, str]:
    """The rows that are labelled as such. summaries.py checks their numbers."""
    names = {}
    if "word" in head.kinds:  # The first column of words holds each row's label.
        names = dict(zip(rows, head.grid.column(head.kinds.index("word"), rows), strict=True))
    closing = _closing_summaries(head.grid, rows)
    # A label that keeps coming back, as Total does beside Men and Women, is a category.
    counts = Counter(name for name in names.values() if not name.lower().startswith("sub"))
    found = [row for row, name in names.items() if IS_SUMMARY(name) and counts[name] <= 1]
    if any(OPENS_SUMMARY(label) and counts[label] <= 1 for label in closing.values()):
        found += closing
    found = [row for row in found if not _is_labelled_late(head.grid.row(row))]
    if rows and _ends_in_lone_label(head.grid, rows):
        found.append(rows[-1])
    return dict.fromkeys(found, SUMMARY)


def _ends_in_lone_label(grid: Grid, rows: list[int]) -> bool:
    """In the very last row the word may follow the numbers, unless its column has more like it."""
    columns = [i for i, cell in enumerate(grid.row(rows[-1])) if IS_SUMMARY(cell)]
    return bool(columns) and not any(map(IS_SUMMARY, grid.column(columns[0], rows[:-1])))


def _is_labelled_late(cells: list[str]) -> bool:
    """A word that comes after a point, or after the row's last value, is a note beside it."""
    label = next(i for i, cell in enumerate(cells) if OPENS_SUMMARY(cell) or JOINS_SUMMARY(cell))
    before = sum(map(is_value, cells[:label]))
    return before > 1 or (before == 1 and not has_value(cells[label:]))


def _closing_summaries(grid: Grid, rows: list[int]) -> dict[int, str]:
    """The rows after the last reading that may be summaries, with their labels."""
    found = {}
    for row in reversed(rows[-50:]):
        cells = grid.row(row)
        labels = [cell for cell in cells[:3] if OPENS_SUMMARY(cell) or JOINS_SUMMARY(cell)]
        if labels:
            found[row] = labels[0]
        elif has_value(cells):
            return found
    return {}  # They cannot all be summaries.


def _uneven(grid: Grid, rows: list[int]) -> dict[int, str]:
    """Spaces leave no trace of an empty cell, so in such a row any value may have slid sideways."""
    lengths = {row: grid.length(row) for row in rows}
    if len(set(lengths.values())) < 2:
        return {}
    usual = mode(lengths.values())
    model = next(grid.row(row) for row in rows if lengths[row] == usual)
    end = max((i + 1 for i, cell in enumerate(model) if kind(cell) != "word"), default=0)

    def is_in_place(cells: list[str]) -> bool:
        """A word after the last value opens a remark, which may be as long as it likes."""
        is_word = [kind(cell) == "word" for cell in cells[end - 1 : end + 1]]
        return is_word in ([False], [False, True])

    uneven = (row for row in rows if lengths[row] != usual and not is_in_place(grid.row(row)))
    return dict.fromkeys(uneven, "not as many cells as the other rows")
