"""The page's controls, which depend on the data, and the data and fits that they choose."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from lossviz.fitting import Fit
from lossviz.lessons.your_data import uploads
from lossviz.lessons.your_data.model import BUILT_IN, Source, built_in
from lossviz.losses import LOSSES, Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import (
    Choice,
    Control,
    Count,
    File,
    Place,
    Settings,
    Several,
    Switch,
    Texts,
)
from lossviz.scene.edits import point_controls
from lossviz.scene.frame import NeedsAnswerError
from lossviz.scene.point_marks import residuals
from lossviz.scene.points import Points
from lossviz.tables import AmbiguousError

FITTABLE = catalogue.labels(name for name, loss in LOSSES.items() if loss.shape != "step")
ANSWERS = {
    "date_order": ("Dates", {"dmy": "Day first", "mdy": "Month first"}),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
}


def _carrying(*keys: str) -> Callable[[Settings], Texts]:
    """A change of data starts afresh, but for the losses on show and these settings."""

    def carry(settings: Settings) -> Texts:
        texts = {key: settings[key] for key in keys if key in settings}
        return {**texts, "losses": ",".join(settings.get("losses", ()))}

    return carry


def data_controls(settings: Settings) -> Iterator[Control]:
    for control in _source_controls(settings):
        same_sheet = ("x", "y", *ANSWERS)
        carry = _carrying(*same_sheet) if control.key in same_sheet else _carrying()
        yield replace(control, restarts=True, carry=carry)
    try:
        data = source(settings)
    except ValueError:
        return  # With nothing to plot there is nothing to tune, and `draw` says why.
    # Settings for an upload stay out of the link: they say something about it, and suit no other.
    for control in _fit_controls(settings, data):
        yield replace(control, private=True) if settings["data"] == "own" else control


def _source_controls(settings: Settings) -> Iterator[Control]:
    yield File("upload", "Your own data", "", name=uploads.name, private=True, kept=True)
    if upload := uploads.find(settings["upload"]):
        for control in _file_controls(settings, upload):
            yield replace(control, private=True, kept=True)
    offered = {**BUILT_IN, "own": "Yours"} if settings["upload"] else BUILT_IN
    yield Choice("data", "Data", "own" if settings["upload"] else "thermostat", offered)


def _file_controls(settings: Settings, upload: uploads.Upload) -> Iterator[Control]:
    if len(upload.sheets) > 1:
        sheets = {name: name for name in upload.sheets}
        yield Choice("sheet", "Sheet", upload.first_sheet, sheets, menu=True)
    try:
        table = upload.table(_sheet(settings, upload))
    except ValueError:
        return
    columns, (x, y) = {name: name for name in table.plottable}, table.suggested
    yield Choice("x", "x", x or "", {**columns, "": "(row number)"}, menu=True)
    yield Choice("y", "y", y, columns, menu=True)
    for key, (label, options) in ANSWERS.items():
        yield Choice(key, label, "", options, place="more")


def _fit_controls(settings: Settings, data: Source) -> Iterator[Control]:
    yield Several("losses", "Losses", ["squared", "huber", "pinball"], FITTABLE)
    yield from catalogue.sliders(settings["losses"], data.noise)
    place: Place = "side" if data.most_degree else "hidden"  # One distinct x allows only degree 0.
    yield Count("degree", "Degree", data.degree, range(data.most_degree + 1), place=place)
    chosen = catalogue.labels(settings["losses"])
    judge = robust_name(settings) if robust_name(settings) in chosen else settings["losses"][0]
    yield Choice("judge", "Score and mark points under", judge, chosen, place="more")
    yield Choice("view", "View", "auto", {"auto": "Zoomed", "full": "Full"}, place="more")
    yield Switch("line", "Place your own line", False)
    yield from point_controls()


def _sheet(settings: Settings, upload: uploads.Upload) -> str:
    return "" if settings.get("sheet") == upload.first_sheet else settings.get("sheet", "")


def source(settings: Settings) -> Source:
    if settings["data"] != "own":
        return built_in(settings["data"])
    if not (upload := uploads.find(settings["upload"])):
        raise ValueError("Your file is no longer in the server's memory. Please upload it again.")
    columns_and_answers = (settings.get(key, "") for key in ("x", "y", *ANSWERS))
    found = upload.source(uploads.Reading(_sheet(settings, upload), *columns_and_answers))
    if isinstance(found, AmbiguousError):
        question = f"Before it is plotted: in “{found.column}”, what does {found.value} mean?"
        raise NeedsAnswerError(question, found.option, found.choices)
    if isinstance(found, ValueError):
        raise ValueError(str(found))
    return found


def robust_name(settings: Settings) -> str:
    robust = [name for name in settings["losses"] if LOSSES[name].robustness]
    return max(robust, key=lambda name: LOSSES[name].robustness, default="huber")


def fitted(settings: Settings) -> tuple[Points, dict[str, Fit]]:
    points = source(settings).points(settings["degree"], settings["edits"])
    return points, {name: points.fit(catalogue.make(name, settings)) for name in settings["losses"]}


def score(points: Points, fit: Fit, judge: Loss) -> float:
    """One fit's mean loss under another's loss."""
    return float(judge.value(residuals(points, fit)).mean())
