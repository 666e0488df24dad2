"""The classification page shows one of its two parts at a time."""

from collections.abc import Iterator, Sequence

from lossviz.lessons.classification import race, scores
from lossviz.scene.controls import Choice, Control, Settings
from lossviz.scene.frame import Frame
from lossviz.scene.scene import Scene


def part_controls(settings: Settings) -> Iterator[Control]:
    yield Choice("part", "Part", "scores", {"scores": "Scores", "race": "The race"}, restarts=True)
    yield from race.race_controls() if settings["part"] == "race" else scores.score_controls()


def draw_together(every: Sequence[Settings]) -> list[Frame]:
    races = iter(race.draw_together([each for each in every if each["part"] == "race"]))
    return [next(races) if each["part"] == "race" else scores.draw(each) for each in every]


CLASSIFICATION = Scene(
    "classification",
    part_controls,
    lambda settings: draw_together([settings])[0],
    lead=("report", "start"),
    draw_together=draw_together,
    batch=20,
)
