"""The student's loss, written out as NumPy and as PyTorch. This text is shown, and never run."""

import math
from textwrap import indent
from typing import NamedTuple

import numpy as np

from lossviz.lessons.your_loss.model import Sketched, Written
from lossviz.lessons.your_loss.tree import (
    COMPARISONS,
    SINGULAR,
    Node,
    constant,
    evaluate,
    is_test,
    mentions,
    parts,
)


class Dialect(NamedTuple):
    """What each library writes in its own way."""

    imports: str
    floats: str
    array: str  # A number as an array of r's type.
    cast: str
    widen: str


DIALECTS = {
    "np": Dialect(
        imports="import numpy as np",
        floats="r = 1.0 * np.asarray(r)  # Whole numbers become floats.",
        array="r.dtype.type({})",
        cast="{}.astype({})",
        widen="r.astype(float)",
    ),
    "torch": Dialect(
        imports="import torch",
        floats="r = 1.0 * r  # Whole numbers become floats.",
        array="r.new_tensor({})",
        cast="{}.to({})",
        widen="r.double()",
    ),
}
FUNCTION = """{before}
def my_loss(r{parameter}):
    # r = prediction - target. Take the mean of what comes back.
{body}
"""
# Autograd multiplies slopes along each path back to r. Guarding each use of r by itself means
# that a path which has no slope cannot spoil one that has.
GUARD = """

def guard(r):
    # A copy of r that passes back 0 in place of a NaN or infinite slope. Autograd
    # finds those at the tip of a root, and even in a branch that is not taken.
    r = r.clone()
    if r.requires_grad:
        r.register_hook(lambda slope: slope.nan_to_num(0, 0, 0))
    return r
"""
SIGN = """

def sign(x):
    return torch.where(x.isnan(), x, x.sign())  # torch.sign would turn NaN into 0.
"""
# Each r belongs to just one stretch, so that at a knot its gradient is counted once.
SKETCH = """knots = {knots}
pulls = {pulls}
values = {values}
loss = values[0] + pulls[0] * (r - knots[0])
for i in range(len(knots) - 1):
    bend = (pulls[i + 1] - pulls[i]) / (knots[i + 1] - knots[i])
    run = r - knots[i]
    loss = {library}.where(run >= 0, values[i] + run * (pulls[i] + bend * run / 2), loss)
run = r - knots[-1]
return {library}.where(run >= 0, values[-1] + pulls[-1] * run, loss)"""

# Python's order of precedence.
SUM, PRODUCT, NEGATIVE, POWER, ATOM = range(5)
OPERATORS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT}
RENAMED = {"min": "minimum", "max": "maximum"}
HIGHEST_POWER = 10  # The slope of a higher one may overflow, and so costs the code a guard.
RESIDUALS = np.outer([-1, 1], np.geomspace(1.013e-4, 1.013e4, 200))  # Clear of round numbers.
FLOAT32_REACH = 1e30  # With room to spare for slopes.


def listing(loss: Written | Sketched, library: str) -> str:
    before = DIALECTS[library].imports + "\n"
    parameter = ""
    if isinstance(loss, Sketched):
        knots, pulls, values = (each.round(12).tolist() for each in loss.corners)
        lines = [SKETCH.format(knots=knots, pulls=pulls, values=values, library=library)]
    else:
        writer = Writer(loss, library)
        if writer.is_guarded:
            before += GUARD + SIGN if mentions(loss.tree, "sign") else GUARD
        lines = writer.body()
        if mentions(loss.tree, "k"):
            parameter = f", k={loss.k!r}"
    body = indent("\n".join([DIALECTS[library].floats, *lines]), "    ")
    return FUNCTION.format(before=before + "\n", parameter=parameter, body=body)


