"""The classification page shows one of its two parts at a time."""

from collections.abc import Iterator

from lossviz.scenes import race, scores
from lossviz.scenes.controls import Choice, Control, Settings
from lossviz.scenes.frame import Frame
from lossviz.scenes.scene import Scene


def part_controls(settings: Settings) -> Iterator[Control]:
    yield Choice("part", "Part", "scores", {"scores": "Scores", "race": "The race"}, restarts=True)
    yield from race.race_controls() if settings["part"] == "race" else scores.score_controls()


def draw(settings: Settings) -> Frame:
    return race.draw(settings) if settings["part"] == "race" else scores.draw(settings)


CLASSIFICATION = Scene("classification", part_controls, draw, slow=True)
