"""The classification page shows one of its parts at a time."""

from collections.abc import Iterator, Sequence

from lossviz.lessons.classification import margins, race, scores
from lossviz.scene.controls import Choice, Control, Settings
from lossviz.scene.frame import Frame
from lossviz.scene.scene import Scene

PARTS = {
    "mistake": "Cross-entropy",
    "scores": "Honest probabilities",
    "race": "A race to learn",
    "margins": "Margins",
}
CONTROLS = {
    "mistake": scores.mistake_controls,
    "scores": scores.score_controls,
    "race": race.race_controls,
}
STILL = {"mistake": scores.draw_mistake, "scores": scores.draw_expected, "margins": margins.draw}


def part_controls(settings: Settings) -> Iterator[Control]:
    yield Choice("part", "Lesson", "scores", PARTS, restarts=True)
    part = settings["part"]
    yield from margins.margin_controls(settings) if part == "margins" else CONTROLS[part]()


def draw_together(every: Sequence[Settings]) -> list[Frame]:
    races = iter(race.draw_together([each for each in every if each["part"] == "race"]))
    return [next(races) if each["part"] == "race" else STILL[each["part"]](each) for each in every]


CLASSIFICATION = Scene(
    "classification",
    part_controls,
    lambda settings: draw_together([settings])[0],
    lead=("report", "start", "gamma"),
    on_gesture=margins.on_gesture,
    draw_together=draw_together,
    batch=20,
    opening="part=mistake",
)
