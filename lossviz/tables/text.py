"""Text: CSV, TSV, columns set apart by spaces, and cells pasted from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from lossviz.tables import separators
from lossviz.tables.cells import is_value
from lossviz.tables.grid import JOINT, PADDING, Grid, pack
from lossviz.tables.options import SPACED, Options


def read_text(data: bytes, options: Options) -> Grid:
    from bs4.dammit import UnicodeDammit  # Only now, so that the site need not wait for it.

    # A byte-order mark decides, or else the first of these that fits. Tables are too unlike prose
    # for statistical detection.
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    text = _without_empty_end(text.replace(JOINT, " "))
    if re.search("[\x00-\x08]", text[: separators.SAMPLE_CHARACTERS]):
        raise ValueError("The file has control characters, so it is not text. Save it as CSV.")
    if not text.strip(PADDING + separators.DELIMITERS):
        raise ValueError("The file is empty.")
    lines = separators.sample(text)
    separator = options.separator
    if separator is None:
        separator = separators.find_separator(lines, options)
    delimiter = separator or JOINT
    if separator in SPACED:
        has_commas = separator == ", "
        by_wide_gaps = separators.is_aligned(lines) and not has_commas
        text = separators.spaces_as_tabs(text, by_wide_gaps, has_commas)
        delimiter = "\t"
    return Grid(pack(_lines(text, delimiter)), separator)


def _without_empty_end(text: str) -> str:
    """A spreadsheet may save a million empty rows after the last full one."""
    end = len(text.rstrip(separators.DELIMITERS + " \r\n\0\x1a"))
    return text[:end] + re.split("[\r\n\0\x1a]", text[end : end + 1000])[0]


def _lines(text: str, separator: str) -> Iterable[str]:
    if '"' in text:
        return map(JOINT.join, _records(text, separator))
    return io.StringIO(text.replace(separator, JOINT) + "\n", newline=None)  # Twice as quick.


def _records(text: str, separator: str) -> Iterator[list[str]]:
    lines = chain(io.StringIO(text, newline=""), ["\n"])  # Only an open quote swallows this line.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    row = 1
    lines_read = 0
    try:
        record = next(reader)
        last_line = reader.line_num
        for following in reader:  # One behind, so that the added line is held back.
            if last_line > lines_read + 1:
                _check_quote(record, separator, row)
            yield record
            record = following
            row += 1
            lines_read = last_line
            last_line = reader.line_num
    except csv.Error:
        raise ValueError(f"A cell near row {row} is too long. Is a quote left open?") from None
    if record:
        raise ValueError(f"Row {row} opens a quote that is never closed.")


def _check_quote(record: list[str], separator: str, row: int) -> None:
    """A lone quote, such as a ditto mark, makes one cell of every row down to the next."""
    for line in chain.from_iterable(cell.splitlines()[1:] for cell in record):
        cells = line.split(separator)
        if len(cells) >= max(len(record), 2) and any(is_value(cell.strip()) for cell in cells):
            raise ValueError(f"Row {row} has a stray quote, which swallows the rows below it.")
