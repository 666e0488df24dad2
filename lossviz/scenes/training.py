"""What each loss wants, beside what gradient descent reached."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.losses import Loss
from lossviz.scenes import catalogue, controls
from lossviz.scenes.controls import DELTA_LABEL, DELTAS, Control, Count, Settings, Slider, log_stops
from lossviz.scenes.frame import Axis, Frame, Plot, Readout, listed, number
from lossviz.scenes.points import Points
from lossviz.scenes.scene import Scene
from lossviz.training.descent import descend_together, pose, stable_rate
from lossviz.training.run import Run, rms

EPOCHS = 4000
ZOOMED = 20
RATES = log_stops(0.005, 3)
TIME = datasets.thermostat().x
LIMIT = stable_rate(TIME)
CHARTED = np.arange(0, EPOCHS + 1, 25)  # Odd spacing, so that a two-step wobble shows.
EPOCH = Axis("Epoch", -220, EPOCHS + 220, ticks=(0, 2000, 4000))
TEMPERATURE = Axis(
    "Temperature (compressed)", -10, 135, knee=4, centre=73, ticks=(0, 50, 65, 70, 75, 80, 90, 120)
)
VERDICTS = {
    "converged": ("has reached its optimum", "have reached their optima"),
    "unfinished": ("is still on its way", "are still on their way"),
    "oscillating": ("keeps overshooting", "keep overshooting"),
    "diverged": ("has diverged", "have diverged"),
}


class Trace(NamedTuple):
    run: Run
    excess: Floats
    slope: Floats


def training_controls(settings: Settings) -> Iterator[Control]:
    yield Slider("lr", "Learning rate", 0.05, RATES)
    yield Slider("delta", DELTA_LABEL, 1.0, DELTAS)
    yield Count("spikes", "Spike count", 4, range(36))
    yield Count("epoch", "Epoch", EPOCHS, range(EPOCHS + 1), place="playback")
    yield controls.seed(7)


@lru_cache(maxsize=64)
def readings(spikes: int, seed: int) -> tuple[datasets.Dataset, Points]:
    data = datasets.thermostat(spikes, seed=seed)
    return data, Points(data.x, data.y, degree=3)


@lru_cache(maxsize=192)
def trace(spikes: int, seed: int, loss: Loss, rate: float) -> Trace:
    """A whole run, so that scrubbing through its epochs needs no new one."""
    data, points = readings(spikes, seed)
    (run,) = descend_together([points.fit(loss)], [pose(points.basis, data.y)], [rate], EPOCHS)
    return Trace(run, *_progress(run, run.residuals(CHARTED[run.epochs >= CHARTED])))


def _progress(run: Run, r: Floats) -> tuple[Floats, Floats]:
    loss = run.optimum.loss
    slope = np.linalg.norm(loss.gradient(r).dot(run.problem.features.T), axis=1) / r.shape[1]
    return loss.value(r).mean(axis=1) - run.optimum.objective, slope


def draw(settings: Settings) -> Frame:
    spikes, seed, rate, epoch = (settings[key] for key in ("spikes", "seed", "lr", "epoch"))
    data = readings(spikes, seed)[0]
    curves = Plot("Reached, and wanted", Axis("Time (minutes)", -0.03, 1.03), TEMPERATURE)
    excess = Plot("Loss above its minimum", EPOCH, Axis("", 1e-6, 1e5, log=True))
    slope = Plot("Size of the gradient", EPOCH, Axis("", 1e-6, 1e3, log=True))
    zoom = Plot(
        "Zoom: how the curve's right end moves (compressed)",
        Axis("Epochs before now", -ZOOMED, 0),
        Axis("", -5, 5, knee=0.01, ticks=(-1, -0.1, 0, 0.1, 1)),
    )
    curves.legend += [("line", "data", "this epoch"), ("line", "data ghost", "optimum")]
    curves.dots("data small", data.x, data.y)
    readouts = []
    verdicts: dict[str, list[str]] = {}
    facts: dict[str, Any] = {"limit": LIMIT}
    for row, (name, label) in enumerate(catalogue.labels(catalogue.CLASSIC).items()):
        whole = trace(spikes, seed, catalogue.make(name, settings), rate)
        run = whole.run.until(epoch)
        wanted, reached = data.y + run.optimum.residuals, data.y + run.residuals()
        curves.add("line", f"{name} ghost", data.x, wanted)
        if run.ran_away:
            curves.text(name, 0.5, TEMPERATURE.share(0.8), f"{label}: off the chart")
        else:
            curves.curve(name, data.x, reached, label, row)
            end = run.history[-ZOOMED - 1 :].sum(axis=1)  # At t = 1 every power is 1.
            zoom.add("line", f"{name} thin", np.arange(1 - len(end), 1), end - end.mean())
        now = _progress(run, run.residuals(slice(-1, None)))
        for plot, heights, height in zip((excess, slope), whole[1:], now, strict=True):
            plot.add("line", f"{name} thin", CHARTED[: len(heights)], heights)
            plot.dots(f"{name} big", run.epochs, height.clip(plot.y.low, plot.y.high))
        note = (
            "without bound" if run.status == "diverged" else f"{number(run.gap)} from its optimum"
        )
        readouts.append(Readout(label, run.status, note, name))
        verdicts.setdefault(run.status, []).append(label)
        truth = data.truth(data.x)
        facts[name] = {
            "status": run.status,
            "wobble": run.wobble,
            "reached": rms(reached - truth),
            "wanted": rms(wanted - truth),
        }
    for plot in excess, slope:
        plot.upright("guide", epoch)
        plot.description = f"{plot.title}, for each loss, over {EPOCHS:,} epochs."
    curves.description = "Each loss's curve at this epoch, over a faint copy of its optimum."
    zoom.description = ", ".join(
        f"{n} moves by {number(facts[n]['wobble'])}" for n in catalogue.CLASSIC
    )
    plots = {
        "fit": curves,
        "rate": _rate_plot(rate),
        "loss": excess,
        "gradient": slope,
        "zoom": zoom,
    }
    told = [
        f"{listed(names)} {VERDICTS[status][len(names) > 1]}" for status, names in verdicts.items()
    ]
    sentence = f"At epoch {epoch:,} with learning rate {rate:g}: {'; '.join(told)}."
    sentence += f" “Reached” means within {number(run.yardstick, 2)}°, a fifth of the noise."
    return Frame(plots, readouts, sentence, facts)


def _rate_plot(rate: float) -> Plot:
    x = Axis("", 0.004, 3.5, log=True, ticks=(0.005, 0.05, 0.25, 1, 3))
    plot = Plot(
        f"Learning rate: squared loss diverges above {LIMIT:.3f}", x, Axis("", 0, 1, ticks=())
    )
    plot.description = (
        f"The present rate, {rate:g}, is {'above' if rate > LIMIT else 'below'} that."
    )
    plot.band("squared", LIMIT, x.high)
    plot.upright("squared", LIMIT)
    plot.dots("data big", rate, 0.5)
    return plot


TRAINING = Scene("training", training_controls, draw)
