"""What each loss wants, beside what gradient descent reached."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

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

ZOOMED = 20
RATES = log_stops(0.005, 3)
EPOCH_STOPS = quickening_stops(EPOCHS)
TIME = Axis("Time (minutes)", -0.03, 1.03)
TEMPERATURES = {"close": Axis("Temperature", 66, 86), "full": Axis("Temperature", -5, 128)}
EPOCH = Axis("Epoch", 0, EPOCHS, ticks=(0, 2000, 4000))
SHARE = Axis("% of the start", -4, 110, ticks=(0, 50, 100))
LATELY = Axis("Epochs before now", -ZOOMED, 0)
DEGREES = {False: Axis("Degrees", -1.6, 1.6), True: Axis("Degrees", -0.25, 0.25)}  # If rescaled.
NAMED_AT = {"squared": 0.3, "huber": 0.88, "absolute": 0.6}  # From the bottom of the pile up.


def training_controls(settings: Settings) -> Iterator[Control]:
    yield Switch("rescale", "Rescale x first", False, place="more")
    limit = LIMITS[settings["rescale"]]
    yield Slider("lr", "Learning rate", 0.05, RATES, (limit, f"MSE diverges above {limit:.4g}"))
    yield Slider("delta", DELTA.label, 1.0, DELTAS)
    yield Count("spikes", "Spike count (outliers)", 4, range(36))
    yield Choice(
        "view", "View", "close", {"close": "Close-up", "full": "The whole climb"}, place="more"
    )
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
    plots = _empty_plots(settings["view"], settings["rescale"])
    plots["fit"].dots("data small given", data.x, data.y)
    layers = {
        name: _layer(trace, settings["epoch"], settings["view"]) for name, trace in traces.items()
    }
    for name in NAMED_AT:
        for key, plot in plots.items():
            plot.marks += layers[name].plots[key].marks
    plots["fit"].marks.sort(key=lambda mark: "ghost" not in mark.style)  # The optima lie under.
    runs = {name: layer.run for name, layer in layers.items()}
    moves = [f"{name} moves by {number(round(run.wobble, 5))}" for name, run in runs.items()]
    plots["wobble"].description = ", ".join(moves)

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
    return Frame(plots, readouts, _sentence(settings, runs), facts)


def _empty_plots(view: str, rescale: bool) -> dict[str, Plot]:
    fit = Plot("Reached, and wanted", TIME, TEMPERATURES[view])
    fit.description = "Each loss's curve at this epoch, over a faint copy of its optimum."
    fit.legend.append(("line", "data ghost", "optimum"))
    loss = Plot("Loss above its minimum", EPOCH, SHARE, role="beside")
    loss.description = f"Each run's loss above its minimum, over {EPOCHS:,} epochs."
    wobble = Plot("Wobble", LATELY, DEGREES[rescale], role="beside")
    return {"fit": fit, "loss": loss, "wobble": wobble}


class Layer(NamedTuple):
    """One run up to the epoch on show, and its marks on each plot."""

    run: Run
    plots: dict[str, Plot]


@lru_cache(maxsize=6)  # A drag of δ leaves two of the three runs as they were.
def _layer(trace: Trace, epoch: int, view: str) -> Layer:
    run = trace.run.until(epoch)
    plots = _empty_plots(view, run.problem.rescaled)
    _draw_curve(plots["fit"], run)
    _draw_losses(plots["loss"], trace, run)
    if not run.ran_away:
        _draw_wobble(plots["wobble"], run)
    return Layer(run, plots)


def _distance(run: Run) -> str:
    if run.status == "diverged":
        return "without bound"
    texts = told_apart({"gap": round(run.gap, 5), "yardstick": run.yardstick})
    return f"{texts['gap']} from its optimum"


def _draw_curve(plot: Plot, run: Run) -> None:
    loss = run.optimum.loss
    x = run.optimum.basis.x
    plot.add("line", f"{loss.name} ghost", x, run.problem.y + run.optimum.residuals)
    if run.ran_away:
        plot.text(loss.name, 0.5, plot.y.share(0.8), f"{loss.label}: off the chart")
    else:
        plot.curve(loss.name, x, run.problem.y + run.residuals(), loss.label, NAMED_AT[loss.name])


def _draw_losses(plot: Plot, trace: Trace, run: Run) -> None:
    """As a share of where it began, since the three losses have different units."""
    loss = run.optimum.loss
    shares = 100 * trace.excess / trace.excess[0]
    plot.curve(f"{loss.name} thin", CHARTED[: len(shares)], shares, loss.label, near=0.2)
    now = 100 * excess(run, slice(-1, None)) / trace.excess[0]
    plot.add("dots", f"{loss.name} big", [run.epochs], plot.y.clip(now))


def _draw_wobble(plot: Plot, run: Run) -> None:
    """The curve's movement, at the reading where it moves most."""
    loss = run.optimum.loss
    lately = run.residuals(slice(-ZOOMED - 1, None))
    moves = lately[:, (lately.max(axis=0) - lately.min(axis=0)).argmax()]
    before = np.arange(1.0 - len(moves), 1)
    centred = moves - moves.sum() / len(moves)
    plot.curve(f"{loss.name} thin solid", before, centred, loss.label, NAMED_AT[loss.name])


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
    shares_jobs=True,
    opening="rescale=1",
)
