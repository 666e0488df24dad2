"""Huber's score against δ, and each fit's residuals at the spikes."""

from functools import lru_cache

import numpy as np

from lossviz.fitting import fit_basis
from lossviz.lessons.huber.model import Sample, sample
from lossviz.lessons.huber.picture import HUBER
from lossviz.losses import LOSSES, Huber, Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Listing
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.stops import DELTAS, log_stops
from lossviz.scene.text import fixed, least, number, told_apart

SWEPT = {1: DELTAS[::3], 100: log_stops(0.05, 10_000)[::5]}  # For each scale of y.


def _score(sampled: Sample, loss: Loss, real: bool) -> float:
    fit = fit_basis(sampled.points.basis, sampled.points.y, loss)
    scores = sampled.scores(fit)
    return scores.bill if real else scores.distance


@lru_cache(maxsize=64)
def _scores(sampled: Sample, real: bool) -> list[float]:
    return [_score(sampled, Huber(delta), real) for delta in SWEPT[int(sampled.points.scale)]]


def draw(settings: Settings) -> Frame:
    sampled = sample(settings)
    delta = settings["delta"]
    real = settings["real"]
    swept = SWEPT[int(sampled.points.scale)]
    scores = _scores(sampled, real)
    levels = {name: _score(sampled, LOSSES[name](), real) for name in ("squared", "absolute")}
    measure = "average cost" if real else "distance from the truth"
    plot = Plot(
        f"The {measure}, for every δ",
        Axis("δ", DELTAS[0], sampled.points.scale * DELTAS[-1], log=True),
        Axis("", 0, 1.2 * max(*scores, *levels.values()) or 1),
    )
    near = {"squared": 0.2, "absolute": 0.9}
    for name, level in levels.items():
        plot.curve(
            name, np.array(swept), np.full(len(swept), level), LOSSES[name].label, near[name]
        )
    now = _score(sampled, Huber(delta), real)
    deltas, curve = zip(*sorted([*zip(swept, scores, strict=True), (delta, now)]), strict=True)
    plot.curve("huber", np.array(deltas), np.array(curve), "Huber", near=0.75)
    plot.upright("guide", delta)
    plot.dots("huber big", delta, now)
    best = least(dict(zip(swept, scores, strict=True)), within=1e-6)
    texts = told_apart({"now": now, "best": min(scores)})
    winners = (
        f"δ = {number(best[0])} does best"
        if len(best) == 1
        else f"{len(best)} between {number(min(best))} and {number(max(best))} tie for best"
    )
    sentence = plot.description = (
        f"At δ = {number(delta)} Huber's {measure} is {texts['now']}. Of the values swept, "
        f"{winners}, at {texts['best']}."
    )
    facts = {"score": now, "best": best[0]}
    return Frame({"sweep": plot}, [], sentence, facts, listings=[_spikes(sampled, settings)])


def _spikes(sampled: Sample, settings: Settings) -> Listing:
    losses = catalogue.by_title(catalogue.CLASSIC, settings)
    residuals = [sampled.points.fit(loss).residuals for loss in losses.values()]
    rows = [
        [sampled.points.ids[i], *(fixed(each[i]) for each in residuals)]
        for i in np.flatnonzero(sampled.spiked)
    ]
    caption = f"Residuals at the spikes, with δ = {number(settings['delta'])}"
    return Listing(caption if rows else "There are no spikes", ["Index", *losses], rows)


SWEEP = HUBER.detail("sweep", draw)
