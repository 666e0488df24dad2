"""The page's formulas. Its words and steps are in topics.py."""

from dataclasses import replace
from typing import Any

from lossviz.lessons.classification import margins
from lossviz.lessons.classification.picture import CLASSIFICATION
from lossviz.lessons.classification.topics import TOPICS
from lossviz.lessons.lesson import Lesson
from lossviz.scene.controls import Settings
from lossviz.training.classifiers import CrossEntropy, HalfBrier

FORMULAS = (
    r"\text{Cross-entropy} = -y \log p - (1 - y) \log(1 - p)",
    r"\text{MSE (Brier score)} = (p - y)^2",
    r"\text{Entropy} = -q \log q - (1 - q) \log(1 - q)",
    r"\text{KL} = q \log \tfrac{q}{p} + (1 - q) \log \tfrac{1 - q}{1 - p}",
)


def _formulas(settings: Settings) -> tuple[str, ...]:
    if settings["part"] == "margins":
        losses = margins.losses_of(settings).values()
        return tuple(rf"\text{{{loss.label}}}(m) = {loss.formula}" for loss in losses)
    return FORMULAS[:2] + FORMULAS[2:] * (settings["part"] == "scores")


def _source(settings: Settings) -> list[Any]:
    if settings["part"] == "margins":
        return list(map(type, margins.losses_of(settings).values()))
    return [CrossEntropy, HalfBrier]


LESSON = Lesson(
    path="classification",
    title="Cross-entropy and classification",
    lede="A classifier reports a probability. Its loss says what a wrong one costs.",
    scene=replace(CLASSIFICATION, topics=TOPICS),
    formulas=_formulas,
    losses=lambda _: {},
    source=_source,
)
