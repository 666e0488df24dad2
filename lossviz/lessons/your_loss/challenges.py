"""Things to achieve with a loss of one's own. Each is marked by what the loss does."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lossviz.lessons.lesson import Facts
from lossviz.losses import Huber, Loss
from lossviz.scene.text import number

NEAR = 0.3  # The noise's standard deviation.
# Out to the misses of an untrained model, and clear of the round numbers at which kinks lie.
RESIDUALS = np.concatenate([np.arange(-75, -5), np.arange(-5, 5, 0.05), np.arange(5, 75)]) + 0.013


class Challenge(NamedTuple):
    label: str
    task: str
    mark: Callable[[Facts], tuple[bool, str]]  # Whether it is met, and how things stand.


def measure(loss: Loss) -> Facts:
    """What the challenges need to know of the loss itself."""
    with np.errstate(all="ignore"):
        values, pulls = loss.value(RESIDUALS) - loss.value(np.zeros(1)), loss.gradient(RESIDUALS)
        gaps = np.maximum(
            np.abs(pulls - Huber().gradient(RESIDUALS)),
            np.abs(values - Huber().value(RESIDUALS)) / (1 + np.abs(RESIDUALS)),
        )
    gaps = np.fmin(gaps, np.inf)
    nearest_first = np.abs(RESIDUALS).argsort()
    wrong = RESIDUALS[nearest_first][gaps[nearest_first] > 0.06]
    return {
        "unlike_huber_at": wrong[0] if len(wrong) else None,
        "strongest": float(np.fmin(np.abs(pulls), np.inf).max()),
    }


def _spikes(facts: Facts) -> tuple[bool, str]:
    return facts["distance"] < NEAR, f"Yours is {number(facts['distance'])} from it."


def _ninety(facts: Facts) -> tuple[bool, str]:
    aside = " Here that is rightly far from the truth: it reaches for the spikes."
    is_met = 0.87 <= facts["below"] <= 0.97
    return is_met, f"{facts['below']:.0%} are.{aside * (is_met and facts['distance'] > 3)}"


def _huber(facts: Facts) -> tuple[bool, str]:
    at = facts["unlike_huber_at"]
    return (
        at is None,
        "They match." if at is None else f"They part near r = {number(round(at, 1))}.",
    )


def _dqn(facts: Facts) -> tuple[bool, str]:
    if not facts["first_pull"]:
        return (
            False,
            "Training starts about 72 too low, and there your loss is flat: no pull at all.",
        )
    is_capped, arrives = facts["strongest"] < 1.01, facts["trained"] < 1
    return is_capped and arrives, (
        f"The pull is {'at most 1' if is_capped else 'above 1 somewhere'}, "
        f"and training {'arrives' if arrives else 'does not arrive'}."
    )


CHALLENGES = {
    "spikes": Challenge(
        "Ignore the spikes", f"Bring your fit within {NEAR} of the truth.", _spikes
    ),
    "ninety": Challenge(
        "90% under the curve", "Have about 90% of the points on or under your fit.", _ninety
    ),
    "huber": Challenge("Rebuild Huber", "Match Huber's penalty and gradient, for δ = 1.", _huber),
    "dqn": Challenge("Make it learn", "Keep every pull within ±1, and still learn.", _dqn),
}
