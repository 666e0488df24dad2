"""Finds the row that names the columns, among titles, notes and units."""

import re
import unicodedata
from itertools import islice, pairwise, zip_longest
from statistics import median

from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.cells import VALUES, has_value, is_value, kind, usual_kind
from lossviz.tables.grid import Grid, as_shown
from lossviz.tables.limits import HEAD_ROWS
from lossviz.tables.options import SPACED

UNIT = re.compile(
    r"[(\[].*[)\]]|.?[°%].?|[$€£]|\w{1,3}/\w{1,3}\d?|[kmcµ]?[msglwv]|[kmg]?(wh|hz|pa)|hpa|h|k|ppm"
    r"|(milli|centi|kilo)?(sec|second|min|minute|hour|met(er|re)|gram|volt|amp|lit(er|re))s"
    r"|sec|min|deg(rees?)? ?[cf]?|celsius|kelvin|percent|usd|eur|units?"
    r"|[ymdhs]{2,4}([-/.: ][ymdhs]{2,4})+",
    re.I,
)
YEAR = re.compile(r"(1[89]|20)\d\d")
# Rows of settings above a header that look like data. More would risk skipping real data.
MAX_PREAMBLE = 30


class Head:
    """The top of a file, and the kind of thing that each of its columns usually holds."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.cells = {row: grid.row(row) for row in islice(grid.lines, HEAD_ROWS)}
        valued = [row for row, cells in self.cells.items() if has_value(cells)]
        valued = [row for row in valued if not grid.lines[row].startswith("#")] or valued
        columns = zip_longest(*(self.cells[row] for row in valued), fillvalue="")
        self.kinds = [usual_kind(column) for column in columns]
        self.value_columns = [i for i, each in enumerate(self.kinds) if each in VALUES]
        counts = {row: self.count_values(self.cells[row]) for row in valued}
        usual = max(median(counts.values() or [0]), 1)
        # These are data beyond doubt, unless they are years.
        self.typical = [r for r in valued if counts[r] >= usual and not self.names(self.cells[r])]
        self.width = median([len(self.cells[row]) for row in self.typical] or [0])

    def count_values(self, cells: list[str]) -> int:
        return sum(kind(cells[i]) == self.kinds[i] for i in self.value_columns if i < len(cells))

    def names(self, cells: list[str]) -> set[str]:
        """The words that stand where values usually do."""
        return {cells[i] for i in self.value_columns if i < len(cells) and kind(cells[i]) == "word"}

    def shape(self, row: int) -> list[str]:
        return [kind(cell) for cell in self.grid.row(row)[: self.grid.reach(row)]]

    def starts_a_table(self, row: int) -> bool:
        """A row of names after a gap. With no gap, one word alone may be a failed reading."""
        cells = self.grid.row(row)
        if has_value(cells) or sum(map(bool, cells)) < 2:
            return False
        needed = 1 if self.is_set_apart(row) else 2
        return len(self.names(cells)) >= needed

    def is_set_apart(self, row: int) -> bool:
        """By an empty row. A title may stand between the two."""
        return any(above not in self.grid.lines for above in (row - 1, row - 2) if above)


def find_header(head: Head) -> int:
    """Its row, or 0 if there is none."""
    if not head.typical:
        return _best_names(head, max(head.cells, default=0) + 1, list(head.cells)[:1])
    first = head.typical[0]
    header = _names_above(head, first)
    if _is_years(head, first) and _fullness(head, header) < _fullness(head, first):
        return first
    # Settings such as "Latitude,46.9" come before the table, and are far fewer than its rows.
    searched = head.typical[: 2 if header else MAX_PREAMBLE]
    for count, (previous, row) in enumerate(pairwise(searched), start=1):
        later = _names_above(head, row)
        if later > previous and len(head.typical) > 2 * count:
            above, below = head.shape(previous), head.shape(row)
            is_unlike = above[:2] != below[:2] or (head.is_set_apart(later) and above != below)
            if head.starts_a_table(later) and is_unlike:
                return later
            if head.starts_a_table(later) or (not header and _fullness(head, later) > 1):
                raise _question(head, later, header)
    return header or _bare_names(head, first)


def _names_above(head: Head, row: int) -> int:
    """The best row of names in the nearest block of rows above this one, or 0."""
    last_data = max((each for each in head.typical if each < row), default=0)
    above = [each for each in reversed(head.cells) if last_data < each < row]
    named = [each for each in above if _may_be_names(head, each)]
    block = [each for each in named if all(r in head.cells for r in range(each, named[0]))]
    return _best_names(head, row, block)


def _best_names(head: Head, first_data: int, rows: list[int]) -> int:
    below = head.cells.get(first_data, [])

    def score(row: int) -> tuple[int, ...]:
        """No values; unlike the data; the fullest; the fewest units; and then the lowest."""
        cells = head.cells[row]
        is_like_data = any(map(_is_alike, cells, below, strict=False))
        units = sum(bool(UNIT.fullmatch(cell)) for cell in cells)
        return not has_value(cells), not is_like_data, _fullness(head, row), -units, row

    return max(rows, key=score, default=0)


def _is_alike(a: str, b: str) -> bool:
    """As A1 is to A2, or a category to itself."""
    return bool(a) and re.sub(r"\d+", "0", a) == re.sub(r"\d+", "0", b)


def _may_be_names(head: Head, row: int) -> bool:
    cells = head.cells[row]
    used = sum(each != "missing" for each in head.kinds)
    is_title = used > 1 and not any(cells[1:])
    is_data = any(is_value(cells[i]) for i in head.value_columns[:1] if i < len(cells))
    is_prose = head.grid.separator in SPACED and len(cells) > head.width
    return bool(head.names(cells)) and not (is_title or is_data or is_prose)


def _bare_names(head: Head, first: int) -> int:
    """A row of words as wide as the table is its header, even if they read as missing values."""
    cells = head.cells.get(first - 1, [])
    is_words = all(cell.isalpha() for cell in cells) and len(set(cells)) == len(head.kinds) > 1
    return first - 1 if is_words else 0


def _fullness(head: Head, row: int) -> int:
    """How many of the data's columns it names. The first often goes without."""
    pairs = zip(head.cells.get(row, []), head.kinds, strict=False)
    return sum((bool(cell) or i == 0) and k != "missing" for i, (cell, k) in enumerate(pairs))


