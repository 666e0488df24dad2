"""How the page has read a formula: it shows the reading, or asks which one was meant."""

from functools import lru_cache

from lossviz.lessons.your_loss import model
from lossviz.lessons.your_loss.ambiguity import Ambiguity
from lossviz.lessons.your_loss.formula import Parser, parse
from lossviz.lessons.your_loss.tree import Node
from lossviz.lessons.your_loss.typeset import typeset
from lossviz.scene.controls import MathML
from lossviz.scene.frame import NeedsAnswerError

MAX_OPTIONS = 6  # More would settle a tangled product in fewer questions, but be hard to compare.


def check(text: str) -> None:
    """An ambiguous formula is let in, so that the page can ask about it, even from a link."""
    if not parse(text).ambiguity:
        model.checked(text)


@lru_cache(maxsize=64)
def shown(text: str) -> MathML | None:
    formula = parse(text)
    return None if formula.ambiguity else typeset(formula.tree, formula.parameter)


def settled(text: str) -> Node:
    """The formula's tree. Raises NeedsAnswerError while it has more than one."""
    ambiguity = parse(text).ambiguity
    if ambiguity:
        product = text[ambiguity.start : ambiguity.end]
        question = f"“{product}” can be read in more than one way. Which do you mean?"
        raise NeedsAnswerError(question, "formula", _options(text, ambiguity))
    return model.checked(text)


@lru_cache(maxsize=16)
def _options(text: str, ambiguity: Ambiguity) -> dict[str, MathML]:
    """For each reading, the whole formula with its brackets put in, and the product typeset."""
    readings = list(ambiguity.readings)
    while True:  # In e^-r^2/2k, a reading of the exponent still leaves the denominator open.
        finer = [each for reading in readings for each in _readings(reading)]
        if finer == readings or len(finer) > MAX_OPTIONS:
            break
        readings = finer
    formulas = ambiguity._replace(readings=tuple(readings)).resolved(text)
    products = (Parser(reading).whole() for reading in readings)
    labels = (typeset(product.tree, product.parameter) for product in products)
    return dict(zip(formulas, labels, strict=True))


def _readings(text: str) -> list[str]:
    ambiguity = Parser(text).whole().ambiguity
    return ambiguity.resolved(text) if ambiguity else [text]
