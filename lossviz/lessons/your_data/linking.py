"""Points that travel in a link, which happens only when their owner asks."""

import math
from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.lessons.your_data.model import Source
from lossviz.scene.controls import Texts

MOST_POINTS = 300
LONGEST = 7000  # Characters. Many servers refuse an address of over 8,000.
WARNING = "Whoever has the link has the data."


def link_texts(data: Source) -> Texts:
    if len(data.x) > MOST_POINTS:
        raise ValueError(f"a link holds up to {MOST_POINTS} points, and you have {len(data.x):,}.")
    points = _written(data.x, data.y)
    if len(points) > LONGEST:
        points = _written(_rounded(data.x), _rounded(data.y))
    if len(points) > LONGEST:
        raise ValueError("these points have too many digits for a link.")
    names = {"xname": data.x_name[:60], "yname": data.y_name[:60]}
    return {"data": "linked", "points": points, **names, "dates": str(int(data.dates))}


def _written(x: Floats, y: Floats) -> str:
    texts = (f"{a!r}_{b!r}~" for a, b in zip(x.tolist(), y.tolist(), strict=True))
    return "".join(texts).replace(".0_", "_").replace(".0~", "~").replace("+", "")[:-1]


def _rounded(values: Floats) -> Floats:
    """To a millionth of the range of the middle half, which no outlier can coarsen."""
    spread = np.ptp(np.quantile(values, [0.25, 0.75])) or np.abs(values).max() or 1
    return np.array([round(each, 6 - math.floor(math.log10(spread))) for each in values.tolist()])


@lru_cache(maxsize=64)
def read_points(text: str) -> Floats:
    """`1_20.5~2_21` is two points. Gives a row of x and a row of y."""
    pairs = [point.split("_") for point in text.split("~")]
    if len(pairs) > MOST_POINTS or any(len(pair) != 2 for pair in pairs):
        raise ValueError(f"must be up to {MOST_POINTS} points, each x_y, with ~ between them")
    points = np.array(pairs, float).T.copy()
    if not np.isfinite(points).all():
        raise ValueError("must be finite")
    return points


@lru_cache(maxsize=16)
def linked(points: str, x_name: str, y_name: str, dates: bool) -> Source:
    if not points:
        raise ValueError("This link should hold points, but they are missing or cut short.")
    x, y = read_points(points)
    dates = dates and bool(np.abs(x).max() < 6e10)
    source = Source("Linked data", x, y, np.arange(1, len(x) + 1), x_name[:60], y_name[:60], dates)
    source.note = f"The address bar now holds these {len(x)} points. {WARNING}"
    return source
