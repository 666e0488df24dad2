"""Visitors' files, held in memory only. An unguessable token is the one way to reach each."""

import secrets
import threading
import time
from dataclasses import asdict
from typing import NamedTuple

from lossviz.lessons.your_data.model import Source, from_selection
from lossviz.tables import AmbiguousError, read_table
from lossviz.tables.options import Options
from lossviz.tables.reading import SheetError, sheet_names
from lossviz.tables.table import Selection, Table

LIFETIME = 3600  # Seconds without its visitor,
SAFE_TIME = 900  # or only this many if its room is needed.
MAX_TOTAL = 512 * 2**20
LARGE = 5 * 2**20


class Chosen(NamedTuple):
    selection: Selection
    source: Source


class Upload:
    """It remembers only its latest reading, so that its memory stays bounded.

    What stands in the way of a reading is remembered just the same, and given in its place.
    """

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content, self.last_seen = name, content, time.monotonic()
        self.size = 0
        self.previous = ""  # The token of the file that it replaces, once it has been plotted.
        self._table: tuple[Options | None, Table | ValueError] = None, ValueError()
        self._chosen: tuple[object, Chosen | ValueError] = None, ValueError()
        first = self.table(Options())
        if isinstance(first, Table):
            self.sheets, self.first_sheet = first.sheets, first.sheet or ""
        elif isinstance(first, AmbiguousError | SheetError):
            self.sheets = sheet_names(content)
            self.first_sheet = ""
        else:
            raise first
        self.resize(self.size or 2**16 + len(content))

    def table(self, options: Options) -> Table | ValueError:
        if (latest := self._table)[0] != options:
            try:
                table = read_table(self.content, **asdict(options))
                # The file, its cells, and each row's share of the fits: measured, and rounded up.
                cells = sum(map(len, table.grid.lines.values()))
                self.resize(2**19 + len(self.content) + 2 * cells + 600 * len(table.grid.lines))
                latest = self._table = options, table
            except ValueError as error:
                latest = self._table = options, error.with_traceback(None)
        return latest[1]

    def chosen(self, table: Table, x: str | None, y: str) -> Chosen | ValueError:
        if (latest := self._chosen)[0] != (key := (table.options, x, y)):
            try:
                selection = table.select(x, y)
                latest = self._chosen = key, Chosen(selection, from_selection(self.name, selection))
            except ValueError as error:
                latest = self._chosen = key, error.with_traceback(None)
        return latest[1]

    def resize(self, size: int) -> None:
        with _lock:
            if _held(besides=self) + size > MAX_TOTAL:
                discard_abandoned(SAFE_TIME)
            if _held(besides=self) + size > MAX_TOTAL:
                raise ValueError(
                    f"The server's {MAX_TOTAL >> 20} MB for uploads is full. "
                    "Clear your present file, try a smaller one, or try again later."
                )
            self.size = size

    def take_over(self) -> None:
        """Now that it is on show, the file before it is no longer needed."""
        _uploads.pop(self.previous, None)
        self.previous = ""


_uploads: dict[str, Upload] = {}
_lock = threading.RLock()


def _held(besides: Upload) -> int:
    return sum(each.size for each in list(_uploads.values()) if each is not besides)


def store(name: str, content: bytes, replaces: str = "", token: str = "") -> str:
    """Gives the new token. The file that it replaces stays until this one can be plotted."""
    upload, token = Upload(name[:200], content), token or secrets.token_urlsafe(24)
    with _lock:
        upload.resize(upload.size)  # Another may have come while this one was being read.
        _uploads[token] = upload
    old = _uploads.get(replaces)
    upload.previous = withdraw(replaces) if old and old.previous in _uploads else replaces
    return token


def refusal(name: str, error: ValueError) -> str:
    return f"{name}: {error} The plot still shows the previous data."


def withdraw(token: str) -> str:
    """Discards a file. If it was never plotted, this gives the token of the one before."""
    upload = _uploads.pop(token, None)
    return upload.previous if upload and upload.previous in _uploads else ""


def find(token: str) -> Upload | None:
    if upload := _uploads.get(token):
        upload.last_seen = time.monotonic()
        find(upload.previous)
    return upload


def held_tokens() -> dict[str, str]:
    """Each file's token, with that of the file before it. Only for a host with one visitor."""
    return {token: upload.previous for token, upload in _uploads.items()}


def name(token: str) -> str:
    return upload.name if (upload := find(token)) else "(no longer in memory)"


def is_large(token: str) -> bool:
    return bool((upload := find(token)) and upload.size > LARGE)


def discard_abandoned(patience: float = LIFETIME) -> None:
    for token, upload in list(_uploads.items()):
        if time.monotonic() - upload.last_seen > patience:
            _uploads.pop(token, None)
