"""One number must stand for a sample: each loss picks a different one."""

import numpy as np

from lossviz.checks import Floats
from lossviz.lessons.best_guess import model
from lossviz.lessons.best_guess.controls import GUESS, guess_controls, on_gesture
from lossviz.losses import LOSSES, Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.points import Points
from lossviz.scene.scene import Scene
from lossviz.scene.stops import significant
from lossviz.scene.text import number

LAYOUT = '"pulls" 1fr "average" 1fr / 1fr'
NO_SCALE = Axis("", 0, 1, ticks=())
ROPE, HANDLE = 0.62, 0.9  # Their heights above the number line.


def draw(settings: Settings) -> Frame:
    points, best = model.readings(settings), model.best_guesses(settings)
    loss, axis = catalogue.make(settings["loss"], settings), model.value_axis(settings)
    y, minimum = points.x, best[loss.name]
    # A link holds six digits, so a guess that agrees in those is the minimum itself.
    guess = minimum if settings["guess"] == significant(minimum) else settings["guess"]
    pulls = model.pulls(loss, np.where(np.isclose(y, guess, 1e-13, 0), 0, guess - y))
    up, down = pulls[pulls > 0].sum(), -pulls[pulls < 0].sum()
    plots = {
        "pulls": _number_line(points, loss, guess, pulls, axis),
        "average": _average(y, loss, guess, minimum, axis),
    }
    readouts = [
        Readout(LOSSES[name].label, number(value, 4), LOSSES[name].best_constant, name)
        for name, value in best.items()
    ]
    here, least = (loss.value(value - y).mean() for value in (guess, minimum))
    target = f"the {loss.best_constant}, {number(minimum, 4)}"
    if here <= least * (1 + 1e-12):
        same = number(guess, 4) == number(minimum, 4)
        sentence = f"No guess does better than yours: it {'is' if same else 'ties with'} {target}."
        if pulls[y == guess].any():
            sentence += " A point exactly at the guess can pull either way, and takes up the slack."
    elif not pulls.any():
        sentence = f"{loss.label} loss is flat here, so nothing pulls; its minimum is {target}."
    else:
        sentence = (
            f"At {number(guess, 4)} the points pull up by {number(up)} and down by {number(down)}: "
            f"the average loss is least at {target}."
        )
    facts = {**best, "up": up, "down": down}
    return Frame(plots, readouts, sentence, facts, LAYOUT, editable=True)


def _number_line(points: Points, loss: Loss, guess: float, pulls: Floats, axis: Axis) -> Plot:
    """A tug of war: each side's pulls are laid end to end, so equal lengths mean a balance."""
    plot = Plot("Each reading pulls on your guess", axis, NO_SCALE)
    plot.description = "A number line, with one arrow for each reading, as long as its pull."
    plot.add("line", "axis number-line", [axis.low, axis.high], [0, 0])
    at = float(axis.clip(guess))
    plot.add("line", "guide", [at, at], [0, HANDLE])
    sides = {"up": np.sort(pulls[pulls > 0]), "down": -np.sort(-pulls[pulls < 0])}
    scale = 0.4 * (axis.high - axis.low) / (max(abs(side.sum()) for side in sides.values()) or 1)
    # The rope is tied at the guess, or as near to it as leaves room for both sides.
    knot = np.clip(
        at, axis.low - scale * sides["down"].sum(), axis.high - scale * sides["up"].sum()
    )
    plot.add("line", "guide", [knot, at], [ROPE, HANDLE])
    for way, side in sides.items():
        if len(side):
            ends = knot + scale * np.append(0, side.cumsum())
            plot.pairs("arrows", loss.name, ends[:-1], ROPE, ends[1:], ROPE)
            plot.text(loss.name, [ends[-1], knot], ROPE, f"{way} {number(abs(side.sum()))}")
    plot.dots("data big", points.x, _stacked(axis.place(axis.clip(points.x))), points.ids)
    plot.dots("yours big handle", at, HANDLE, np.array([GUESS]))
    plot.text("yours handle", at, HANDLE, f"↔ your guess, {number(guess, 4)}")
    return plot


def _stacked(places: Floats) -> Floats:
    """Heights for readings on the line, raised where one would hide another."""
    slots = np.rint(70 * places)
    earlier = np.tril(slots[:, None] == slots, -1).sum(axis=1)
    return 0.04 + earlier * min(0.09, 0.4 / max(earlier.max(), 1))


def _average(y: Floats, loss: Loss, guess: float, minimum: float, axis: Axis) -> Plot:
    corners = np.add.outer(np.add.outer(y, loss.kinks + loss.seams), [-1e-9, 1e-9]).ravel()
    grid = np.unique(axis.clip(np.concatenate([axis.grid(), corners, [minimum]])))
    heights = loss.value(grid[:, None] - y).mean(axis=1)
    here, least = (loss.value(value - y).mean() for value in (guess, minimum))

    def scaled(values: Floats) -> Floats:
        """To fit the plot, since δ changes the curve's size a thousandfold."""
        return 0.1 + 0.8 * (values - heights.min()) / (np.ptp(heights) or 1)

    plot = Plot(f"Average loss: {number(here, 4)} at your guess", axis, NO_SCALE)
    plot.description = f"The average loss is least at {number(minimum, 4)}."
    plot.add("line", loss.name, grid, scaled(heights))
    plot.upright("guide", guess)
    plot.dots(f"{loss.name} big", guess, scaled(here), says=lambda x, _: number(x, 4))
    arrow = "← " * (minimum < axis.low) + "{}" + " →" * (minimum > axis.high)
    if axis.low <= minimum <= axis.high:
        plot.dots(loss.name, minimum, scaled(least), kind="halos")
    plot.text(loss.name, minimum, scaled(least), arrow.format(f"least at {number(minimum, 4)}"))
    return plot


BEST_GUESS = Scene("best-guess", guess_controls, draw, lead=("guess",), on_gesture=on_gesture)
