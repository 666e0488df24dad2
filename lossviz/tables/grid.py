"""A file's cells as text, packed into one Arrow array whose operations release the GIL."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lossviz.checks import Indices
from lossviz.tables.limits import MAX_COLUMNS, MAX_ROWS, TOO_MANY_ROWS

Mask = NDArray[np.bool_]

PADDING = " \t\r\n\0\x1a\xa0\u202f\u200b\ufeff\"'"
HEAD_ROWS = 1000  # the header lies within these
SPREADSHEET_ROWS = 1 << 20  # an export may go on with empty rows this far
BATCH_ROWS = 500  # packing holds the GIL, so it goes in small steps


def matches(cells: pa.Array, pattern: str) -> Mask:
    found = pc.match_substring_regex(cells, f"^(?:{pattern})$", ignore_case=True)
    return np.asarray(found.fill_null(False))


@dataclass(frozen=True)
class Grid:
    """Row i is row rows[i] of the file, and holds lengths[i] cells from cells[starts[i]] on."""

    cells: pa.Array
    starts: Indices
    lengths: Indices
    rows: Indices

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice | Mask) -> "Grid":
        return Grid(self.cells, self.starts[part], self.lengths[part], self.rows[part])

    @property
    def width(self) -> int:
        return int(self.lengths.max(initial=0))

    def column(self, index: int) -> pa.Array:
        positions = pa.array(self.starts + index, mask=index >= self.lengths)
        return self.cells.take(positions).fill_null("")

    def block(self) -> pa.Array:
        """Every cell, row by row, with short rows padded to the full width."""
        across = np.arange(self.width)
        absent = across >= self.lengths[:, None]
        positions = pa.array((self.starts[:, None] + across).ravel(), mask=absent.ravel())
        return self.cells.take(positions).fill_null("")

    def blanked(self, row: int) -> "Grid":
        return replace(self, lengths=np.where(self.rows == row, 0, self.lengths))


def pack(records: Iterable[list[str]]) -> Grid:
    """Leaves out empty rows, and stops as soon as a limit is passed."""
    rows: list[int] = []
    batches, batch = [], []
    for row, record in enumerate(records, start=1):
        if len(rows) > MAX_ROWS + HEAD_ROWS or row > SPREADSHEET_ROWS:
            raise ValueError(TOO_MANY_ROWS)
        if len(record) > MAX_COLUMNS:
            if any(record[MAX_COLUMNS:]):
                raise ValueError(f"Row {row} has more columns than the limit of {MAX_COLUMNS}.")
            record = record[:MAX_COLUMNS]
        if "".join(record).strip(PADDING):
            rows.append(row)
            batch.append(record)
        if len(batch) == BATCH_ROWS:
            batches.append(pa.array(batch, pa.list_(pa.string())))
            batch = []
    packed = pa.concat_arrays([*batches, pa.array(batch, pa.list_(pa.string()))])
    offsets = np.asarray(packed.offsets, np.intp)
    cells = pc.utf8_trim(packed.values, PADDING)
    return Grid(cells, offsets[:-1], np.diff(offsets), np.array(rows, np.intp))
