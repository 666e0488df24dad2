"""Delimited text: CSV, TSV and cells pasted from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress

import pyarrow as pa
from bs4.dammit import UnicodeDammit

from lossviz.tables.ambiguity import DecimalMark
from lossviz.tables.grid import HEAD_ROWS, PADDING, pack
from lossviz.tables.layout import find_table, is_value
from lossviz.tables.numbers import is_number
from lossviz.tables.table import Table

SAMPLE_CHARACTERS = 50_000


def read_text(data: bytes, decimal: DecimalMark | None) -> Table:
    # A byte-order mark decides, or else the first of these that fits. Tables are too unlike prose
    # for statistical detection.
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    sample = text[:SAMPLE_CHARACTERS]
    if re.search("[\x00-\x08]", sample.rstrip("\0")):
        raise ValueError("The file is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook.")
    if not text.strip(PADDING + ",;|"):
        raise ValueError("The file is empty.")
    delimiter = _delimiter(sample, decimal)
    if table := find_table(pack(_records(text, delimiter)), delimiter):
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
    lines = [",".join(record) for record in csv.reader(lines)]  # A quoted cell may span lines.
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
