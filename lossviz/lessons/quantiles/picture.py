"""Pinball loss: unequal costs, and the quantile curve they ask for."""

import numpy as np

from lossviz.checks import Floats
from lossviz.lessons.quantiles.controls import SLICE, on_gesture, quantile_controls
from lossviz.lessons.quantiles.model import FAN, STORIES, costs, fan_crossings, pinball, sample
from lossviz.lessons.quantiles.slice import slice_plot
from lossviz.losses import Absolute, Loss, Pinball, Squared
from lossviz.scene.controls import Settings
from lossviz.scene.edits import in_focus
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import loss_axes, loss_plots
from lossviz.scene.plot import Plot
from lossviz.scene.point_marks import (
    Group,
    mark_focus,
    mark_points,
    mark_pulls,
    mean_loss,
    on_curve,
    outliers,
    shortfall,
)
from lossviz.scene.points import Points
from lossviz.scene.scene import Scene
from lossviz.scene.text import counted, number, told_apart


def draw(settings: Settings) -> Frame:
    story = STORIES[settings["data"]]
    loss = pinball(settings)
    low, high = costs(settings)
    data, points = sample(settings)
    losses: dict[str, Loss] = {"squared": Squared(), "absolute": Absolute(), "pinball": loss}
    fits = {name: points.fit(each) for name, each in losses.items()}
    quantile = fits["pinball"]
    plot = Plot(story.title, story.x, story.y)
    x = np.linspace(*points.basis.span, 120)
    crossings = _fan(plot, points, x, loss.tau) if settings["fan"] else 0
    titles = {
        "pinball": f"Quantile {number(loss.tau)}",
        "absolute": "Median (MAE)",
        "squared": "Mean (MSE)",
    }
    on_show = ["pinball"] if settings["fan"] else list(fits)
    for name in on_show:
        label = f"τ = {number(loss.tau)}" if name == "pinball" else titles[name].split()[0]
        plot.curve(name, x, fits[name].predict(x), label, near=0.7 if name == "absolute" else 1)
    plot.legend += [("dots", "data", "below"), ("crosses", "beyond", "on or above")]
    sliced, at_slice = slice_plot(data, points, fits, settings["at"], loss.tau, story.y)
    penalty = loss_plots({"pinball": loss}, loss_axes(story.reach, story.reach, 1), named=False)
    plots = {"fit": plot, "slice": sliced, "penalty": penalty["penalty"]}
    _mark_slice(plot, settings["at"])
    if data.quantile:
        plot.curve("truth", x, data.quantile(x, loss.tau), "true quantile", near=0.3)

    on = on_curve(points, quantile)
    below = (quantile.residuals > 0) & ~on
    bills = {name: (low + high) * mean_loss(points, fit, loss) for name, fit in fits.items()}
    texts = told_apart(bills, 4)
    readouts = [
        Readout(title, texts[n], "average cost of a miss", n if n in on_show else "")
        for n, title in titles.items()
    ]
    readouts.append(
        Readout("Below the curve", f"{below.mean():.0%}", f"{below.sum()} of {len(below)} points")
    )
    if settings["pulls"]:
        readouts.append(mark_pulls(plot, points, quantile, outliers(points.fit(Absolute()))))
    groups = Group("dots", "data small", below), Group("crosses", "beyond small", ~below)
    mark_points(plots, points, quantile, *groups)
    mark_focus(plots, points, quantile, in_focus(settings))

    plot.description = f"{len(below)} points and their fitted {number(loss.tau)} quantile."
    slopes = f"−{number(loss.tau)} when too low and {number(1 - loss.tau)} when too high"
    plots["penalty"].description = f"A V whose slope is {slopes}."
    sentence = (
        f"A prediction too low costs {number(low)} and too high {number(high)}, "
        f"so τ = {number(loss.tau)}: the cheapest curve has {counted(int(below.sum()), 'point')} "
        f"below it, {on.sum()} on it and {(~below & ~on).sum()} above"
    )
    fan = f"; neighbours in the fan cross {counted(crossings, 'time')}"
    sentence += f"{fan}." if settings["fan"] else "."
    facts = {"tau": loss.tau, "below": below.mean(), "bills": bills, "crossings": crossings}
    facts["slice"] = at_slice
    return Frame(plots, readouts, sentence + shortfall(fits), facts, editable=True)


def _mark_slice(plot: Plot, at: float) -> None:
    plot.upright("slice guide handle given", at)
    plot.dots("slice yours big handle given", at, plot.y.high, np.array([SLICE]))
    plot.text("slice yours handle given", at, plot.y.share(0.97), "slice")


def _fan(plot: Plot, points: Points, x: Floats, chosen: float) -> int:
    """Draw the fan, ring each place where two neighbouring curves swap order, and count them."""
    for tau in FAN:
        if tau != chosen:  # That one is drawn boldly.
            plot.curve("pinball fan", x, points.fit(Pinball(tau)).predict(x), f"{tau}", near=1)
    across, up = fan_crossings(points)
    plot.add("halos", "alarm", across, up, "crossing")
    return len(across)


QUANTILES = Scene("quantiles", quantile_controls, draw, lead=("tau", "low"), on_gesture=on_gesture)
