"""What a loss believes about the noise, and what that belief costs over many samples."""

import math
from collections.abc import Iterator

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.fitting.sampling import scatter
from lossviz.lessons.noise import model, theory
from lossviz.losses import Loss
from lossviz.losses.parameters import DELTA, C
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Settings, Slider
from lossviz.scene.frame import Frame, Listing, Readout
from lossviz.scene.loss_plots import exact_grid
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.points import Points
from lossviz.scene.scene import Scene, seed_control
from lossviz.scene.stops import even_stops, log_stops
from lossviz.scene.text import least, listed, number, told_apart
from lossviz.training.run import rms

KINDS = {
    "normal": "Normal",
    "contaminated": "Contaminated",
    "laplace": "Laplace",
    "heavy": "Heavy tails",
    "cauchy": "Cauchy",
}
ESTIMATES = {"squared": "Mean", "absolute": "Median", "huber": "Huber"}
IN_WORDS = {"squared": "the mean", "absolute": "the median", "huber": "Huber's estimate"}
SHARES = (*even_stops(0, 2, 0.1), *even_stops(2.5, 30, 0.5))
DELTAS = tuple(sorted([*log_stops(0.1, 10), 1.345]))
RESIDUAL = Axis("Residual", -8, 8)
EDGES = RESIDUAL.grid(33)
FAR = 3
DOTS = 100


def noise_controls(settings: Settings) -> Iterator[Control]:
    yield Choice("noise", "The noise is", "contaminated", KINDS)
    place = "side" if settings["noise"] == "contaminated" else "hidden"
    yield Slider("share", "% of readings 3× as noisy", 10.0, SHARES, place=place, plot="spread")
    yield Choice(
        "loss", "The loss is", "squared", catalogue.labels([*ESTIMATES, "tukey"]), rare=["tukey"]
    )
    yield Slider("delta", DELTA.label, 1.345, DELTAS, plot="spread")
    yield Slider(
        "c",
        C.label,
        3.0,
        log_stops(1, 10),
        place="side" if settings["loss"] == "tukey" else "hidden",
    )
    yield seed_control(0)


def draw(settings: Settings) -> Frame:
    kind = settings["noise"]
    seed = settings["seed"]
    delta = settings["delta"]
    share = settings["share"] / 100 if kind == "contaminated" else 0
    points = model.sample(kind, share, seed)
    loss = catalogue.make(settings["loss"], settings)
    fit = points.fit(loss)
    found = model.estimates(kind, share, seed, delta)
    seen = {name: model.SIZE * float(np.mean(each**2)) for name, each in found.items()}
    errors = {name: rms(each) for name, each in found.items()}
    exact = theory.variances(theory.noise(kind, share), delta)
    plots = {
        "belief": _belief(fit),
        "spread": _spread(found, errors),
        "penalty": _penalty(loss),
        "fit": _fit(points, fit),
    }
    readouts = [
        Readout(ESTIMATES[name], text, "typical error of its guess", name)
        for name, text in told_apart(errors).items()
    ]
    far = int((np.abs(fit.residuals) > FAR).sum())
    expected = model.COUNT * theory.area(loss, FAR) / theory.area(loss) if loss.convex else math.nan
    # Rounding in the integrals must not put Huber ahead of a mean that nothing can beat.
    winner, *tied = least({name: round(each, 9) for name, each in exact.items()}, within=0.005)
    facts = {"seen": seen, "exact": exact, "winner": winner, "far": far, "expected": expected}
    belief = (
        f"{loss.label} loss expects {_roughly(expected)} of these {model.COUNT} residuals beyond "
        f"±{FAR}, and there {'is' if far == 1 else 'are'} {far}."
        if loss.convex
        else "Tukey's loss is bounded, so exp(−loss) never falls to zero: it is no density."
    )
    contest = f"In theory, {IN_WORDS[winner]} varies least"
    if tied:
        contest += f", all but tied with {listed([IN_WORDS[name] for name in tied])}"
    return Frame(plots, readouts, f"{belief} {contest}.", facts)


def _variances(settings: Settings) -> Listing:
    facts = draw(settings).facts
    rows = [
        [label, number(facts["seen"][name]), _amount(facts["exact"][name])]
        for name, label in ESTIMATES.items()
    ]
    return Listing("Variance × n, for the noise above", ["Estimate", "Seen", "In theory"], rows)


def _roughly(count: float) -> str:
    return f"about {count:.0f}" if count > 0.5 else "none"


def _percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.0005 else "under 0.1%"


def _amount(value: float) -> str:
    return "∞" if math.isinf(value) else number(value)


