"""Makes sure that each value stands under its own name."""

import re
from collections import Counter

from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.cells import has_value, is_value, kind, usual_kind
from lossviz.tables.columns import NAMES_A_TIME
from lossviz.tables.dates import CLOCK
from lossviz.tables.grid import JOINT, Grid, sampled
from lossviz.tables.options import SPACED

ADVICE = "Name every column, and put quotes around values that contain the separator."
# Two cells that may be the halves of one number, such as 20,5.
HAS_HALVES = re.compile(rf"(^|{JOINT})[-+$€£]?\d+{JOINT}\d+({JOINT}|$)").search
IS_DIGIT_GROUP = re.compile(r"\d\d\d(\.\d\d?)?").fullmatch


def align(grid: Grid, rows: list[int], labels: list[str], unnamed: str | None) -> list[str]:
    """One label for each column. Raises ValueError if a separator has split a value."""
    lengths = Counter(map(grid.length, rows))
    usual = min(lengths, key=lambda length: (-lengths[length], length))
    width = len(labels) or usual
    if max(lengths) > width and (labels or grid.separator == ","):
        spilled = _spilled(grid, rows, width, usual)
        if spilled and labels and min(lengths) > width:
            labels = _with_unnamed(grid, spilled, labels, unnamed)
            width = len(labels)
        elif spilled and grid.separator not in SPACED:
            raise _too_many_cells(spilled[0], width)
    if grid.separator == ",":
        for index in range(1, width):
            _check_thousands(grid, rows, index)
    return labels + [""] * (max(lengths) - len(labels))


def _too_many_cells(row: int, width: int) -> ValueError:
    return ValueError(f"Row {row} has more cells than the table's {width} columns. {ADVICE}")


def _with_unnamed(grid: Grid, rows: list[int], labels: list[str], unnamed: str | None) -> list[str]:
    """R and pandas leave their row names unnamed, and some instruments their last column."""
    sample = sampled(rows)
    blanks = [""] * max(min(map(grid.reach, sample)) - len(labels), 1)
    is_day = usual_kind(grid.column(0, sample)) == "date"
    has_time = is_day and all(map(CLOCK.fullmatch, grid.column(1, sample)))
    if has_time and grid.separator in SPACED and len(blanks) == 1 and not NAMES_A_TIME(labels[-1]):
        unnamed = unnamed or "first"  # A date and its time share one name.
    if unnamed:
        return blanks + labels if unnamed == "first" else labels + blanks
    if grid.separator == "," and all(_may_be_split(grid, row) for row in rows):
        raise _too_many_cells(rows[0], len(labels))
    cells = grid.row(rows[0])
    choices = {
        "first": f"the first, so that “{labels[0]}” is {cells[len(blanks)]:.20}",
        "last": f"the last, so that “{labels[0]}” is {cells[0]:.20}",
    }
    raise AmbiguousError("The column that has no name", "unnamed", choices)


def _may_be_split(grid: Grid, row: int) -> bool:
    line = grid.lines[row]
    return _has_thousands(grid.row(row)) or ("." not in line and bool(HAS_HALVES(line)))


def _spilled(grid: Grid, rows: list[int], width: int, usual: int) -> list[int]:
    """The rows whose cells run past the last column, other than by a note beside the table."""
    model = next((row for row in sampled(rows) if grid.reach(row) <= width), None)
    if not model:
        return [row for row in rows if grid.length(row) > width]
    ends_in_value = is_value(grid.column(width - 1, [model])[0])

    def has_spilled(cells: list[str]) -> bool:
        beyond = [cell for cell in cells[width:] if cell]
        if beyond:
            has_slid = is_value(cells[width - 1]) and not ends_in_value
            return (has_slid or kind(beyond[0]) != "word") and has_value(cells)
        # An unquoted 1,234 pushes the rest of its row along, even if all that falls off is empty.
        return len(cells) > usual and grid.separator == "," and _has_thousands(cells)

    return [row for row in rows if grid.length(row) > width and has_spilled(grid.row(row))]


def _has_thousands(cells: list[str]) -> bool:
    return any(map(_is_thousands, cells, cells[1:], strict=False))


def _is_thousands(left: str, right: str) -> bool:
    return bool(IS_DIGIT_GROUP(right) and re.fullmatch(r"[-+$€£]?[1-9]\d?\d?", left))


def _check_thousands(grid: Grid, rows: list[int], index: int) -> None:
    """A spill may land in a column that is otherwise empty, and leave a row of the usual length."""
    filled = [cell for cell in grid.column(index, sampled(rows)) if is_value(cell)]
    if not all(map(IS_DIGIT_GROUP, filled)) or len(filled) == len(sampled(rows)):
        return
    pairs = list(zip(grid.column(index - 1, rows), grid.column(index, rows), strict=True))
    split = {row: pair for row, pair in zip(rows, pairs, strict=True) if IS_DIGIT_GROUP(pair[1])}
    if not split or not all(_is_thousands(*pair) for pair in split.values()):
        return
    # 1,004 is suspect for its zeros, and 1,250 if every other row has such a number as 996.
    others = {len(left) for left, right in pairs if left and not IS_DIGIT_GROUP(right)}
    are_short = others == {3} and all(len(left) < 3 for left, _ in split.values())
    for row, (left, right) in split.items():
        if are_short or right.startswith("0"):
            raise ValueError(f"In row {row}, {left},{right} may be one number, split. {ADVICE}")
