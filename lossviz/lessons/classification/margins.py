"""Losses of the margin, the boundary that each draws, and one mislabelled point to drag."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.losses import Loss
from lossviz.scene.controls import Control, Count, Settings, Several, Slider, Texts
from lossviz.scene.edits import choosing_controls, moved
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import exact_grid
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.scene import Gesture
from lossviz.scene.stops import even_stops
from lossviz.scene.text import listed
from lossviz.training.classifiers import sigmoid
from lossviz.training.margins import (
    Exponential,
    Focal,
    Hinge,
    Logistic,
    SquaredMargin,
    ZeroOne,
    best_score,
    boundary,
)

LOSSES = {
    "zero-one": ZeroOne(),
    "hinge": Hinge(),
    "logistic": Logistic(),
    "exponential": Exponential(),
    "squared": SquaredMargin(),
    "focal": Focal(),
}
COUNT = 60
SCATTER = np.random.default_rng(3).normal(0, [0.6, 0.9], (COUNT, 2))
ACROSS = Axis("", -9, 4, ticks=())
UP = Axis("", -4, 7, ticks=())
MARGIN = Axis("← wrong side\u2003margin\u2003right side →", -3, 3)
STRAY = -1
CHANCES = np.linspace(0.01, 0.99, 50)
GAMMAS = even_stops(0, 5, 0.05)


def margin_controls(settings: Settings) -> Iterator[Control]:
    labels = {name: loss.label for name, loss in LOSSES.items()}
    yield Several(
        "losses",
        "Losses",
        ["zero-one", "hinge", "logistic", "exponential", "squared"],
        labels,
        rare=["focal"],
    )
    place = "side" if "focal" in settings["losses"] else "hidden"
    yield Slider(
        "gamma",
        "γ: how far focal loss ignores easy points",
        2.0,
        GAMMAS,
        place=place,
        plot="proper",
    )
    yield Count(
        "crosses", f"Crosses among the {COUNT} points", COUNT // 2, range(3, COUNT // 2 + 1)
    )
    yield Slider("x", "x of the stray", -4.0, (ACROSS.low, ACROSS.high), place="hidden")
    yield Slider("y", "y of the stray", 3.5, (UP.low, UP.high), place="hidden")
    yield from choosing_controls()


def losses_of(settings: Settings) -> dict[str, Loss]:
    every = {**LOSSES, "focal": Focal(settings["gamma"])}
    return {name: every[name] for name in settings["losses"]}


def data(crosses: int, stray: tuple[float, ...] = ()) -> tuple[Floats, Floats]:
    """Dots, labelled −1, lie to the left, and crosses to the right. The stray is a cross."""
    labels = np.where(np.arange(COUNT) < crosses, 1.0, -1.0)
    points = SCATTER + np.outer(labels, [1.2, 0])
    return (np.vstack([points, stray]), np.append(labels, 1)) if stray else (points, labels)


@lru_cache(maxsize=64)
def _boundary(loss: Loss, crosses: int, stray: tuple[float, ...] = ()) -> Floats:
    return boundary(*data(crosses, stray), loss)


def draw(settings: Settings) -> Frame:
    crosses = settings["crosses"]
    stray = (settings["x"], settings["y"])
    losses = losses_of(settings)
    points, labels = data(crosses)
    plot = Plot("Each loss's boundary", ACROSS, UP)
    plot.description = "Two classes, one mislabelled point, and the boundary that each loss draws."
    for kind, label, name in ("dots", -1, "−1"), ("crosses", 1, "+1"):
        x, y = points[labels == label].T
        plot.add(kind, "data given", x, y, f"class {name}")
    readouts = []
    turns = {}
    found = {}
    for row, (name, loss) in enumerate(losses.items()):
        weights = _boundary(loss, crosses, stray)
        _draw_boundary(plot, loss.name, loss.label, weights, near=0.95 - 0.13 * row)
        before = _boundary(loss, crosses)
        if _divides(points, weights) and _divides(points, before):
            turns[name] = _angle(weights, before)
            value = f"turns {turns[name]:.0f}°"
        else:
            value = "a new boundary" if _divides(points, weights) else "all one class"
        found[name] = int((points[labels > 0] @ weights[1:] + weights[0] > 0).sum())
        note = f"finds {found[name]} of {crosses} crosses"
        readouts.append(Readout(loss.label, value, note, loss.name))
    if turns:
        most = losses[max(turns, key=lambda name: turns[name])]
        before = _boundary(most, crosses)
        _draw_boundary(plot, f"{most.name} ghost", "without the wrong label", before, near=0.1)
    plot.marks.sort(
        key=lambda mark: not {"squared", "ghost"} & set(mark.style.split())
    )  # The widest lie under.
    plot.add("crosses", "alarm given", stray[:1], stray[1:])
    plot.handles("alarm", stray[:1], stray[1:], [STRAY])
    plot.text("alarm given", *stray, "a wrong label: drag it")
    plots = {"fit": plot, "margin": _margin_plot(losses)}
    facts = {"turns": turns, "found": found, "report": 0.9}
    sentence = _sentence(losses, turns)
    if "focal" in losses:
        plots["proper"], facts["report"] = _proper_plot(losses["focal"])
        sentence += f" Where the truth is 0.9, focal loss reports {facts['report']:.2f}."
    return Frame(plots, readouts, sentence, facts)


def _divides(points: Floats, weights: Floats) -> bool:
    """Whether it has points on both sides. If not, it is no boundary, and has no angle."""
    scores = points @ weights[1:] + weights[0]
    return bool(scores.min() <= 0 < scores.max())


def _angle(a: Floats, b: Floats) -> float:
    """Between the ways that two boundaries face, in degrees."""
    return abs(math.degrees(math.atan2(a[1] * b[2] - a[2] * b[1], a[1:] @ b[1:])))


def _draw_boundary(plot: Plot, style: str, label: str, weights: Floats, near: float) -> None:
    length = np.hypot(*weights[1:]) + 1e-12
    normal = weights[1:] / length
    along = normal[::-1] * [-1, 1] * (1 if normal[0] > 0 else -1)
    x, y = (-weights[0] / length * normal + np.outer(np.linspace(-12, 12, 97), along)).T
    seen = np.flatnonzero((plot.x.clip(x) == x) & (plot.y.clip(y) == y))
    if not len(seen):
        plot.text(style, plot.x.low, plot.y.share(1 - near), f"{label}: all one class")
        return
    plot.add("line", style, x[[0, -1]], y[[0, -1]])
    spots = seen[(len(seen) * ((near - np.array([0, 0.06, 0.12, 0.7, 0.8])) % 1)).astype(int)]
    plot.text(style, x[spots], y[spots], label)


def _margin_plot(losses: dict[str, Loss]) -> Plot:
    plot = Plot("Penalty", MARGIN, Axis("", -0.2, 5), role="beside")
    plot.description = "What each loss charges, against the margin."
    for loss in losses.values():
        m = exact_grid(MARGIN, loss)
        near = {"squared": 0.9, "exponential": 0.1}.get(loss.name, 0.08)
        plot.curve(loss.name, m, loss.value(m), loss.label, near)
    return plot


@lru_cache(maxsize=4)
def _proper_plot(focal: Loss) -> tuple[Plot, float]:
    chance = Axis("True probability", 0, 1, ticks=(0, 0.5, 1))
    plot = Plot("Best report", chance, Axis("", 0, 1, ticks=(0, 0.5, 1)), role="beside")
    plot.description = (
        "The probability that each loss would have a model report, against the truth."
    )
    *reports, at_nine_tenths = sigmoid(best_score(focal, np.append(CHANCES, 0.9)))
    plot.curve("entropy", CHANCES, CHANCES, "Logistic: the truth", near=0.8)
    plot.curve("focal", CHANCES, np.array(reports), "Focal", near=0.8)
    return plot, float(at_nine_tenths)


def _sentence(losses: dict[str, Loss], turns: dict[str, float]) -> str:
    degrees = {losses[name].label: round(turn) for name, turn in turns.items()}
    parts = []
    if any(degrees.values()):
        extremes = sorted({max(degrees.values()), min(degrees.values())}, reverse=True)
        told = [
            f"{listed([label for label in degrees if degrees[label] == turn])} loss by {turn}°"
            for turn in extremes
        ]
        parts.append(f"The ringed cross turns the boundary of {', and that of '.join(told)}.")
    elif degrees:
        parts.append("The ringed cross turns no boundary by as much as a degree.")
    undivided = [loss.label for name, loss in losses.items() if name not in turns]
    if undivided:
        parts.append(
            f"For {listed(undivided)} loss there is no turn to measure: with that cross, or "
            "else without it, all the points are called one class."
        )
    return " ".join(parts)


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    if settings["part"] != "margins" or gesture.handle != STRAY:
        return {}
    x, y = moved(gesture, ACROSS, UP, (settings["x"], settings["y"]))
    return {"x": f"{x:g}", "y": f"{y:g}", "chosen": str(STRAY)}
