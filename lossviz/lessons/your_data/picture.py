"""Any of the losses, fitted to a visitor's own data."""

from dataclasses import replace
from typing import Any

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.lessons.your_data import by_hand, carry_over
from lossviz.lessons.your_data.controls import (
    data_controls,
    losses_of,
    points_of,
    robust_name,
    source,
)
from lossviz.lessons.your_data.model import DENSE, Source
from lossviz.lessons.your_data.validation import MOST_ROWS, cost, estimates, verdict
from lossviz.losses import Loss, Squared
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings, Texts
from lossviz.scene.edits import Canvas, edit, in_focus
from lossviz.scene.frame import Frame, Readout
from lossviz.scene.loss_plots import LossAxes, loss_axes, loss_plots
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.point_marks import (
    Group,
    mark_focus,
    mark_points,
    mark_pulls,
    mean_loss,
    outliers,
    shortfall,
)
from lossviz.scene.points import Points
from lossviz.scene.scene import Gesture, Scene
from lossviz.scene.text import listed, number

ROUGH_ABOVE = 20_000  # Rows. A loss that is not convex is too slow to drag on more,
ROUGH_ROWS = 2000  # so its first frame is fitted to this many.


def draw(settings: Settings) -> Frame:
    data = source(settings)
    points = points_of(settings)
    if settings["line"] and not settings["optimum"]:
        return _by_hand(settings, data, points)
    losses = losses_of(settings)
    # A search among several minima is slow, so the first frame cuts corners, and the next does not.
    hurried = [name for name, loss in losses.items() if not (loss.convex or settings["resume"])]
    rough = hurried if len(points.x) > ROUGH_ABOVE else []
    fits = {
        name: points.rough_fit(loss, ROUGH_ROWS) if name in rough else points.fit(loss)
        for name, loss in losses.items()
    }
    judge = fits[settings["judge"]]
    plots, shown = _fit_plots(settings, data, fits, judge)
    folds = data.folds(settings["degree"], settings["edits"])
    costs = {
        name: cost(folds.misses(loss, fits[name] if name in hurried else None), settings)
        for name, loss in losses.items()
        if folds.bases and not settings["line"]  # Her line has no unseen points to compare on.
    }
    unseen = estimates(costs)
    readouts = [_card(points, each, unseen.get(name), judge.loss) for name, each in fits.items()]
    sentence = _sentence(len(points.x), len(shown), losses, costs, rough)
    facts: dict[str, Any] = {n: each.coefficients for n, each in fits.items() if len(shown) < DENSE}
    facts["costs"] = {name: float(each.mean()) for name, each in costs.items()}
    if settings["line"]:
        yours = by_hand.mark_line(plots["fit"], points, shown, judge.loss)
        card, comparison, least = by_hand.beside_the_best(yours, points, judge)
        facts["by_hand"] = {"yours": yours, "least": least}
        readouts = [*readouts, card]
        sentence = sentence if rough else comparison
    if settings["pulls"]:
        robust = fits.get(robust_name(settings)) or points.fit(catalogue.make("huber", settings))
        some = shown[:: len(shown) // 300 + 1]
        readouts.append(mark_pulls(plots["fit"], points, judge, outliers(robust), some))

    frame = Frame(plots, readouts, sentence + shortfall(fits), facts)
    return replace(frame, editable=True, notice=data.note, resume="exact" if hurried else "")


def _fit_plots(
    settings: Settings, data: Source, fits: dict[str, Fit], judge: Fit
) -> tuple[dict[str, Plot], np.ndarray]:
    """The curves beside their losses, and the positions of the points that are drawn."""
    points = data.points(settings["degree"], settings["edits"])
    losses = {name: each.loss for name, each in fits.items()}
    plot = _data_plot(settings, data, "one curve for each loss")
    plots = loss_plots(losses, _axes_for(data, losses), named=len(fits) < 5)
    for name, each in plots.items():
        each.description = f"Each loss's {name}, with the {judge.loss.title} fit's residuals."
    plots = {"fit": plot, **plots}
    shown = _mark_data(plots, data, points, judge, settings)
    x = np.linspace(*points.basis.span, 150) if len(points.x) > 1 else plot.x.grid()
    for row, (name, fit) in enumerate(fits.items()):
        plot.curve(name, x, fit.predict(x), fit.loss.title, near=0.9 - 0.3 * row)
    mark_focus(plots, points, judge, in_focus(settings))
    return plots, shown


def _data_plot(settings: Settings, data: Source, showing: str) -> Plot:
    description = f"{data.y_name} against {data.x_name}, with {showing}."
    return Plot(f"{data.title:.60}", data.x_axis, data.y_axes[settings["view"]], description)


def _axes_for(data: Source, losses: dict[str, Loss]) -> LossAxes:
    if "yours" in losses:
        return _axes_around(losses["yours"], 8 * data.noise)
    reach = 8 * data.noise
    powers = {loss.power for loss in losses.values()}
    penalty = max(reach**p / p for p in powers)
    pull = max(reach ** (p - 1) for p in powers)
    return loss_axes(reach, penalty, 1.1 * pull)


def _axes_around(loss: Loss, reach: float) -> LossAxes:
    """A visitor's own loss is the subject, and only its values tell how large it is."""
    r = np.linspace(-reach, reach, 64)  # An even count misses 0, where a cusp has no slope.
    penalties = np.ma.masked_invalid(loss.value(np.append(r, 0)))
    pulls = np.ma.masked_invalid(np.abs(loss.gradient(r)))
    lowest = float(penalties.min())
    span = float(penalties.max()) - lowest or 1
    across, _, gradient = loss_axes(reach, span, 1.1 * float(pulls.max()) or 1)
    return across, Axis("", lowest - 0.04 * span, lowest + 1.1 * span), gradient


def _card(points: Points, fit: Fit, unseen: str | None, judge: Loss) -> Readout:
    if unseen:
        return Readout(fit.loss.title, unseen, "cost on unseen points", fit.loss.name)
    trained = number(mean_loss(points, fit, judge))
    return Readout(fit.loss.title, trained, f"average penalty under {judge.title}", fit.loss.name)


def _sentence(
    count: int, shown: int, losses: dict[str, Loss], costs: dict[str, Floats], rough: list[str]
) -> str:
    labels = {name: loss.label for name, loss in losses.items()}
    if rough:
        names = listed([labels[name] for name in rough])
        return f"For now {names} is fitted to {ROUGH_ROWS:,} of the points. The fit to all follows."
    parts = [
        f"Each curve is fitted to {f'all {count:,} points' if count > 1 else 'the one point'}."
    ]
    if costs:
        parts.append(verdict({labels[name]: each for name, each in costs.items()}))
    else:
        parts.append("That is too few to hold any back for a test.")
    if count > MOST_ROWS:
        parts.append(f"That test uses {MOST_ROWS:,} of them.")
    if shown < count:
        parts.append("The plot thins dense patches, and hides no outlier.")
    return " ".join(parts)


def _by_hand(settings: Settings, data: Source, points: Points) -> Frame:
    """Only her own line, so that nothing gives the optimum away."""
    loss = losses_of(settings)[settings["judge"]]
    plot = _data_plot(settings, data, "your line and its misses")
    shown = _mark_data({"fit": plot}, data, points, points.fit(Squared()), settings)
    yours = by_hand.mark_line(plot, points, shown, loss)
    meaning = {
        "squared": "Each square's area shows what that miss costs.",
        "absolute": "Each stick's length shows what that miss costs.",
    }
    sentence = (
        f"{meaning.get(loss.name, 'Each stick is a miss.')} Drag the two handles until the "
        f"mean, now {number(yours)}, will go no lower. Then show the optimum."
    )
    card = Readout("Your line", number(yours), f"average penalty under {loss.title}", "yours")
    facts = {"by_hand": {"yours": yours, "least": by_hand.least_penalty(points, points.fit(loss))}}
    return Frame({"fit": plot}, [card], sentence, facts, editable=True, notice=data.note)


def _mark_data(
    plots: dict[str, Plot], data: Source, points: Points, judge: Fit, settings: Settings
) -> np.ndarray:
    """Draw the observations, and give the positions of those drawn on the fit plot."""
    if len(data.x) <= DENSE:
        shown = np.arange(len(points.x))
        mark_points(plots, points, judge, Group("dots", "data" + " small" * (len(shown) > 100)))
        return shown
    visible = data.visible(settings["degree"], settings["view"])
    edited = np.array(list(points.edits), dtype=np.intp)
    still, moved = (
        np.flatnonzero(np.isin(points.ids, ids, kind="table"))
        for ids in (np.setdiff1d(visible, edited), edited)
    )
    plots["fit"].dots("data cloud given", points.x[still], points.y[still], points.ids[still])
    mark_points(plots, points, judge, Group("dots", "data"), among=moved)
    if "penalty" not in plots:
        return np.append(still, moved)
    # On the loss curves, dots closer than a 150th of the axis would only cover each other.
    slots = (plots["penalty"].x.place(judge.residuals[still]).clip(0, 1) * 150).astype(np.intp)
    spaced = still[np.unique(slots, return_index=True)[1]]
    curves = {name: plots[name] for name in ("penalty", "gradient")}
    mark_points(curves, points, judge, Group("dots", "data small"), among=spaced)
    return np.append(still, moved)


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    data = source(settings)
    axes = data.x_axis, data.y_axes[settings["view"]]
    return edit(settings, gesture, Canvas(data.x, data.y, *axes, by_hand.first_ends(*axes)))


YOUR_DATA = Scene(
    "your-data",
    data_controls,
    draw,
    lead=("delta", "tau", "c", "alpha", "degree"),
    on_gesture=on_gesture,
    on_change=carry_over.swap,
)
