"""Makes sure that each value stands under its own name."""

import re
from collections import Counter

from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.cells import is_value, usual_kind
from lossviz.tables.dates import CLOCK
from lossviz.tables.grid import JOINT, Grid, spread
from lossviz.tables.options import UNNAMED

ADVICE = "Name every column, and put quotes around values that contain the separator."
# Two cells that may be the halves of one number, such as 20,5.
HALVES = re.compile(rf"(^|{JOINT})[-+$€£]?\d+{JOINT}\d+({JOINT}|$)").search
THOUSANDS = re.compile(r"\d\d\d(\.\d\d?)?").fullmatch


def align(grid: Grid, rows: list[int], labels: list[str], unnamed: str | None) -> list[str]:
    """One label for each column. Raises ValueError if a separator has split a value."""
    lengths = Counter(map(grid.length, rows))
    usual = min(lengths, key=lambda length: (-lengths[length], length))
    if labels and usual == len(labels) + 1 == min(lengths) and _is_filled(grid, rows, usual - 1):
        labels = _one_short(grid, rows, labels, unnamed)
    width = len(labels) or usual
    if grid.separator not in (" ", None) and (labels or grid.separator == ","):
        for row in (row for row in rows if max(lengths) > width and grid.length(row) > width):
            if _has_spilled(grid, row, width, usual):
                having = "the header's" if labels else "the others'"
                raise ValueError(f"Row {row} has more cells than {having} {width}. {ADVICE}")
    if grid.separator == ",":
        for index in range(1, width):
            _check_thousands(grid, rows, index)
    return labels + [""] * (max(lengths) - len(labels))


def _is_filled(grid: Grid, rows: list[int], index: int) -> bool:
    return all(grid.column(index, spread(rows)))


def _one_short(grid: Grid, rows: list[int], labels: list[str], unnamed: str | None) -> list[str]:
    """R leaves its row names unnamed, and some instruments their last column."""
    first = grid.column(0, rows[:100])
    is_counter = first in ([str(start + i) for i in range(len(first))] for start in (0, 1))
    if usual_kind(first) == "date" and all(map(CLOCK.fullmatch, grid.column(1, rows[:100]))):
        unnamed = unnamed or "first"  # A date and its time share one name.
    if not unnamed and grid.separator == "," and all(_may_be_split(grid, row) for row in rows):
        raise ValueError(f"Row {rows[0]} has more cells than the header's {len(labels)}. {ADVICE}")
    if not unnamed and (is_counter or usual_kind(first) == "word"):
        raise AmbiguousError("The column that has no name", "unnamed", UNNAMED)
    return ["", *labels] if unnamed == "first" else [*labels, ""]


def _may_be_split(grid: Grid, row: int) -> bool:
    line = grid.lines[row]
    return _has_thousands(grid.row(row)) or ("." not in line and bool(HALVES(line)))


def _has_spilled(grid: Grid, row: int, width: int, usual: int) -> bool:
    """An unquoted 1,234 pushes the rest of its row along, even if all that falls off is empty."""
    cells = grid.row(row)
    if any(cells[width:]):
        return any(map(is_value, cells))
    return len(cells) > usual and grid.separator == "," and _has_thousands(cells)


def _has_thousands(cells: list[str]) -> bool:
    return any(map(_is_thousands, cells, cells[1:]))


def _is_thousands(left: str, right: str) -> bool:
    return bool(THOUSANDS(right) and re.fullmatch(r"[-+$€£]?[1-9]\d?\d?", left))


def _check_thousands(grid: Grid, rows: list[int], index: int) -> None:
    """A spill may land in a column that is otherwise empty, and leave a row of the usual length."""
    filled = [cell for cell in grid.column(index, spread(rows)) if is_value(cell)]
    if not all(map(THOUSANDS, filled)) or len(filled) == len(spread(rows)):
        return
    pairs = list(zip(grid.column(index - 1, rows), grid.column(index, rows), strict=True))
    split = {row: pair for row, pair in zip(rows, pairs, strict=True) if THOUSANDS(pair[1])}
    if not split or not all(_is_thousands(*pair) for pair in split.values()):
        return
    # 1,004 is suspect for its zeros, and 1,250 if every other row has such a number as 996.
    others = {len(left) for left, right in pairs if left and not THOUSANDS(right)}
    are_short = others == {3} and all(len(left) < 3 for left, _ in split.values())
    for row, (left, right) in split.items():
        if are_short or right.startswith("0"):
            raise ValueError(f"In row {row}, {left},{right} may be one number, split. {ADVICE}")
