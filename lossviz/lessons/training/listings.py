"""The residuals of the three runs, and Huber's run beside its optimum for four δ."""

import numpy as np

from lossviz.lessons.training.model import job, readings, train_alone
from lossviz.lessons.training.picture import TRAINING
from lossviz.losses import Huber, Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Listing
from lossviz.scene.text import fixed, number
from lossviz.training.run import Run, rms

SWEPT = (0.1, 1, 5, 50)


def draw(settings: Settings) -> Frame:
    data = readings(settings["spikes"], settings["seed"])[0]
    spikes = data.outliers
    offset = data.y - data.truth(data.x)

    def run(loss: Loss) -> Run:
        return train_alone(job(settings, loss)).run.until(settings["epoch"])

    runs = {n: run(loss) for n, loss in catalogue.by_title(catalogue.CLASSIC, settings).items()}
    at_spikes = [[i, *(_cell(each.residuals()[i], 2) for each in runs.values())] for i in spikes]
    sweep = []
    for delta in SWEPT:
        huber = run(Huber(delta))
        both = huber.residuals(), huber.optimum.residuals
        means = [_cell(float(np.mean(r[spikes])), 2) if len(spikes) else "none" for r in both]
        sweep.append([number(delta), *means, *(_cell(rms(r + offset), 3) for r in both)])
    columns = ["δ", "Mean spike residual: run", "optimum", "Distance from truth: run", "optimum"]
    listings = [
        Listing(
            f"Residuals at the spikes, δ = {number(settings['delta'])}", ["Index", *runs], at_spikes
        ),
        Listing("Huber's run and optimum, for four δ", columns, sweep),
    ]
    sentence = f"At epoch {settings['epoch']:,}, with learning rate {settings['lr']:g}."
    return Frame({}, [], sentence, listings=listings)


def _cell(value: float, decimals: int) -> str:
    return fixed(value, decimals) if abs(value) < 1e6 else "diverged"


LISTINGS = TRAINING.detail("listings", draw)
