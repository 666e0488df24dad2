"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5, (12), 12-, $12 and 12%."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lossviz.checks import Floats
from lossviz.tables.ambiguity import AmbiguousError, DecimalMark
from lossviz.tables.grid import Mask, matches

REWRITES = {
    r"[\x{2010}-\x{2014}\x{2212}\x{ff0d}]": "-",
    r"[\p{Zs}'\x{2019}]": " ",
    r"\x{ff0e}": ".",
    **{chr(0xFF10 + digit): str(digit) for digit in range(10)},  # full-width digits
    r"^([-+(]?) ?\p{Sc} ?": r"\1",
    r" ?[\p{Sc}%](\)?)$": r"\1",
    r"^\((.*)\)$": r"-\1",
    r"^(.*\d)-$": r"-\1",
    r"^([-+]) +": r"\1",
}


def _spelling(mark: str, thousands: str) -> str:
    ungrouped = rf"(\d+[{mark}]?\d*|[{mark}]\d+)(e[-+]?\d+)?"
    grouped = rf"[1-9]\d?\d?([{thousands} ]\d\d\d?)*[{thousands} ]\d\d\d([{mark}]\d*)?"
    return f"[-+]?({ungrouped}|{grouped})"


WITH_POINT, WITH_COMMA = _spelling(".", ","), _spelling(",", ".")
NUMBER = f"{WITH_POINT}|{WITH_COMMA}"
EITHER_WAY = r"[-+]?[1-9]\d?\d?[.,]\d\d\d"


def is_number(cells: pa.Array) -> Mask:
    return matches(_tidy(cells), NUMBER)


def to_numbers(
    name: str, cells: pa.Array, decimal: DecimalMark | None, whole_file: pa.Array, delimiter: str
) -> Floats:
    """NaN where a cell is no number. Only cells such as 1,234 depend on the decimal mark."""
    cells = _tidy(cells)
    point, comma = matches(cells, WITH_POINT), matches(cells, WITH_COMMA)
    unsure = cells.filter(matches(cells, EITHER_WAY))
    if len(unsure) and not decimal:
        marks = _proven_marks(cells) or _proven_marks(_tidy(whole_file))
        if delimiter == "," and len(marks) != 1 and matches(unsure, r".*\..*").all():
            marks = ["."]
        if len(marks) != 1:
            raise _question(name, unsure[0].as_py())
        decimal = marks[0]
    comma &= ~point | (decimal == ",")
    if comma.any():
        swapped = pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", ".")
        cells = pc.if_else(comma, swapped, cells)
    plain = pc.replace_substring(pc.replace_substring(cells, ",", ""), " ", "")
    return np.asarray(pc.if_else(point | comma, plain, "nan").cast(pa.float64()))


def _tidy(cells: pa.Array) -> pa.Array:
    odd = ~matches(cells, r"[-+]?[\d.,]*(e[-+]?\d+)?")
    rewritten = cells.filter(odd)
    for pattern, replacement in REWRITES.items():
        if pc.any(pc.match_substring_regex(rewritten, pattern)).as_py():  # quicker than replacing
            rewritten = pc.replace_substring_regex(rewritten, pattern, replacement)
    return pc.replace_with_mask(cells, pa.array(odd), rewritten)


def _proven_marks(cells: pa.Array) -> list[DecimalMark]:
    """The decimal marks that some cell cannot be read without."""
    typed = cells.filter(~matches(cells, ".*e0"))  # a workbook's own numbers prove nothing
    point, comma = matches(typed, WITH_POINT), matches(typed, WITH_COMMA)
    proofs: dict[DecimalMark, Mask] = {".": point & ~comma, ",": comma & ~point}
    return [mark for mark, proof in proofs.items() if proof.any()]


def _question(name: str, value: str) -> AmbiguousError:
    whole, mark, rest = value[:-4], value[-4], value[-3:]
    labels = {mark: f"{whole} and {int(rest)} thousandths"}
    choices = {choice: labels.get(choice, whole + rest) for choice in ".,"}
    return AmbiguousError(name, value, "decimal", choices)
