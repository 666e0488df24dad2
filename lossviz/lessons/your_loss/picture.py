"""The student's loss beside a built-in one: penalty, gradient, fit and training run."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.lessons.lesson import Facts
from lossviz.lessons.your_loss import challenges, code, model
from lossviz.lessons.your_loss.controls import AXES, HANDLES, loss_controls, loss_of, on_gesture
from lossviz.lessons.your_loss.model import EPOCHS, KNOTS, POINTS, TRUTH, Sketched, Written
from lossviz.losses import Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import loss_plots
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.scene import Scene
from lossviz.scene.text import number
from lossviz.training.run import rms

LAYOUTS = {
    "formula": '"penalty fit" 1fr "gradient run" 1fr / 1fr 1fr',
    "hand": '"gradient fit" 3fr "penalty run" 2fr / 1fr 1fr',
}
# Clear of the round numbers at which a formula may jump, but very near a corner at 0.
GRID = np.sort(np.append(AXES[0].grid(180), [-1e-6, 1e-6]))
CHARTED = np.arange(0, EPOCHS + 1, 3)
LOST = 1e6


@lru_cache(maxsize=32)
def _alone(loss: Loss, rate: float) -> Floats:
    return model.distances(loss, rate)[0]


def _trained(losses: Sequence[Loss], rates: Sequence[float]) -> list[Floats]:
    """If only k or the rate differs between them, they share one loop."""
    trees = {getattr(loss, "tree", None) for loss in losses}
    if len(trees) > 1 or not (tree := trees.pop()) or len({*zip(losses, rates, strict=True)}) == 1:
        return list(map(_alone, losses, rates))
    ks = np.array([[getattr(loss, "k", 0)] for loss in losses])
    return list(model.distances(Written(tree, ks), np.array(rates)[:, None], len(ks)))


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
        return list(map(_draw, every, losses, _trained(losses, rates) if every else []))


def _draw(settings: Settings, loss: Written | Sketched, run: Floats) -> Frame:
    rival = catalogue.make(settings["beside"], settings)
    fit, rival_fit = model.best_fit(loss), POINTS.fit(rival)
    rival_run = _alone(rival, settings["lr"])
    plots = {
        **_loss_plots(loss, rival),
        "fit": _fit_plot([rival_fit, fit] if isinstance(fit, Fit) else [rival_fit]),
        "run": _run_plot({rival: rival_run, loss: run}),
    }
    facts = {**_facts(fit, run), **challenges.measure(loss), "rival": _facts(rival_fit, rival_run)}
    facts["first_pull"] = float(np.abs(loss.gradient(-POINTS.y)).max())
    readouts = _cards(loss, facts) + _cards(rival, facts["rival"])
    sentence = _sentence(fit, facts)
    if challenge := challenges.CHALLENGES.get(settings["challenge"]):
        is_met, standing = challenge.mark(facts) if isinstance(fit, Fit) else (False, sentence)
        readouts.append(Readout(challenge.label, "Solved ✓" if is_met else "Not yet"))
        sentence, facts["solved"] = f"{challenge.task} {standing}", is_met
    return Frame(plots, readouts, sentence, facts, LAYOUTS[settings["by"]])


def _facts(fit: Fit | ValueError, run: Floats) -> Facts:
    if isinstance(fit, ValueError):
        return {"distance": math.inf, "trained": float(run[-1])}
    distance, below = rms(POINTS.y + fit.residuals - TRUTH), float(np.mean(fit.residuals > -1e-4))
    return {"distance": distance, "below": below, "trained": float(run[-1])}


def _cards(loss: Loss, facts: Facts) -> list[Readout]:
    best = number(facts["distance"]) if math.isfinite(facts["distance"]) else "none"
    trained = "diverges" if facts["trained"] > LOST else number(facts["trained"])
    name = "Yours" if loss.name == "yours" else loss.label
    return [
        Readout(f"{name}: best", best, "from the truth", loss.name),
        Readout(f"{name}: trained", trained, "from the truth", loss.name),
    ]


def _sentence(fit: Fit | ValueError, facts: Facts) -> str:
    if isinstance(fit, ValueError):
        return f"There is no fit, because {fit}."
    best = f"The best curve found for your loss is {number(facts['distance'])} from the truth."
    if not facts["first_pull"]:
        return f"{best} Training never moves: it starts about 72 too low, where your loss is flat."
    if facts["trained"] > LOST:
        return f"{best} Training diverges: at this rate its pull on a large miss is too strong."
    return f"{best} After {EPOCHS} epochs, training is {number(facts['trained'])} from it."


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
    plot = Plot("The best curve", Axis("Time (minutes)", -0.03, 1.03), Axis("Temperature", 68, 80))
    plot.description = "The thermostat's readings, with four spikes, and each loss's best curve."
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
    for (loss, run), near in zip(runs.items(), (0.25, 0.6), strict=True):
        name = "Yours" if loss.name == "yours" else loss.label
        plot.curve(loss.name, CHARTED.astype(float), run[CHARTED].clip(0, LOST), name, near)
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
