"""Each decision that the reader makes, and that its caller may make instead."""

from dataclasses import dataclass

from lossviz.checks import whole

SEPARATORS = {
    "\t": "Tab",
    ";": "Semicolon",
    "|": "Bar",
    ",": "Comma",
    " ": "Spaces",
    ", ": "Commas and spaces",
    "": "None",
}
SPACED = (" ", ", ")
CHOICES = {
    "separator": SEPARATORS,
    "decimal": {".": "Point", ",": "Comma"},
    "date_order": {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    "clock": {"h:mm": "Hours and minutes", "m:ss": "Minutes and seconds"},
    "mixed_units": {"convert": "Multiply out", "ignore": "Ignore", "skip": "Keep the commonest"},
    "unnamed": {"first": "First", "last": "Last"},
    "text_row": {"note": "A note", "table": "Another table"},
    "summaries": {"skip": "Leave out", "keep": "Keep"},
}
LAST_ROW = 1 << 20  # Of a spreadsheet.


@dataclass(frozen=True, kw_only=True)
class Options:
    """None leaves a decision to the reader. Rows count from 1, as a spreadsheet shows them."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    clock: str | None = None  # What 1:25 means.
    mixed_units: str | None = None
    header_row: int | None = None  # 0 means that there is none.
    last_row: int | None = None
    unnamed: str | None = None  # Which column it is, if the header is short of names.
    text_row: str | None = None  # What a row of words among the data is.
    summaries: str | None = None  # Rows that are labelled Total, Mean and the like.
    skip_hidden: bool = False
    skip_placeholders: bool = False

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            if value not in (None, *choices):
                raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")
        if self.header_row is not None:
            whole("header_row", self.header_row, 0, LAST_ROW)
        if self.last_row is not None:
            whole("last_row", self.last_row, (self.header_row or 0) + 1, LAST_ROW)
