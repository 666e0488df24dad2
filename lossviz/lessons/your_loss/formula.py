"""Reads a formula as a textbook means it, or says why it cannot."""

import math
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from lossviz.lessons.your_loss.ambiguity import Ambiguity, Factor, find_ambiguity, power_of_bars
from lossviz.lessons.your_loss.tokens import (
    DECIMAL_COMMA,
    FRACTIONS,
    ONE_POINT,
    SUPERSCRIPTS,
    is_name,
    is_number,
    mistake,
    tokenise,
)
from lossviz.lessons.your_loss.tree import COMPARISONS, FUNCTIONS, Node, is_test, mentions, parts
from lossviz.scene.text import counted

# Higher limits would admit more formulas, but slow each frame and risk Python's recursion limit.
MAX_LENGTH = 200  # Brackets and * are not counted, since settling an ambiguity puts some in.
MAX_FULL_LENGTH = 600
MAX_DEPTH = 20
CONSTANTS = {"π": math.pi, "e": math.e}
FUNCTION_LETTERS = "fghluρσθφψ"  # A textbook's H(r) or σ(r) is no product.

ONLY_R = "only r is known here, so the formula must use r for ŷ − y, prediction minus observation"
VALUE_FIRST = "write the value before its condition, as in r if r > 0 else -r"
HINTS = {
    ")": "this bracket was never opened",
    ",": "a comma belongs only between the values of a function, or before else",
    **dict.fromkeys(["=", "!=", "≠"], "compare with <, >, <= or >="),
    **dict.fromkeys(["else", "then", "?"], VALUE_FIRST),
    **dict.fromkeys(["and", "&"], "for “and”, multiply, as in (r > 0) * (r < 1)"),
    "or": "for “or”, take the greater, as in max(r < 0, r > 1)",
    **dict.fromkeys("_₀₁₂₃₄₅₆₇₈₉₊ᵢ", "subscripts are not read: write r, log2(r) or max(r, 0)"),
    **dict.fromkeys(["x", "y", "ŷ", "hat", "yhat", "pred", "prediction", "target"], ONLY_R),
    **dict.fromkeys(["sum", "mean"], ONE_POINT),
    **dict.fromkeys(["begin", "cases"], "write cases as in r if r > 0 else -r"),
    **{name: f"leave out “{name}.”" for name in ("np", "numpy", "torch", "math")},
}


class Formula(NamedTuple):
    tree: Node  # While there is an ambiguity, this is only one of the readings.
    parameter: str  # Its letter, or empty if there is none. The tree calls it k.
    ambiguity: Ambiguity | None  # The first, if there are several.


@lru_cache(maxsize=256)
def parse(text: str) -> Formula:
    if len(text) > MAX_FULL_LENGTH or len(re.sub(r"[()*]", "", text)) > MAX_LENGTH:
        raise ValueError(f"a formula may have up to {MAX_LENGTH} characters.")
    formula = Parser(text).whole()
    if not mentions(formula.tree, "r"):
        raise ValueError("the formula must use r, the residual: for example, r^2.")
    return formula


