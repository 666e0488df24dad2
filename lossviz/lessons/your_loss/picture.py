"""The student's loss beside a built-in one: penalty, gradient, fit and training run."""

import math
from collections.abc import Sequence

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.lessons.lesson import Facts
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
from lossviz.scene.text import told_apart
from lossviz.scene.verdicts import best
from lossviz.training.run import Run, rms

LAYOUTS = {
    "formula": '"penalty fit" 1fr "gradient run" 1fr / 1fr 1fr',
    "hand": '"gradient fit" 3fr "penalty run" 2fr / 1fr 1fr',
}
# Clear of the round numbers at which a formula may jump, but very near a corner at 0.
GRID = np.sort(np.append(AXES[0].grid(180), [-1e-6, 1e-6]))
CHARTED = np.append(np.arange(0, EPOCHS, 3), EPOCHS)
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
    losses, rates = list(map(loss_of, every)), [settings["lr"] for settings in every]
    with np.errstate(all="ignore"):  # A student's formula may overflow anywhere.
        return list(map(_draw, every, losses, training.train(losses, rates) if every else []))


def _draw(settings: Settings, loss: Written | Sketched, weights: Floats) -> Frame:
    rival = catalogue.make(settings["beside"], settings)
    fit, rival_fit = model.best_fit(loss), POINTS.fit(rival)
    rival_weights = training.train_alone(rival, settings["lr"])
    run = training.judged(fit, weights) if isinstance(fit, Fit) else None
    rival_run = training.judged(rival_fit, rival_weights)
    plots = {
        **_loss_plots(loss, rival),
        "fit": _fit_plot([rival_fit, fit] if isinstance(fit, Fit) else [rival_fit]),
        "run": _run_plot({rival: rival_weights, loss: weights}),
    }
    facts = {**_facts(run), **challenges.measure(loss), "rival": _facts(rival_run)}
    facts["first_pull"] = float(np.abs(loss.gradient(-POINTS.y)).max())
    readouts = _cards(run, facts) + _cards(rival_run, facts["rival"])
    sentence = _sentence(run, facts) if run else f"There is no fit, because {fit}."
    if challenge := challenges.CHALLENGES.get(settings["challenge"]):
        is_met, standing = challenge.mark(facts) if run else (False, sentence)
        readouts.append(Readout(challenge.label, "Solved ✓" if is_met else "Not yet"))
        sentence, facts["solved"] = f"{challenge.task} {standing}", is_met
    return Frame(plots, readouts, sentence, facts, LAYOUTS[settings["by"]])


def _facts(run: Run | None) -> Facts:
    """How far the fit and the trained curve are from the truth. With no fit, there is no run."""
    if run is None:
        return {"distance": math.inf, "trained": math.inf, "status": None}
    residuals = run.optimum.residuals
    is_lost = run.status in ("diverged", "overflowed")
    return {
        "distance": rms(POINTS.y + residuals - TRUTH),
        "below": float(np.mean(residuals > -1e-4)),
        "trained": math.inf if is_lost else float(training.distances(run.weights)[-1]),
        "status": run.status,
    }


def _texts(facts: Facts) -> dict[str, str]:
    return told_apart({key: facts[key] for key in ("distance", "trained")})


def _cards(run: Run | None, facts: Facts) -> list[Readout]:
    if run is None:
        return [Readout("Yours: best", "none", "there is no fit", "yours")]
    loss, texts = run.optimum.loss, _texts(facts)
    name = "Yours" if loss.name == "yours" else loss.label
    trained = Readout(f"{name}: trained", texts["trained"], "from the truth", loss.name)
    if math.isinf(facts["trained"]):
        trained = Readout(f"{name}: trained", run.status, "", loss.name)
    fitted = Readout(f"{name}: {best(run.optimum)}", texts["distance"], "from the truth", loss.name)
    return [fitted, trained]


def _sentence(run: Run, facts: Facts) -> str:
    texts = _texts(facts)
    fitted = (
        f"For your loss, the {best(run.optimum, 'curve')} is {texts['distance']} from the truth."
    )
    return f"{fitted} {training.ending(run, texts['trained'])}"


def _loss_plots(loss: Written | Sketched, rival: Loss) -> dict[str, Plot]:
    plots = loss_plots({rival.name: rival}, AXES)
    for plot, heights in zip(plots.values(), (loss.value(GRID), loss.gradient(GRID)), strict=True):
        style = "yours given" if plot is plots["penalty"] else "yours"
        is_number = ~np.isnan(heights)
        if is_number.any():
            plot.curve(
                style, GRID[is_number], heights[is_number].clip(-LOST, LOST), "Yours", near=0.3
            )
        plot.description = f"Your loss's {plot.title.lower()}, beside that of {rival.label} loss."
    if isinstance(loss, Written):
        return plots
    plots["gradient"].title = "Gradient: drag its rings"
    plots["gradient"].handles("yours", KNOTS, loss.pulls, HANDLES)
    return dict(reversed(plots.items()))


def _fit_plot(fits: list[Fit]) -> Plot:
    plot = Plot("Fitted curves", Axis("Time (minutes)", -0.03, 1.03), Axis("Temperature", 68, 80))
    plot.description = "The thermostat's readings, with four spikes, and each loss's fitted curve."
    plot.dots("data small given", POINTS.x, POINTS.y)
    x = plot.x.grid(50)
    plot.curve("truth", x, model.DATA.truth(x), "truth", near=0.9)
    for fit, near in zip(fits, (0.3, 0.6), strict=False):
        name = "Yours" if fit.loss.name == "yours" else fit.loss.label
        plot.curve(fit.loss.name, x, fit.predict(x).clip(-LOST, LOST), name, near)
    return plot


def _run_plot(runs: dict[Loss, Floats]) -> Plot:
    plot = Plot("Training, from zero", Axis("Epoch", 0, EPOCHS), Axis("From the truth", -3, 90))
    plot.description = "Each run's distance from the truth, epoch by epoch."
    for (loss, weights), near in zip(runs.items(), (0.25, 0.6), strict=True):
        name = "Yours" if loss.name == "yours" else loss.label
        distances = training.distances(weights)
        epochs = np.unique(np.minimum(CHARTED, len(distances) - 1))  # A run may stop early.
        plot.curve(loss.name, epochs.astype(float), distances[epochs].clip(0, LOST), name, near)
    return plot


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
    batch=12,
)
CODE = YOUR_LOSS.detail("code", draw_code)