def _is_years(head: Head, row: int) -> bool:
    """Whether it names columns by their years, as "Country,2023,2024" does."""
    years = {i: cell for i, cell in enumerate(head.cells[row]) if is_value(cell)}
    below = [head.cells[r][i] for r in head.typical[1:20] for i in years if i < len(head.cells[r])]
    if not below or not all(map(YEAR.fullmatch, years.values())):
        return False
    if sum(bool(YEAR.fullmatch(cell)) for cell in below) > len(below) / 2:
        return False
    if len(years) > 1 or not any(re.fullmatch(r"[1-4],?\d\d\d(\D.*)?", cell) for cell in below):
        return len(head.cells[row]) > 1
    raise _question(head, row)


def _question(head: Head, row: int, otherwise: int = 0) -> AmbiguousError:
    choices = {row: "the header", otherwise: "a row of data"}
    return AmbiguousError(head.grid.quoted(row), "header_row", choices)


def labels(head: Head, header: int) -> list[str]:
    """A name that is missing may stand in the row above, as one merged over two rows does."""
    above = head.grid.row(header - 1)
    above = above if sum(map(bool, above)) > 1 and not has_value(above) else []
    cells = head.grid.row(header) if header else []
    names = [cell or higher for cell, higher in zip(cells, above + [""] * len(cells), strict=False)]
    if names and re.match(r"# |#\w" if head.grid.separator in SPACED else "# ", names[0]):
        names[0] = names[0][1:]
    return [unicodedata.normalize("NFC", " ".join(as_shown(name).split())) for name in names]
