"""The classic run of each loss on the thermostat's readings."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats, Indices
from lossviz.losses import Loss
from lossviz.scene.controls import Settings
from lossviz.scene.points import Points
from lossviz.training.descent import descend_together, pose, stable_rate
from lossviz.training.run import Problem, Run

EPOCHS = 4000
LIMIT = stable_rate(datasets.thermostat().x)
CHARTED = np.arange(0, EPOCHS + 1, 45)  # Odd spacing, so that a two-step wobble shows.


class Job(NamedTuple):
    loss: Loss
    rate: float
    spikes: int
    seed: int


class Trace(NamedTuple):
    """A whole run, with its excess loss and the size of its gradient at the charted epochs."""

    run: Run
    excess: Floats
    slope: Floats


def job(settings: Settings, loss: Loss) -> Job:
    return Job(loss, settings["lr"], settings["spikes"], settings["seed"])


@lru_cache(maxsize=128)
def readings(spikes: int, seed: int) -> tuple[datasets.Dataset, Points, Problem]:
    data = datasets.thermostat(spikes, seed=seed)
    points = Points(data.x, data.y, degree=3)
    return data, points, pose(points.basis, data.y)


def train(jobs: Iterable[Job]) -> dict[Job, Trace]:
    """Those with the same kind of loss share one loop."""
    groups: dict[str, list[Job]] = {}
    for each in dict.fromkeys(jobs):
        groups.setdefault(each.loss.name, []).append(each)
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
    optima = [readings(each.spikes, each.seed)[1].fit(each.loss) for each in jobs]
    problems = [readings(each.spikes, each.seed)[2] for each in jobs]
    runs = descend_together(optima, problems, [each.rate for each in jobs], EPOCHS)
    return [Trace(run, *progress(run, CHARTED[run.epochs >= CHARTED])) for run in runs]


def progress(run: Run, epochs: Indices | slice) -> tuple[Floats, Floats]:
    loss, r = run.optimum.loss, run.residuals(epochs)
    slope = np.linalg.norm(loss.gradient(r).dot(run.problem.features.T), axis=1) / r.shape[1]
    return loss.value(r).mean(axis=1) - run.optimum.objective, slope
