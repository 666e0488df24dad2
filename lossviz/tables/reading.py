"""From a file's bytes to its table: which kind of file it is, and which sheet."""

from typing import TYPE_CHECKING

from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.columns import EMPTY, TEXT, name_key
from lossviz.tables.options import Options
from lossviz.tables.table import Table
from lossviz.tables.text import read_text

if TYPE_CHECKING:
    from lossviz.tables.workbook import Sheet, Workbook

OTHER_KINDS = {
    (b"%PDF",): "a PDF",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "an image",
    (b"\xd0\xcf\x11\xe0",): "an old .xls or a password-protected workbook",
    (b"\x1f\x8b",): "a compressed archive",
    (b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html"): "HTML or XML",
    (b'{"', b"{\n", b"{\r", b"[{", b"[[", b"[\n", b"[\r"): "JSON",
}
ZIP = b"PK\x03\x04"  # How a workbook begins.
MAX_SEARCHED = 20  # Sheets, when none is named. Each one more is read in full, which takes time.


class SheetError(ValueError):
    """One sheet cannot be read, but the workbook has others."""


def sheet_names(data: bytes) -> tuple[str, ...]:
    """Text has none."""
    return _open_workbook(data).sheet_names if data.startswith(ZIP) else ()


def read(data: bytes, options: Options) -> Table:
    for signatures, kind in OTHER_KINDS.items():
        if data.startswith(signatures):
            raise ValueError(f"The file is {kind}. Save the table as CSV or XLSX.")
    if data.startswith(ZIP):
        return _from_workbook(_open_workbook(data), options)
    if options.sheet is not None:
        raise ValueError(f"There is no sheet {options.sheet!r}: the file is text, not a workbook.")
    table = Table(read_text(data, options), options)
    if not table.has_readings:
        advice = "Columns must be separated by commas, semicolons, tabs, bars or spaces."
        if options.header_row and options.header_row >= max(table.grid.lines, default=0):
            advice = f"Nothing lies below row {options.header_row}, which was given as the header."
        elif len(table.grid.lines) == 1:
            advice = f"It has only one row. {advice}"
        raise ValueError(f"The file has no column of numbers. {_why(table) or advice}")
    return table


def _open_workbook(data: bytes) -> Workbook:
    from lossviz.tables.workbook import Workbook  # Only now, so that the site need not wait for it.

    return Workbook(data)


def _from_workbook(book: Workbook, options: Options) -> Table:
    """The sheet that is named, or else the first visible one with data."""
    wanted = options.sheet
    listed = f"The sheets are {', '.join(map(repr, book.sheet_names))}."
    sheets = [sheet for sheet in book.sheets if not sheet.is_hidden]
    if wanted is not None:
        sheets = [sheet for sheet in book.sheets if name_key(sheet.name) == name_key(wanted)]
        if not sheets:
            raise ValueError(f"There is no sheet {wanted!r}. {listed}")
    rejected = []
    for sheet in sheets[:MAX_SEARCHED]:
        table = _from_sheet(book, sheet, options)
        if table.has_readings and len(table.rows.data) > 1:
            return table
        rejected.append(table)  # A single row is more likely a cover sheet than the data.
    for table in rejected:
        if table.has_readings:
            return table
    hidden = {s.name: f"the hidden sheet “{s.name}”" for s in book.sheets if s.is_hidden}
    if hidden and wanted is None:
        raise AmbiguousError("No visible sheet has numbers. The table", "sheet", hidden)
    where = "The workbook" if wanted is None else f"Sheet {sheets[0].name!r}"
    raise ValueError(f"{where} has no column of numbers. {''.join(map(_why, rejected)) or listed}")


def _from_sheet(book: Workbook, sheet: Sheet, options: Options) -> Table:
    """Among several sheets, a question or an error says which one it is about."""
    try:
        return Table(book.grid(sheet), options, sheet.name, book.sheet_names)
    except ValueError as error:
        if len(book.sheets) == 1:
            raise
        where = f"Sheet “{sheet.name}”:"
        if isinstance(error, AmbiguousError):
            raise AmbiguousError(f"{where} {error.doubt}", error.option, error.choices) from None
        raise SheetError(f"{where} {error} Or choose another sheet.") from None


def _why(table: Table) -> str:
    telling = ((name, why) for name, why in table.refused.items() if why not in (TEXT, EMPTY))
    return next((f"“{name}” is not on offer: {why}." for name, why in telling), "")
