"""A formula as a tree of data, and its value. It is never run as Python."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from lossviz.checks import Floats

COMPARISONS = ("<", "<=", ">", ">=")
# These, or their slopes, can be infinite or undefined.
SINGULAR = ("sqrt", "exp", "log", "log1p", "log2", "log10", "cosh")
UNARY = ("abs", *SINGULAR, "tanh", "sin", "cos", "sign")
# How many values each takes. NumPy and PyTorch both have those that take one, by the same names.
FUNCTIONS = {**dict.fromkeys(UNARY, 1), "min": 2, "max": 2, "clip": 3, "where": 3}

OPERATIONS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power},
    **{"<": lambda a, b: 1.0 * (a < b), "<=": lambda a, b: 1.0 * (a <= b)},
    **{">": lambda a, b: 1.0 * (a > b), ">=": lambda a, b: 1.0 * (a >= b)},
    **{"negative": np.negative, "and": np.multiply},
    **{"min": np.minimum, "max": np.maximum, "clip": np.clip, "where": np.where},
    **{name: getattr(np, name) for name in UNARY},
}


class Node(NamedTuple):
    """An operator or a function with its operands; or "r", "k" or "number" with none."""

    name: str
    operands: tuple[Node, ...] = ()
    number: float = 0


def parts(tree: Node) -> Iterator[Node]:
    """The tree, and every tree within it."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        waiting.extend(node.operands)
        yield node


def mentions(tree: Node, name: str) -> bool:
    return any(part.name == name for part in parts(tree))


def is_test(node: Node) -> bool:
    """Whether it is 1 where something holds, and 0 elsewhere."""
    return node.name in COMPARISONS or node.name == "and"


def evaluate(node: Node, r: Floats | float, k: Floats | float) -> Any:
    """All in floating point, so that 9^9^9 overflows at once."""
    name, operands, number = node
    if operands:
        return OPERATIONS[name](*[evaluate(each, r, k) for each in operands])
    if name == "number":
        return number
    return r if name == "r" else k


def constant(node: Node, k: float = 1) -> float:
    """The value of a part that has no r in it."""
    with np.errstate(all="ignore"):
        return float(evaluate(node, 0, k))
