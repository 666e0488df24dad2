"""The page's controls, which depend on the data, and the data and fits that they choose."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from lossviz.fitting import Fit
from lossviz.lessons.your_data import by_hand, linking, reading, uploads
from lossviz.lessons.your_data.model import BUILT_IN, Source, built_in
from lossviz.lessons.your_data.validation import COSTS, RATIOS
from lossviz.losses import LOSSES, Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import (
    Button,
    Choice,
    Control,
    Count,
    File,
    Settings,
    Several,
    Slider,
    Switch,
    Text,
    Texts,
)
from lossviz.scene.edits import point_controls, read_edits
from lossviz.scene.points import Points
from lossviz.scene.scene import DataInLink, written

FITTABLE = catalogue.labels(name for name, loss in LOSSES.items() if loss.shape != "step")
RARE = catalogue.rare(FITTABLE)
MOST_ROBUST_FIRST = ("tukey", "barron", "huber", "logcosh", "absolute")


class SourceChoice(DataInLink):
    """Any link may bring its own points, though no button offers that."""

    def read(self, text: str) -> str:
        return text if text == "linked" else super().read(text)


@dataclass(frozen=True)
class Given(Control):
    """An object that a notebook hands over as the default. No text can stand for it."""

    def read(self, text: str) -> object:
        raise ValueError("no such setting")

    def write(self, value: object) -> str:
        return ""


def given_controls(
    settings: Settings, data: Source, yours: Callable[[], Loss] | None
) -> Iterator[Control]:
    """In place of `data_controls`, where the data is given, and perhaps one more loss."""
    yield Given("given", "Data", data, place="hidden", private=True)
    yield Given("yours", Loss.label, yours, place="hidden", private=True)
    yield from _fit_controls(settings, data)


def data_controls(settings: Settings) -> Iterator[Control]:
    for control in _source_controls(settings):
        yield replace(control, restarts=True, carry=_carrying(control.key))
    if settings["data"] == "linked":
        for control in _linked_controls(settings):
            yield replace(control, place="hidden", restarts=True)
    try:
        data = source(settings)
    except ValueError:
        return  # With nothing to plot there is nothing to tune, and `draw` says why.
    # Settings for an upload stay out of the link: they say something about it, and suit no other.
    is_own = settings["data"] == "own"
    for control in _fit_controls(settings, data):
        yield replace(control, private=True) if is_own else control
    if is_own:
        yield from _sharing_controls(settings, data)


def _carrying(changed: str) -> Callable[[Settings], Texts]:
    """Within a sheet, a change to how it is read leaves the other such choices alone."""

    def carry(settings: Settings) -> Texts:
        if changed not in reading.KEYS[1:]:
            return {}
        given = {key: settings[key] for key in reading.KEYS if key in settings}
        given["agreed"] = given.get("agreed") or changed in ("x", "y")
        return {k: str(int(v)) if isinstance(v, bool) else v for k, v in given.items()}

    return carry


def _sharing_controls(settings: Settings, data: Source) -> Iterator[Control]:
    def switch(now: Settings) -> Texts:
        if now["shared"]:
            return {"shared": "0"}
        linking.check_size(data)
        return {"shared": "1", "notice": f"The address bar now holds your data. {linking.WARNING}"}

    yield Switch("shared", "My data is in the link", False, place="hidden", private=True)
    label = "Take my data out of the link" if settings["shared"] else "Link with my data"
    yield Button("share", label, False, linking.WARNING, private=True, fleeting=True, carry=switch)


def _with_points(settings: Settings, texts: Texts) -> Texts:
    """The link follows the view of data that travels in it, and holds no point that is removed."""
    if settings["data"] != "linked" and not settings.get("shared"):
        return texts
    edits = read_edits(settings.get("edits", ""))
    has_removals = None in edits.values()
    if settings["data"] == "linked" and not has_removals:
        return texts
    data = source(settings)
    controls = [each for each in _fit_controls(settings, data) if not each.private]
    view = written((each for each in controls if each.key != "edits"), settings)
    if settings["line"] and has_removals:  # Where it starts depends on the points.
        edits = {**by_hand.first_ends(data.x_axis, data.y_axes[settings["view"]]), **edits}
    present = {"present": "1"} if settings["present"] else {}
    return {**present, **linking.link_texts(data, edits, settings["degree"]), **view}


def _source_controls(settings: Settings) -> Iterator[Control]:
    yield File("upload", "Your own data", "", name=uploads.name, private=True, kept=True)
    upload = uploads.find(settings["upload"])
    if upload:
        for control in reading.file_controls(settings, upload):
            yield replace(control, private=True, kept=True)
    offered = {name: each.label for name, each in BUILT_IN.items()}
    offered |= {"own": "Yours"} if settings["upload"] else {}
    default = "own" if settings["upload"] else "thermostat"
    yield SourceChoice("data", "Data", default, offered, rewrite=_with_points, implied="thermostat")


def _linked_controls(settings: Settings) -> Iterator[Control]:
    yield Text("points", "Points", "", lambda text: text and linking.read_points(text))
    yield Text("rows", "Rows", "", lambda text: linking.read_rows(text, settings["points"]))
    yield Text("xname", "Name of x", "x")
    yield Text("yname", "Name of y", "y")
    yield Switch("dates", "x is a date", False)
    for key in "xform", "yform":
        yield Choice(key, "Kind of time", "", {name: name for name in ("", *linking.FORMS)})
    yield Text("noise", "Noise", "", linking.check_noise)


def _tuning_controls(settings: Settings, data: Source) -> Iterator[Control]:
    yield from catalogue.sliders(settings["losses"], data.noise)
    place = "more" if data.most_degree else "hidden"  # One distinct x allows only degree 0.
    yield Count("degree", "Degree", data.degree, range(data.most_degree + 1), place=place)
    yield Choice("cost", "A mistake costs", "size", COSTS, place="more")
    place = "more" if settings["cost"] == "sides" else "hidden"
    yield Slider("ratio", "Too low costs this many times too high", 3.0, RATIOS, place=place)


def _fit_controls(settings: Settings, data: Source) -> Iterator[Control]:
    usual = ["squared", "huber"] if "given" in settings else ["squared", "huber", "pinball"]
    yield Several("losses", "Losses", usual, FITTABLE, RARE)
    yield from _tuning_controls(settings, data)
    yield Switch(
        "line",
        "Place your own line",
        False,
        place="hidden" if settings.get("yours") else "more",  # Her loss's curve looks the same.
        carry=lambda now: {"optimum": str(int(now["line"]))},
    )
    yield Switch(
        "optimum", "Show the optimum", True, place="side" if settings["line"] else "hidden"
    )
    chosen = catalogue.labels(settings["losses"])
    judge = robust_name(settings) if robust_name(settings) in chosen else settings["losses"][0]
    if settings.get("yours"):
        judge = "yours"
        chosen[judge] = Loss.label
    place = "side" if settings["line"] else "more"
    yield Choice("judge", "Score and mark points under", judge, chosen, place=place)
    yield Choice("view", "View", "auto", {"auto": "Zoomed", "full": "Full"}, place="more")
    yield from point_controls()


def source(settings: Settings) -> Source:
    if "given" in settings:
        return settings["given"]
    if settings["data"] == "linked":
        return linking.linked(*(settings[key] for key in linking.KEYS))
    if settings["data"] == "own":
        return reading.chosen(settings).source
    return built_in(settings["data"])


def robust_name(settings: Settings) -> str:
    return next((name for name in MOST_ROBUST_FIRST if name in settings["losses"]), "huber")


def robust_fit(settings: Settings) -> Fit:
    return points_of(settings).fit(catalogue.make(robust_name(settings), settings))


def points_of(settings: Settings) -> Points:
    return source(settings).points(settings["degree"], settings["edits"])


def losses_of(settings: Settings) -> dict[str, Loss]:
    losses = {name: catalogue.make(name, settings) for name in settings["losses"]}
    if settings.get("yours"):
        losses["yours"] = settings["yours"]()
    return losses


def fitted(settings: Settings) -> tuple[Points, dict[str, Fit]]:
    points = points_of(settings)
    return points, {name: points.fit(loss) for name, loss in losses_of(settings).items()}
