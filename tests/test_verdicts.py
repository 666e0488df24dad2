"""Each verdict on a run, against the same descent written out in plain NumPy."""

import re
from itertools import groupby

import numpy as np
import pytest

from lossviz import Absolute, Huber, Squared, Tukey, datasets, descend
from lossviz.lessons.landscape import model as landscape
from lossviz.lessons.landscape.controls import ground_and_run
from tests import oracles
from tests.claims import NUMBER, check, fitted, loss_and_pull, mean_loss, random_frames, rms, says
from tests.lessons import frame_at

AHEAD = 100
WORDS = {
    "converged": "reached (its|their|the)",
    "unfinished": "still on (its|their) way",
    "oscillating": "keeps? (overshooting|stepping to and fro)",
    "jittering": "jitters? from batch to batch",
    "stranded": "stranded",
    "diverged": "diverge[sd]",
}


def verdict_in(words):
    (verdict,) = (name for name, pattern in WORDS.items() if re.search(pattern, words))
    return verdict


def plain_descent(pull, columns, y, rate, epochs):
    """The curve at the data, after each epoch."""
    weights, curves = np.zeros(columns.shape[1]), []
    with np.errstate(all="ignore"):
        for _ in range(epochs + 1):
            curves.append(columns @ weights)
            weights = weights - rate * pull(curves[-1] - y) @ columns / len(y)
    return np.array(curves)


def check_verdict(verdict, curves, optimum, now, yardstick):
    """What each word means to a reader must be true of the epochs to come."""
    with np.errstate(all="ignore"):
        gaps = np.nan_to_num(rms(curves[now:] - optimum), nan=np.inf)
        wobble = np.ptp(curves[now:], axis=0).max()
    early, late = gaps[:40], gaps[-40:]
    if verdict == "converged":
        assert (
            gaps[:60].max() <= yardstick
            and np.ptp(curves[now + 40 : now + 60], 0).max() <= yardstick
        )
    elif verdict == "diverged":
        assert late.max() > early.max() or late.max() > 100 * rms(optimum)
    elif verdict in ("oscillating", "jittering"):
        steps = rms(np.diff(curves[now:], axis=0))
        assert wobble > yardstick / 2 and steps.sum() > 2 * rms(curves[-1] - curves[now])
    else:
        assert gaps.max() > yardstick or wobble > yardstick / 2
    if gaps.max() <= yardstick / 2 and wobble <= yardstick / 2:
        assert verdict == "converged"


def test_training():
    for s, frame in random_frames("training", 40):
        data = datasets.thermostat(s["spikes"], seed=s["seed"])
        columns = np.vander(data.x, 4)
        if s["rescale"]:
            columns = oracles.design(data.x, 3) * len(data.x) ** 0.5
        template = (
            "At epoch # with learning rate #: @. “Reached” means that it stays within #°, "
            "a fifth of the noise, and wobbles by less."
        )
        check(template, frame.sentence, s["epoch"], s["lr"], ..., 0.3 / 5)
        clauses = frame.sentence.split(": ")[1].split(". ")[0].split("; ")
        for card in frame.readouts:
            name = card.style
            (clause,) = (each for each in clauses if card.label in each)
            assert verdict_in(clause) == card.value

            def pull(r, name=name, s=s):
                return loss_and_pull(name, r, s)[1]

            curves = plain_descent(pull, columns, data.y, s["lr"], s["epoch"] + AHEAD)
            optimum = fitted(name, data.x, data.y, 3, s)
            check_verdict(card.value, curves, optimum, s["epoch"], 0.3 / 5)
            is_unstable = s["lr"] * np.linalg.norm(columns, 2) ** 2 / len(columns) > 2 + 1e-9
            if card.value == "diverged":
                assert name == "squared" and is_unstable
            elif card.value != "oscillating":  # A cycle may magnify rounding.
                gap = rms(curves[s["epoch"]] - optimum)
                check("# from its optimum", card.note, gap, slack=0.01)
            if name == "squared" and is_unstable and s["epoch"] >= 100:
                assert card.value == "diverged"


def landscape_lines(s, steps):
    """The line at the data after each step. Only the order of the batches is lossviz's."""
    x = landscape.X + (0 if s["centre"] else 3)
    columns, y = np.column_stack([np.ones(12), x]), landscape.Y
    weights = np.array([s["height"] - (0 if s["centre"] else 3) * s["slope"], s["slope"]])
    shuffler, batches, lines = np.random.default_rng(0), [], []
    velocity = mean = square = 0
    for step in range(1, steps + 2):
        lines.append(columns @ weights)
        if not batches:
            is_batched = s["optimiser"] == "batches"
            batches = np.split(shuffler.permutation(12), 4) if is_batched else [np.arange(12)]
        rows = batches.pop(0)
        slope = loss_and_pull(s["loss"], (lines[-1] - y)[rows], s)[1] @ columns[rows] / len(rows)
        velocity = 0.9 * velocity + slope
        mean, square = 0.9 * mean + 0.1 * slope, 0.999 * square + 0.001 * slope**2
        adam = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
        weights = weights - s["lr"] * {"momentum": velocity, "adam": adam}.get(
            s["optimiser"], slope
        )
    return x, np.array(lines)


