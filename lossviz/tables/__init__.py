"""Read CSV, TSV and XLSX files as people really save them."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO

from lossviz.tables.ambiguity import AmbiguousError, DateOrder, DecimalMark
from lossviz.tables.limits import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    TOO_LARGE,
)
from lossviz.tables.table import Selection, Table

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "AmbiguousError",
    "DateOrder",
    "DecimalMark",
    "Selection",
    "Table",
    "read_table",
]

Source = str | PathLike[str] | bytes | IO[bytes] | IO[str]

OTHER_KINDS = {
    (b"%PDF",): "a PDF",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "an image",
    (b"\xd0\xcf\x11\xe0",): "an old .xls or a password-protected workbook",
    (b"\x1f\x8b",): "a compressed archive",
    (b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html"): "HTML or XML",
    (b'{"', b"{\n", b"{\r", b"[{", b"[[", b"[\n", b"[\r"): "JSON",
}


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    date_order: DateOrder | None = None,
    decimal: DecimalMark | None = None,
) -> Table:
    """Read a path, bytes or an open file. The content, not the name, decides its kind.

    `sheet` defaults to the first with data. `date_order` and `decimal` answer an AmbiguousError.
    """
    # Imported here so that `import lossviz` stays quick.
    from lossviz.tables.text import read_text
    from lossviz.tables.workbook import read_workbook

    if date_order not in (None, "dmy", "mdy"):
        raise ValueError(f"date_order must be 'dmy' or 'mdy', not {date_order!r}")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}")
    data = _content(source)
    if len(data) > MAX_BYTES:
        raise ValueError(TOO_LARGE)
    for signatures, kind in OTHER_KINDS.items():
        if data.startswith(signatures):
            raise ValueError(f"The file is {kind}. Save the table as CSV or XLSX.")
    if data.startswith(b"PK\x03\x04"):
        table = read_workbook(data, sheet)
    elif sheet is not None:
        raise ValueError(f"There is no sheet {sheet!r}: the file is text, not a workbook.")
    else:
        table = read_text(data, decimal)
    return replace(table, _date_order=date_order, _decimal=decimal)


def _content(source: Source) -> bytes:
    """Stops just past the size limit, and leaves an open file where it was."""
    if isinstance(source, bytes | bytearray):
        return bytes(source)
    if isinstance(source, str | PathLike):
        try:
            with Path(source).open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError as error:
            raise ValueError(f"Cannot open {str(source)!r}: {error.strerror}.") from error
    if source.seekable():
        position = source.tell()
        source.seek(0)
        content = source.read(MAX_BYTES + 1)
        source.seek(position)
    else:
        content = source.read(MAX_BYTES + 1)
    return content.encode() if isinstance(content, str) else content
