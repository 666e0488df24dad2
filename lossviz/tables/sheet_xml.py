"""What a sheet's XML says, and calamine does not: its size, hidden rows, percentages, formulas."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lossviz.tables.limits import HEAD_ROWS, MAX_CELLS, MAX_ROWS, TOO_MANY_ROWS

UNSAVED = "(no saved value)"
PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)""")
CELL = re.compile(rb"<c(?:\s[^>]*)?(?<!/)>")  # The opening tag of one that is not empty.
BUILT_IN_PERCENTS = {"9", "10"}

Cell = tuple[int, int]  # Its row, from 1, and its column, from 0.


def without_prefixes(xml: bytes) -> bytes:
    """Some programs write <x:c> for <c>."""
    return re.sub(rb"<(/?)\w+:", rb"<\1", xml) if re.search(rb":(?:c|row)[\s>]", xml) else xml


def check_size(xml: bytes) -> None:
    """First, because calamine sets memory aside for every cell of a sheet's span."""
    beyond = xml.find(b'<row r="%d"' % (MAX_ROWS + HEAD_ROWS + 1))
    if beyond > 0 and re.compile(rb'(?:\d"|t="n")><v>').search(xml, beyond):
        raise ValueError(TOO_MANY_ROWS)
    height = 0
    letters = {b""}
    is_placed = True
    for cell in CELL.finditer(xml):
        place = PLACE.search(xml, *cell.span())
        if place:
            height = max(height, int(place[2][:9]))
            letters.add(place[1])
        else:
            is_placed = False
    width = 1 + max(map(_column, letters))
    if not is_placed:  # Such a cell follows the one before it, and such a row likewise.
        rows = xml.split(b"<row")
        places = [PLACE.search(row.partition(b">")[0]) for row in rows[1:]]
        height = max([height, *(int(each[2][:9]) for each in places if each)]) + places.count(None)
        width += max(len(re.findall(rb"<c[\s/>]", row)) for row in rows)
    if height * width > MAX_CELLS:
        raise ValueError(
            f"The sheet spans {height * width:,} cells, more than the limit of {MAX_CELLS:,}. "
            "Delete any stray cells far from the table."
        )


def hidden_rows(xml: bytes) -> frozenset[int]:
    tags = re.findall(rb'<row\s[^>]*hidden="(?:1|true)"[^>]*>', xml) if b"hidden" in xml else []
    return frozenset(row for row, _ in _places(tags))


def unsaved_formulas(xml: bytes) -> Iterator[Cell]:
    pattern = rb"(<c\s[^>]*>)<f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>"
    tags = re.findall(pattern, xml) if b"<f" in xml else []
    return _places([tag for tag in tags if b't="str"' not in tag])  # That is a saved empty text.


def percentages(xml: bytes, styles: Element) -> Iterator[Cell]:
    custom = styles.iterfind(".//{*}numFmt")
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in custom}
    # A % in quotes, or after a backslash, is only shown. Any other multiplies by 100.
    formats = {i for i, code in codes.items() if "%" in re.sub(r'"[^"]*"|\\.', "", code)}
    chosen = b"|".join(
        b"%d" % index
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in formats | BUILT_IN_PERCENTS
    )
    return _places(re.findall(rb'<c\s[^>]*\bs="(?:%s)"[^>]*>' % chosen, xml) if chosen else [])


def _places(tags: list[bytes]) -> Iterator[Cell]:
    for place in filter(None, map(PLACE.search, tags)):
        yield int(place[2][:9]), _column(place[1])


def _column(letters: bytes) -> int:
    return sum(26**power * (letter % 32) for power, letter in enumerate(letters[::-1][:6])) - 1
