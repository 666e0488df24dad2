"""One forecast error, priced by each loss."""

from collections.abc import Iterator

import numpy as np

from lossviz.losses import LOSSES
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Settings, Several, Slider
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import linear_axes, loss_plots
from lossviz.scene.scene import Scene
from lossviz.scene.stops import even_stops
from lossviz.scene.text import number

LAYOUT = '"penalty gradient" 1fr / 1fr 1fr'
FORECAST = 25
ERRORS = even_stops(-12, 12, 0.2)
VIEWS = {"wide": linear_axes(12.5, 60, 12.5), "close": linear_axes(4, 5, 2.5)}


def penalty_controls(settings: Settings) -> Iterator[Control]:
    yield Slider("error", "Forecast error (°)", -10.0, ERRORS)
    names = list(LOSSES)
    yield Several("losses", "Losses", names[:5], catalogue.labels(names))
    yield from catalogue.sliders(settings["losses"], delta=2)
    yield Choice("view", "View", "wide", {"wide": "Wide", "close": "Close-up"})


def draw(settings: Settings) -> Frame:
    error = settings["error"]
    losses = {name: catalogue.make(name, settings) for name in settings["losses"]}
    plots = loss_plots(losses, *VIEWS[settings["view"]])
    misses = np.array([error, -1.0 if error < 0 else 1.0])  # One degree, on the same side.
    for plot in plots.values():
        plot.upright("guide", error)
        plot.add("line", "axis", [misses[1]] * 2, [plot.y.low, plot.y.share(0.7)])
        plot.text("quiet", misses[1], plot.y.share(0.7), "1°")
    readouts, costs, ratios, pulls = [], {}, {}, {}
    for name, loss in losses.items():
        costs[name], one_degree = loss.value(misses)
        pulls[name] = loss.gradient(misses)[0]
        plots["penalty"].dots(f"{name} big", error, costs[name])
        plots["gradient"].dots(f"{name} big", error, pulls[name])
        value, note = f"costs {number(costs[name])}", "1° is free"
        if one_degree:
            ratios[name] = costs[name] / one_degree
            value, note = f"{number(ratios[name])}×", f"a 1° miss; {value}"
        readouts.append(Readout(catalogue.make(name, settings).title, value, note, name))

    plots["penalty"].description = "What each loss charges, against the error."
    plots["gradient"].description = "How hard each loss pulls, against the error."
    sentence = f"Forecast {FORECAST}°, outcome {number(FORECAST - error)}°: "
    if error == 0:
        sentence += "a perfect forecast costs nothing under any loss."
    else:
        sentence += f"{number(abs(error))}° too {'low' if error < 0 else 'high'}"
        prices = [
            f"{number(ratio)}× a 1° miss under {LOSSES[name].label} loss"
            for name, ratio in ratios.items()
        ]
        sentence += f", which costs {' and '.join(prices[:2])}." if prices else "."
    return Frame(
        plots, readouts, sentence, {"costs": costs, "ratios": ratios, "pulls": pulls}, LAYOUT
    )


PENALTIES = Scene("penalties", penalty_controls, draw, lead=("error",))