def test_the_landscape():
    start = {"slope": lambda g: g.uniform(-3.5, 3.5), "height": lambda g: g.uniform(-3.5, 2.5)}
    for s, frame in random_frames("landscape", 150, solid=False, step=0, **start):
        with np.errstate(all="ignore"):
            x, lines = landscape_lines(s, 200 + AHEAD)
        ring, ending = frame.sentence.split(". After 200 steps, ")
        intercept = s["height"] - (0 if s["centre"] else 3) * s["slope"]
        template = "The ring on the map is the line with slope # and intercept #"
        check(template, ring, s["slope"], intercept, slack=1e-4)
        verdict = verdict_in(ending)
        if s["loss"] == "tukey":
            optimum = ground_and_run(s)[0].best.predict(x)  # Checked in test_non_convex.py.
        else:
            optimum = fitted(s["loss"], x, landscape.Y, 1, s)
        least = mean_loss(s["loss"], optimum - landscape.Y, s)
        with np.errstate(all="ignore"):
            heights = mean_loss(s["loss"], lines[200:] - landscape.Y, s)
        assert says(frame.readouts[1].value, least)
        assert ("found" in frame.readouts[1].label) == (s["loss"] == "tukey")
        if verdict == "converged" and np.abs(heights - least).max() < 1e-9:
            continue  # It may rest on another line that shares the minimum.
        check_verdict(verdict, lines, optimum, 200, landscape.NOISE / 5)
        assert verdict != ("oscillating" if s["optimiser"] == "batches" else "jittering")
        assert verdict != "diverged" or s["loss"] == "squared"
        if verdict == "stranded":
            assert s["loss"] == "tukey" and heights[:60].min() > least
        if "plateau" in ending:
            assert not loss_and_pull("tukey", lines[200] - landscape.Y, s)[1].any()


FORMULAS = {
    "k*r^2": lambda r, k: 2 * k * r,
    "k*|r|": lambda r, k: k * np.sign(r),
    "sqrt(k^2 + r^2)": lambda r, k: r / np.hypot(k, r),
    "k*ln(1 + r^2)": lambda r, k: 2 * k * r / (1 + r**2),
}


def test_invent_a_loss():
    data = datasets.thermostat()
    columns, truth = oracles.design(data.x, 3) * len(data.x) ** 0.5, data.truth(data.x)
    fixed = {"by": "formula", "challenge": "", "formula": lambda g: str(g.choice(list(FORMULAS)))}
    for s, frame in random_frames("your-loss", 40, **fixed):
        if not s["k"]:
            continue
        curves = plain_descent(
            lambda r, s=s: FORMULAS[s["formula"]](r, s["k"]), columns, data.y, s["lr"], 200 + AHEAD
        )
        wanted, ending = frame.sentence.split(". ", 1)
        mark = next(each for each in frame.plots["fit"].marks if each.style == "yours")
        optimum = np.polyval(np.polyfit(mark.x, mark.y, 3), data.x)
        check(
            "For your loss, the best curve found is # from the truth", wanted, rms(optimum - truth)
        )
        pulls = FORMULAS[s["formula"]](optimum - data.y, s["k"])
        assert "|r|" in s["formula"] or np.abs(pulls @ columns).max() < 1e-3 * np.abs(pulls).sum()
        verdict = verdict_in(ending)
        check_verdict(verdict, curves, optimum, 200, 0.3 / 5)
        if verdict in ("converged", "unfinished"):
            distance = re.search(f"training is {NUMBER} from the truth", ending)[1]
            assert says(distance, rms(curves[200] - truth), slack=0.01)


@pytest.mark.parametrize(
    ("link", "name", "verdict"),
    [
        ("rescale=1&lr=1.7&epoch=100", "squared", "converged"),
        ("rescale=1&lr=1.8&epoch=145", "huber", "converged"),
        ("rescale=1&lr=0.25&epoch=350", "absolute", "oscillating"),
    ],
)
def test_training_is_judged_by_how_it_moves_now(link, name, verdict):
    assert frame_at(f"/training?{link}").facts[name]["status"] == verdict


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("/training?rescale=1&spikes=26", "within 0.06°, a fifth of the noise"),
        ("/landscape?centre=0&optimiser=batches&lr=0.05", "still on its way"),
        ("/landscape?loss=absolute&centre=0&slope=-2.5&height=1.5", "still on its way"),
        ("/landscape?loss=tukey&centre=0&optimiser=batches&lr=1", "stranded on a plateau"),
        ("/landscape?loss=squared&optimiser=batches&lr=2", "has diverged"),
        ("/your-loss?formula=r^2&lr=1.02", "Training diverges"),
        ("/your-loss?formula=log(cosh(10r))/10", "your formula overflows at r ="),
    ],
)
def test_an_ending_is_called_what_it_is(link, words):
    assert words in frame_at(link).sentence


@pytest.mark.parametrize("loss", [Squared(), Absolute(), Huber(1), Huber(0.1), Tukey(100)])
@pytest.mark.parametrize("batch_size", [None, 10])
def test_a_verdict_does_not_flip_from_step_to_step(loss, batch_size):
    data = datasets.thermostat()
    for rate in 0.1, 0.25, 1.6, 1.99, *np.random.default_rng(0).uniform(0.01, 3, 4):
        options = {"learning_rate": rate, "rescale": True, "batch_size": batch_size}
        run = descend(data.x, data.y, loss, epochs=600, **options)
        statuses = [run.until(epoch).status for epoch in range(run.epochs + 1)]
        spells = [len(list(same)) for _, same in groupby(statuses)]
        assert min(spells[1:-1], default=20) >= 20, (rate, spells)
        assert descend(data.x, data.y, loss, epochs=7, **options).status == statuses[7]
