"""Visitors' files, held in memory only. An unguessable token is the one way to reach each."""

import secrets
import threading
import time
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from lossviz.lessons.your_data.model import Source
from lossviz.scene.text import counted
from lossviz.tables import Table, read_table

LIFETIME = 600  # Seconds without its visitor.
MAX_TOTAL = 512 * 2**20
MOST_NAMED = 20


class Reading(NamedTuple):
    """One way to read a file. An empty text leaves that to the reader, or for x, counts rows."""

    sheet: str
    x: str
    y: str
    date_order: str
    decimal: str


class Upload:
    """It remembers only its latest sheet and columns, so that its memory stays bounded."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.last_seen = name, time.monotonic()
        self.table = lru_cache(maxsize=1)(partial(_table, content))
        self.source = lru_cache(maxsize=1)(partial(_source, self.table))
        first = self.table("")
        self.sheets, self.first_sheet = first.sheets, first.sheet or ""
        # The file, its cells, and for each row its share of the fits: measured, and rounded up.
        self.size = 2**16 + len(content) + first.nbytes + 400 * first.row_count


def _table(content: bytes, sheet: str) -> Table:
    return read_table(content, sheet=sheet or None)


def _source(table: Callable[[str], Table], reading: Reading) -> Source | ValueError:
    """The points, or what stands in their way, which is remembered just the same."""
    try:
        answered = table(reading.sheet).read_with(reading.date_order, reading.decimal)
        chosen = answered.select(reading.x or None, reading.y)
        source = Source(
            chosen.x, chosen.y, chosen.rows, chosen.x_name, chosen.y_name, chosen.x_is_date
        )
    except ValueError as error:
        return error.with_traceback(None)
    if skipped := chosen.skipped.tolist():
        named = ", ".join(map(str, skipped[:MOST_NAMED])) + ", …" * (len(skipped) > MOST_NAMED)
        rows = counted(len(skipped), "row")
        source.note = f"Skipped {rows} (empty, not a number, or a total): {named}."
    return source


_uploads: dict[str, Upload] = {}
_lock = threading.Lock()


def store(name: str, content: bytes, replaces: str = "") -> str:
    """Gives the new token. If the file is refused, the upload that it would replace stays."""
    upload, token = Upload(name[:200], content), secrets.token_urlsafe(24)
    with _lock:
        others = sum(each.size for key, each in _uploads.items() if key != replaces)
        if others + upload.size > MAX_TOTAL:
            raise ValueError(
                f"The server's {MAX_TOTAL >> 20} MB for uploads is full. "
                "Try a smaller file, or again in ten minutes."
            )
        _uploads.pop(replaces, None)
        _uploads[token] = upload
    return token


def find(token: str) -> Upload | None:
    if upload := _uploads.get(token):
        upload.last_seen = time.monotonic()
    return upload


def name(token: str) -> str:
    return upload.name if (upload := find(token)) else ""


def discard(token: str) -> None:
    with _lock:
        _uploads.pop(token, None)


def discard_abandoned() -> None:
    for token, upload in list(_uploads.items()):
        if time.monotonic() - upload.last_seen > LIFETIME:
            discard(token)