class Parser:
    """Each method from `choice` to `atom` reads one level, from the loosest to the tightest."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenise(text)
        self.at = 0
        self.depth = 0
        self.in_bars = False
        self.parameter = ""
        self.ambiguity: Ambiguity | None = None

    def peek(self, ahead: int = 0) -> str:
        index = self.at + ahead
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    @property
    def place(self) -> int:
        """In the text, of the next token."""
        return self.tokens[self.at].start if self.peek() else len(self.text)

    def take(self, *wanted: str) -> str:
        """Moves past the next token and gives it, if it is one of these."""
        if self.peek() not in wanted:
            return ""
        self.at += 1
        return self.peek(-1)

    def error(self, cause: str) -> ValueError:
        return mistake(cause, self.text, self.place)

    def unexpected(self, otherwise: str) -> ValueError:
        """Blames the next token, if more can be said of it than that something else was wanted."""
        token = self.peek()
        if self._at_decimal_comma():
            return self.error(DECIMAL_COMMA)
        if token in HINTS:
            return self.error(HINTS[token])
        if len(token) == 1 and token not in "+-*/^<>(|":
            return self.error(f"“{token}” is not expected")
        return self.error(otherwise)

    def _at_decimal_comma(self) -> bool:
        return bool(re.fullmatch("[0-9],[0-9]", self.text[self.place - 1 : self.place + 2]))

    def whole(self) -> Formula:
        tree = self.choice()
        if self.peek():
            raise self.unexpected(f"“{self.peek()}” is not expected")
        return Formula(tree, self.parameter, self.ambiguity)

    def choice(self) -> Node:
        """a if b else c. A textbook's `a if b, c otherwise` is the same."""
        node = self.comparison()
        if self.peek(1) in ("if", "else"):
            self.take(",")
        if not self.take("if"):
            return node
        condition = self.comparison()
        if self._at_decimal_comma():
            raise self.error(DECIMAL_COMMA)
        has_comma = self.take(",", ";")
        if self.take("else"):
            return Node("where", (condition, node, self.choice()))
        missing = "say what it is otherwise, as in r if r > 0 else -r"
        if not has_comma:
            raise self.error(missing) if self.peek() == ")" else self.unexpected(missing)
        other = self.choice()
        if not self.take("else") and other.name != "where":
            raise self.error(missing)
        return Node("where", (condition, node, other))

    def comparison(self) -> Node:
        """In -1 < r < 1, both must hold."""
        left = self.sum()
        sign = self.take(*COMPARISONS)
        if not sign:
            return left
        middle = self.sum()
        first = Node(sign, (left, middle))
        sign = self.take(*COMPARISONS)
        if not sign:
            return first
        second = Node(sign, (middle, self.sum()))
        # The middle is in the tree twice, so nesting would double the work at each level.
        if self.peek() in COMPARISONS or any(map(is_test, parts(middle))):
            raise self.error("write each comparison apart, as in (r > 0) * (r < 1)")
        return Node("and", (first, second))

    def sum(self) -> Node:
        node = self.product()
        while self.peek() in ("+", "-"):
            sign = self.take("+", "-")
            node = Node(sign, (node, self.product()))
        return node

    def product(self) -> Node:
        factors = [self.factor("")]
        while True:
            if self.peek() == "x" and self._begins_operand(self.peek(1)):
                self.at += 1
                factors.append(self.factor("*"))
            elif self.peek() in ("*", "/"):
                factors.append(self.factor(self.take("*", "/")))
            elif self._begins_operand(self.peek()):  # As in 2r, k(r + 1) and 2|r|.
                self._check_unwritten_times()
                factors.append(self.factor(""))
            else:
                break
        self.ambiguity = self.ambiguity or find_ambiguity(self.text, factors)
        node = factors[0].node
        for factor in factors[1:]:
            node = Node(factor.sign or "*", (node, factor.node))
        return node

    def _begins_operand(self, token: str) -> bool:
        if token == "|":
            return not self.in_bars
        return token == "(" or token in FRACTIONS or is_number(token) or is_name(token)

    def _check_unwritten_times(self) -> None:
        if is_number(self.peek()):
            raise self.error("write * or ^ before this number")
        follows_bars = any(token.text == "|" for token in self.tokens[: self.at])
        if follows_bars and self.peek() == "|" and self.peek(1) in ("+", "-", "^", "|"):
            raise self.error("these bars pair up in two ways: write abs(…) for the outer ones")

    def factor(self, sign: str) -> Factor:
        """A power, with any minus before it."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(f"this is nested more than {MAX_DEPTH} deep")
        start = self.place
        leading = self.take("-", "+")
        if leading:
            rest = self.factor("")
            node = Node("negative", (rest.node,)) if leading == "-" else rest.node
            exponent_start = rest.exponent_start
        else:
            node, exponent_start = self.power(self.atom())
        self.depth -= 1
        return Factor(sign, node, start, self.tokens[self.at - 1].end, exponent_start)

    def _at_power(self) -> bool:
        return self.peek() == "^" or self.peek()[:1] in SUPERSCRIPTS

    def power(self, base: Node) -> tuple[Node, int | None]:
        """The base with any exponent, and where that starts, if nothing marks its end."""
        if self.peek()[:1] in SUPERSCRIPTS:
            return Node("^", (base, self._superscript())), None
        if not self.take("^"):
            return base, None
        opens_with_bracket = self.peek() == "("
        exponent = self.factor("")
        is_enclosed = opens_with_bracket and exponent.exponent_start is None
        return Node("^", (base, exponent.node)), None if is_enclosed else exponent.start

    def _superscript(self) -> Node:
        digits = "".join(SUPERSCRIPTS[each] for each in self.peek())
        if not re.fullmatch("-?[0-9]", digits):
            raise self.error("write this power with ^, as in e^(-r)")
        self.at += 1
        size = _number(float(digits[-1]))
        return Node("negative", (size,)) if digits.startswith("-") else size

    def atom(self) -> Node:
        token = self.peek()
        if self.take("("):
            return self._enclosed(")")
        if self.take("|"):
            return Node("abs", (self._enclosed("|"),))
        if self.take(*FRACTIONS):
            return Node("/", tuple(map(_number, FRACTIONS[token])))
        if self.take(*CONSTANTS):
            return _number(CONSTANTS[token])
        if self.take("frac"):
            advice = r"write a fraction as in \frac{1}{2}"
            return Node("/", (self._bracketed(advice), self._bracketed(advice)))
        if self.take(*FUNCTIONS):
            return self._call(token)
        if token == "indicator" or (token == "i" and self.peek(1) in ("(", "_")):
            return self._indicator()
        if is_number(token):
            if math.isinf(float(token)):
                raise self.error("this number is too large")
            self.at += 1
            return _number(float(token))
        if is_name(token):
            return self._variable(token)
        if token == "if":
            raise self.error(VALUE_FIRST)
        missing = "a number, r or a bracket is missing"
        raise self.error(missing) if token in ")," else self.unexpected(missing)

    def _enclosed(self, closing: str) -> Node:
        node = self._inside(closing)
        if not self.take(closing):
            missing = f"“{closing}” is missing"
            raise self.error(missing) if self.peek() == ")" else self.unexpected(missing)
        return node

    def _inside(self, closing: str) -> Node:
        outside = self.in_bars
        self.in_bars = closing == "|"
        node = self.choice()
        self.in_bars = outside
        return node

    def _bracketed(self, advice: str) -> Node:
        if not self.take("("):
            raise self.error(advice)
        return self._enclosed(")")

    def _indicator(self) -> Node:
        advice = "an indicator needs a comparison in brackets, as in I(r < 0)"
        self.at += 1
        self.take("_")
        node = self._bracketed(advice)
        if not is_test(node):
            raise self.error(advice)
        return node

    def _call(self, name: str) -> Node:
        count = FUNCTIONS[name]
        if self.peek() == "|" and count == 1:
            return self._call_on_bars(name)
        if self._at_power():
            raise self.error(f"write the power after the brackets, as in {name}(r)^2")
        if not self.take("("):
            advice = f"{name} needs brackets, as in {name}(r)"
            raise self.unexpected(advice) if self.peek() in HINTS else self.error(advice)
        values = [self._inside(")")]
        has_decimal_comma = False
        while self.peek() == ",":
            has_decimal_comma |= self._at_decimal_comma()
            self.at += 1
            values.append(self._inside(")"))
        if self.peek() != ")":
            raise self.unexpected("“)” is missing")
        if len(values) != count:
            cause = f"{name} takes {counted(count, 'value')}, not {len(values)}"
            if has_decimal_comma and len(values) > count:
                cause += ": write any decimals with a point"
            raise self.error(cause)
        self.at += 1
        return Node(name, tuple(values))

    def _call_on_bars(self, name: str) -> Node:
        start = self.tokens[self.at - 1].start
        bars = self.place
        node = Node(name, (self.atom(),))
        if not self._at_power() or name in ("sqrt", "abs"):  # For these, both readings agree.
            return node
        power = self.place
        node, _ = self.power(node)
        end = self.tokens[self.at - 1].end
        self.ambiguity = self.ambiguity or power_of_bars(self.text, start, bars, power, end)
        return node

    def _is_applied(self, name: str) -> bool:
        """Whether the next letter is used as a function is. In σ(|r| - σ/2), it is not."""
        if [self.peek(1), self.peek(2), self.peek(3)] == ["(", "r", ")"]:
            return True
        texts = [token.text for token in self.tokens]
        return all(after == "(" for text, after in pairwise([*texts, ""]) if text == name)

    def _variable(self, name: str) -> Node:
        if name in HINTS:
            raise self.error(HINTS[name])
        if len(name) == 2 and "r" in name:
            raise self.error(f"write {name[0]}*{name[1]}")
        if len(name) > 1:
            raise self.error(f"“{name}” is not known. The functions are {', '.join(FUNCTIONS)}")
        if name in FUNCTION_LETTERS and self._is_applied(name):
            raise self.error(f"this function is not known. For a product, write {name}*(…)")
        if name != "r":
            if self.parameter not in ("", name):
                raise self.error(f"there is one slider, and it is already {self.parameter}")
            self.parameter = name
        self.at += 1
        return Node("r" if name == "r" else "k")


def _number(value: float) -> Node:
    return Node("number", number=float(value))
