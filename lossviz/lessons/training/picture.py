"""What each loss wants, beside what gradient descent reached."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lossviz import datasets
from lossviz.lessons.training.model import (
    CHARTED,
    EPOCHS,
    LIMITS,
    Trace,
    excess,
    job,
    readings,
    train,
)
from lossviz.losses import LOSSES
from lossviz.losses.parameters import DELTA
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Count, Settings, Slider, Switch, Timeline
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.scene import Scene, seed_control
from lossviz.scene.stops import DELTAS, log_stops, quickening_stops
from lossviz.scene.text import listed, number, told_apart
from lossviz.scene.verdicts import VERDICTS
from lossviz.training.judge import Status
from lossviz.training.run import Run, rms

LAYOUT = '"fit loss" 1fr "fit wobble" 1fr / 3fr 2fr'
ZOOMED = 20
RATES = log_stops(0.005, 3)
EPOCH_STOPS = quickening_stops(EPOCHS)
TIME = Axis("Time (minutes)", -0.03, 1.03)
TEMPERATURES = {"close": Axis("Temperature", 66, 86), "full": Axis("Temperature", -5, 128)}
NAMED_AT = {"squared": 0.3, "huber": 0.88, "absolute": 0.6}  # From the bottom of the pile up.


def training_controls(settings: Settings) -> Iterator[Control]:
    yield Switch("rescale", "Rescale x first", False)
    limit = LIMITS[settings["rescale"]]
    yield Slider(
        "lr", "Learning rate", 0.05, RATES, (limit, f"squared loss diverges above {limit:.4g}")
    )
    yield Slider("delta", DELTA.label, 1.0, DELTAS)
    yield Count("spikes", "Spike count", 4, range(36))
    yield Choice("view", "View", "close", {"close": "Close-up", "full": "The whole climb"})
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
    data = readings(settings["spikes"], settings["seed"], settings["rescale"])[0]
    runs = {name: trace.run.until(settings["epoch"]) for name, trace in traces.items()}
    plots = {
        "fit": _curves(data, runs, TEMPERATURES[settings["view"]]),
        "loss": _losses(traces, runs),
        "wobble": _wobbles(runs, reach=0.25 if settings["rescale"] else 1.6),
    }
    readouts = []
    facts: dict[str, Any] = {"limit": LIMITS[settings["rescale"]]}
    offset = data.y - data.truth(data.x)
    for name, run in runs.items():
        readouts.append(Readout(LOSSES[name].label, run.status, _distance(run), name))
        facts[name] = {
            "status": run.status,
            "wobble": run.wobble,
            "reached": rms(run.residuals() + offset),
            "wanted": rms(run.optimum.residuals + offset),
        }
    return Frame(plots, readouts, _sentence(settings, runs), facts, LAYOUT)


def _distance(run: Run) -> str:
    if run.status == "diverged":
        return "without bound"
    texts = told_apart({"gap": round(run.gap, 5), "yardstick": run.yardstick})
    return f"{texts['gap']} from its optimum"


def _curves(data: datasets.Dataset, runs: dict[str, Run], axis: Axis) -> Plot:
    plot = Plot("Reached, and wanted", TIME, axis)
    plot.description = "Each loss's curve at this epoch, over a faint copy of its optimum."
    plot.legend.append(("line", "data ghost", "optimum"))
    plot.dots("data small", data.x, data.y)
    for name, run in runs.items():
        plot.add("line", f"{name} ghost", data.x, data.y + run.optimum.residuals)
    for name, near in NAMED_AT.items():
        if runs[name].ran_away:
            plot.text(name, 0.5, axis.share(0.8), f"{LOSSES[name].label}: off the chart")
        else:
            plot.curve(name, data.x, data.y + runs[name].residuals(), LOSSES[name].label, near)
    return plot


def _losses(traces: dict[str, Trace], runs: dict[str, Run]) -> Plot:
    """As a share of where each began, since the three losses have different units."""
    epoch = Axis("Epoch", 0, EPOCHS, ticks=(0, 2000, 4000))
    plot = Plot(
        "Loss above its minimum", epoch, Axis("% of the start", -4, 110, ticks=(0, 50, 100))
    )
    plot.description = f"Each run's loss above its minimum, over {EPOCHS:,} epochs."
    for name in NAMED_AT:
        heights, run = traces[name].excess, runs[name]
        shares = 100 * heights / heights[0]
        plot.curve(f"{name} thin", CHARTED[: len(shares)], shares, LOSSES[name].label, near=0.2)
        now = 100 * excess(run, slice(-1, None)) / heights[0]
        plot.dots(f"{name} big", run.epochs, plot.y.clip(now))
    return plot


def _wobbles(runs: dict[str, Run], reach: float) -> Plot:
    """Each curve's movement, at the reading where it moves most."""
    plot = Plot("Wobble", Axis("Epochs before now", -ZOOMED, 0), Axis("Degrees", -reach, reach))
    plot.description = ", ".join(
        f"{n} moves by {number(round(run.wobble, 5))}" for n, run in runs.items()
    )
    for name, near in NAMED_AT.items():
        if not runs[name].ran_away:
            lately = runs[name].residuals(slice(-ZOOMED - 1, None))
            moves = lately[:, np.ptp(lately, axis=0).argmax()]
            before = np.arange(1.0 - len(moves), 1)
            plot.curve(f"{name} thin solid", before, moves - moves.mean(), LOSSES[name].label, near)
    return plot


def _sentence(settings: Settings, runs: dict[str, Run]) -> str:
    verdicts: dict[Status, list[str]] = {}
    for name, run in runs.items():
        verdicts.setdefault(run.status, []).append(LOSSES[name].label)
    told = [
        f"{listed(names)} {VERDICTS[status][len(names) > 1]}" for status, names in verdicts.items()
    ]
    return (
        f"At epoch {settings['epoch']:,} with learning rate {settings['lr']:g}: {'; '.join(told)}. "
        f"“Reached” means that it stays within {number(runs['huber'].yardstick)}°, a fifth of the "
        "noise, and wobbles by less."
    )


TRAINING = Scene(
    "training",
    training_controls,
    lambda settings: draw_together([settings])[0],
    lead=("lr",),
    draw_together=draw_together,
    batch=100,
    opening="rescale=1",
)
