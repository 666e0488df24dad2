"""A file's cells as text, whichever kind of file they came from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lossviz.tables.limits import HEAD_ROWS, MAX_COLUMNS, MAX_ROWS, TOO_MANY_ROWS
from lossviz.tables.options import LAST_ROW

JOINT = "\x1f"  # ASCII's unit separator.
PADDING = " \t\r\n\0\x1a\xa0\u202f\u200b\ufeff\"'"


@dataclass(frozen=True, eq=False)
class Grid:
    """`lines[n]` holds the cells of row n, joined to save memory. Empty rows have no entry."""

    lines: dict[int, str]
    separator: str | None = None  # A workbook has none.
    hidden: frozenset[int] = frozenset()

    def row(self, number: int) -> list[str]:
        return [cell.strip(PADDING) for cell in self.lines.get(number, "").split(JOINT)]

    def column(self, index: int, rows: Iterable[int]) -> list[str]:
        lines = self.lines
        filler = JOINT * index
        return [(lines[row] + filler).split(JOINT, index + 1)[index].strip(PADDING) for row in rows]

    def quoted(self, row: int) -> str:
        return f"Row {row} ({', '.join(as_shown(cell) for cell in self.row(row) if cell):.60})"

    def length(self, row: int) -> int:
        return self.lines[row].count(JOINT) + 1

    def reach(self, row: int) -> int:
        """Its length, without the empty cells at its end."""
        return self.lines[row].rstrip(PADDING + JOINT).count(JOINT) + 1


def pack(every_line: Iterable[str]) -> dict[int, str]:
    """Numbers the lines that are not empty. It stops as soon as a limit is passed."""
    lines: dict[int, str] = {}
    blank = PADDING + JOINT
    for row, line in enumerate(every_line, start=1):
        if len(line) >= MAX_COLUMNS and line.count(JOINT) >= MAX_COLUMNS:
            *cells, rest = line.split(JOINT, MAX_COLUMNS)
            if rest.strip(blank):
                raise ValueError(f"Row {row} has more columns than the limit of {MAX_COLUMNS}.")
            line = JOINT.join(cells)
        if line.strip(blank):
            lines[row] = line
        if row > MAX_ROWS and (len(lines) > MAX_ROWS + HEAD_ROWS or row > LAST_ROW):
            raise ValueError(TOO_MANY_ROWS)
    return lines


def as_shown(cell: str) -> str:
    """Without the e0 that marks a workbook's own numbers."""
    return re.sub(r"(?<=\d)e0(?=%?$)", "", cell)


def sampled(rows: list[int], count: int = 300) -> list[int]:
    """A sample of the rows, from first to last."""
    return rows[:: len(rows) // count + 1]
