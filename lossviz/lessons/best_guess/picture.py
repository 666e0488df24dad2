"""One number must stand for a sample: each loss picks a different one."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.lessons.best_guess import model
from lossviz.lessons.best_guess.controls import GUESS, guess_controls, on_gesture
from lossviz.losses import Loss
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.points import Points
from lossviz.scene.scene import Scene
from lossviz.scene.stops import significant
from lossviz.scene.text import number, told_apart

NO_SCALE = Axis("", 0, 1, ticks=())
ROPE = 0.62  # Its height above the number line.
HANDLE = 0.9
MEAN = 0.45
SHORTEST = 0.2  # The longer side of the rope, as a share of the axis.
LONGEST = 0.4


def draw(settings: Settings) -> Frame:
    points = model.readings(settings)
    best = model.best_guesses(settings)
    fits = model.best_fits(settings)
    axis = model.value_axis(settings)
    fit = fits[settings["loss"]]
    y = points.x
    loss = fit.loss
    minimum = best[fit.loss.name]
    # A link holds six digits, so a guess that agrees in those is the minimum itself.
    guess = minimum if settings["guess"] == significant(minimum) else settings["guess"]
    pulls = model.pulls(loss, _misses(guess, y))
    balance = {"up": pulls[pulls > 0].sum(), "down": -pulls[pulls < 0].sum()}
    digits = model.digits(settings)
    texts = told_apart({**best, "guess": guess}, digits)
    plots = {
        "pulls": _number_line(points, loss, guess, pulls, axis, texts["guess"]),
        "average": _average(y, fit, guess, minimum, axis, digits),
    }
    if loss.name != "squared" and settings["data"] == "skewed":
        plots["pulls"].dots("squared big", best["squared"], MEAN)
        plots["pulls"].text("squared", best["squared"], MEAN, f"mean, {texts['squared']}")
    readouts = [
        Readout(f"Best under {each.loss.label}", texts[name], _note(each, digits), name)
        for name, each in fits.items()
    ]
    target = f"the {loss.best_constant}, {texts[loss.name]}"
    if guess == minimum or _ties(fit, guess, y):
        nobody = "No guess does better" if fit.is_best else "No guess was found to do better"
        sentence = f"{nobody} than yours: it {'is' if guess == minimum else 'ties with'} {target}."
        if pulls[y == guess].any() and not fit.stretch:
            sentence += " A point exactly at the guess can pull either way, and takes up the slack."
    else:
        lowest = f"the average loss is {_least(fit)} at {target}"
        sentence = f"{_standing(loss, balance, texts['guess'])}: {lowest}."
    if fit.stretch:
        sentence += f" Every guess from {_span(fit.stretch, digits)} is just as good."
    rival = model.rival(points, fit)
    if rival is not None:
        sentence += f" Another minimum, at {number(rival, digits)}, ties with it."
    return Frame(plots, readouts, sentence, {**best, **balance}, editable=True)


def _misses(guess: float, y: Floats) -> Floats:
    return np.where(np.abs(guess - y) <= 1e-13 * abs(guess), 0, guess - y)


def _ties(fit: Fit, guess: float, y: Floats) -> bool:
    if not fit.loss.convex:
        return bool(fit.loss.value(guess - y).mean() <= fit.objective * (1 + 1e-12))
    if not fit.stretch:
        return False
    low, high = map(significant, fit.stretch)
    return low <= guess <= high


def _least(fit: Fit) -> str:
    return "least" if fit.is_best else "the least found"


def _standing(loss: Loss, balance: Mapping[str, float], guess: str) -> str:
    if not any(balance.values()):
        return f"{loss.label} loss is flat here, so nothing pulls"
    texts = told_apart(balance)
    return f"At {guess} the points pull up by {texts['up']} and down by {texts['down']}"


def _note(fit: Fit, digits: int) -> str:
    """A threshold's minimum is always a stretch, so its card need not say so."""
    if fit.stretch and fit.loss.convex:
        return f"{fit.loss.best_constant}: any of {_span(fit.stretch, digits)}"
    return fit.loss.best_constant


def _span(stretch: tuple[float, float], digits: int) -> str:
    rounding = 1e-9 * (stretch[1] - stretch[0])
    ends = {end: end if abs(end) > rounding else 0.0 for end in stretch}
    return " to ".join(told_apart(ends, digits).values())


