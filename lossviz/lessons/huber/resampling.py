"""Was it luck? The same three fits on many fresh samples."""

from collections.abc import Iterator

import numpy as np

from lossviz.lessons.huber.model import KEYS, Sample
from lossviz.lessons.huber.picture import HUBER
from lossviz.losses import Squared
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.text import number

SAMPLES = 300


def resample(settings: Settings) -> Iterator[list[float]]:
    """Each loss's error, one fresh sample at a time. Edited points stay as they are."""

    def fresh(count: int) -> Sample:
        changed = {**settings, "seed": settings["seed"] + count}
        return Sample(*(changed[key] for key in KEYS))

    losses = [catalogue.make(name, settings) for name in catalogue.CLASSIC]
    for count in range(1, SAMPLES + 1):
        sampled = fresh(count)
        fits = [sampled.points.fit(loss) for loss in losses]
        if settings["real"]:  # On its own readings the squared fit could not lose, so use new ones.
            later = fresh(SAMPLES + count).points
            yield [float(Squared().value(fit.predict(later.x) - later.y).mean()) for fit in fits]
        else:
            yield [sampled.distance(fit) for fit in fits]


def draw(settings: Settings) -> Frame:
    distances, real = np.array(list(resample(settings))), settings["real"]
    closest = distances <= distances.min(axis=1, keepdims=True) * (1 + 1e-6)
    wins = (closest / closest.sum(axis=1, keepdims=True)).mean(axis=0)  # A tie is a shared win.
    medians = np.median(distances, axis=0)
    measure = "Average bill on new readings" if real else "RMS distance from the truth"
    high = 1.5 * distances.max() or 1
    x = Axis(f"{measure}, on a log scale", max(distances.min() / 1.5, high / 1e4), high, log=True)
    plot = Plot("One dot for each sample", x, Axis("", -2.6, 0.8, ticks=()))
    scatter = np.random.default_rng(0).uniform(-0.22, 0.22, len(distances))
    readouts = []
    for row, (name, label) in enumerate(catalogue.labels(catalogue.CLASSIC).items()):
        plot.dots(f"{name} small", distances[:, row], scatter - row)
        plot.text(name, medians[row], 0.2 - row, label)
        readouts.append(
            Readout(label, f"wins {wins[row]:.0%}", f"median {number(medians[row])}", name)
        )
    shares = ", ".join(
        f"{each.label} {share:.0%}" for each, share in zip(readouts, wins, strict=True)
    )
    plot.description = (
        f"How often each did best in {len(distances)} samples, sharing ties: {shares}."
    )
    facts = dict(zip(catalogue.CLASSIC, wins, strict=True))
    advice = " Huber's edge depends on a δ that suits the noise: try Suggest δ."
    return Frame({"samples": plot}, readouts, plot.description + advice, facts)


RESAMPLING = HUBER.detail("resampling", draw, batch=1)
