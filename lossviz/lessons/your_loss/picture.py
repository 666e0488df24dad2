"""The student's loss beside a built-in one: penalty, gradient, fit and training run."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.lessons.your_loss import challenges, code, model, training
from lossviz.lessons.your_loss.controls import AXES, HANDLES, loss_controls, loss_of, on_gesture
from lossviz.lessons.your_loss.model import KNOTS, POINTS, TRUTH, Sketched, Written
from lossviz.lessons.your_loss.training import EPOCHS
from lossviz.losses import Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import loss_plots
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.scene import Scene
from lossviz.scene.steps import Facts
from lossviz.scene.text import told_apart
from lossviz.scene.verdicts import best
from lossviz.training.run import Run, rms

# Clear of the round numbers at which a formula may jump, but very near a corner at 0.
GRID = np.sort(np.append(AXES[0].grid(180), [-1e-6, 1e-6]))
CHARTED = np.append(np.arange(0, EPOCHS, 3), EPOCHS)
TIMES = np.linspace(-0.03, 1.03, 50)
LOST = 1e6


def draw_together(every: Sequence[Settings]) -> Sequence[Frame | ValueError]:
    """A formula that cannot be read yet gives its question in place of a frame."""
    try:
        return _draw_all(every)
    except ValueError as error:
        if len(every) == 1:
            return [error]
        return [draw_together([settings])[0] for settings in every]


def _draw_all(every: Sequence[Settings]) -> list[Frame]:
    losses = list(map(loss_of, every))
    rates = [settings["lr"] for settings in every]
    with np.errstate(all="ignore"):  # A student's formula may overflow anywhere.
        runs = training.train(losses, rates) if every else []
        return list(map(_draw, every, losses, runs, strict=True))


def _draw(settings: Settings, loss: Written | Sketched, weights: Floats) -> Frame:
    rival = catalogue.make(settings["beside"], settings)
    fit = model.best_fit(loss)
    run = training.judged(fit, weights) if isinstance(fit, Fit) else None
    rival_run, rival_facts, backdrop = _rival(rival, settings["lr"])
    plots = {name: plot.copy() for name, plot in backdrop.items()}
    _draw_loss(plots, loss)
    if run:
        _draw_fit(plots["fit"], run.optimum, near=0.6)
    _draw_run(plots["run"], loss, weights, near=0.6)
    if isinstance(loss, Sketched):
        plots = {"gradient": plots["gradient"], **plots}
    next(iter(plots.values())).role = "main"
    facts = {**_facts(run), "loss": loss, "rival": rival_facts}
    facts["first_pull"] = float(np.abs(loss.gradient(-POINTS.y)).max())
    readouts = _cards(run, facts) + _cards(rival_run, facts["rival"])
    sentence = _sentence(run, facts) if run else f"There is no fit, because {fit}."
    challenge = challenges.CHALLENGES.get(settings["challenge"])
    if challenge:
        is_met, standing = challenge.mark(facts) if run else (False, sentence)
        readouts.append(Readout(challenge.label, "Solved ✓" if is_met else "Not yet"))
        sentence = f"{challenge.task} {standing}"
        facts["solved"] = is_met
    return Frame(plots, readouts, sentence, facts)


@lru_cache(maxsize=16)
def _rival(loss: Loss, rate: float) -> tuple[Run, Facts, dict[str, Plot]]:
    """The built-in loss's run, and the plots with all that the student's loss leaves alone."""
    plots = loss_plots({loss.name: loss}, AXES, role="below")
    for name, plot in plots.items():
        plot.description = f"Your loss's {name}, beside that of {loss.label} loss."
    fit = Plot("Fitted curves", Axis("Time (minutes)", -0.03, 1.03), Axis("Temperature", 68, 80))
    fit.description = "The thermostat's readings, with four spikes, and each loss's fitted curve."
    fit.dots("data small given", POINTS.x, POINTS.y)
    fit.curve("truth", TIMES, model.DATA.truth(TIMES), "truth", near=0.9)
    run = Plot(
        "Training, from zero",
        Axis("Epoch", 0, EPOCHS),
        Axis("From the truth", -3, 90),
        role="below",
    )
    run.description = "Each run's distance from the truth, epoch by epoch."
    weights = training.train_alone(loss, rate)
    judged = training.judged(POINTS.fit(loss), weights)
    _draw_fit(fit, judged.optimum, near=0.3)
    _draw_run(run, loss, weights, near=0.25)
    return judged, _facts(judged), {**plots, "fit": fit, "run": run}


def _name(loss: Loss) -> str:
    return "Yours" if loss.name == "yours" else loss.label


def _facts(run: Run | None) -> Facts:
    """How far the fit and the trained curve are from the truth. With no fit, there is no run."""
    if run is None:
        return {"distance": math.inf, "trained": math.inf}
    residuals = run.optimum.residuals
    is_lost = run.status in ("diverged", "overflowed")
    return {
        "distance": rms(POINTS.y + residuals - TRUTH),
        "below": float(np.mean(residuals > -1e-4)),
        "trained": math.inf if is_lost else rms(POINTS.y + run.residuals() - TRUTH),
    }


def _texts(facts: Facts) -> dict[str, str]:
    return told_apart({key: facts[key] for key in ("distance", "trained")})


def _cards(run: Run | None, facts: Facts) -> list[Readout]:
    if run is None:
        return [Readout("Yours: best", "none", "there is no fit", "yours")]
    loss = run.optimum.loss
    texts = _texts(facts)
    name = _name(loss)
    trained = Readout(f"{name}: trained", f"{texts['trained']}°", "from the true curve", loss.name)
    if math.isinf(facts["trained"]):
        trained = Readout(f"{name}: trained", run.status, "", loss.name)
    fitted = Readout(
        f"{name}: {best(run.optimum)}", f"{texts['distance']}°", "from the true curve", loss.name
    )
    return [fitted, trained]


def _sentence(run: Run, facts: Facts) -> str:
    texts = _texts(facts)
    fitted = (
        f"For your loss, the {best(run.optimum, 'curve')} is {texts['distance']} from the truth."
    )
    return f"{fitted} {training.ending(run, texts['trained'])}"


def _draw_loss(plots: dict[str, Plot], loss: Written | Sketched) -> None:
    for name, style, heights in (
        ("penalty", "yours given", loss.value(GRID)),
        ("gradient", "yours", loss.gradient(GRID)),
    ):
        is_number = ~np.isnan(heights)
        if is_number.any():
            shown = heights[is_number].clip(-LOST, LOST)
            plots[name].curve(style, GRID[is_number], shown, "Yours", near=0.3)
    if isinstance(loss, Sketched):
        plots["gradient"].title = "Gradient: drag its rings"
        plots["gradient"].handles("yours", KNOTS, loss.pulls, HANDLES)


def _draw_fit(plot: Plot, fit: Fit, near: float) -> None:
    plot.curve(fit.loss.name, TIMES, fit.predict(TIMES).clip(-LOST, LOST), _name(fit.loss), near)


def _draw_run(plot: Plot, loss: Loss, weights: Floats, near: float) -> None:
    distances = training.distances(weights)
    epochs = np.unique(np.minimum(CHARTED, len(distances) - 1))  # A run may stop early.
    plot.curve(loss.name, epochs.astype(float), distances[epochs].clip(0, LOST), _name(loss), near)


def draw_code(settings: Settings) -> Frame:
    loss = loss_of(settings)
    listings = {"NumPy": code.listing(loss, "np"), "PyTorch": code.listing(loss, "torch")}
    return Frame({}, [], "lossviz.fit(x, y, my_loss) takes the NumPy one as it is.", code=listings)


YOUR_LOSS = Scene(
    "your-loss",
    loss_controls,
    lambda settings: _draw_all([settings])[0],
    lead=("k", "lr"),
    on_gesture=on_gesture,
    draw_together=draw_together,
    batch=20,
)
CODE = YOUR_LOSS.detail("code", draw_code)
