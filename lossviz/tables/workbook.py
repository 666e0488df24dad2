"""XLSX workbooks. calamine reads the cells, of one sheet at a time."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from lossviz.tables import sheet_xml
from lossviz.tables.grid import JOINT, Grid, pack
from lossviz.tables.limits import MAX_CELLS, MAX_UNPACKED_BYTES
from lossviz.tables.sheet_xml import Cell

# zipfile raises RuntimeError for passwords and for unknown kinds of compression.
DAMAGE = (
    *(CalamineError, ElementTree.ParseError, zipfile.BadZipFile, zlib.error),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError),
)
MAX_LIST_BYTES = 10 << 20  # For the parts that only list sheets and styles.


class Sheet(NamedTuple):
    name: str
    part: str
    is_hidden: bool


@contextmanager
def _damage_in_words() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise ValueError("The workbook is damaged. Save it again as XLSX or CSV.") from error


class Workbook:
    @_damage_in_words()
    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = {name.lower().replace("\\", "/"): name for name in self.archive.namelist()}
        main = "".join(self._linked("", "officeDocument").values())
        book = self._parsed(main) if main.endswith(".xml") else None
        if book is None or not book.tag.endswith("workbook"):
            raise ValueError("The file is not an XLSX workbook. Save the table as CSV or XLSX.")
        parts = self._linked(main, "worksheet")
        self.styles = list(self._linked(main, "styles").values())
        strings = self._linked(main, "sharedStrings").values()
        self.shared = [_links_of(""), main, _links_of(main), *self.styles, *strings]
        self.sheets = [
            Sheet(sheet.attrib["name"], parts[link], sheet.get("state", "visible") != "visible")
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and link in parts
        ]
        self.sheet_names = tuple(sheet.name for sheet in self.sheets)

    @_damage_in_words()
    def grid(self, sheet: Sheet) -> Grid:
        xml = sheet_xml.without_prefixes(self._read(sheet.part))
        sheet_xml.check_size(xml)
        # Packed anew with this sheet alone, since calamine is strict about how a zip was made.
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for part in dict.fromkeys(self.shared):
                if part.lower() in self.names:
                    archive.writestr(part, self._read(part))
            archive.writestr(sheet.part, xml)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            cells = book.get_sheet_by_name(sheet.name, load_merged_cells=True)
        styles = map(self._parsed, self.styles)
        percents = {cell for each in styles for cell in sheet_xml.percentages(xml, each)}
        lines = _lines(cells, percents, set(sheet_xml.unsaved_formulas(xml)))
        return Grid(pack(lines), hidden=sheet_xml.hidden_rows(xml))

    def _read(self, part: str, limit: int = MAX_UNPACKED_BYTES) -> bytes:
        entry = self.archive.getinfo(self.names[part.lower()])
        if entry.file_size > limit:
            raise ValueError(f"The workbook unpacks to more than the limit of {limit >> 20} MB.")
        with self.archive.open(entry) as file:
            return file.read(entry.file_size)

    def _parsed(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._read(part, MAX_LIST_BYTES))

    def _linked(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that this part refers to, by their ids."""
        if _links_of(part).lower() not in self.names:
            return {}
        folder = posixpath.dirname(part)
        parts = {}
        for link in self._parsed(_links_of(part)):
            if link.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join("/", folder, link.attrib["Target"])
                parts[link.attrib["Id"]] = posixpath.normpath(path).lstrip("/")
        return parts


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _lines(sheet: CalamineSheet, percents: set[Cell], unsaved: set[Cell]) -> Iterator[str]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row, column in percents | unsaved:
        if 0 < row <= len(rows) and 0 <= column < len(rows[0]) + 50:
            cells = rows[row - 1]
            cells += [""] * (column + 1 - len(cells))
            if (row, column) in unsaved:
                cells[column] = sheet_xml.UNSAVED
            elif isinstance(cells[column], float):
                cells[column] = _as_text(float(f"{100 * cells[column]:.15g}")) + "%"
    filled = 0
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:  # The value is that of each row.
        if filled >= MAX_CELLS:
            break
        for cells in rows[top + 1 : bottom + 1]:
            cells[left : left + 1] = rows[top][left : left + 1]
            filled += 1
    while rows and all(cell == "" for cell in rows[-1]):
        rows.pop()
    return (JOINT.join(map(_as_text, cells)) for cells in rows)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # With an exponent, 1.234 can never be taken for a thousand and more.
        return text + "e0" if "." in text and "e" not in text else text
    if isinstance(cell, date) and (cell.year, cell.month) < (1900, 3):
        # A time of 24 hours or more. A workbook counts its days from the start of 1900.
        cell = datetime.fromisoformat(str(cell)) - datetime(1899, 12, 31)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        sign = "-" if cell.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return cell.value if isinstance(cell, CellError) else str(cell).replace(JOINT, " ")
