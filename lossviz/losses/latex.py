"""Pieces of the formulas that the pages typeset."""


def number(value: float) -> str:
    digits, _, exponent = f"{value:.6g}".partition("e")
    return rf"({digits} \cdot 10^{{{int(exponent)}}})" if exponent else digits


def by_size(limit: float, within: str, beyond: str) -> str:
    size = r"\lvert r \rvert"
    edge = number(limit)
    return _cases(rf"{within} & {size} \le {edge}", f"{beyond} & {size} > {edge}")


def by_side(too_high: str, too_low: str) -> str:
    return _cases(rf"{too_high} & r \ge 0", f"{too_low} & r < 0")


def _cases(first: str, second: str) -> str:
    return rf"\begin{{cases}} {first} \\ {second} \end{{cases}}"
