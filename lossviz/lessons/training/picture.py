"""What each loss wants, beside what gradient descent reached."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lossviz.lessons.training.model import (
    CHARTED,
    EPOCHS,
    LIMIT,
    Trace,
    job,
    progress,
    readings,
    train,
)
from lossviz.losses.parameters import DELTA
from lossviz.scene import catalogue
from lossviz.scene.controls import Control, Count, Settings, Slider, Timeline
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.scene import Scene, seed_control
from lossviz.scene.stops import DELTAS, log_stops, quickening_stops
from lossviz.scene.text import listed, number
from lossviz.training.run import rms

LAYOUT = (
    '"fit loss gradient" 1fr "fit zoom zoom" minmax(0, 0.6fr) "rate zoom zoom" 4.6em'
    " / 2.2fr 1fr 1fr"
)
ZOOMED = 20
RATES = log_stops(0.005, 3)
EPOCH_STOPS = quickening_stops(EPOCHS)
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


def training_controls(settings: Settings) -> Iterator[Control]:
    yield Slider("lr", "Learning rate", 0.05, RATES)
    yield Slider("delta", DELTA.label, 1.0, DELTAS)
    yield Count("spikes", "Spike count", 4, range(36))
    yield Timeline("epoch", "Epoch", EPOCHS, EPOCH_STOPS, place="bar")
    yield seed_control(7)


def draw_together(every: Sequence[Settings]) -> list[Frame]:
    jobs = [[job(s, catalogue.make(name, s)) for name in catalogue.CLASSIC] for s in every]
    traces = train(each for three in jobs for each in three)
    return [
        _draw(settings, {each.loss.name: traces[each] for each in three})
        for settings, three in zip(every, jobs, strict=True)
    ]


def _draw(settings: Settings, traces: dict[str, Trace]) -> Frame:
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
        whole = traces[name]
        run = whole.run.until(epoch)
        wanted, reached = data.y + run.optimum.residuals, data.y + run.residuals()
        curves.add("line", f"{name} ghost", data.x, wanted)
        if run.ran_away:
            curves.text(name, 0.5, TEMPERATURE.share(0.8), f"{label}: off the chart")
        else:
            curves.curve(name, data.x, reached, label, row)
            end = run.history[-ZOOMED - 1 :].sum(axis=1)  # At t = 1 every power is 1.
            zoom.add("line", f"{name} thin", np.arange(1 - len(end), 1), end - end.mean())
        now = progress(run, slice(-1, None))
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
    return Frame(plots, readouts, sentence, facts, LAYOUT)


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


TRAINING = Scene(
    "training",
    training_controls,
    lambda settings: draw_together([settings])[0],
    lead=("lr",),
    draw_together=draw_together,
    batch=100,
)
