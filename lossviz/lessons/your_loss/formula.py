"""Reads a formula as students type it. It becomes a tree of data, and is never run as Python."""

import math
import re
from typing import NamedTuple

LONGEST = 200
DEEPEST = 20
FUNCTIONS = {
    **dict.fromkeys(["abs", "sqrt", "exp", "log", "cosh", "tanh", "sin", "cos", "sign"], 1),
    **{"min": 2, "max": 2, "clip": 3, "where": 3},
}
ALIASES = {"ln": "log", "minimum": "min", "maximum": "max", "clamp": "clip", "sgn": "sign"}
CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
GREEK = ("delta", "tau", "alpha", "beta", "gamma", "epsilon")
COMPARISONS = ("<", "<=", ">", ">=")
SPELLINGS = {
    **{"**": "^", "²": "^2", "³": "^3", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/"},
    **{"≤": "<=", "≥": ">=", "½": "(1/2)", "[": "(", "]": ")", "{": "(", "}": ")", "√": " sqrt"},
}
TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|[a-zα-ω]+|[<>]=?|\S")


class Node(NamedTuple):
    """An operator or a function with its operands; or "r", "k" or "number" with none."""

    name: str
    operands: tuple["Node", ...] = ()
    number: float = 0


class Formula(NamedTuple):
    tree: Node
    parameter: str  # As it was typed, or empty if there is none. The tree calls it k.


def parse(text: str) -> Formula:
    if len(text) > LONGEST:
        raise ValueError(f"a formula may have up to {LONGEST} characters.")
    text = re.sub(r"^\s*\w+\s*(\(r\))?\s*=(?!=)", "", text.lower())  # As in L(r) = …
    for typed, meant in SPELLINGS.items():
        text = text.replace(typed, meant)
    parser = Parser(text)
    tree = parser.choice()
    if parser.next:
        raise parser.error(HINTS.get(parser.next, f"“{parser.next}” is not expected"))
    if not mentions(tree, "r"):
        raise ValueError("the formula must use r, the residual: for example, r^2.")
    return Formula(tree, parser.parameter)


def mentions(node: Node, name: str) -> bool:
    return node.name == name or any(mentions(each, name) for each in node.operands)


HINTS = {
    ",": "write decimals with a point, as in 0.5",
    ")": "this bracket was never opened",
    "=": "compare with <, >, <= or >=",
}


class Parser:
    """Each method reads one level, from the loosest binding to the tightest."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, list(TOKEN.finditer(text))
        self.at = self.depth = 0
        self.parameter = ""
        self.in_bars = False

    @property
    def next(self) -> str:
        return self.tokens[self.at][0] if self.at < len(self.tokens) else ""

    def take(self, *wanted: str) -> str:
        found = self.next if self.next in wanted else ""
        self.at += bool(found)
        return found

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise self.error(HINTS.get(self.next, f"“{token}” is missing"))

    def error(self, cause: str) -> ValueError:
        place = self.tokens[self.at].start() if self.next else len(self.text)
        return ValueError(f"{cause}, here: {self.text[:place].strip()} ▸ {self.text[place:]}")

    def choice(self) -> Node:
        """a if b else c"""
        node = self.comparison()
        if not self.take("if"):
            return node
        condition = self.comparison()
        self.expect("else")
        return Node("where", (condition, node, self.choice()))

    def comparison(self) -> Node:
        """In -1 < r < 1, both must hold."""
        left, tests = self.sum(), []
        while sign := self.take(*COMPARISONS):
            tests.append(Node(sign, (left, left := self.sum())))
            if len(tests) > 2 or (len(tests) == 2 and _size(tests[1].operands[0]) > 5):
                raise self.error("write each comparison apart, as in (r > 0) * (r < 1)")
        return Node("*", tuple(tests)) if len(tests) == 2 else tests[0] if tests else left

    def sum(self) -> Node:
        node = self.product()
        while sign := self.take("+", "-"):
            node = Node(sign, (node, self.product()))
        return node

    def product(self) -> Node:
        node = self.signed()
        while sign := self.take("*", "/") or self._unwritten_times():
            node = Node(sign, (node, self.signed()))
        return node

    def _unwritten_times(self) -> str:
        """As in 2r, k(r + 1) and 2|r|."""
        if re.match(r"\.?[0-9]", self.next):
            raise self.error("write * or ^ before this number")
        is_name = self.next.isalpha() and self.next not in ("if", "else")
        return "*" * (is_name or self.next == "(" or (self.next == "|" and not self.in_bars))

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > DEEPEST:
            raise self.error(f"this is nested more than {DEEPEST} deep")
        if sign := self.take("-", "+"):
            node = Node("negative", (self.signed(),)) if sign == "-" else self.signed()
        else:
            node = self.atom()
            if self.take("^"):
                node = Node("^", (node, self.signed()))
        self.depth -= 1
        return node

    def atom(self) -> Node:
        token = self.next
        if self.take("("):
            return self._enclosed(")")[0]
        if self.take("|"):
            return Node("abs", self._enclosed("|"))
        if re.match(r"\.?[0-9]", token) or token in CONSTANTS:
            if math.isinf(number := CONSTANTS.get(token) or float(token)):
                raise self.error("this number is too large")
            self.at += 1
            return Node("number", number=number)
        if ALIASES.get(token, token) in FUNCTIONS:
            return self._call(ALIASES.get(token, token))
        if token.isalpha() and token not in ("if", "else"):
            return self._variable(token)
        raise self.error("a number, r or a bracket is missing")

    def _enclosed(self, closing: str, count: int = 1) -> tuple[Node, ...]:
        outside, self.in_bars = self.in_bars, closing == "|"
        nodes = [self.choice()]
        while len(nodes) < count:
            if not self.take(","):
                raise self.error(f"this function takes {count} values, with commas between them")
            nodes.append(self.choice())
        self.expect(closing)
        self.in_bars = outside
        return tuple(nodes)

    def _call(self, name: str) -> Node:
        self.at += 1
        if self.next == "|" and FUNCTIONS[name] == 1:
            return Node(name, (self.atom(),))
        if not self.take("("):
            raise self.error(f"{name} needs brackets, as in {name}(r)")
        return Node(name, self._enclosed(")", FUNCTIONS[name]))

    def _variable(self, name: str) -> Node:
        if name in ("np", "numpy", "torch", "math"):
            raise self.error(f"leave out “{name}.”")
        if len(name) == 2 and "r" in name and name != "or":
            raise self.error(f"write {name[0]}*{name[1]}")
        if len(name) > 1 and name not in GREEK:
            raise self.error(f"“{name}” is not known. The functions are {', '.join(FUNCTIONS)}")
        if name != "r" and self.parameter not in ("", name):
            raise self.error(f"there is one slider, and it is already {self.parameter}")
        self.at += 1
        self.parameter = self.parameter if name == "r" else name
        return Node("r" if name == "r" else "k")


def _size(node: Node) -> int:
    return 1 + sum(map(_size, node.operands))
