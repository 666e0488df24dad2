"""The controls that say how a file is read, and the points that come of it."""

from collections.abc import Iterator

from lossviz.lessons.your_data import uploads
from lossviz.lessons.your_data.uploads import Chosen, Upload
from lossviz.scene.controls import Choice, Control, Settings, Switch, Typed
from lossviz.scene.frame import NeedsAnswerError
from lossviz.tables import AmbiguousError
from lossviz.tables.options import CHOICES, LAST_ROW, Options
from lossviz.tables.table import Table

MENUS = {
    "separator": "Separator",
    "decimal": "Decimal mark",
    "date_order": "Date order",
    "clock": "1:25 means",
    "mixed_units": "Mixed units",
    "unnamed": "Column with no name",
    "text_row": "A row of words is",
    "summaries": "Totals and means",
}
ROWS = {"header_row": "Header row (0 for none)", "last_row": "Last row"}
SKIPS = {
    "skip_hidden": "Leave out hidden rows",
    "skip_placeholders": "Leave out −9999 and the like",
}
KEYS = ("sheet", *MENUS, *ROWS, *SKIPS, "x", "y", "agreed")
AUTOMATIC = "auto"  # Since "" is a separator.
GONE = "Your file is no longer in memory. Please upload it again."


def file_controls(settings: Settings, upload: Upload) -> Iterator[Control]:
    sheets = {name: name for name in upload.sheets}
    if sheets and not upload.first_sheet:  # A question or an error came before any was settled on.
        sheets = {"": "Automatic", **sheets}
    if len(sheets) > 1:
        yield Choice("sheet", "Sheet", upload.first_sheet, sheets, menu=True)
    for key, label in MENUS.items():
        if key != "separator" or not upload.sheets:
            choices = {AUTOMATIC: "Automatic", **CHOICES[key]}
            yield Choice(key, label, AUTOMATIC, choices, menu=True, place="reading")
    for key, label in ROWS.items():
        yield Typed(key, label, "", _check_row, place="reading")
    for key, label in SKIPS.items():
        if key != "skip_hidden" or upload.sheets:
            yield Switch(key, label, False, place="reading")
    table = upload.table(options(settings, upload))
    if isinstance(table, Table):
        columns = {name: name for name in table.plottable}
        x, y = table.suggested
        yield Choice("x", "x", x or "", {**columns, "": "(row number)"}, menu=True)
        yield Choice("y", "y", y, columns, menu=True)
        yield Switch("agreed", "Plot these columns", False, place="hidden")


def _check_row(text: str) -> None:
    if text.strip() and not (text.strip().isdecimal() and int(text) <= LAST_ROW):
        raise ValueError("type a row's number, or nothing to leave it to lossviz.")


def options(settings: Settings, upload: Upload) -> Options:
    given = {key: settings[key] for key in MENUS if settings.get(key, AUTOMATIC) != AUTOMATIC}
    given |= {key: int(settings[key]) for key in ROWS if settings[key].strip()}
    given |= {key: settings.get(key, False) for key in SKIPS}
    if settings.get("sheet", upload.first_sheet) != upload.first_sheet:
        given["sheet"] = settings["sheet"]
    if given.get("last_row", LAST_ROW) <= given.get("header_row", 0):
        given["last_row"] = given.get("header_row", 0) + 1
    return Options(**given)


def table_of(settings: Settings) -> tuple[Upload, Table]:
    upload = uploads.find(settings["upload"])
    if not upload:
        raise ValueError(GONE)
    table = upload.table(options(settings, upload))
    if isinstance(table, ValueError):
        raise _for_the_page(table)
    return upload, table


def chosen(settings: Settings) -> Chosen:
    upload, table = table_of(settings)
    x = settings["x"] or None
    y = settings["y"]
    if table.doubt and not settings["agreed"]:
        against = f"“{x}”" if x else "the row number"
        offer = {"1": f"Plot “{y}” against {against}"}
        raise NeedsAnswerError(f"{table.doubt} Choose x and y, or:", "agreed", offer)
    found = upload.chosen(table, x, y)
    if isinstance(found, ValueError):
        raise _for_the_page(found)
    upload.take_over()
    return found


def _for_the_page(error: ValueError) -> ValueError:
    """A new error each time, since one that is raised holds on to all that it passed through."""
    if not isinstance(error, AmbiguousError):
        return ValueError(str(error))
    choices = {str(value): label for value, label in error.choices.items()}
    question = f"{error.doubt} could be read in more than one way. Is it:"
    return NeedsAnswerError(question, error.option, choices)
