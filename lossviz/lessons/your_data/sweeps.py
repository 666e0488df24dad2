"""The cross-validated cost at each δ and at each degree, worked out a little at a time."""

import math
import time
from collections.abc import Iterator
from functools import cache

import numpy as np

from lossviz.lessons.your_data.controls import points_of, source
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.lessons.your_data.validation import Estimate, Folds, cost
from lossviz.losses import LOSSES, Huber, Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.text import counted, least, number

TURN = 0.04  # Seconds of work for each frame. More would finish sooner, but keep others waiting.

Trial = tuple[str, float, Loss, int]  # Its curve, its place along that, its loss and its degree.


def _trials(settings: Settings) -> Iterator[Trial]:
    data = source(settings)
    (slider,) = (each for each in catalogue.sliders(["huber"], data.noise) if each.key == "delta")
    for delta in slider.stops[::9]:
        yield "delta", delta, Huber(delta), settings["degree"]
    for degree in range(data.most_degree + 1):
        for name in settings["losses"]:
            yield name, degree, catalogue.make(name, settings), degree


def _resume(settings: Settings, trials: list[Trial]) -> list[Estimate]:
    """The estimates so far, and as many more as fit in one turn. NaN marks too few points."""
    pairs = (each.split("_", 1) for each in settings["resume"].split() if "_" in each)
    done = [Estimate(float(mean), float(error)) for mean, error in pairs]
    points = points_of(settings)
    began = time.monotonic()
    folds = cache(lambda degree: Folds(points.x, points.y, degree))
    for _, _, loss, degree in trials[len(done) :]:
        is_enough = folds(degree).bases
        costs = cost(folds(degree).misses(loss), settings) if is_enough else np.full(2, math.nan)
        done.append(Estimate.of(costs))
        if time.monotonic() - began > TURN:
            break
    return done[: len(trials)]


def draw(settings: Settings) -> Frame:
    trials = list(_trials(settings))
    done = _resume(settings, trials)
    curves: dict[str, dict[float, Estimate]] = {}
    for (name, place, *_), estimate in zip(trials, done, strict=False):
        if math.isfinite(estimate.mean):
            curves.setdefault(name, {})[place] = estimate
    progress = len(done) / len(trials)
    resume = " ".join(f"{mean!r}_{error!r}" for mean, error in done) if progress < 1 else ""
    if not curves:
        sentence = "There are too few points to hold any back."
        return Frame({}, [], sentence, resume=resume, progress=progress)

    deltas = [place for name, place, *_ in trials if name == "delta"]
    cheapest = min(each.mean for curve in curves.values() for each in curve.values())
    up = Axis("Cost on unseen points", 0, 2.5 * cheapest or 1)
    highest = source(settings).most_degree
    degrees = Axis("Degree", -0.3, highest + 0.3, ticks=tuple(range(highest + 1)))
    plots = {
        "deltas": Plot("Huber at each δ", Axis("δ", deltas[0], deltas[-1], log=True), up),
        "degrees": Plot("Each degree", degrees, up),
    }
    for name, curve in curves.items():
        plot = plots["deltas" if name == "delta" else "degrees"]
        style = "huber" if name == "delta" else name
        x = np.array(list(curve))
        mean, error = np.array(list(curve.values())).T
        plot.between(style, x, mean - error, mean + error)
        plot.curve(style, x, mean, LOSSES[style].label, near=0.4)
    for plot, key in zip(plots.values(), ("delta", "degree"), strict=True):
        plot.upright("guide", settings[key], "now")
        plot.description = "The cross-validated cost, shaded one standard error to either side."
    best = {name: min(curve, key=lambda at: curve[at].mean) for name, curve in curves.items()}
    sentence = "Working…" if resume else _sentence(curves)
    return Frame(plots, [], sentence, best, resume=resume, progress=progress)


def _sentence(curves: dict[str, dict[float, Estimate]]) -> str:
    parts = []
    if "delta" in curves:
        deltas = least({delta: each.mean for delta, each in curves["delta"].items()})
        low, high = number(min(deltas)), number(max(deltas))
        if len(deltas) == 1:
            parts.append(f"Of the values tried, Huber costs least at δ = {low}.")
        else:
            parts.append(f"For Huber, {len(deltas)} values of δ between {low} and {high} tie.")
    by_degree = {name: curve for name, curve in curves.items() if name != "delta"}
    costs = {(name, at): each.mean for name in by_degree for at, each in by_degree[name].items()}
    if costs:
        (name, degree), *tied = least(costs)
        ceiling = sum(curves[name][degree])
        simplest = min(degree for degree, each in curves[name].items() if each.mean <= ceiling)
        rank = f"ties with {counted(len(tied), 'other')} as" if tied else "is"
        parts.append(
            f"{LOSSES[name].label} loss at degree {degree:g} {rank} the cheapest fit. "
            f"The lowest degree within one standard error of it, the shading, is {simplest:g}."
        )
    return " ".join(parts)


SWEEPS = YOUR_DATA.detail("sweeps", draw, batch=1)
