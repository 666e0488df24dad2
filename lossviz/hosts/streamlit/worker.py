"""What runs in a worker process, which imports nothing of the server.

The server holds each upload's bytes, so stopping a worker loses nothing. A worker borrows a copy
for a job, and keeps it a while, since reading a large file takes seconds.
"""

import pickle
import sys
import threading
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import psutil
from cachetools import TTLCache
from threadpoolctl import threadpool_limits

from lossviz.lessons import SCENES
from lossviz.lessons.your_data import uploads
from lossviz.lessons.your_data.uploads import Upload
from lossviz.scene.stream import Request, changes, compact, render

COPIES_BYTES = 384 * 2**20  # With all that is computed from them. The largest file just fits.
COPIES_SECONDS = 600

_copies: TTLCache[str, Upload] = TTLCache(
    COPIES_BYTES, COPIES_SECONDS, getsizeof=lambda copy: min(copy.size, COPIES_BYTES)
)
_copies_lock = threading.Lock()


class Loan(NamedTuple):
    """An upload that a job may use. Its content is sent only to a worker that lacks it."""

    token: str
    name: str
    previous: str
    content: bytes | None


class Outcome(NamedTuple):
    result: Any
    seconds: float  # Of the processor's time, so that a busy machine does not count.
    plotted: list[str]  # The tokens of uploads that have taken over from the ones before.


class Drawn(NamedTuple):
    pickled: bytes  # As bytes, a frame is small, and its size is known to the cache.
    patch: str | None = None  # From the frame before it in the same list, if that is known.


class LacksCopyError(Exception):
    """The job must be sent again, with the content of its uploads."""


def prepare(in_background: bool) -> None:
    threadpool_limits(1)  # Our matrices are thin, so more threads would only spin.
    if in_background and sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    elif in_background:
        psutil.Process().nice(max(psutil.Process().nice(), 15))
    threading.Thread(target=_forget_old_copies, daemon=True).start()


def _forget_old_copies() -> None:
    while True:
        time.sleep(10)
        with _copies_lock:
            _copies.expire()


def work(loans: Sequence[Loan], job: Callable[..., Any], *arguments: Any) -> Outcome:
    """Runs the job, which can find the uploads that are lent to it and no others."""
    began = time.process_time()
    try:
        with _copies_lock:
            borrowed = {loan.token: _copy_of(loan) for loan in loans}
            with uploads.only(borrowed):
                result = job(*arguments)
            _copies.update(borrowed)  # They are measured anew, now that they have been read.
    except ValueError as error:  # One of a class of ours might not survive the way back.
        raise ValueError(str(error)) from None
    plotted = [loan.token for loan in loans if loan.previous != borrowed[loan.token].previous]
    return Outcome(result, time.process_time() - began, plotted)


def _copy_of(loan: Loan) -> Upload:
    copy = _copies.get(loan.token)
    if copy is None:
        if loan.content is None:
            raise LacksCopyError
        copy = Upload(loan.name, loan.content)
        copy.check()
    copy.previous = loan.previous
    return copy


def borrow() -> None:
    """A job that does nothing: to borrow a file is to read it, or to raise ValueError."""


def draw(scene: str, requests: Sequence[Request]) -> list[Drawn]:
    """The patches are made here, since the server's one thread has a whole class to serve."""
    frames = render(SCENES[scene], requests)
    patches = [None, *(compact(changes(*pair)) for pair in pairwise(frames))]
    return [Drawn(pickle.dumps(each), patch) for each, patch in zip(frames, patches, strict=True)]
