"""The student's loss, written out as NumPy and as PyTorch. This text is shown, and never run."""

import ast

from lossviz.lessons.your_loss.formula import COMPARISONS, Node, mentions
from lossviz.lessons.your_loss.model import KNOTS, Sketched, Written

IMPORTS = {"np": "import numpy as np", "torch": "import torch"}
OPERATORS = {"+": ast.Add(), "-": ast.Sub(), "*": ast.Mult(), "/": ast.Div(), "^": ast.Pow()}
TESTS = {"<": ast.Lt(), "<=": ast.LtE(), ">": ast.Gt(), ">=": ast.GtE()}
RENAMED = {"min": "minimum", "max": "maximum"}
FUNCTION = """{imports}


def my_loss(r{parameter}):
    # r = prediction - target. Take the mean of what comes back.
{body}
"""
# Each stretch between two handles adds the area under its own part of the gradient.
SKETCH = """    knots = {knots}
    pulls = {pulls}
    total = pulls[0] * (r - knots[0]).clip(max=0) + pulls[-1] * (r - knots[-1]).clip(min=0)
    for a, b, left, right in zip(knots, knots[1:], pulls, pulls[1:]):
        run = r.clip(a, b) - a
        total = total + left * run + (right - left) / (b - a) * run**2 / 2
    return total - {at_zero!r}"""


def listing(loss: Written | Sketched, library: str) -> str:
    if isinstance(loss, Sketched):
        knots, pulls, _ = (each.tolist() for each in loss.corners)
        at_zero = -round(loss.value(KNOTS[:1]).item(), 9)
        body, parameter = SKETCH.format(knots=knots, pulls=pulls, at_zero=at_zero), ""
    else:
        body = f"    return {ast.unparse(_python(loss.tree, library))}"
        parameter = f", k={loss.k!r}" * mentions(loss.tree, "k")
    return FUNCTION.format(imports=IMPORTS[library], parameter=parameter, body=body)


def _python(node: Node, library: str) -> ast.expr:
    if not node.operands:
        whole = node.number.is_integer() and node.number < 1e6 if node.name == "number" else False
        number = int(node.number) if whole else node.number
        return ast.Constant(number) if node.name == "number" else ast.Name(node.name)
    if node.name in COMPARISONS:
        return ast.BinOp(ast.Constant(1.0), ast.Mult(), _test(node, library))
    if node.name == "negative":
        return ast.UnaryOp(ast.USub(), _python(node.operands[0], library))
    if node.name in OPERATORS:
        left, right = (_python(each, library) for each in node.operands)
        return ast.BinOp(left, OPERATORS[node.name], right)
    operands = [_array(each, library) for each in node.operands]
    if node.name == "where":
        operands[0] = _test(node.operands[0], library)
    return ast.Call(ast.Name(f"{library}.{RENAMED.get(node.name, node.name)}"), operands, [])


def _test(node: Node, library: str) -> ast.expr:
    if node.name not in COMPARISONS:
        return ast.Compare(_array(node, library), [ast.NotEq()], [ast.Constant(0)])
    left, right = node.operands
    first = _python if mentions(node, "r") else _array
    return ast.Compare(first(left, library), [TESTS[node.name]], [_python(right, library)])


def _array(node: Node, library: str) -> ast.expr:
    """PyTorch's functions take no plain numbers."""
    if library == "np" or mentions(node, "r"):
        return _python(node, library)
    return ast.Call(ast.Name("r.new_tensor"), [_python(node, library)], [])
