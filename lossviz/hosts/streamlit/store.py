"""How much of the server's memory an upload may take, and for how long."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lossviz.lessons.your_data import uploads
from lossviz.lessons.your_data.uploads import Upload
from lossviz.scene.stream import Request

MEGABYTE = 2**20
TOTAL = 256 * MEGABYTE
FOR_LARGE_FILES = 192 * MEGABYTE  # The rest is kept for files of up to a megabyte.
SHARE = 48 * MEGABYTE  # For one visitor: the largest file, the one that replaces it, and more.
LEAST_SIZE = 2**14  # Counted for each file, so that their number has a limit too.
LIFETIME = 3600  # Seconds without its visitor,
SAFE_TIME = 900  # or only this many if its room is needed.


@dataclass
class Lease:
    visitor: str
    size: int
    last_seen: float
    is_arriving: bool = True


_leases: dict[str, Lease] = {}


@contextmanager
def room_for(visitor: str, size: int) -> Iterator[str]:
    """Holds room while a file arrives, and gives its token. Raises ValueError if there is none."""
    size = max(size, LEAST_SIZE)
    discard_abandoned()
    if _refusal(visitor, size):
        discard_abandoned(SAFE_TIME)
    refusal = _refusal(visitor, size)
    if refusal:
        raise ValueError(refusal)
    token = uploads.new_token()
    lease = _leases[token] = Lease(visitor, size, time.monotonic())
    try:
        yield token
    finally:
        lease.is_arriving = False


def _refusal(visitor: str, size: int) -> str:
    hers = sum(lease.size for lease in _leases.values() if lease.visitor == visitor)
    if hers + size > SHARE:
        return (
            f"Your files, in all your tabs, may take {SHARE // MEGABYTE} MB of this server. "
            f"Clear one, or try a smaller one. A closed tab's goes in {SAFE_TIME // 60} minutes."
        )
    room = FOR_LARGE_FILES if size > MEGABYTE else TOTAL
    if sum(lease.size for lease in _leases.values()) + size > room:
        return "The server's room for uploads is full. Try a smaller file, or try again later."
    return ""


def named_in(requests: Iterable[Request]) -> dict[str, Upload]:
    """The uploads whose tokens stand anywhere in these requests, and those that they replace."""
    tokens = {token for each in requests for token in re.findall(uploads.TOKEN, each.key)}
    found = {}
    while tokens:
        token = tokens.pop()
        upload = uploads.find(token)
        if upload and token not in found:
            found[token] = upload
            tokens.add(upload.previous)
    return found


def keep_alive(tokens: Iterable[str]) -> None:
    for token in tokens:
        if token in _leases:
            _leases[token].last_seen = time.monotonic()


def discard_abandoned(patience: float = LIFETIME) -> None:
    for token, lease in list(_leases.items()):
        is_over = not uploads.find(token) or time.monotonic() - lease.last_seen > patience
        if is_over and not lease.is_arriving:
            uploads.withdraw(token)
            del _leases[token]