def _belief(fit: Fit) -> Plot:
    loss = fit.loss
    plot = Plot("The noise, and what the loss expects", RESIDUAL, Axis("", 0, 0.56, ticks=(0,)))
    plot.description = "A histogram of the residuals, under the density that the loss believes in."
    counts, _ = np.histogram(RESIDUAL.clip(fit.residuals), EDGES)
    heights = counts / (model.COUNT * (EDGES[1] - EDGES[0]))
    plot.add(
        "area", "bars data given", np.repeat(EDGES, 2), np.array([0, *np.repeat(heights, 2), 0])
    )
    # Their bars are too low to see, though they are the point.
    far = np.flatnonzero(np.abs(fit.residuals) > FAR)
    across = RESIDUAL.clip(fit.residuals[far])
    up = 0.04 + 0.08 * scatter(model.COUNT)[far]
    plot.add("dots", "alarm given", across, up, f"beyond ±{FAR}")
    r = np.sort(np.append(RESIDUAL.grid(129), loss.kinks))
    if loss.convex:
        plot.curve(
            loss.name, r, np.exp(-loss.value(r)) / theory.area(loss), "exp(−loss)", near=0.58
        )
    else:
        plot.curve(loss.name, r, 0.4 * np.exp(-loss.value(r)), "never reaches zero", near=0.8)
    return plot


def _spread(found: dict[str, Floats], errors: dict[str, float]) -> Plot:
    title = f"Guessing the centre from {model.SIZE} readings, again and again"
    plot = Plot(title, Axis("Error of the guess", -0.8, 0.65), Axis("", -2.5, 0.5, ticks=()))
    plot.description = "Some of the guesses, and a bar of one typical error to either side."
    for row, (name, label) in enumerate(ESTIMATES.items()):
        guesses = plot.x.clip(found[name][:DOTS])
        reach = min(errors[name], plot.x.high)
        plot.add("dots", f"{name} small", guesses, 0.35 * scatter(DOTS) - 0.3 - row)
        kind = "arrows" if reach < errors[name] else "segments"
        plot.pairs(kind, f"{name} thick", 0, 0.25 - row, [-reach, reach], 0.25 - row)
        plot.text(f"{name} at-end", plot.x.low, -row, label)
    return plot


def _penalty(loss: Loss) -> Plot:
    plot = Plot(
        "The loss", Axis("", RESIDUAL.low, RESIDUAL.high), Axis("", -0.3, 8, ticks=()), role="below"
    )
    plot.description = (
        "The penalty for each residual. The higher it is, the rarer that is believed."
    )
    r = exact_grid(RESIDUAL, loss)
    plot.curve(loss.name, r, loss.value(r), loss.label)
    return plot


def _fit(points: Points, fit: Fit) -> Plot:
    plot = Plot(
        "The fit that left those residuals", Axis("", -0.2, 10.2), Axis("", -9, 19), role="below"
    )
    plot.description = f"{model.COUNT} noisy readings of a straight line, and the fit to them."
    is_far = np.abs(fit.residuals) > FAR
    for style, chosen in ("data cloud given", ~is_far), ("alarm small given", is_far):
        plot.add("dots", style, points.x[chosen], plot.y.clip(points.y[chosen]))
    plot.add("line", f"{fit.loss.name} solid", [0, 10], fit.predict([0, 10]))
    return plot


def draw_crossings(settings: Settings) -> Frame:
    delta = settings["delta"]
    shares = np.linspace(0, 0.2, 41)
    found = [theory.variances(theory.noise("contaminated", each), delta) for each in shares]
    plot = Plot(
        "Variance × n, in theory", Axis("% of readings 3× as noisy", 0, 20), Axis("", 0.9, 2.7)
    )
    plot.description = "How much each estimate varies, against the contaminated share."
    for name, label in ESTIMATES.items():
        plot.curve(name, 100 * shares, np.array([each[name] for each in found]), label)
    facts = {name: theory.overtakes_mean(name, delta) for name in ("huber", "absolute")}
    for name, share in facts.items():
        plot.upright(f"{name} guide", 100 * share, _percent(share))
    sentence = (
        f"The mean wins on clean normal noise. With δ = {delta:g}, Huber's estimate beats it from "
        f"{_percent(facts['huber'])} contamination, and the median does from "
        f"{_percent(facts['absolute'])}."
    )
    if settings["noise"] == "contaminated":
        sentence += (
            f" If {number(settings['share'])}% of the readings could be anything at all, the δ "
            f"with the best worst case is {_amount(theory.minimax_delta(settings['share'] / 100))}."
        )
    return Frame({"crossings": plot}, [], sentence, facts, listings=[_variances(settings)])


NOISE = Scene("noise", noise_controls, draw, lead=("share", "delta"))
CROSSINGS = NOISE.detail("crossings", draw_crossings)
