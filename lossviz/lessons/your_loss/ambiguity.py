"""Where people disagree about a product: how far an exponent or a denominator reaches.

Each way to read it is the same text with brackets put in, so an answer is just another formula.
"""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from lossviz.lessons.your_loss.tree import Node, mentions

E = Node("number", number=math.e)
ONE = Node("number", number=1)


class Factor(NamedTuple):
    """One factor of a product, and its place in the text."""

    sign: str  # Before it: "*", "/", or nothing, as in 2r.
    node: Node
    start: int
    end: int
    exponent_start: int | None  # If it ends in an exponent that has no brackets.


class Ambiguity(NamedTuple):
    start: int
    end: int
    readings: tuple[str, ...]  # Each could stand in place of the text from start to end.

    def resolved(self, text: str) -> list[str]:
        """The whole text, in each reading."""
        return [text[: self.start] + reading + text[self.end :] for reading in self.readings]


def find_ambiguity(text: str, factors: Sequence[Factor]) -> Ambiguity | None:
    readings = _exponents(text, factors) or _denominators(text, factors)
    if not readings:
        return None
    return Ambiguity(factors[0].start, factors[-1].end, tuple(readings))


def power_of_bars(text: str, start: int, bars: int, power: int, end: int) -> Ambiguity:
    """In ln|r|^2, the square may be of |r| or of the logarithm. These are each part's places."""
    inside = f"{text[start:bars]}({text[bars:end]})"
    outside = f"{text[start:bars]}({text[bars:power]}){text[power:end]}"
    return Ambiguity(start, end, (inside, outside))


def _exponents(text: str, factors: Sequence[Factor]) -> list[str]:
    for index, power in enumerate(factors[:-1]):
        start = power.exponent_start
        if start is not None and _exponent_may_go_on(power, factors[index + 1]):
            before = text[factors[0].start : start]
            return [
                f"{before}({text[start : last.end]}){text[last.end : factors[-1].end]}"
                for last in _likely_ends(factors[index:])
            ]
    return []


def _exponent_may_go_on(power: Factor, after: Factor) -> bool:
    base, exponent = _unsigned(power.node).operands
    if after.sign == "/" and _unsigned(exponent) == ONE:  # |r|^1/k
        return True
    is_tight = after.start == power.end + 1
    if after.sign == "/" and is_tight and _is_odd_fraction(_unsigned(exponent), after.node):
        return True
    if base == E:  # e^-k*r and e^r/2, but not e^r/(1 + e^r)
        return not (after.sign and mentions(exponent, "r") and mentions(after.node, "r"))
    if after.sign or after.start > power.end:  # r^2/2 and k^2 r
        return False
    is_simple = base.name != "number" and exponent.name == "number"
    return not (is_simple and _stands_apart(after.node))  # r^2k, but not k^2(r - 1)


def _is_odd_fraction(above: Node, below: Node) -> bool:
    """As 3/2 is in |r|^3/2. Nobody means a fraction by r^2/3 or |r|^3/6."""
    if not all(each.name == "number" and each.number.is_integer() for each in (above, below)):
        return False
    return above.number % 2 == 1 and math.gcd(int(above.number), int(below.number)) == 1


def _stands_apart(node: Node) -> bool:
    """Whether it is a bracket or a function with r inside, or a power of one."""
    base = node.operands[0] if node.name == "^" else node
    return bool(base.operands) and mentions(base, "r")


def _denominators(text: str, factors: Sequence[Factor]) -> list[str]:
    for index in range(1, len(factors) - 1):
        above, below, after = factors[index - 1 : index + 2]
        if below.sign != "/" or after.sign or _is_coefficient(above, below, after):
            continue
        run = [below, *takewhile(lambda factor: not factor.sign, factors[index + 1 :])]
        readings = []
        for last in _likely_ends(run):
            denominator = text[below.start : last.end]
            if last is not below:
                denominator = f"({denominator})"
            if last is not run[-1]:
                denominator += "*"
            rest = text[last.end : factors[-1].end]
            readings.append(text[factors[0].start : below.start] + denominator + rest)
        return readings
    return []


def _is_coefficient(above: Factor, below: Factor, after: Factor) -> bool:
    """As 1/2 is in 1/2r^2, and k/2 in k/2 r^2."""
    if above.sign == "/" or mentions(above.node, "r") or mentions(below.node, "r"):
        return False
    are_numbers = _unsigned(above.node).name == below.node.name == "number"
    return after.start > below.end or (are_numbers and mentions(after.node, "r"))


def _likely_ends(factors: Sequence[Factor]) -> list[Factor]:
    """Of a long run of factors, the first three and the last."""
    return [*factors[:-1][:3], factors[-1]]


def _unsigned(node: Node) -> Node:
    return _unsigned(node.operands[0]) if node.name == "negative" else node
