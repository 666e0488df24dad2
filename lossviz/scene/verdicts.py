"""The judge's verdict on a run, and the standing of a fit, in the words that every page uses."""

from lossviz.fitting import Fit
from lossviz.training.judge import Status

# Of one run, and of several.
VERDICTS: dict[Status, tuple[str, str]] = {
    "converged": ("has reached its optimum", "have reached their optima"),
    "unfinished": ("is still on its way", "are still on their way"),
    "oscillating": ("keeps overshooting", "keep overshooting"),
    "jittering": ("jitters from batch to batch", "jitter from batch to batch"),
    "stranded": ("is stranded away from its optimum", "are stranded away from their optima"),
    "diverged": ("has diverged", "have diverged"),
    "overflowed": ("has stopped at an overflow", "have stopped at an overflow"),
}


def best(fit: Fit, noun: str = "") -> str:
    """Only a proved minimum is called the best. Any other is the best found."""
    return " ".join(filter(None, ["best", noun, "" if fit.is_best else "found"]))
