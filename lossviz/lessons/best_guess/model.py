"""The readings, the axis that they lie on, and each loss's best guess."""

import re
from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.datasets import normal_quantiles
from lossviz.fitting import Fit, fit
from lossviz.losses import Loss
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings
from lossviz.scene.plot import Axis
from lossviz.scene.points import Points
from lossviz.scene.stops import significant

FIVE = "72 71 73 1000 72"
MOST_READINGS = 50
NORMAL = normal_quantiles(25)
RANGES = {"wide": (0, 330), "close": (69, 76), "skewed": (30, 115)}


@lru_cache(maxsize=16)
def read_readings(text: str) -> Floats:
    """Numbers with spaces between them. A comma or semicolon may come before a space."""
    words = re.split(r"[,;]?\s+|;", text.replace("−", "-").strip(" ,;"))
    if len(words) == 1 and text.count(",") > 1 and not re.search(r",\d{3}\b", text):
        words = words[0].split(",")
    if len(words) > MOST_READINGS:  # First, since a very long text arrives cut off in mid-number.
        raise ValueError(f"there may be at most {MOST_READINGS} readings.")
    for word in words:
        if "," in word:
            raise ValueError(f"“{word}” could be one number or several: write 72.5, or 72, 5.")
        if not re.fullmatch(r"[-+]?(\d{1,9}\.?\d*|\.\d+)", word):
            raise ValueError(f"“{word:.20}” is not a plain number below a billion.")
    return np.array(words, dtype=float)


def unedited(settings: Settings) -> Floats:
    if settings["data"] == "readings":
        return read_readings(settings["readings"])
    skew = settings["skew"]  # Evenly spaced quantiles of a log-normal, with median 50.
    return 50 + 9 * (np.expm1(skew * NORMAL) / skew if skew else NORMAL)


def readings(settings: Settings) -> Points:
    """The readings are the points' x. Raises ValueError if all have been removed."""
    return _points(tuple(unedited(settings).tolist()), settings["edits"])


@lru_cache(maxsize=64)
def _points(values: tuple[float, ...], edits: str) -> Points:
    try:
        return Points(np.array(values), np.zeros(len(values)), 0, edits)
    except ValueError:
        raise ValueError("there are no readings left") from None


def value_axis(settings: Settings) -> Axis:
    """Typed readings set it, and dragged ones do not, so that it holds still under the hand."""
    if settings.get("readings", FIVE) == FIVE:
        return Axis("", *RANGES[settings.get("view", "skewed")])
    y = unedited(settings)
    low, high = np.quantile(y, [0, 1] if settings["view"] == "wide" else [0.25, 0.75]).tolist()
    room = max((0.15 if settings["view"] == "wide" else 1.5) * (high - low), 1e-3 * abs(high)) or 1
    return Axis("", significant(low - room), significant(high + room))


def best_fits(settings: Settings) -> dict[str, Fit]:
    points = readings(settings)
    names = [*catalogue.FEATURED, settings["loss"]]
    return {name: _best(points, catalogue.make(name, settings)) for name in names}


def best_guesses(settings: Settings) -> dict[str, float]:
    """The mean of 0.1, 0.2 and −0.3 is 0, and not what rounding leaves of it."""
    rounding = 1e-14 * np.abs(readings(settings).x).max()
    guesses = {name: each.level + each.weights.item() for name, each in best_fits(settings).items()}
    return {name: guess if abs(guess) > rounding else 0.0 for name, guess in guesses.items()}


@lru_cache(maxsize=256)
def _best(points: Points, loss: Loss) -> Fit:
    return fit(points.y, points.x, loss, degree=0)


@lru_cache(maxsize=16)
def rival(points: Points, best: Fit) -> float | None:
    """A guess in another valley that is just as good. A loss that is not convex may have one."""
    if best.loss.convex:
        return None
    y = points.x
    guess = float(best.predict(0))
    mirrored = y.min() + y.max() - guess
    others = np.unique(np.append(np.add.outer(y, y) / 2, mirrored))
    ceiling = best.objective * (1 + 1e-12)
    for other in others[best.loss.value(others[:, None] - y).mean(axis=1) <= ceiling].tolist():
        on_the_way = np.linspace(guess, other, 9)[:, None]
        if best.loss.value(on_the_way - y).mean(axis=1).max() > ceiling:
            return other
    return None


def digits(settings: Settings) -> int:
    """As many as the longest reading was typed with, and at least 4."""
    typed = unedited(settings).tolist() if settings["data"] == "readings" else []
    counts = (len(f"{abs(each):.11e}".partition("e")[0].rstrip("0")) - 1 for each in typed)
    return max([4, *counts])


def pulls(loss: Loss, r: Floats) -> Floats:
    """Upwards is positive. At a kink any slope between its sides will do: take the steadiest."""
    gradients = loss.gradient(r)
    tied = r == 0
    slack = -gradients.sum() / max(int(tied.sum()), 1)
    sides = loss.gradient(np.array([-1e-300, 1e-300])).round(12)
    return -np.where(tied, slack.clip(*sides), gradients)
