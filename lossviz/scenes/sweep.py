"""Huber's distance from the truth, against δ."""

from functools import lru_cache

import numpy as np

from lossviz.fitting import fit_basis
from lossviz.losses import Absolute, Huber, Squared
from lossviz.scenes.controls import DELTAS, Settings
from lossviz.scenes.frame import Axis, Frame, Plot, number
from lossviz.scenes.huber import huber_controls
from lossviz.scenes.samples import Sample, sample
from lossviz.scenes.scene import Scene

SWEPT = DELTAS[::3]


@lru_cache(maxsize=64)
def _distances(drawn: Sample) -> list[float]:
    return [drawn.distance(fit_basis(drawn.points.basis, drawn.points.y, Huber(d))) for d in SWEPT]


def draw(settings: Settings) -> Frame:
    drawn, delta = sample(settings), settings["delta"]
    distances, scale = _distances(drawn), drawn.points.scale
    plot = Plot(
        "Distance from the truth, for every δ",
        Axis("δ", DELTAS[0], DELTAS[-1], log=True),
        Axis("RMS distance", 0, 100 * scale, knee=0.05 * scale),
    )
    for name, loss in ("squared", Squared()), ("absolute", Absolute()):
        level = drawn.distance(drawn.points.fit(loss))
        plot.add("line", name, [DELTAS[0], DELTAS[-1]], [level, level], name)
    now, best = drawn.distance(drawn.points.fit(Huber(delta))), int(np.argmin(distances))
    deltas, curve = zip(*sorted([*zip(SWEPT, distances, strict=True), (delta, now)]), strict=True)
    plot.add("line", "huber", deltas, curve, "Huber")
    plot.upright("guide", delta)
    plot.dots("huber big", delta, now)
    sentence = plot.description = (
        f"At δ = {number(delta)} Huber is {number(now)} from the truth. Of the values swept, "
        f"δ = {number(SWEPT[best])} comes closest, at {number(distances[best])}."
    )
    return Frame({"sweep": plot}, [], sentence)


SWEEP = Scene("sweep", huber_controls, draw, slow=True)
