"""Numbers and lists, as a sentence or a card shows them."""

import math
from collections.abc import Sequence


def number(value: float, digits: int = 3) -> str:
    """For reading from the back row: a few digits, and no exponent unless it is extreme."""
    if value == 0 or not 1e-5 <= abs(value) < 1e9:
        text = f"{value + 0.0:.{digits - 1}g}"
    else:
        text = f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    return text.replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def fixed(value: float, decimals: int = 2) -> str:
    return f"{value:.{decimals}f}".replace("-", "−")
