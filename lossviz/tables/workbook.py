"""XLSX workbooks."""

import io
import zipfile
import zlib
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from lossviz.tables.grid import matches, pack
from lossviz.tables.layout import find_table
from lossviz.tables.limits import MAX_CELLS, MAX_UNPACKED_BYTES
from lossviz.tables.table import Table, name_key

# zipfile raises RuntimeError for passwords and for unknown kinds of compression.
DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


def read_workbook(data: bytes, sheet: str | None) -> Table:
    try:
        _check_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return _choose_sheet(book, sheet)
    except DAMAGE as error:
        raise ValueError("The workbook is damaged. Save it again as XLSX or CSV.") from error


def _choose_sheet(book: CalamineWorkbook, wanted: str | None) -> Table:
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    worksheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    sheets = tuple(sheet.name for sheet in worksheets)
    names = [name for name in sheets if wanted is None or name_key(name) == name_key(wanted)]
    listed = ", ".join(map(repr, sheets))
    if wanted is not None and not names:
        raise ValueError(f"There is no sheet {wanted!r}. The sheets are {listed}.")
    single_rows = []
    for name in names:
        rows = book.get_sheet_by_name(name, load_merged_cells=False).iter_rows(preserve_errors=True)
        if table := find_table(pack([_as_text(cell) for cell in row] for row in rows)):
            table = replace(table, sheets=sheets, sheet=name)
            if len(table._body) > 1:
                return table
            single_rows.append(table)  # more likely a cover sheet than the data
    if single_rows:
        return single_rows[0]
    where = "The workbook" if wanted is None else f"Sheet {names[0]!r}"
    raise ValueError(f"{where} has no column of numbers. The sheets are {listed}.")


def _as_text(cell: object) -> str:
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # With an exponent, 1.234 can never be taken for a thousand and more.
        return text + "e0" if "." in text and "e" not in text else text
    return cell.value if isinstance(cell, CellError) else str(cell)


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("The file is not an XLSX workbook. Save the table as CSV or XLSX.")
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES >> 20
            raise ValueError(f"The workbook unpacks to more than the limit of {limit} MB.")
        for part in archive.infolist():
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            if b"sheetData" in xml and (cells := _span(xml)) > MAX_CELLS:
                raise ValueError(
                    f"A sheet spans {cells:,} cells, more than the limit of {MAX_CELLS:,}. "
                    "Delete any stray cells far from the table."
                )


def _span(xml: bytes) -> int:
    """Rows times columns, measured first because calamine sets memory aside for empty cells too."""
    tags = pc.split_pattern(pa.array([xml]), "<").values
    tags = tags.filter(matches(tags, r"(?s)(\w+:)?(c|row)(\s[^>]*[^/>]|\s)?>.*"))  # not empty ones
    is_row = matches(tags, r"(?s)(\w+:)?row.*")
    places = pc.extract_regex(tags, r"""\sr\s*=\s*["'](?P<column>[A-Za-z]*)(?P<row>\d+)""")
    letters, digits = places.flatten()
    # A row or cell that does not give its place follows the one before it.
    unplaced = np.asarray(places.is_null())
    in_use = ~is_row | np.roll(unplaced & ~is_row, -1)
    height = pc.max(digits.filter(in_use).cast(pa.string()).cast(pa.float64())).as_py() or 0
    last = max(pc.unique(letters.drop_null()).to_pylist(), key=lambda x: (len(x), x), default=b"")
    width = sum(26**power * (letter % 32) for power, letter in enumerate(last[::-1][:4]))
    width += np.bincount(is_row.cumsum()[unplaced & ~is_row]).max(initial=0)
    return int(min(height, 1e9) + (unplaced & is_row).sum()) * int(width)
