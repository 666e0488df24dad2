"""The page's controls, and what a drag on the plot does to them."""

from collections.abc import Iterator

from lossviz.lessons.quantiles.model import STORIES, costs, pinball, sample
from lossviz.losses.parameters import PERCENTS, TAU
from lossviz.scene.controls import Choice, Control, Count, Settings, Slider, Switch, Texts
from lossviz.scene.edits import Canvas, edit, point_controls
from lossviz.scene.scene import Gesture, seed_control
from lossviz.scene.stops import even_stops

COSTS = (*even_stops(1, 20, 0.25), 24, 32, 49, 99)
SLICE = -1  # The number of its handle.


def quantile_controls(settings: Settings) -> Iterator[Control]:
    labels = {name: story.label for name, story in STORIES.items()}
    yield Choice("data", "Data", "houses", labels, restarts=True, carry=_her_choices)
    story = STORIES[settings["data"]]
    yield Choice(
        "by", "Choose", "tau", {"tau": "τ itself", "costs": "The two costs"}, carry=_same_tau
    )
    low, high = story.costs
    # The form not in use is remembered, so that switching there and back changes nothing.
    for form, key, label, default, stops in (
        ("tau", "tau", TAU.label, low / (low + high), PERCENTS),
        ("costs", "low", "Cost of a prediction too low", low, COSTS),
        ("costs", "high", "Cost of a prediction too high", high, COSTS),
    ):
        in_use = settings["by"] == form
        yield Slider(
            key, label, default, stops, place="side" if in_use else "hidden", private=not in_use
        )
    # Costs that she has brought along stay hers, even at data whose own are the same.
    yield Switch("own_costs", "The costs are hers", False, place="hidden", private=True)
    yield Slider(
        "at",
        "Slice at",
        story.slices[len(story.slices) // 2],
        story.slices,
        place="more",
        plot="slice",
    )
    yield Count("degree", "Degree", story.degree, range(9), place="more")
    if settings["data"] != "engel":
        yield Count("count", "Points", 120, range(10, 201), place="more")
        yield seed_control(0)
    yield Switch("fan", "Show a fan of quantiles", False, place="more")
    yield from point_controls()


def _her_choices(settings: Settings) -> Texts:
    """Each data set suggests its own costs and degree, but those that she has set suit any."""
    story = STORIES[settings["data"]]
    texts = {}
    if settings["degree"] != story.degree:
        texts["degree"] = str(settings["degree"])
    low, high = story.costs
    suggested = {"tau": low / (low + high), "low": low, "high": high}
    if settings["own_costs"] or any(settings[key] != suggested[key] for key in suggested):
        texts |= {key: f"{settings[key]:g}" for key in suggested}
        texts["own_costs"] = "1"
    return texts


def _same_tau(settings: Settings) -> dict[str, str]:
    """The settings from before a switch of `by`, in the form that it switches to."""
    tau = pinball(settings).tau
    low = settings["low"]
    high = settings["high"]
    if abs(low / (low + high) - tau) > 1e-5:
        low, high = costs(settings)
    return {"low": f"{low:g}", "high": f"{high:g}", "tau": f"{tau:.5g}"}


def on_gesture(settings: Settings, gesture: Gesture) -> Texts:
    story = STORIES[settings["data"]]
    data = sample({**settings, "edits": ""})[0]
    if gesture.handle == SLICE:
        start = float(story.x.place(settings["at"])) if gesture.verb != "move" else 0
        wanted = story.x.share(start + gesture.across)
        return {"at": str(min(story.slices, key=lambda x: abs(x - wanted))), "chosen": str(SLICE)}
    return edit(settings, gesture, Canvas(data.x, data.y, story.x, story.y))
