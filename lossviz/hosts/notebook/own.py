"""The Your data lesson, on a student's own arrays, with her own function, or both."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from lossviz.checks import Floats
from lossviz.hosts.notebook.freezing import frozen
from lossviz.lessons import LESSONS
from lossviz.lessons.lesson import Lesson
from lossviz.lessons.your_data.controls import given_controls
from lossviz.lessons.your_data.listings import LISTINGS
from lossviz.lessons.your_data.model import Source
from lossviz.losses import Loss, as_loss
from lossviz.losses.loss import call

SHARES = np.geomspace(1e-6, 1, 200)  # A loss is sampled at these shares of the data's range.


@dataclass(frozen=True)
class Yours(Loss):
    """Any function, under a name and a colour that no built-in loss has.

    Fits are cached by their loss. A function may read what cannot be frozen, such as a module's
    attribute, so a sample of its values is part of what it is.
    """

    function: Callable[[Floats], Any]
    sample: bytes = field(repr=False)

    def value(self, r: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return call(self.function, r)

    @property
    def knots(self) -> tuple[float, ...]:
        return (0.0,)  # So that it is drawn through its likeliest corner.


def own_lesson(loss: Any, data: Source) -> Lesson:
    yours = None
    if loss is not None:
        as_loss(loss)  # It refuses whatever is no loss.
        function = loss.value if isinstance(loss, Loss) else loss
        yours = partial(_as_it_stands, frozen(function), float(np.ptp(data.y)) or 1.0)
        data.points(data.degree, "").fit(yours())  # A faulty loss is best refused in its own cell.
    controls = partial(given_controls, data=data, yours=yours)
    lesson = LESSONS["your-data"]
    scene = replace(lesson.scene, name="own", controls=controls, topics=())
    (scores,) = (each for each in lesson.details if each.scene is LISTINGS)
    details = (scores._replace(scene=scene.detail("listings", LISTINGS.draw)),)
    return replace(lesson, scene=scene, details=details)


def _as_it_stands(function: Callable[[Floats], Any], reach: float) -> Loss:
    with np.errstate(all="ignore"):
        sample = call(function, reach * np.concatenate([-SHARES, SHARES]))
    return Yours(function, sample.tobytes())
