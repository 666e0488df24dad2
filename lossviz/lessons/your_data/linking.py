"""Points that travel in a link, which happens only when their owner asks."""

import math
import re
from contextlib import suppress
from functools import lru_cache

import numpy as np

from lossviz.checks import Floats, Indices
from lossviz.lessons.your_data.model import Source
from lossviz.scene.controls import Texts
from lossviz.scene.edits import Edits, write_edits
from lossviz.scene.points import Points
from lossviz.tables.dates import Form

MAX_POINTS = 300  # More would leave too few digits for each.
MAX_LENGTH = 7000  # Characters. Many servers refuse an address of over 8,000.
WARNING = "Whoever has the link has the data."
KEYS = ("points", "rows", "xname", "yname", "dates", "xform", "yform", "noise")
FORMS: tuple[Form, ...] = ("date", "day of the year", "time of day")


def check_size(data: Source) -> None:
    if len(data.x) > MAX_POINTS:
        raise ValueError(f"a link holds up to {MAX_POINTS} points, and you have {len(data.x):,}.")
    if len("".join(_points_and_rows(data.x, data.y, data.rows))) > MAX_LENGTH:
        raise ValueError("these points have too many digits for a link.")


def link_texts(data: Source, edits: Edits, degree: int) -> Texts:
    """A removed point is left out altogether, so those after it move up in number."""
    removed = [i for i, place in edits.items() if place is None and 0 <= i < len(data.x)]
    x, y = np.delete(data.x, removed), np.delete(data.y, removed)
    rows = np.delete(data.rows, removed)
    renumbered: Edits = {
        point - sum(gone < point for gone in removed): place
        for point, place in edits.items()
        if place is not None
    }
    if len(np.unique(x)) <= degree and max(renumbered, default=-1) >= 0:
        # The degree rests on her edits, so the link must hold the points as they now stand.
        shown = Points(x, y, 0, write_edits(renumbered))
        x, y = shown.x, shown.y
        rows = np.append(rows, 0)[np.minimum(shown.ids, len(rows))]
        renumbered = {point: place for point, place in renumbered.items() if point < 0}
    points, row_numbers = _points_and_rows(x, y, rows)
    texts = {
        "data": "linked",
        "points": points,
        "rows": row_numbers,
        "xname": data.x_name[:60],
        "yname": data.y_name[:60],
        "dates": "1" if data.dates else "",
        "xform": data.x_form or "",
        "yform": data.y_form or "",
        "noise": repr(float(data.noise)).replace("+", ""),
        "edits": write_edits(renumbered),
    }
    return {key: text for key, text in texts.items() if text}


def _points_and_rows(x: Floats, y: Floats, rows: Indices) -> tuple[str, str]:
    points = _written(x, y)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1)
    row_numbers = "_".join(f"{run[0]}-{run[-1]}" for run in runs if len(run))
    if len(points) + len(row_numbers) > MAX_LENGTH:
        points = _written(_rounded(x), _rounded(y))
    return points, row_numbers


def read_rows(text: str, points: str) -> Indices:
    """`2-4_7-9` numbers six points as their file did. With no text they count from 1."""
    count = points.count("~") + 1
    if not text:
        return np.arange(1, count + 1)
    if re.fullmatch(r"\d{1,7}-\d{1,7}(_\d{1,7}-\d{1,7})*", text):
        ends = (map(int, run.split("-")) for run in text.split("_"))
        runs = [range(first, last + 1) for first, last in ends]
        if sum(map(len, runs)) == count:
            return np.array([row for run in runs for row in run])
    raise ValueError("must give each point a row, in runs such as 2-4_7-9")


def check_noise(text: str) -> None:
    with suppress(ValueError):
        if not text or 1e-100 < float(text) < 1e100:
            return
    raise ValueError("must be a number above 0")


def _written(x: Floats, y: Floats) -> str:
    text = "~".join(f"{a!r}_{b!r}" for a, b in zip(x.tolist(), y.tolist(), strict=True))
    return re.sub(r"\.0(?=[_~]|$)|\+", "", text)  # A link needs neither .0 nor +.


def _rounded(values: Floats) -> Floats:
    """To a millionth of the range of the middle half, which no outlier can coarsen."""
    spread = np.ptp(np.quantile(values, [0.25, 0.75])) or np.abs(values).max() or 1
    return np.array([round(each, 6 - math.floor(math.log10(spread))) for each in values.tolist()])


@lru_cache(maxsize=64)
def read_points(text: str) -> Floats:
    """`1_20.5~2_21` is two points. Gives a row of x and a row of y."""
    pairs = [point.split("_") for point in text.split("~")]
    if len(pairs) > MAX_POINTS or any(len(pair) != 2 for pair in pairs):
        raise ValueError(f"must be up to {MAX_POINTS} points, each x_y, with ~ between them")
    try:
        points = np.array(pairs, float).T.copy()
    except ValueError:
        raise ValueError("each x and y must be a number") from None
    if not np.isfinite(points).all():
        raise ValueError("must be finite")
    return points


@lru_cache(maxsize=16)
def linked(
    points: str, rows: str, xname: str, yname: str, dates: bool, xform: str, yform: str, noise: str
) -> Source:
    if not points:
        raise ValueError("This link should hold points, but they are missing or cut short.")
    x, y = read_points(points)
    x_name = xname[:60] or "x"
    y_name = yname[:60] or "y"
    source = Source(
        f"{y_name} against {x_name}", x, y, read_rows(rows, points), x_name, y_name,
        dates=dates and _could_be_times(x),
        note=f"The address bar holds these points. {WARNING}",
        x_form=xform if xform in FORMS and _could_be_times(x) else None,
        y_form=yform if yform in FORMS and _could_be_times(y) else None,
    )  # fmt: skip
    if noise:  # It sets the sliders' defaults and ranges, which removing a point must not change.
        source.noise = float(noise)
    return source


def _could_be_times(seconds: Floats) -> bool:
    return bool(np.abs(seconds).max() < 6e10)  # Within about 1,900 years of 1970.
