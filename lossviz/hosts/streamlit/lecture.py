"""The lecture that this server presents."""

import os
from functools import cache
from pathlib import Path

from lossviz.lessons.lecture import BUILT_IN, read_lecture


@cache
def steps() -> list[dict[str, object]]:
    """The command names a teacher's own lecture in the environment."""
    return [
        step._asdict() for step in read_lecture(Path(os.environ.get("LOSSVIZ_LECTURE", BUILT_IN)))
    ]
