"""Things to achieve with a loss of one's own. Each is marked by what the loss does.

A loss can be tuned to pass on one set of readings by luck, so a fit is also tried on others.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.lessons.your_loss.model import KNOTS, Sketched
from lossviz.losses import Huber, Loss
from lossviz.scene.points import Points
from lossviz.scene.steps import Facts
from lossviz.scene.stops import significant
from lossviz.scene.text import number
from lossviz.training.run import rms

NEAR = 0.3  # The noise's standard deviation.
ARRIVED = 1  # From the truth. Steps of a fixed size cannot settle as near as a fit does.
ABOUT_NINETY = (0.85, 0.97)  # Wider above, since the points that a fit passes through count too.
# How far a gradient may be from Huber's. A formula can be exact, and a hand cannot.
TYPED_SLACK = 0.06
DRAGGED_SLACK = 0.25

# From far inside the noise to far beyond any miss, and clear of the round numbers where kinks lie.
SIZES = np.geomspace(1.013e-4, 1.013e6, 801)
RESIDUALS = np.concatenate([-SIZES[::-1], SIZES])
MIDDLES = (RESIDUALS[:-1] + RESIDUALS[1:]) / 2

CALM = datasets.thermostat(spikes=0)
CALM_POINTS = Points(CALM.x, CALM.y, degree=3)
# A quantile follows the noise, whatever its size. A shifted centre can suit only one size.
BELL = datasets.normal_quantiles(100)
NOISY_POINTS = {size: Points(np.arange(100.0), size * BELL, degree=0) for size in (2, 10)}


class Challenge(NamedTuple):
    label: str
    task: str
    mark: Callable[[Facts], tuple[bool, str]]  # Whether it is met, and how things stand.


def _strongest(loss: Loss) -> float:
    """The largest pull, where the formula does not overflow. A jump counts as a steep slope."""
    with np.errstate(all="ignore"):
        slopes = np.abs(_slopes(loss))
    return float(slopes[np.isfinite(slopes)].max(initial=0))


def _slopes(loss: Loss) -> Floats:
    """Over each step between two of RESIDUALS: the average slope, and that in the middle."""
    return np.array([np.diff(loss.value(RESIDUALS)) / np.diff(RESIDUALS), loss.gradient(MIDDLES)])


def _spikes(facts: Facts) -> tuple[bool, str]:
    standing = f"Yours is {number(facts['distance'])} from it"
    if not facts["distance"] < NEAR:
        return False, f"{standing}."
    try:
        curve = CALM_POINTS.fit(facts["loss"]).predict(CALM.x)
    except ValueError as error:
        return False, f"{standing}. Without the spikes there is no fit, because {error}."
    distance = rms(curve - CALM.truth(CALM.x))
    return distance < NEAR, f"{standing}, and {number(distance)} without them."


def _ninety(facts: Facts) -> tuple[bool, str]:
    low, high = ABOUT_NINETY
    standing = f"{facts['below']:.0%} are"
    if not low <= facts["below"] <= high:
        return False, f"{standing}."
    for size, points in NOISY_POINTS.items():
        other = f"on plain noise of standard deviation {size}"
        try:
            below = float(np.mean(points.fit(facts["loss"]).residuals > -1e-4))
        except ValueError as error:
            return False, f"{standing} here, but {other} there is no fit, because {error}."
        if not low <= below <= high:
            return False, f"{standing} here, but {other} it is {below:.0%}."
    return True, f"{standing} here, and {below:.0%} on plain noise."


def _huber(facts: Facts) -> tuple[bool, str]:
    loss = facts["loss"]
    with np.errstate(all="ignore"):
        at_zero = loss.value(np.zeros(1)).item()
        if isinstance(loss, Sketched):  # Both are straight between the rings.
            places = KNOTS
            gaps = np.abs(loss.gradient(KNOTS) - Huber().gradient(KNOTS))
            slack = DRAGGED_SLACK
        else:
            places = MIDDLES
            gaps = np.abs(_slopes(loss) - _slopes(Huber())).max(axis=0)
            slack = TYPED_SLACK
    apart = places[~(gaps <= slack)]
    if len(apart):
        nearest = apart[np.abs(apart).argmin()]
        return False, f"They part near r = {number(round(nearest, 1))}."
    if not abs(at_zero) <= slack:
        return False, f"The gradients agree, but at r = 0 your penalty is {number(at_zero)}, not 0."
    gap = round(max(float(gaps.max()), abs(at_zero)), 2)
    return True, f"Your gradient is within {number(gap)} of Huber's." if gap else "They match."


def _dqn(facts: Facts) -> tuple[bool, str]:
    if not facts["first_pull"]:
        return (
            False,
            "Training starts about 72 too low, and there your loss is flat: no pull at all.",
        )
    strongest = significant(_strongest(facts["loss"]), 3)  # As the sentence shows it.
    pull = number(strongest) if strongest <= 100 else "over 100"
    arrives = facts["trained"] < ARRIVED
    training = f"ends {number(facts['trained'])} from the truth" if arrives else "does not arrive"
    standing = f"The strongest pull found is {pull}, and training {training}"
    is_met = strongest <= 1 and arrives
    if is_met and not facts["distance"] < ARRIVED:  # It was only passing through.
        return False, f"{standing}, but the best curve found is {number(facts['distance'])} away."
    return is_met, f"{standing}."


CHALLENGES = {
    "spikes": Challenge(
        "Ignore the spikes",
        f"Bring your fit within {NEAR} of the truth, with the spikes or without.",
        _spikes,
    ),
    "ninety": Challenge(
        "90% under the curve",
        "Have about 90% of the points on or under your fit, whatever the noise.",
        _ninety,
    ),
    "huber": Challenge("Rebuild Huber", "Match Huber's penalty and gradient, for δ = 1.", _huber),
    "dqn": Challenge(
        "Make it learn", f"Keep every pull within ±1, and end within {ARRIVED} of the truth.", _dqn
    ),
}
