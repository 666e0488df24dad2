"""One number must stand for a sample: each loss picks a different one."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import fit
from lossviz.losses import LOSSES, Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Settings, Slider
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.scene import Scene
from lossviz.scene.stops import even_stops
from lossviz.scene.text import number

LAYOUT = '"pulls average" 1fr "pulls balance" 1fr / 1fr 1fr'
READINGS = np.array([72.0, 71, 73, 1000, 72])
NORMAL = np.array([NormalDist().inv_cdf((i + 0.5) / 25) for i in range(25)])
FEATURED = tuple(LOSSES)[:5]  # These always have a card.
GUESSES = {
    "wide": even_stops(40, 300, 2),
    "close": even_stops(69, 76, 0.05),
    "skewed": even_stops(30, 80, 0.5),
}
SKEWS = even_stops(-1, 1, 0.02)


def guess_controls(settings: Settings) -> Iterator[Control]:
    samples = {"readings": "Five readings", "skewed": "Skewed"}
    yield Choice("data", "Data", "readings", samples, restarts=True)
    if settings["data"] == "readings":
        yield Choice("view", "View", "wide", {"wide": "Wide", "close": "Close-up"})
    guess = 72.0 if settings["data"] == "readings" else 50.0
    yield Slider("guess", "Your guess", guess, GUESSES[settings.get("view", "skewed")])
    if settings["data"] == "skewed":
        yield Slider("skew", "Skew", 0.8, SKEWS)
    yield Choice("loss", "Loss", "squared", catalogue.labels(LOSSES))
    yield from catalogue.sliders([*FEATURED, settings["loss"]])


def values(settings: Settings) -> Floats:
    if settings["data"] == "readings":
        return READINGS
    skew = settings["skew"]  # Evenly spaced quantiles of a log-normal, with median 50.
    return 50 + 9 * (np.expm1(skew * NORMAL) / skew if skew else NORMAL)


def draw(settings: Settings) -> Frame:
    y, guess, name = values(settings), settings["guess"], settings["loss"]
    losses = {each: catalogue.make(each, settings) for each in (*FEATURED, name)}
    best = {
        each: float(fit(0 * y, y, loss, degree=0).coefficients[0]) for each, loss in losses.items()
    }
    loss, stops = losses[name], GUESSES[settings.get("view", "skewed")]
    x = Axis("Guess", stops[0], stops[-1])
    plots = _plots(name, loss, y, guess, best[name], x)
    readouts = [
        Readout(each.label, number(best[each.name], 4), each.best_constant, each.name)
        for each in losses.values()
    ]
    pull = -_gradients(loss, (guess - y)[None])[0]
    up, down = pull[pull > 0].sum(), -pull[pull < 0].sum()
    here, least = (loss.value(value - y).mean() for value in (guess, best[name]))
    target = f"the {loss.best_constant}, {number(best[name], 4)}"
    if here <= least * (1 + 1e-12):
        same = number(guess, 4) == number(best[name], 4)
        sentence = f"No guess does better than yours: it {'is' if same else 'ties with'} {target}."
        if pull[y == guess].any():
            sentence += " A point exactly at the guess can pull either way, and takes up the slack."
    elif not pull.any():
        sentence = f"{loss.label} loss is flat here, so nothing pulls; its minimum is {target}."
    else:
        sentence = (
            f"At {number(guess, 4)} the points pull up by {number(up)} and down by {number(down)}: "
            f"the average loss falls until the guess reaches {target}."
        )
    return Frame(plots, readouts, sentence, {**best, "up": up, "down": down}, LAYOUT)


def _gradients(loss: Loss, r: Floats) -> Floats:
    """One row for each guess. At a kink any slope between its sides will do: take the steadiest."""
    gradients, tied = loss.gradient(r), r == 0
    slack = -gradients.sum(axis=1) / np.maximum(tied.sum(axis=1), 1)
    sides = loss.gradient(np.array([-1e-300, 1e-300])).round(12)
    return np.where(tied, slack.clip(*sides)[:, None], gradients)


def _plots(name: str, loss: Loss, y: Floats, guess: float, best: float, x: Axis) -> dict[str, Plot]:
    corners = np.add.outer(np.add.outer(y, loss.kinks + loss.seams), [-1e-9, 1e-9]).ravel()
    grid = np.sort(np.concatenate([x.grid(), corners, [best]]))
    grid = grid[(x.low <= grid) & (grid <= x.high)]
    r = np.append(grid, [guess, best])[:, None] - y  # The last two rows are the marked guesses.
    losses, gradients = loss.value(r).mean(axis=1), _gradients(loss, r)

    rows = np.arange(len(y)) / (len(y) - 1)
    pulls = Plot(
        "Each point pulls on your guess",
        Axis("Value", x.low, x.high),
        Axis("", -0.06, 1.12, ticks=()),
    )
    pulls.description = "One arrow for each point, as long as its gradient."
    pulls.pairs("segments", "axis", guess, rows, y.clip(x.low, x.high), rows)
    reach = 0.3 * (x.high - x.low) / (np.abs(gradients[:-1]).max() or 1)
    pulls.pairs("arrows", name, guess, rows, guess - reach * gradients[-2], rows)
    pulls.dots("data big", y, rows)

    # The curves are scaled to fit, since δ changes their size a thousandfold.
    net = -gradients.mean(axis=1)
    net /= np.abs(net[:-1]).max() or 1
    balance = Plot("Net pull (scaled): upwards above 0", x, Axis("", -1.15, 1.15, ticks=(0,)))
    balance.description = "The sum of the pulls changes sign at the best guess."
    height = (losses - losses[:-1].min()) / (np.ptp(losses[:-1]) or 1)
    average = Plot(
        f"Average loss: {number(losses[-2], 4)} at your guess", x, Axis("", -0.1, 1.1, ticks=())
    )
    average.description = f"The average loss is least at {number(best, 4)}."
    for plot, curve in (balance, net), (average, height):
        plot.add("line", name, grid, curve[:-2])
        plot.dots(f"{name} big", guess, curve[-2])
    for plot in pulls, balance, average:
        plot.upright("guide", guess)
        plot.upright(f"{name} ghost", best)
    arrow = "← " * (best < x.low) + "{}" + " →" * (best > x.high)
    average.text(name, best, 0.7, arrow.format(f"minimum {number(best, 4)}"))
    return {"pulls": pulls, "average": average, "balance": balance}


BEST_GUESS = Scene("best-guess", guess_controls, draw, lead=("guess",))
