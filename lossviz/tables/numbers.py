"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5, (12), 12-, $12, 12% and 12 kg."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from lossviz.checks import Floats
from lossviz.tables.ambiguity import AmbiguousError

CURRENCY = "[$¢£¥\u20a0-\u20c0]"
LOOKALIKES = str.maketrans(
    "‐‑‒–—−－" "\xa0\u2009\u202f'’" "．０１２３４５６７８９", "-------" "     " ".0123456789"
)  # fmt: skip
REWRITES = {
    rf"^([-+(]?) ?{CURRENCY} ?": r"\1",
    rf" ?(?:{CURRENCY}|%)(\)?)$": r"\1",
    r"^\((.*)\)$": r"-\1",
    r"^(.*\d)-$": r"-\1",
    r"^([-+]) +": r"\1",
}
UNIT = re.compile(r"(?<=\d) ?((?:°|[^\W\d_²³¹])[^\d\s,;|]{0,9})$", re.M)
IS_PLAIN = re.compile(r"[-+0-9.,eE\n]*").fullmatch


def _spelling(mark: str, thousands: str) -> str:
    ungrouped = rf"(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    groups = "|".join(rf"(?:[{gap}]\d\d\d?)*[{gap}]\d\d\d" for gap in (thousands, " "))
    grouped = rf"[1-9]\d?\d?(?:{groups})(?:[{mark}]\d*)?"
    return f"[-+]?(?:{ungrouped}|{grouped})"


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
READERS = {mark: re.compile(spelling, re.A).fullmatch for mark, spelling in SPELLINGS.items()}
AS_PYTHON = {".": str.maketrans("", "", ", "), ",": str.maketrans(",", ".", ". ")}
OTHER = {".": ",", ",": "."}
EITHER_WAY = re.compile(r"^[-+]?[1-9]\d?\d?[.,]\d\d\d$", re.M)


def is_number(cell: str) -> bool:
    text = UNIT.sub("", _tidy([cell]))
    return any(reads(text) for reads in READERS.values())


def to_numbers(
    name: str, cells: list[str], mark: str | None, wider_mark: Callable[[str], str | None]
) -> tuple[Floats, str | None]:
    """The numbers, NaN where there is none, and the decimal mark, if any cell has one.

    Only cells such as 1,234 depend on the mark. If the column does not settle it, the file may.
    """
    text = _without_unit(_tidy(cells))
    marks = [mark] if mark else _proven_marks(text)
    if len(marks) != 1 and (unsure := EITHER_WAY.search(text)):
        if not (mark := wider_mark(unsure[0])):
            raise _question(name, unsure[0])
        marks = [mark]
    return _read(text, marks[0] if marks else "."), marks[0] if marks else None


def mixed_units(cells: list[str]) -> list[str]:
    """Two units that the cells have, if none is shared by most of them."""
    units = Counter(UNIT.findall(_tidy(cells))).most_common(2)
    is_mixed = units and 2 * max(units[0][1], len(cells) - sum(n for _, n in units)) <= len(cells)
    return [unit for unit, _ in units] if is_mixed else []


def mark_of(cells: list[str]) -> str | None:
    marks = _proven_marks(_tidy(cells))
    return marks[0] if len(marks) == 1 else None


def _proven_marks(text: str) -> list[str]:
    """The decimal marks that some line cannot be read without. A workbook's end in e0."""
    return [
        mark
        for mark, spelling in SPELLINGS.items()
        if mark in text or re.search(rf"[{OTHER[mark]}]\d\d\d?[{OTHER[mark]}]", text)
        if re.search(rf"^(?=.*[.,])(?!{SPELLINGS[OTHER[mark]]}$){spelling}$(?<!e0)", text, re.M)
    ]


def _tidy(cells: list[str]) -> str:
    """One line for each cell, so that a whole column is rewritten at once."""
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        text = "\n".join(cell.replace("\n", "¶") for cell in cells)
    if not IS_PLAIN(text):
        text = text.translate(LOOKALIKES)
    if re.search(r"[^\w.,\n+-]|\d-", text):
        for pattern, replacement in REWRITES.items():
            text = re.sub(pattern, replacement, text, flags=re.M)
    return text


def _without_unit(text: str) -> str:
    """Only a unit that most cells share is dropped: 600 g among kilograms is no 600."""
    units = Counter([] if IS_PLAIN(text) else UNIT.findall(text))
    for unit, count in units.most_common(1):
        if 2 * count > len(re.findall(r"^.*\d", text, re.M)):
            return re.sub(rf"(?<=\d) ?{re.escape(unit)}$", "", text, flags=re.M)
    return text


def _read(text: str, mark: str) -> Floats:
    if IS_PLAIN(text) and OTHER[mark] not in text:
        with suppress(ValueError):  # Most columns are this simple, and it is much quicker.
            return np.array([cell or "nan" for cell in text.replace(mark, ".").split("\n")], float)
    return np.array([_number(cell, mark) for cell in text.split("\n")])


def _number(cell: str, mark: str) -> float:
    for each in mark, OTHER[mark]:
        if READERS[each](cell):
            return float(cell.translate(AS_PYTHON[each]))
    return math.nan


def _question(name: str, value: str) -> AmbiguousError:
    whole, mark, rest = value[:-4], value[-4], value[-3:]
    labels = {mark: f"{whole} and {int(rest)} thousandths"}
    choices = {choice: labels.get(choice, whole + rest) for choice in ".,"}
    return AmbiguousError(f"In column {name!r}, {value}", "decimal", choices)