class Writer:
    """Leaves no arithmetic to Python's own numbers, which raise errors where the page's do not."""

    def __init__(self, loss: Written, library: str) -> None:
        self.tree = loss.tree
        self.library = library
        self.dialect = DIALECTS[library]
        self.is_singular = any(_may_be_singular(part, loss.k) for part in parts(loss.tree))
        self.is_widened = any(_outgrows_float32(part, loss.k) for part in parts(loss.tree))
        self.is_guarded = self.is_singular and library == "torch"

    def body(self) -> list[str]:
        lines = []
        result = self.code(self.tree)
        if self.library == "torch" and not _has_slope(self.tree):
            lines.append("flat = 0 * r.sign()  # Without this, backward() finds no way back to r.")
            result += " + flat"
        if mentions(self.tree, "k"):
            lines.append(f"k = {self.dialect.array.format('k')}")
        if self.is_widened:
            widen = f"r = {self.dialect.widen}  # On the way, numbers may be too large for float32."
            lines = ["dtype = r.dtype", widen, *lines]
            result = self.dialect.cast.format(f"({result})", "dtype")
        if self.is_singular and self.library == "np":
            return [*lines, 'with np.errstate(all="ignore"):', f"    return {result}"]
        return [*lines, f"return {result}"]

    def code(self, node: Node, needed: int = SUM) -> str:
        text, precedence = self._bare(node)
        return f"({text})" if precedence < needed else text

    def _bare(self, node: Node) -> tuple[str, int]:
        if _is_constant(node):
            text = self._number(constant(node))
            return text, NEGATIVE if text.startswith("-") else ATOM
        if node.name == "r" and self.is_guarded:
            return "guard(r)", ATOM
        if not node.operands:
            return node.name, ATOM
        if is_test(node):
            return self.dialect.cast.format(f"({self._test(node)})", "r.dtype"), ATOM
        if node.name == "negative":
            return f"-{self.code(node.operands[0], POWER)}", NEGATIVE
        if node.name == "^":
            base, exponent = node.operands
            return f"{self._array(base, ATOM)} ** {self.code(exponent, NEGATIVE)}", POWER
        if node.name in OPERATORS:
            left, right = node.operands
            precedence = OPERATORS[node.name]
            text = f"{self.code(left, precedence)} {node.name} {self.code(right, precedence + 1)}"
            return text, precedence
        return self._call(node), ATOM

    def _call(self, node: Node) -> str:
        if node.name == "clip":  # At its ends, torch.clip would pass back the whole slope.
            value, low, high = node.operands
            return self._call(Node("min", (Node("max", (value, low)), high)))
        if node.name == "where":
            condition, *branches = node.operands
            values = [self._test(condition), *map(self._array, branches)]
        else:
            values = list(map(self._array, node.operands))
        if node.name == "sign" and self.is_guarded:
            return f"sign({values[0]})"
        return f"{self.library}.{RENAMED.get(node.name, node.name)}({', '.join(values)})"

    def _test(self, node: Node) -> str:
        if node.name == "and":
            return " & ".join(f"({self._test(each)})" for each in node.operands)
        if node.name not in COMPARISONS:
            return f"{self._array(node)} != 0"
        left, right = node.operands
        first = self._array(left) if _is_constant(node) else self.code(left)
        # No slope passes back through a comparison.
        return f"{first} {node.name} {self.code(right)}".replace("guard(r)", "r")

    def _array(self, node: Node, needed: int = SUM) -> str:
        """PyTorch's functions take no plain numbers, and NumPy's may turn them into float64."""
        if _is_constant(node):
            return self.dialect.array.format(self.code(node))
        return self.code(node, needed)

    def _number(self, value: float) -> str:
        if not math.isfinite(value):
            return repr(value).replace("inf", f"{self.library}.inf").replace("nan", 'float("nan")')
        text = repr(value)
        return text if text == "-0.0" else text.removesuffix(".0")  # As an integer, −0 is 0.


def _is_constant(node: Node) -> bool:
    return not (mentions(node, "r") or mentions(node, "k"))


def _may_be_singular(node: Node, k: float) -> bool:
    """Whether this step can have an infinite or undefined value or slope."""
    if not mentions(node, "r"):
        return not math.isfinite(constant(node, k))
    if node.name == "/":
        return mentions(node.operands[1], "r") or constant(node.operands[1], k) == 0
    if node.name == "^":
        exponent = node.operands[1]
        return not (_is_constant(exponent) and constant(exponent) in range(1, HIGHEST_POWER + 1))
    return node.name in SINGULAR


def _outgrows_float32(node: Node, k: float) -> bool:
    """Whether float32 may not hold this step, though it holds the result, as in log(cosh(r))."""
    with np.errstate(all="ignore"):
        sizes = np.abs(evaluate(node, RESIDUALS, k))
    is_tiny = (sizes > 0) & (sizes < 1 / FLOAT32_REACH)
    return bool(np.any(is_tiny | (sizes > FLOAT32_REACH)))


def _has_slope(node: Node) -> bool:
    """Whether r is used anywhere but in a comparison."""
    if is_test(node):
        return False
    operands = node.operands[1:] if node.name == "where" else node.operands
    return node.name == "r" or any(map(_has_slope, operands))
