"""Cross-entropy and squared loss train the same classifier from the same start."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.scenes.controls import Control, Count, Settings, Slider, even_stops, log_stops
from lossviz.scenes.frame import Axis, Frame, Plot, Readout, counted, number
from lossviz.training.classifiers import Classifier, CrossEntropy, HalfBrier, train_classifier

STEPS = 5000
LAP = 250  # A run is trained this far at a time, so that early steps do not wait for late ones.
WRONG_START = np.array([0.0, -8, 8])
POINTS, LABELS = datasets.moons()
RUNNERS = {"entropy": ("Cross-entropy", CrossEntropy()), "squared": ("Squared loss", HalfBrier())}
STEP = Axis("Step (compressed)", 0, STEPS, knee=10)
CHARTED = np.unique(STEP.grid(70).round().astype(np.intp))
STARTS, RATES = even_stops(0, 1, 0.01), log_stops(0.05, 5)


def race_controls() -> Iterator[Control]:
    yield Slider("start", "Start: from no opinion (0) to confidently wrong (1)", 1.0, STARTS)
    yield Slider("lr", "Learning rate", 0.5, RATES)
    yield Count("step", "Steps taken", 400, range(STEPS + 1), place="playback")


@lru_cache(maxsize=128)
def _trained(name: str, start: float, rate: float, laps: int) -> Classifier:
    return train_classifier(POINTS, LABELS, RUNNERS[name][1], start * WRONG_START, rate, laps * LAP)


def draw(settings: Settings) -> Frame:
    step = settings["step"]
    steps = np.append(CHARTED[step > CHARTED], step)
    accuracy = Plot("Accuracy", STEP, Axis("", 0, 1.05, ticks=(0, 0.5, 1)))
    nll = Plot("NLL: mean cross-entropy", STEP, Axis("", 0.1, 20, log=True))
    plots, readouts, facts = {}, [], {}
    for name, (label, _) in RUNNERS.items():
        model = _trained(name, settings["start"], settings["lr"], -(-step // LAP))
        shares, nlls = model.accuracy(steps), model.nll(steps)
        for plot, heights in (accuracy, shares), (nll, nlls):
            plot.add("line", name, steps, heights)
            plot.dots(f"{name} big", step, heights[-1])
            plot.description = f"{plot.title} of both models, up to step {step:,}."
        plots[name] = _boundary(name, label, model.history[step])
        plots[name].description = f"Two moons, {shares[-1]:.1%} on the right side of the boundary."
        readouts.append(Readout(label, f"{shares[-1]:.1%} right", f"NLL {number(nlls[-1])}", name))
        facts[name] = shares[-1]
    sentence = (
        f"Both models start {shares[0]:.1%} right. After {counted(step, 'step')}, cross-entropy's "
        f"is {facts['entropy']:.1%} right and squared loss's is {facts['squared']:.1%}."
    )
    return Frame({**plots, "accuracy": accuracy, "nll": nll}, readouts, sentence, facts)


def _boundary(style: str, title: str, weights: Floats) -> Plot:
    plot = Plot(title, Axis("", -1.6, 2.6), Axis("", -1.2, 1.7))
    if length := np.hypot(*weights[1:]):  # With no weights there is no boundary yet.
        normal = weights[1:] / length
        nearest, along = normal * np.clip(-weights[0] / length, -5, 5), 5 * normal[::-1] * [1, -1]
        edge = np.array([nearest - along, nearest + along])
        plot.add("area", f"{style}", *np.vstack([edge, edge[::-1] + 10 * normal]).T)
        plot.add("line", style, *edge.T)
    for label, (kind, look) in enumerate([("dots", "data small"), ("crosses", "beyond small")]):
        x, y = POINTS[label == LABELS].T
        plot.add(kind, look, x, y, f"class {label}")
    plot.legend.append(("area", f"{style}", "predicts 1"))
    return plot
