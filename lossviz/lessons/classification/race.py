"""Cross-entropy and squared loss train the same classifier from the same start."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.scene.controls import Control, Settings, Slider, Timeline
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.stops import even_stops, log_stops, quickening_stops
from lossviz.scene.text import counted, number
from lossviz.training.classifiers import Classifier, CrossEntropy, HalfBrier, logit, train_together

STEPS = 5000
LAP = 500  # A run is trained this far at a time, so that early steps do not wait for late ones.
WRONG_START = np.array([0.0, -8, 8])
POINTS, LABELS = datasets.moons()
RUNNERS = {"entropy": ("Cross-entropy", CrossEntropy()), "squared": ("MSE", HalfBrier())}
STEP = Axis("Step", 0, STEPS)
CHARTED = np.array([*range(0, 200, 10), *range(200, STEPS, 100)])
SHADES = logit(np.array([0.5, 0.6, 0.75, 0.9]))  # A deeper shade begins at each of these.
STEP_STOPS = quickening_stops(STEPS)
STARTS = even_stops(0, 1, 0.01)
RATES = log_stops(0.05, 5)


def race_controls() -> Iterator[Control]:
    yield Slider("start", "How wrong the start is", 1.0, STARTS, plot="accuracy")
    yield Slider("lr", "Learning rate", 0.5, RATES, plot="accuracy")
    yield Timeline("step", "Steps taken", 400, STEP_STOPS, place="bar", plot="accuracy")


@lru_cache(maxsize=4)
def _trained(
    runs: tuple[tuple[float, float], ...], laps: int
) -> dict[tuple[float, float], dict[str, Classifier]]:
    """Both runners, for each start and rate."""
    starts, rates = np.array(runs).T[..., None]
    trained = {
        name: train_together(POINTS, LABELS, score, starts * WRONG_START, rates, laps * LAP)
        for name, (_, score) in RUNNERS.items()
    }
    return {run: {name: trained[name][i] for name in RUNNERS} for i, run in enumerate(runs)}


def draw_together(every: Sequence[Settings]) -> list[Frame]:
    if not every:
        return []
    runs = [(settings["start"], settings["lr"]) for settings in every]
    laps = math.ceil(max(settings["step"] for settings in every) / LAP)
    trained = _trained(tuple(dict.fromkeys(runs)), laps)
    return [_draw(settings, trained[run]) for settings, run in zip(every, runs, strict=True)]


def _draw(settings: Settings, models: dict[str, Classifier]) -> Frame:
    step = settings["step"]
    steps = np.append(CHARTED[step > CHARTED], step)
    accuracy = Plot("Accuracy", STEP, Axis("", 0, 1.05, ticks=(0, 0.5, 1)), role="below")
    accuracy.description = f"The accuracy of both models, up to step {step:,}."
    plots = {}
    readouts = []
    facts = {}
    for name, (label, _) in RUNNERS.items():
        model = models[name]
        shares = model.accuracy(steps)
        nll = float(model.nll(step))
        accuracy.add("line", name, steps, shares)
        accuracy.dots(f"{name} big", step, shares[-1])
        accuracy.text(name, step, shares[-1], label)
        plots[name] = _boundary(name, label, model.history[step])
        plots[name].description = f"Two moons, {shares[-1]:.1%} on the right side of the boundary."
        note = f"mean cross-entropy {number(nll)}"
        readouts.append(Readout(label, f"{shares[-1]:.1%} right", note, name))
        facts[name] = shares[-1]
    sentence = (
        f"Both models start {shares[0]:.1%} right. After {counted(step, 'step')}, cross-entropy's "
        f"is {facts['entropy']:.1%} right and MSE's is {facts['squared']:.1%}."
    )
    return Frame({**plots, "accuracy": accuracy}, readouts, sentence, facts)


def _boundary(style: str, title: str, weights: Floats) -> Plot:
    """The plane is shaded in the colour of the class predicted, deeper where the model is surer."""
    plot = Plot(title, Axis("", -1.6, 2.6, ticks=()), Axis("", -1.2, 1.7, ticks=()))
    length = np.hypot(*weights[1:])
    if length:  # With no weights there is no boundary yet.
        normal = weights[1:] / length
        along = 4 * normal[::-1] * [1, -1]

        def line(level: float) -> Floats:
            """The two ends of the line on which the logit is `level`."""
            nearest = normal * np.clip((level - weights[0]) / length, -4, 4)
            return np.array([nearest - along, nearest + along])

        for label, sign in enumerate((-1, 1)):
            for depth, (near, far) in enumerate(pairwise([*SHADES, np.inf])):
                strip = np.vstack([line(sign * near), line(sign * far)[::-1]])
                plot.add("area", f"class-{label} shade-{depth}", *strip.T)
        plot.add("line", style, *line(0).T)
    for label, kind in enumerate(("dots", "crosses")):
        x, y = POINTS[label == LABELS].T
        plot.add(kind, f"class-{label} given", x, y, f"class {label}")
    return plot
