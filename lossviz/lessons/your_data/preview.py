"""What the reader understood: its decisions, and the part that it gave each row and column."""

from contextlib import suppress

from lossviz.lessons.your_data import reading
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Listing, Readout
from lossviz.scene.text import counted
from lossviz.tables.grid import as_shown
from lossviz.tables.options import CHOICES
from lossviz.tables.table import Selection, Table

# More would show more of the file, but no longer at a glance.
MAX_COLUMNS = 12
MAX_SKIPPED = 40
MAX_CHARACTERS = 24


def draw(settings: Settings) -> Frame:
    if not settings["upload"]:
        return Frame({}, [], "Upload a file or paste cells, and this shows how they were read.")
    upload, table = reading.table_of(settings)
    selection = None
    with suppress(ValueError):  # The plot's own notice asks whatever is still in doubt.
        selection = reading.chosen(settings).selection
    skipped = table.rows.skipped | (selection.reasons if selection else {})
    listings = [_rows(table, skipped, upload.name)]
    if table.refused:
        refused = list(table.refused.items())
        listings.append(Listing("Columns not on offer", ["Column", "Why"], refused))
    used = counted(len(table.grid.lines.keys() - skipped.keys() - {table.rows.header}), "row")
    sentence = f"{used} of data, and {len(skipped):,} skipped. Empty rows are ignored."
    return Frame({}, _decisions(table, selection), sentence, listings=listings)


def _decisions(table: Table, selection: Selection | None) -> list[Readout]:
    def menu(key: str, value: str | None) -> Readout:
        return Readout(reading.MENUS[key], "–" if value is None else CHOICES[key][value])

    separator = table.grid.separator
    return [
        Readout("Sheet", table.sheet or "") if separator is None else menu("separator", separator),
        menu("decimal", selection.decimal if selection else None),
        menu("date_order", selection.date_order if selection else None),
        Readout("Header row", str(table.rows.header or "None")),
        Readout("Last row", str(table.rows.data[-1])),
    ]


def _rows(table: Table, skipped: dict[int, str], name: str) -> Listing:
    """The header, the first and last rows of data, and the first and last that were skipped."""
    header = table.rows.header
    data = table.rows.data
    others = sorted(skipped)
    numbers = {*data[:5], *data[-2:], *others[:MAX_SKIPPED], *others[-3:], header} - {0}
    rows = []
    styles = []
    for number in sorted(numbers):
        role = "header" if number == header else "data"
        part = f"skipped: {skipped[number]}" if number in skipped else role
        cells = map(as_shown, table.grid.row(number)[:MAX_COLUMNS])
        rows.append([number, part, *(cell[:MAX_CHARACTERS] for cell in cells)])
        styles.append("skipped" if number in skipped else role)
    return Listing(f"Some rows of {name}", ["Row", "Read as"], rows, styles)


PREVIEW = YOUR_DATA.detail("reading", draw)
