"""Two groups of patients, the cut between them, and what it gets right and wrong."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting.sampling import GOLDEN_RATIO
from lossviz.lessons.rare_class import model
from lossviz.lessons.rare_class.model import Matrix, Sample
from lossviz.scene.controls import Choice, Control, Count, Settings, Slider
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.scene import Scene, seed_control
from lossviz.scene.stops import log_stops
from lossviz.scene.text import fixed, number
from lossviz.training.logistic import LogisticFit

SCORE = Axis("Test score", -3.5, 5.5)
NO_SCALE = Axis("", 0, 1, ticks=())
RATIOS = tuple(sorted({*log_stops(1, 100), 19.0}))
RULES = {"threshold": "Move the threshold", "weight": "Weight the ill", "nobody": "Call all well"}


def rare_controls(settings: Settings) -> Iterator[Control]:
    yield Choice("rule", "What to do about it", "threshold", RULES)
    label = "A missed case costs this many false alarms"
    if settings["rule"] == "weight":
        label = "Weight of an ill patient: what a miss costs"
    yield Slider("ratio", label, 5.0, RATIOS)
    groups = {"everyone": "Everyone", "sample": "A sample"}
    yield Choice("data", "Patients", "everyone", groups, place="more")
    if settings["data"] == "sample":
        yield Count("count", "How many", 1000, range(10, 1010, 10), place="more")
        yield seed_control(0)


def draw(settings: Settings) -> Frame:
    ratio = settings["ratio"]
    rule = settings["rule"]
    patients = model.patients(settings)
    fitted = LogisticFit(-math.inf, 0)
    if rule != "nobody":
        fitted = _fit(patients, ratio if rule == "weight" else 1)
    threshold = 1 / (1 + ratio) if rule == "threshold" else 0.5
    cut = model.cut_of(fitted, threshold)
    calls_high_ill = fitted.slope >= 0  # In a tiny sample, the ill may happen to score lower.
    matrix = patients.matrix(cut, calls_high_ill)

    plots = {"fit": _groups(patients).copy(), "matrix": _matrix(matrix, settings["data"])}
    _mark_cut(plots["fit"], cut, calls_high_ill)
    if rule == "weight":
        plots["output"] = _outputs(_fit(patients, 1), fitted)
    else:
        plots["cost"] = _costs(patients, ratio, cut, calls_high_ill)
    facts = {"cut": cut, "threshold": threshold, "accuracy": matrix.accuracy, **matrix._asdict()}
    facts |= {"cost": matrix.cost(ratio), "output": patients.average_output(fitted)}
    facts["share"] = (matrix.found + matrix.missed) / sum(matrix)
    readouts = [
        Readout("Accuracy", f"{matrix.accuracy:.1%}", "of patients are called rightly"),
        Readout("Cost", fixed(facts["cost"], 3), "on average, if a false alarm costs 1"),
    ]
    if rule != "nobody":
        note = f"and {facts['share']:.1%} are ill"
        readouts.append(Readout("Model's average chance", f"{facts['output']:.1%}", note))
    return Frame(plots, readouts, _sentence(rule, ratio, facts, patients), facts)


@lru_cache(maxsize=256)
def _fit(patients: Sample, weight: float) -> LogisticFit:
    return patients.fit(weight)


@lru_cache(maxsize=64)
def _groups(patients: Sample) -> Plot:
    """Each group is heaped into a bell, so that its points do not hide each other."""
    plot = Plot("Patients, by their test", SCORE, NO_SCALE)
    plot.description = f"{len(patients.well)} well patients, above {len(patients.ill)} ill ones."
    size = "cloud" if len(patients.well) > 200 else "small"
    for kind, style, scores, group, floor, height, name in (
        ("dots", f"class-0 {size}", patients.well, model.WELL, 0.33, 0.52, "well"),
        ("crosses", "class-1 small", patients.ill, model.ILL, 0.04, 0.2, "ill"),
    ):
        spread = np.arange(len(scores)) * GOLDEN_RATIO % 1
        heights = floor + height * spread * model.bell(scores - group.mean)
        plot.add(kind, f"{style} given", SCORE.clip(scores), heights)
        plot.text(f"{style.split()[0]} given", SCORE.low, floor + 0.05, f"{len(scores)} {name}")
    return plot


def _mark_cut(plot: Plot, cut: float, calls_high_ill: bool) -> None:
    at = float(SCORE.clip(cut))
    plot.band("class-1", at, SCORE.high if calls_high_ill else SCORE.low)
    if at == cut:
        plot.upright("yours", cut)
        plot.text("yours", at, 0.28, f"cut at {fixed(cut)}")
    sides = [(SCORE.low + at) / 2, (at + SCORE.high) / 2]
    names = ["called well", "called ill"] if calls_high_ill else ["called ill", "called well"]
    for middle, name in zip(sides, names, strict=True):
        if abs(middle - at) > 0.8:
            plot.text("yours", middle, 0.9, name)


def _matrix(matrix: Matrix, data: str) -> Plot:
    title = "Confusion matrix, for each 1,000" if data == "everyone" else "Confusion matrix"
    plot = Plot(title, NO_SCALE, NO_SCALE, role="beside")
    cells = {
        "cleared": (matrix.cleared, "class-0", 0.15, 0.42),
        "false alarms": (matrix.alarmed, "alarm", 0.58, 0.42),
        "missed": (matrix.missed, "alarm", 0.15, 0),
        "found": (matrix.found, "class-0", 0.58, 0),
    }
    plot.description = ", ".join(
        f"{number(round(count, 1), 4)} {name}" for name, (count, *_) in cells.items()
    )
    for name, (count, style, left, bottom) in cells.items():
        right = left + 0.42
        top = bottom + 0.4
        plot.add("area", style, [left, right, right, left], [bottom, bottom, top, top])
        plot.text("yours", left + 0.21, bottom + 0.08, f"{name}: {number(round(count, 1), 4)}")
    heads = {"called well": (0.36, 0.84), "called ill": (0.79, 0.84)}
    heads |= {"well": (0.06, 0.5), "ill": (0.06, 0.08)}
    for name, (across, up) in heads.items():
        plot.text("quiet given", across, up, name)
    return plot


@lru_cache(maxsize=64)
def _mistakes(patients: Sample, calls_high_ill: bool) -> tuple[Floats, Floats]:
    """The shares who are missed, and alarmed, at each cut along the axis."""
    matrices = [patients.matrix(cut, calls_high_ill) for cut in SCORE.grid(91)]
    _, missed, alarmed, _ = np.array(matrices).T
    count = len(patients.well) + len(patients.ill)
    return missed / count, alarmed / count


def _costs(patients: Sample, ratio: float, cut: float, calls_high_ill: bool) -> Plot:
    across = Axis("Where the cut is, on the test", SCORE.low, SCORE.high)
    plot = Plot(
        "Average cost of the mistakes",
        across,
        Axis("", -0.04, 1.2, ticks=(0, 0.5, 1)),
        role="beside",
    )
    plot.description = "What each cut would cost, with a dot at the present one."
    missed, alarmed = _mistakes(patients, calls_high_ill)
    plot.add("line", "entropy", SCORE.grid(91), ratio * missed + alarmed)
    plot.dots("entropy big", SCORE.clip(cut), patients.matrix(cut, calls_high_ill).cost(ratio))
    return plot


def _outputs(plain: LogisticFit, weighted: LogisticFit) -> Plot:
    plot = Plot(
        "The chance that the model gives",
        SCORE,
        Axis("", -0.04, 1.04, ticks=(0, 0.5, 1)),
        role="beside",
    )
    plot.description = "The chance of illness that the model gives, with and without weights."
    grid = SCORE.grid(46)
    plot.add("line", "guide", [SCORE.low, SCORE.high], [0.5, 0.5])
    plot.curve("quiet", grid, plain.predict(grid), "unweighted", near=0.68)
    plot.curve("entropy", grid, weighted.predict(grid), "weighted", near=0.55)
    return plot


def _sentence(rule: str, ratio: float, facts: dict[str, float], patients: Sample) -> str:
    if rule == "nobody":
        return f"Calling everybody well is {facts['accuracy']:.1%} accurate, and finds nobody."
    if not facts["share"]:
        return (
            "Nobody in this sample is ill, so the loss falls for ever as every output sinks to 0. "
            "Whatever a miss costs, all are called well."
        )
    if patients.is_separated:
        return (
            "These two groups do not overlap, so the loss falls for ever as the model grows "
            "steeper. The cut is in the middle of the gap, whatever a miss costs."
        )
    found = facts["found"] / (facts["found"] + facts["missed"])
    threshold = f"1 / (1 + {number(ratio)}) = {number(facts['threshold'])}"
    how = f"Calling patients ill above a chance of {threshold}"
    if rule == "weight":
        how = f"Counting each ill patient {number(ratio)}× in the loss, with a threshold of ½,"
    return f"{how} finds {found:.0%} of the ill, and is {facts['accuracy']:.1%} accurate."


RARE_CLASS = Scene("rare-class", rare_controls, draw, lead=("ratio",), batch=20)
