"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5, (12), 12-, $12, 12% and 12 kg."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from statistics import mode

import numpy as np

from lossviz.checks import Floats
from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.grid import as_shown
from lossviz.tables.options import Options

CURRENCY = "[$¢£¥\u20a0-\u20c0]"
LOOKALIKES = str.maketrans(
    "‐‑‒–—−－" "\xa0\u2009\u202f'’" "．０１２３４５６７８９", "-------" "     " ".0123456789"
)  # fmt: skip
UNIT = r"( ?%(?=\)?$)|(?<=\d) ?(?:[°‰]|[^\W\d_²³¹])[^\d\s,;|]{0,9}$)"
REWRITES = {
    rf"^([-+(]?) ?{CURRENCY} ?": r"\1",
    rf" ?{CURRENCY}(\)?)$": r"\1",
    UNIT: "",
    r"^\((.*)\)$": r"-\1",
    r"^(.*\d)-$": r"-\1",
    r"^([-+]) +": r"\1",
}
MULTIPLES = {"": 1, "%": 1e-2, "‰": 1e-3, "k": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9}
ANY_DIGIT = str.maketrans("023456789", "111111111")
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
    text = _bare(_lines([cell]))
    return any(reads(text) for reads in READERS.values())


@np.errstate(over="ignore")  # A number that overflows is skipped.
def to_numbers(
    name: str, cells: list[str], options: Options, file_decimal: Callable[[str], str | None]
) -> tuple[Floats, str | None]:
    """The numbers, NaN where there is none, and the decimal mark, if any cell has one.

    Only cells such as 1,234 depend on the mark. If the column does not settle it, the file may.
    """
    written = _lines(cells)
    text = _bare(written)
    marks = [options.decimal] if options.decimal else _proven_marks(text)
    mark = marks[0] if marks else None
    unsure = len(marks) != 1 and EITHER_WAY.search(text)
    if unsure:
        mark = file_decimal(unsure[0])
        if not mark:
            raise _question(name, unsure[0])
    numbers = _read(text, mark or ".")
    if text != written:
        numbers *= _scales(name, written, numbers, options.mixed_units)
    return numbers, mark


def _scales(name: str, written: str, numbers: Floats, answer: str | None) -> Floats:
    """What each number is multiplied by: 1 if all have one unit, or else as the answer says."""
    shapes = np.array(written.translate(ANY_DIGIT).split("\n"), object)
    known = np.isfinite(numbers)
    distinct = set(shapes[known])
    suffixes = {shape: "".join(re.findall(UNIT, shape)).strip() for shape in distinct}
    units = dict(suffixes)
    if len(set(re.findall(CURRENCY, "".join(distinct)))) > 1:  # Accounts often write $ only once.
        units = {shape: "".join(re.findall(CURRENCY, shape)) + units[shape] for shape in distinct}
    if len(set(units.values())) < 2 or answer == "ignore":
        return np.ones(len(numbers))
    usual = mode(map(units.get, shapes[known]))
    is_usual = np.array([units.get(shape) == usual for shape in shapes])
    if answer == "skip":
        return np.where(is_usual, 1, np.nan)
    scales = np.array([MULTIPLES.get(suffixes.get(s, "").lower(), np.nan) for s in shapes])
    can_convert = units == suffixes and np.isfinite(scales[known]).all()
    if answer == "convert" and can_convert:
        return scales
    pair = [np.argmax(known & is_usual), np.argmax(known & ~is_usual)]
    common, odd = (as_shown(written.split("\n")[index]) for index in pair)
    both = "{:,.12g} and {:,.12g}".format
    choices = {"convert": both(*(numbers * scales)[pair])} if can_convert else {}
    choices["ignore"] = both(*numbers[pair])
    choices["skip"] = f"in different units, so only cells like {common} count"
    raise AmbiguousError(f"In column {name!r}, {common} and {odd}", "mixed_units", choices)


def mark_of(cells: list[str]) -> str | None:
    marks = _proven_marks(_bare(_lines(cells)))
    return marks[0] if len(marks) == 1 else None


def _proven_marks(text: str) -> list[str]:
    """The decimal marks that some line cannot be read without. A workbook's end in e0."""
    return [
        mark
        for mark, spelling in SPELLINGS.items()
        if mark in text or re.search(rf"[{OTHER[mark]}]\d\d\d?[{OTHER[mark]}]", text)
        if re.search(rf"^(?=.*[.,])(?!{SPELLINGS[OTHER[mark]]}$){spelling}$(?<!e0)", text, re.M)
    ]


def _lines(cells: list[str]) -> str:
    """One line for each cell, so that a whole column is rewritten at once."""
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        text = "\n".join(cell.replace("\n", "¶") for cell in cells)
    return text if IS_PLAIN(text) else text.translate(LOOKALIKES)


def _bare(text: str) -> str:
    """With no units, and each sign in front."""
    if not IS_PLAIN(text) or re.search(r"\d-", text):
        for pattern, replacement in REWRITES.items():
            text = re.sub(pattern, replacement, text, flags=re.M)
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
    whole, mark, rest = re.split("([.,])", value)
    choices = dict.fromkeys(".,", whole + rest)
    choices[mark] = f"{whole} and {int(rest)} thousandths"
    return AmbiguousError(f"In column {name!r}, {value}", "decimal", choices)
