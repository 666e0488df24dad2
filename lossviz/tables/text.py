"""Delimited text: CSV, TSV and cells pasted from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress

import pyarrow as pa
from charset_normalizer import from_bytes

from lossviz.tables.ambiguity import DecimalMark
from lossviz.tables.grid import HEAD_ROWS, PADDING, pack
from lossviz.tables.layout import find_table, is_value
from lossviz.tables.numbers import is_number
from lossviz.tables.table import Table

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SAMPLE_CHARACTERS = 50_000


def read_text(data: bytes, decimal: DecimalMark | None) -> Table:
    # A table is mostly digits and marks, so no threshold for looking like prose applies.
    decoded = from_bytes(data, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    text = str(decoded.best())
    sample = text[:SAMPLE_CHARACTERS]
    if not decoded or re.search("[\x01-\x08]", sample):
        raise ValueError("The file is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook.")
    delimiter = _delimiter(sample, decimal)
    grid = pack(_records(text, delimiter))
    if not len(grid):
        raise ValueError("The file is empty.")
    if table := find_table(grid, delimiter):
        return table
    raise ValueError(
        "The file has no column of numbers. "
        "Columns must be separated by commas, semicolons, tabs or bars."
    )


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = chain(io.StringIO(text, newline=""), ["\n"])  # only an open quote swallows this line
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    row = 1
    try:
        record = next(reader)
        for following in reader:
            yield record
            record, row = following, row + 1
    except csv.Error:
        raise ValueError(f"A cell near row {row} is too long. Is a quote left open?") from None
    if record:
        raise ValueError(f"Row {row} opens a quote that is never closed.")


def _delimiter(sample: str, decimal: DecimalMark | None) -> str:
    """The one that uncovers the most numbers and dates: csv.Sniffer trips on titles and 20,5."""
    lines = sample.splitlines()[:HEAD_ROWS]

    def uncovered(delimiter: str) -> int:
        records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        cells = _cells(cell for record in records if len(record) > 1 for cell in record)
        return len("".join(cells.filter(is_value(cells)).to_pylist()))

    best = max("\t;|,", key=uncovered)
    return "\t" if best == "," and _one_column(lines, decimal) else best


def _one_column(lines: list[str], decimal: DecimalMark | None) -> bool:
    """Whether lines such as 20,5 are one number each. The header tells, if there is one."""
    number = is_number(_cells(lines))
    first = int(number.argmax())
    body = [line for line in lines[first:] if line.strip()]
    if 2 * number.sum() <= len(body):
        return False
    if first and lines[first - 1].strip() and not lines[first - 1].startswith("#"):
        return "," not in lines[first - 1]
    return decimal == "," or any("," not in line for line in compress(lines, number))


def _cells(texts: Iterable[str]) -> pa.Array:
    return pa.array([text.strip(PADDING) for text in texts], pa.string())
