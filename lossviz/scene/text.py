"""Numbers and lists, as a sentence or a card shows them."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache


@lru_cache(maxsize=256)
def number(value: float, digits: int = 3) -> str:
    """For reading from the back row: a few digits, and no exponent unless it is extreme."""
    if value == 0 or not 1e-5 <= abs(value) < 1e9:
        text = f"{value + 0.0:.{digits - 1}g}"
    else:
        text = f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0)}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    return text.replace("-", "−")


def told_apart[Key](values: Mapping[Key, float], digits: int = 3) -> dict[Key, str]:
    """Each with more digits where it would read the same as another, unless they all but tie."""
    most = digits + 3  # Any more could not be read from the back row.

    def spelled(value: float) -> str:
        others = [each for each in values.values() if number(each, most) != number(value, most)]
        for count in range(digits, most):
            if all(number(each, count) != number(value, count) for each in others):
                return number(value, count)
        return number(value, most)

    texts = {key: number(value, digits) for key, value in values.items()}
    if len(set(texts.values())) == len(texts):
        return texts
    return {key: spelled(value) for key, value in values.items()}


def least[Key](values: Mapping[Key, float], within: float = 1e-3) -> list[Key]:
    """The least, and then any that tie with it to within this share."""
    ranked = sorted(values, key=lambda key: values[key])
    lowest = values[ranked[0]]
    return [key for key in ranked if values[key] <= lowest + within * abs(lowest)]


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def fixed(value: float, decimals: int = 2) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")
