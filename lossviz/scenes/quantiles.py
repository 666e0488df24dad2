"""Pinball loss: unequal costs, and the quantile curve they ask for."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.losses import Absolute, Loss, Pinball, Squared
from lossviz.scenes import controls, linked
from lossviz.scenes.controls import (
    TAU_LABEL,
    TAUS,
    Choice,
    Control,
    Count,
    Settings,
    Slider,
    Switch,
    even_stops,
)
from lossviz.scenes.frame import Axis, Frame, Plot, Readout, counted, number
from lossviz.scenes.points import Points, touch_controls
from lossviz.scenes.scene import Scene

FAN = (0.1, 0.25, 0.5, 0.75, 0.9)
COSTS = even_stops(1, 20, 0.25)


class Story(NamedTuple):
    label: str
    title: str
    costs: tuple[float, float]
    degree: int
    x: Axis
    y: Axis
    reach: float


STORIES = {
    "houses": Story(
        "Houses",
        "Synthetic house prices",
        (3, 1),
        1,
        Axis("Floor area (m²)", 30, 250),
        Axis("Price (thousands)", 0, 1200),
        400,
    ),
    "forecast": Story(
        "Forecast",
        "Synthetic temperatures",
        (1, 4),
        2,
        Axis("Hour of the day", 5.5, 21.5),
        Axis("Temperature (°C)", 5, 32),
        10,
    ),
    "engel": Story(
        "Engel",
        "Belgian households (Engel, 1857)",
        (3, 1),
        1,
        Axis("Income (francs)", 0, 5200),
        Axis("Food spending (francs)", 0, 2800),
        800,
    ),
}


def quantile_controls(settings: Settings) -> Iterator[Control]:
    labels = {name: story.label for name, story in STORIES.items()}
    yield Choice("data", "Data", "houses", labels, restarts=True)
    story = STORIES[settings["data"]]
    yield Choice("by", "Set", "tau", {"tau": "τ itself", "costs": "The two costs"}, carry=_same_tau)
    low, high = story.costs
    if settings["by"] == "tau":
        yield Slider("tau", TAU_LABEL, low / (low + high), TAUS)
    else:
        yield Slider("low", "Cost of one unit too low", low, COSTS)
        yield Slider("high", "Cost of one unit too high", high, COSTS)
    yield Count("degree", "Degree", story.degree, range(9))
    if settings["data"] != "engel":
        yield Count("count", "Points", 120, range(10, 201))
        yield controls.seed(0)
    yield Switch("fan", "Show a fan of quantiles", False)
    yield from touch_controls()


def costs(settings: Settings) -> tuple[float, float]:
    """Of a unit too low and a unit too high. Given τ, the cheaper one is 1."""
    if "low" in settings:
        return settings["low"], settings["high"]
    cheaper = min(settings["tau"], 1 - settings["tau"])
    return settings["tau"] / cheaper, (1 - settings["tau"]) / cheaper


def _same_tau(settings: Settings) -> dict[str, str]:
    """The settings from before a switch of `by`, in the form that it switches to."""
    low, high = (min(cost, COSTS[-1]) for cost in costs(settings))
    return {"low": f"{low:g}", "high": f"{high:g}", "tau": f"{low / (low + high):g}"}


def pinball(settings: Settings) -> Pinball:
    low, high = costs(settings)
    return Pinball(low / (low + high))


@lru_cache(maxsize=128)
def _sample(
    name: str, count: int, seed: int, degree: int, edits: str
) -> tuple[datasets.SpreadDataset, Points]:
    synthetic = {"houses": datasets.houses, "forecast": datasets.forecast}
    data = synthetic[name](count, seed) if name in synthetic else datasets.engel()
    return data, Points(data.x, data.y, degree, edits)


def draw(settings: Settings) -> Frame:
    story, loss, (low, high) = STORIES[settings["data"]], pinball(settings), costs(settings)
    data, points = _sample(
        settings["data"],
        settings.get("count", 0),
        settings.get("seed", 0),
        settings["degree"],
        settings["edits"],
    )
    losses: dict[str, Loss] = {"squared": Squared(), "absolute": Absolute(), "pinball": loss}
    fits = {name: points.fit(each) for name, each in losses.items()}
    quantile = fits["pinball"]
    plot = Plot(story.title, story.x, story.y)
    x = np.linspace(*points.basis.span, 120)
    if data.quantile:
        plot.add("line", "truth", x, data.quantile(x, loss.tau), "true quantile")
    crossings = _fan(plot, points, x) if settings["fan"] else 0
    drawn = ["pinball"] if settings["fan"] else list(fits)
    for name in drawn:
        plot.add("line", name, x, fits[name].predict(x))
    plot.legend += [("dots", "data", "below"), ("crosses", "beyond", "on or above")]
    axes = linked.linear_axes(story.reach, story.reach, 1.1)
    plots = {"fit": plot, **linked.loss_plots({"pinball": loss}, *axes)}

    on = linked.on_curve(points, quantile)
    below = (quantile.residuals > 0) & ~on
    bills = {name: (low + high) * loss.value(fit.residuals).mean() for name, fit in fits.items()}
    titles = {"pinball": f"Quantile {number(loss.tau)}", "absolute": "Median", "squared": "Mean"}
    readouts = [
        Readout(title, number(bills[n], 4), "average bill", n if n in drawn else "")
        for n, title in titles.items()
    ]
    readouts.append(
        Readout("Below the curve", f"{below.mean():.0%}", f"{below.sum()} of {len(below)} points")
    )
    if settings["pulls"]:
        readouts.append(
            linked.mark_pulls(plot, points, quantile, linked.outliers(points.fit(Absolute())))
        )
    linked.mark_points(
        plots, points, quantile, ("dots", "data small", below), ("crosses", "beyond small", ~below)
    )
    linked.mark_focus(plots, points, quantile, settings["focus"])

    plot.description = f"{len(below)} points and their fitted {number(loss.tau)} quantile."
    slopes = f"−{number(loss.tau)} when too low and {number(1 - loss.tau)} when too high"
    plots["penalty"].description = f"A V whose slope is {slopes}."
    plots["gradient"].description = f"The gradient is {slopes}."
    sentence = (
        f"Too low costs {number(low)} and too high costs {number(high)}, "
        f"so τ = {number(loss.tau)}: the cheapest curve has {counted(int(below.sum()), 'point')} "
        f"below it, {on.sum()} on it and {(~below & ~on).sum()} above"
    )
    sentence += f"; the fan has {counted(crossings, 'crossing')}." if settings["fan"] else "."
    facts = {"tau": loss.tau, "below": below.mean(), "bills": bills, "crossings": crossings}
    return Frame(plots, readouts, sentence + linked.shortfall(fits), facts, points.editing(plot))


def _fan(plot: Plot, points: Points, x: Floats) -> int:
    """Draw the fan, ring each place where two neighbouring curves swap order, and count them."""
    curves = np.array([points.fit(Pinball(tau)).predict(x) for tau in FAN])
    for tau, curve, spot in zip(FAN, curves, (112, 100, 88, 76, 64), strict=True):
        plot.add("line", "fan", x, curve)
        plot.text("fan on-line", x[spot], curve[spot], f"{tau}")
    inverted = np.diff(curves, axis=0) < -1e-9 * (plot.y.high - plot.y.low)
    lower, at = np.nonzero(np.diff(inverted, axis=1))
    plot.legend.append(("line", "fan", "other τ"))
    plot.add("halos", "alarm", x[at], curves[lower, at], "crossing")
    return len(at)


QUANTILES = Scene("quantiles", quantile_controls, draw)
