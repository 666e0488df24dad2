"""A formula's tree as MathML, to show how it was read. The panel builds the elements."""

import math
from collections.abc import Sequence

from lossviz.lessons.your_loss.tree import COMPARISONS, Node, is_test
from lossviz.scene.controls import MathML

SIGNS = {"+": "+", "-": "−", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
NAMES = {"log": "ln", "sign": "sgn"}
# A part of lower precedence than its place needs gets brackets.
CASES, SUM, PRODUCT, FRACTION, CALL, POWER, ATOM = range(7)
PRECEDENCE = {
    **{"where": CASES, "+": SUM, "-": SUM, "negative": SUM, "*": PRODUCT, "/": FRACTION},
    **{"^": POWER, "number": ATOM, "r": ATOM, "k": ATOM, "abs": ATOM},
}


def typeset(tree: Node, parameter: str) -> MathML:
    return Typesetter(parameter).part(tree)


class Typesetter:
    def __init__(self, parameter: str) -> None:
        self.parameter = parameter

    def part(self, node: Node, needed: int = CASES) -> MathML:
        shown = self._bare(node)
        return _fenced("(", shown, ")") if _precedence(node) < needed else shown

    def _bare(self, node: Node) -> MathML:
        if is_test(node):
            return _row(_tag("mn", "𝟙"), _fenced("[", self._condition(node), "]"))
        match node.name, node.operands:
            case "number", _:
                return _number(node.number)
            case "r", _:
                return _tag("mi", "r")
            case "k", _:
                return _tag("mi", self.parameter)
            case (("+" | "-"), (left, right)):
                first = self.part(left, SUM)
                before = _items(first) if left.name in ("+", "-") else [first]
                return _chain(before, SIGNS[node.name], self.part(right, PRODUCT))
            case "negative", (operand,):
                return _row(_tag("mo", "−", form="prefix"), self.part(operand, PRODUCT))
            case "*", (left, right):
                return self._product(left, right)
            case "/", (above, below):
                return _tag("mfrac", self.part(above), self.part(below))
            case "^", (base, exponent):
                return _tag("msup", self.part(base, ATOM), self.part(exponent))
            case "abs", (operand,):
                return _fenced("|", self.part(operand), "|")
            case "sqrt", (operand,):
                return _tag("msqrt", self.part(operand))
            case "log1p", (operand,):
                return self._bare(Node("log", (Node("+", (Node("number", number=1), operand)),)))
            case "where", _:
                return _row(_tag("mo", "{"), _tag("mtable", *self._cases(node)))
        return self._call(node)

    def _product(self, left: Node, right: Node) -> MathML:
        """Only 2r and the like go without a dot: k(r) would look like a function."""
        first = self.part(left, SUM if left.name == "negative" else PRODUCT)
        base = right.operands[0] if right.name == "^" else right
        is_plain = left.name in ("number", "k") and base.name in ("r", "k", "abs")
        times = "\u2062" if is_plain else "·"  # The first is invisible.
        before = _items(first) if left.name == "*" else [first]
        return _chain(before, times, self.part(right, FRACTION))

    def _call(self, node: Node) -> MathML:
        name = _tag("mi", NAMES.get(node.name, node.name))
        if node.name in ("log2", "log10"):
            name = _tag("msub", _tag("mi", "log"), _tag("mn", node.name.removeprefix("log")))
        values = [self.part(node.operands[0])]
        for operand in node.operands[1:]:
            values += [_tag("mo", ","), self.part(operand)]
        return _row(name, _fenced("(", _row(*values), ")"))

    def _cases(self, node: Node) -> list[MathML]:
        rows: list[MathML] = []
        while node.name == "where":
            condition, value, node = node.operands
            word = _tag("mtext", "else if\u00a0" if rows else "if\u00a0")
            rows.append(self._case(value, _row(word, self._condition(condition))))
        return [*rows, self._case(node, _tag("mtext", "otherwise"))]

    def _case(self, value: Node, condition: MathML) -> MathML:
        return _tag("mtr", _tag("mtd", self.part(value)), _tag("mtd", condition))

    def _condition(self, node: Node) -> MathML:
        if node.name == "and":
            first, second = map(self._condition, node.operands)
            return _row(*_items(first), *_items(second)[1:])  # They share their middle.
        if node.name not in COMPARISONS:
            return _row(self.part(node, SUM), _tag("mo", "≠"), _tag("mn", "0"))
        left, right = node.operands
        return _row(self.part(left, SUM), _tag("mo", SIGNS[node.name]), self.part(right, SUM))


def _precedence(node: Node) -> int:
    if node.name == "number" and "e" in _digits(node.number):
        return PRODUCT
    return PRECEDENCE.get(node.name, CALL)


def _digits(value: float) -> str:
    return repr(value).removesuffix(".0")


def _number(value: float) -> MathML:
    if value in (math.e, math.pi):
        return _tag("mi", "e" if value == math.e else "π", mathvariant="normal")
    digits, _, exponent = _digits(value).partition("e")
    if not exponent:
        return _tag("mn", digits)
    power = _tag("msup", _tag("mn", "10"), _tag("mn", str(int(exponent)).replace("-", "−")))
    return _row(_tag("mn", digits), _tag("mo", "×"), power)


def _tag(name: str, *children: MathML | str, **attributes: str) -> MathML:
    return (name, attributes, children)


def _row(*items: MathML | str) -> MathML:
    return _tag("mrow", *items)


def _chain(before: Sequence[MathML | str], sign: str, last: MathML) -> MathML:
    """A sum or a product. Each sign stays with what follows it, so that a long one can wrap."""
    link = _row(_tag("mo", sign, form="infix"), last)
    return ("mrow", {"class": "lv-chain"}, (*before, link))


def _items(row: MathML) -> list[MathML | str]:
    """What is in a row, so that a long sum is one row and not a deep nest of them."""
    _, _, children = row
    return list(children)


def _fenced(opening: str, inside: MathML, closing: str) -> MathML:
    return _row(_tag("mo", opening), inside, _tag("mo", closing))
