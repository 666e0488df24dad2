"""Visitors' files, held in memory only. An unguessable token is the one way to reach each."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import NamedTuple

from lossviz.lessons.your_data.model import Source, from_selection
from lossviz.tables import AmbiguousError, read_table
from lossviz.tables.options import Options
from lossviz.tables.reading import SheetError, sheet_names
from lossviz.tables.table import Selection, Table

TOKEN = r"file-[0-9a-f]{36}"


class Chosen(NamedTuple):
    selection: Selection
    source: Source


class Upload:
    """It remembers only its latest reading, so that its memory stays bounded.

    What stands in the way of a reading is remembered just the same, and given in its place.
    """

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name[:200]
        self.content = content
        self.size = len(content)  # In bytes, with all that is computed from it.
        self.previous = ""  # The token of the file that it replaces, until it has been plotted.
        self.sheets: tuple[str, ...] = ()
        self.first_sheet = ""
        self._table: tuple[Options | None, Table | ValueError] = None, ValueError()
        self._chosen: tuple[object, Chosen | ValueError] = None, ValueError()

    def check(self) -> None:
        """Reads it for the first time. Raises ValueError if no option can make it a table."""
        first = self.table(Options())
        if isinstance(first, Table):
            self.sheets = first.sheets
            self.first_sheet = first.sheet or ""
        elif isinstance(first, AmbiguousError | SheetError):
            self.sheets = sheet_names(self.content)
        else:
            raise first

    def table(self, options: Options) -> Table | ValueError:
        latest_options, table = self._table
        if options != latest_options:
            try:
                table = read_table(self.content, **asdict(options))
                # The file, its cells, and each row's share of the fits: measured, and rounded up.
                cells = sum(map(len, table.grid.lines.values()))
                self.size = 2**19 + len(self.content) + 2 * cells + 600 * len(table.grid.lines)
            except ValueError as error:
                table = error.with_traceback(None)
            self._table = options, table
        return table

    def chosen(self, table: Table, x: str | None, y: str) -> Chosen | ValueError:
        key = table.options, x, y
        latest_key, chosen = self._chosen
        if key != latest_key:
            try:
                selection = table.select(x, y)
                chosen = Chosen(selection, from_selection(self.name, selection))
            except ValueError as error:
                chosen = error.with_traceback(None)
            self._chosen = key, chosen
        return chosen

    def take_over(self) -> None:
        """Now that it is on show, the file before it is no longer needed."""
        _uploads.pop(self.previous, None)
        self.previous = ""


_uploads: dict[str, Upload] = {}


def new_token() -> str:
    return f"file-{secrets.token_hex(18)}"


def store(name: str, content: bytes, replaces: str = "", token: str = "") -> str:
    """Reads a file and keeps it, or raises ValueError. Gives its token."""
    token = token or new_token()
    upload = Upload(name, content)
    upload.check()
    keep(token, upload, replaces)
    return token


def keep(token: str, upload: Upload, replaces: str) -> None:
    """The file that it replaces stays until this one can be plotted."""
    _uploads[token] = upload
    old = _uploads.get(replaces)
    upload.previous = withdraw(replaces) if old and old.previous in _uploads else replaces


@contextmanager
def only(uploads: dict[str, Upload]) -> Iterator[None]:
    """For a while, these are all the uploads that there are."""
    others = dict(_uploads)
    _uploads.clear()
    _uploads.update(uploads)
    try:
        yield
    finally:
        _uploads.clear()
        _uploads.update(others)


def refusal(name: str, error: ValueError) -> str:
    return f"{name}: {error} The plot still shows the previous data."


def withdraw(token: str) -> str:
    """Discards a file. If it was never plotted, this gives the token of the one before."""
    upload = _uploads.pop(token, None)
    return upload.previous if upload and upload.previous in _uploads else ""


def find(token: str) -> Upload | None:
    return _uploads.get(token)


def held_tokens() -> dict[str, str]:
    """Each file's token, with that of the file before it. Only for a host with one visitor."""
    return {token: upload.previous for token, upload in _uploads.items()}


def name(token: str) -> str:
    upload = find(token)
    return upload.name if upload else "(no longer in memory)"
