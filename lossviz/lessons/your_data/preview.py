"""What the reader understood: its decisions, and the part that it gave each row and column."""

from contextlib import suppress

from lossviz.lessons.your_data import reading
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Listing, Readout
from lossviz.scene.text import counted
from lossviz.tables.grid import as_shown
from lossviz.tables.options import DATE_ORDERS, DECIMALS, SEPARATORS
from lossviz.tables.table import Selection, Table

MOST_COLUMNS, MOST_SKIPPED, LONGEST_CELL = 12, 40, 24


def draw(settings: Settings) -> Frame:
    if not settings["upload"]:
        return Frame({}, [], "Upload a file or paste cells, and this shows how they were read.")
    (upload, table), selection = reading.table_of(settings), None
    with suppress(ValueError):  # The plot's own notice asks whatever is still in doubt.
        selection = reading.chosen(settings).selection
    skipped = table.rows.skipped | (selection.reasons if selection else {})
    listings = [_rows(table, skipped, upload.name)]
    if table.refused:
        listings.append(
            Listing("Columns not on offer", ["Column", "Why"], [*table.refused.items()])
        )
    used = len(table.grid.lines) - len(skipped) - (table.rows.header in table.grid.lines)
    sentence = (
        f"{counted(used, 'row')} of data, and {len(skipped):,} skipped. Empty rows are ignored."
    )
    return Frame({}, _decisions(table, selection), sentence, listings=listings)


def _decisions(table: Table, selection: Selection | None) -> list[Readout]:
    separator = table.grid.separator
    decimal, order = (selection.decimal, selection.date_order) if selection else (None, None)
    return [
        Readout("Sheet", table.sheet or "")
        if separator is None
        else Readout("Separator", SEPARATORS[separator]),
        Readout("Decimal mark", DECIMALS.get(decimal or "", "–")),
        Readout("Date order", DATE_ORDERS.get(order or "", "–")),
        Readout("Header row", str(table.rows.header or "None")),
        Readout("Last row", str(table.rows.last)),
    ]


def _rows(table: Table, skipped: dict[int, str], name: str) -> Listing:
    """The header, the first and last rows of data, and the first and last that were skipped."""
    header, data, others = table.rows.header, table.rows.data, sorted(skipped)
    numbers = {*data[:5], *data[-2:], *others[:MOST_SKIPPED], *others[-3:], header} - {0}
    rows, styles = [], []
    for number in sorted(numbers):
        style = "skipped" if number in skipped else "header" if number == header else "data"
        part = f"skipped: {skipped[number]}" if number in skipped else style
        cells = map(as_shown, table.grid.row(number)[:MOST_COLUMNS])
        rows.append([number, part, *(cell[:LONGEST_CELL] for cell in cells)])
        styles.append(style)
    return Listing(f"Some rows of {name}", ["Row", "Read as"], rows, styles)


PREVIEW = YOUR_DATA.detail("reading", draw)
