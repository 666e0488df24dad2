"""The lectures that Present offers."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from lossviz.lectures.essentials import essentials
from lossviz.lectures.reading import read_lecture
from lossviz.lectures.slide import Lecture
from lossviz.scene.controls import Json

HOUR = Path(__file__).with_name("hour.toml")

Programme = Mapping[str, Lecture]


@cache
def _built_in() -> Programme:
    return {"essentials": essentials(), "hour": read_lecture(HOUR)}


def programme(own: Lecture | None = None) -> Programme:
    """By the names that an address gives them, in the order in which they are offered."""
    return {"own": own, **_built_in()} if own else _built_in()


def for_anyone(lectures: Programme) -> Programme:
    """Without a teacher's own notes."""
    own = lectures.get("own")
    if not own:
        return lectures
    return programme(own._replace(slides=[replace(slide, notes="") for slide in own.slides]))


def describe(lectures: Programme, problem: str = "") -> Json:
    remarks = [remark for lecture in lectures.values() for remark in lecture.remarks]
    return {
        "lectures": {
            name: {"title": title, "slides": [slide.describe() for slide in slides]}
            for name, (title, slides, _) in lectures.items()
        },
        "implied": "own" if "own" in lectures else "hour",  # By `slide=N` alone.
        "problem": problem or " ".join(f"{remark}." for remark in remarks),
    }
