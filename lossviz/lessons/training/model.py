"""The classic run of each loss on the thermostat's readings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats, Indices
from lossviz.losses import Loss
from lossviz.scene.controls import Settings
from lossviz.scene.points import Points
from lossviz.training.descent import descend_together, stable_rate
from lossviz.training.problem import Problem, pose
from lossviz.training.run import Run

EPOCHS = 4000
NOISE = 0.3
LIMITS = {False: stable_rate(datasets.thermostat().x), True: 2.0}  # Without, and with, rescaling.
CHARTED = np.array([0, 1, 2, 4, 7, 12, 20, 30, *range(45, EPOCHS, 55), EPOCHS])


class Job(NamedTuple):
    loss: Loss
    rate: float
    spikes: int
    seed: int
    rescale: bool


@dataclass(frozen=True, eq=False)
class Trace:
    """A whole run, with its loss above the minimum at the charted epochs."""

    run: Run
    excess: Floats


def job(settings: Settings, loss: Loss) -> Job:
    return Job(loss, settings["lr"], settings["spikes"], settings["seed"], settings["rescale"])


@lru_cache(maxsize=128)
def readings(
    spikes: int, seed: int, rescale: bool = False
) -> tuple[datasets.Dataset, Points, Problem]:
    data = datasets.thermostat(spikes, noise=NOISE, seed=seed)
    points = Points(data.x, data.y, degree=3)
    return data, points, pose(points.basis, data.y, rescale, NOISE)


def train(jobs: Iterable[Job]) -> dict[Job, Trace]:
    """Those with the same kind of loss and the same features share one loop."""
    groups: dict[tuple[str, bool], list[Job]] = {}
    for each in dict.fromkeys(jobs):
        groups.setdefault((each.loss.name, each.rescale), []).append(each)
    traces: dict[Job, Trace] = {}
    for group in groups.values():
        found = _together(group) if len(group) > 1 else [train_alone(group[0])]
        traces.update(zip(group, found, strict=True))
    return traces


@lru_cache(maxsize=96)
def train_alone(alone: Job) -> Trace:
    """Remembered, so that moving through its epochs needs no new run."""
    return _together([alone])[0]


def _together(jobs: list[Job]) -> list[Trace]:
    optima = [readings(each.spikes, each.seed, each.rescale)[1].fit(each.loss) for each in jobs]
    problems = [readings(each.spikes, each.seed, each.rescale)[2] for each in jobs]
    runs = descend_together(optima, problems, [each.rate for each in jobs], EPOCHS)
    return [Trace(run, excess(run, CHARTED[run.epochs >= CHARTED])) for run in runs]


def excess(run: Run, epochs: Indices | slice) -> Floats:
    return run.optimum.loss.value(run.residuals(epochs)).mean(axis=1) - run.optimum.objective
