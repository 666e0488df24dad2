"""One forecast error, priced by each loss."""

from collections.abc import Callable, Iterator

import numpy as np

from lossviz.losses import LOSSES, Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import Choice, Control, Settings, Several, Slider, Texts
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import loss_axes, loss_plots
from lossviz.scene.plot import Plot
from lossviz.scene.scene import Scene
from lossviz.scene.stops import even_stops
from lossviz.scene.text import number

FORECAST = 25
WEATHER = 15  # No forecast misses by more.
NEAR = (*even_stops(0.1, 2, 0.1), *even_stops(2.2, 12, 0.2))
NEAR_ERRORS = tuple(sorted([0, *NEAR, *(-each for each in NEAR)]))
FAR_ERRORS = even_stops(-500, 500, 5)
VIEWS = {
    "close": loss_axes(4, 5, 2.5),
    "wide": loss_axes(12.5, 80, 12.5),
    "far": loss_axes(540, 140_000, 540),
}
WORKED = {0.3: "close", 0.9: "close", 5: "wide", 500: "far"}


def penalty_controls(settings: Settings) -> Iterator[Control]:
    yield Choice(
        "view", "View", "wide", {"close": "Close-up", "wide": "Wide", "far": "Far"}, place="more"
    )
    errors = FAR_ERRORS if settings["view"] == "far" else NEAR_ERRORS
    yield Slider("error", "Miss, or residual (°)", -10.0, errors, allowed=(-500, 500))
    yield Several(
        "losses",
        "Losses",
        list(catalogue.FEATURED),
        catalogue.labels(LOSSES),
        catalogue.rare(LOSSES),
    )
    yield from catalogue.sliders(settings["losses"], delta=2)


def draw(settings: Settings) -> Frame:
    error = settings["error"]
    losses = {name: catalogue.make(name, settings) for name in settings["losses"]}
    plots = loss_plots(losses, VIEWS[settings["view"]], role="main")
    misses = np.array([error, -1.0 if error < 0 else 1.0])  # One degree, on the same side.
    for plot in plots.values():
        plot.upright("guide given", error)
    crowding = " optional" if len(losses) > 5 else ""  # The cards have the values too.
    readouts = []
    costs = {}
    ratios = {}
    pulls = {}
    for name, loss in losses.items():
        costs[name], one_degree = loss.value(misses)
        pulls[name] = loss.gradient(misses)[0]
        for plot, height in zip(plots.values(), (costs[name], pulls[name]), strict=True):
            plot.dots(f"{name} big{crowding}", error, height, says=lambda _, y: number(y, 4))
            if plot.x.clip(error) == error and plot.y.clip(height) == height and len(losses) < 4:
                plot.text(name, error, height, number(height, 4))
        value = f"costs {number(costs[name])}"
        note = "A 1° miss is free"
        if one_degree:
            ratios[name] = costs[name] / one_degree
            value = f"{number(ratios[name])}×"
            note = f"A 1° miss costs {number(one_degree)}, and this one {number(costs[name])}"
        readouts.append(Readout(loss.title, value, note, name))

    _point_out_far_sizes(plots["penalty"], losses, settings)
    plots["penalty"].description = "What each loss charges, against the error."
    plots["gradient"].description = "How hard each loss pulls, against the error."
    facts = {"costs": costs, "ratios": ratios, "pulls": pulls}
    return Frame(plots, readouts, _sentence(error, costs, ratios), facts)


def _point_out_far_sizes(plot: Plot, losses: dict[str, Loss], settings: Settings) -> None:
    """A knot or a jump beyond the axis leaves no trace on the curve, so say where it went."""
    sizes = {each: name for name, loss in losses.items() for each in loss.parameters}
    for size, name in sizes.items():
        if size.in_units_of_y and settings[size.key] > plot.x.high:
            heights = [plot.y.share(each) for each in (0.3, 0.45, 0.15, 0.6)]
            plot.text(name, plot.x.high, heights, f"{size.symbol} = {settings[size.key]:g} →")


def _sentence(error: float, costs: dict[str, float], ratios: dict[str, float]) -> str:
    if error == 0:
        return f"Forecast {FORECAST}°, outcome {FORECAST}°: that costs nothing under any loss."
    is_weather = abs(error) < WEATHER
    story = f"Forecast {FORECAST}°, outcome {number(FORECAST - error, 8)}°: " if is_weather else ""
    miss = f"{number(abs(error), 6)}° too {'low' if error < 0 else 'high'}"
    prices = [
        f"{number(ratio)}× a 1° miss under {LOSSES[name].label} loss"
        for name, ratio in list(ratios.items())[:2]
    ]
    plain = [f"{number(cost)} under {LOSSES[name].label} loss" for name, cost in costs.items()]
    return f"{story}{miss}, which costs {' and '.join(prices or plain)}."


def _worked(error: float) -> Callable[[Settings], Texts]:
    return lambda _: {"error": str(error), "view": WORKED[error]}


PENALTIES = Scene(
    "penalties",
    penalty_controls,
    draw,
    lead=("error",),
    opening="losses=squared,absolute",
    buttons={f"r = {error}": _worked(error) for error in WORKED},
)
