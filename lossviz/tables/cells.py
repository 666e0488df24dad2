"""What kind of thing a cell holds."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from lossviz.tables.dates import is_date
from lossviz.tables.numbers import is_number

Kind = Literal["number", "date", "word", "missing"]

VALUES = ("number", "date")
MISSING = re.compile(
    r"[-–—.?*]*|n[/.]?[ad]\.?|nan|null|none|missing|err|-?inf(inity)?|#n/a|#.*[!?]", re.I
)
SAME_DIGIT = str.maketrans("23456789", "11111111")


def kind(cell: str) -> Kind:
    return _kind_of_shape(cell[:80].translate(SAME_DIGIT))


@lru_cache(maxsize=1024)
def _kind_of_shape(shape: str) -> Kind:
    """Which digits a cell has makes no difference, so a column has few shapes."""
    if MISSING.fullmatch(shape):
        return "missing"
    if is_date(shape):
        return "date"
    return "number" if is_number(shape) else "word"


def is_value(cell: str) -> bool:
    return kind(cell) in VALUES


def has_value(cells: Iterable[str]) -> bool:
    return any(map(is_value, cells))


def usual_kind(cells: Iterable[str]) -> Kind:
    """A column is one of values if at least half of what it holds are."""
    counts = Counter(map(kind, cells))
    value: Kind = "date" if counts["date"] > counts["number"] else "number"
    filled = counts.total() - counts["missing"]
    if not filled:
        return "missing"
    return value if counts[value] >= filled / 2 else "word"
