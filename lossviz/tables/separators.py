"""Finds what parts the columns of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.cells import has_value, is_value, kind
from lossviz.tables.grid import PADDING
from lossviz.tables.limits import HEAD_ROWS
from lossviz.tables.options import Options

SAMPLE_CHARACTERS = 50_000  # More would see past longer preambles, but each separator tries them.
DELIMITERS = "\t;|,"
# A logger's time, which only a space parts from the line that was logged: 10:15:00 -> 500,30
IS_LOG_LINE = re.compile(r"[^,]*\d:\d\d[^,]* [-+]?[\d.]+,").match


def sample(text: str) -> list[str]:
    """The first lines. Of the comments only the last stays, since it may name the columns."""
    lines = text[:SAMPLE_CHARACTERS].splitlines()[:HEAD_ROWS]
    kept = (a for a, b in pairwise([*lines, ""]) if not (a.startswith("#") and b.startswith("# ")))
    return [line.removeprefix("# ") for line in kept]


def spaces_as_tabs(text: str, by_wide_gaps: bool, with_commas: bool = False) -> str:
    """In aligned text a single space may lie inside a name. A unit or a PM is not parted either."""
    gap = r"[ \t]{2,}|\t" if by_wide_gaps else r"[ \t]+(?![ \t]|[(\[][^\d\s])"
    if with_commas:
        gap = rf"[ \t]*,[ \t]*|{gap}"
    trimmed = "\n".join(line.strip() for line in text.splitlines())
    trimmed = re.sub(r"(?m)^#[ \t]+", "#", trimmed)
    return re.sub(rf'("[^"\n]*"|:\d\d [AaPp][Mm]\b)|{gap}', lambda found: found[1] or "\t", trimmed)


def _split(lines: Iterable[str], separator: str, by_wide_gaps: bool = False) -> list[list[str]]:
    if separator == " ":
        return _split(spaces_as_tabs("\n".join(lines), by_wide_gaps).split("\n"), "\t")
    records = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[cell.strip(PADDING) for cell in record] for record in records]


def _digits_read(records: list[list[str]]) -> int:
    """The right separator leaves most digits in values. csv.Sniffer trips on titles and 20,5."""
    cells = (cell for record in records if len(record) > 1 for cell in record)
    return sum(sum(map(str.isdigit, cell)) for cell in cells if is_value(cell))


def _score(records: list[list[str]]) -> tuple[int, int]:
    """The most digits in values, and then the most even rows."""
    digits = _digits_read(records)
    return (digits, -_unevenness(records)) if digits else (0, 0)


def is_aligned(lines: list[str]) -> bool:
    """Whether wide gaps alone part the values. If they also part the names, so much the better."""
    wide = _split(lines, " ", by_wide_gaps=True)
    narrow = _split(lines, " ")
    return _digits_read(wide) >= _digits_read(narrow) and _unevenness(wide) <= _unevenness(narrow)


def _unevenness(records: list[list[str]]) -> int:
    lengths = Counter(len(record) for record in records if record)
    return lengths.total() - max(lengths.values(), default=0)


def find_separator(lines: list[str], options: Options) -> str:
    splits = {mark: _split(lines, mark) for mark in DELIMITERS}
    best = max(splits, key=lambda mark: _score(splits[mark]))
    records = splits[best]
    spaced = _split(lines, " ", is_aligned(lines))
    rows = [record for record in spaced if has_value(record)]
    # Spaces also lie between the words of a name, but they then leave the true separator behind.
    leftovers = sum(
        any(kind(c) == "word" and set(c) & set(DELIMITERS) for c in row) for row in rows
    )
    # A comma may be part of a number, so there even a tie is worth settling by the header.
    is_better = _score(spaced) > _score(records) and best == ","
    if (is_better or _digits_read(spaced) > _digits_read(records)) and leftovers < len(rows) / 2:
        best = " "
        records = spaced
    if not _digits_read(records):
        return best if best in "".join(lines) else ""
    if best in ", " and _is_one_column(lines, best, options):
        return ""
    has_point = any(re.search(r"\d:\d\d\.\d", line) for line in lines)  # So no decimal comma.
    if options.decimal != "," and (best == " " or (best == "\t" and has_point)):
        _check_commas(lines, records, best)
    is_logged = best == "," and sum(bool(IS_LOG_LINE(line)) for line in lines) > len(lines) / 2
    return ", " if is_logged else best


def _check_commas(lines: list[str], records: list[list[str]], separator: str) -> None:
    """Between spaces, 500,30 may be two values, unless a header names it as one."""
    rows = [record for record in records if has_value(record)]
    above = records[: records.index(rows[0])]
    if any(len(names) == len(rows[-1]) and "," not in "".join(names) for names in above):
        return
    found = (re.search(r"(?<!\S)[-+\d.]+,[-+\d.,]*\d", line) for line in lines)
    doubtful = [match[0] for match in found if match]
    if len(doubtful) > len(rows) / 2:
        choices = {", ": "separate numbers", separator: "one number"}
        raise AmbiguousError(doubtful[0], "separator", choices)


def _is_one_column(lines: list[str], separator: str, options: Options) -> bool:
    """Whether lines such as 20,5 or 1 120 are one value each. The header tells, if there is one."""
    records = list(csv.reader(lines))
    if any(len(record) > 1 and "," in "".join(record) for record in records):
        return False  # It puts quotes around a comma that is no separator.
    lines = [",".join(record).strip() for record in records]
    whole = [is_value(line) for line in lines]
    if sum(whole) <= sum(bool(re.match(r"\W*\d", line)) for line in lines) / 2:
        return False
    first = whole.index(True)
    body = [line for line in lines[first:] if is_value(line)]
    header = re.sub(r" [(\[].*?[)\]]", "", lines[first - 1]) if first else ""
    if any(separator not in line for line in body):
        return True
    if separator == " " and re.search("[^-+0-9., ]", body[0]):  # A unit, or a date with its time.
        return not (kind(body[0]) == "date" and " " in header)
    if header:
        return separator not in header
    if separator == " ":
        choices = {" ": "separate numbers", "": "one number"}
        raise AmbiguousError(body[0], "separator", choices)
    return options.decimal == ","