def _number_line(
    points: Points, loss: Loss, guess: float, pulls: Floats, axis: Axis, label: str
) -> Plot:
    """A tug of war: each side's pulls are laid end to end, so equal lengths mean a balance."""
    plot = Plot("Readings. Arrows show force, not distance", axis, NO_SCALE)
    plot.description = "A number line, with one arrow for each reading, as long as its pull."
    plot.add("line", "axis number-line given", [axis.low, axis.high], [0, 0])
    at = float(axis.clip(guess))
    plot.add("line", "guide given", [at, at], [0, HANDLE])
    sides = {"up": np.sort(pulls[pulls > 0]), "down": -np.sort(-pulls[pulls < 0])}
    rooms = {"up": 1 - float(axis.place(at)), "down": float(axis.place(at))}
    scale = (axis.high - axis.low) * min(
        min(max(rooms[way], SHORTEST), LONGEST) / (abs(side.sum()) or 1e-300)
        for way, side in sides.items()
    )
    # The rope is tied at the guess, or as near to it as leaves room for both sides.
    knot = np.clip(
        at, axis.low - scale * sides["down"].sum(), axis.high - scale * sides["up"].sum()
    )
    plot.add("line", "guide", [knot, at], [ROPE, HANDLE])
    for side in sides.values():
        if len(side):
            ends = knot + scale * np.append(0, side.cumsum())
            plot.pairs("arrows", loss.name, ends[:-1], ROPE, ends[1:], ROPE)
            plot.text(loss.name, [ends[-1], knot], ROPE, f"pull {number(abs(side.sum()))}")
    plot.dots("data big given", points.x, _stacked(axis.place(axis.clip(points.x))), points.ids)
    plot.dots("yours big handle given", at, HANDLE, np.array([GUESS]))
    plot.text("yours handle given", at, HANDLE, f"↔ your guess, {label}")
    return plot


def _stacked(places: Floats) -> Floats:
    """Heights for readings on the line, raised where one would hide another."""
    slots = np.rint(70 * places)
    earlier = np.tril(slots[:, None] == slots, -1).sum(axis=1)
    return 0.04 + earlier * min(0.15, 0.4 / max(earlier.max(), 1))


def _average(y: Floats, fit: Fit, guess: float, minimum: float, axis: Axis, digits: int) -> Plot:
    loss = fit.loss
    texts = told_apart({"guess": guess, "least": minimum}, digits)
    corners = np.add.outer(np.add.outer(y, loss.kinks + loss.knots), [-1e-9, 1e-9]).ravel()
    grid = np.unique(axis.clip(np.concatenate([axis.grid(), corners, [minimum]])))
    heights = loss.value(grid[:, None] - y).mean(axis=1)
    here, least = (loss.value(_misses(value, y)).mean() for value in (guess, minimum))

    def scaled(values: ArrayLike) -> Floats:
        """To fit the plot, since δ changes the curve's size a thousandfold."""
        return 0.1 + 0.8 * (np.asarray(values) - heights.min()) / (np.ptp(heights) or 1)

    plot = Plot(f"Average loss: {number(here, 4)} at your guess", axis, NO_SCALE, role="below")
    where = f"from {_span(fit.stretch, digits)}" if fit.stretch else f"at {texts['least']}"
    lowest = f"{_least(fit)} {where}"
    plot.description = f"The average loss is {lowest}."
    if fit.stretch:
        plot.band(loss.name, *axis.clip(fit.stretch).tolist())
    plot.add("line", loss.name, grid, scaled(heights))
    plot.upright("guide", guess)
    plot.dots(f"{loss.name} big", guess, scaled(here), says=lambda *_: texts["guess"])
    if minimum < axis.low:
        lowest = f"← {lowest}"
    elif minimum > axis.high:
        lowest = f"{lowest} →"
    else:
        plot.dots(loss.name, minimum, scaled(least), kind="halos")
    plot.text(loss.name, minimum, scaled(least), lowest)
    return plot


BEST_GUESS = Scene("best-guess", guess_controls, draw, lead=("guess",), on_gesture=on_gesture)
