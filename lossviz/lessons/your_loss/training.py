"""Descent from zero on the student's loss, and how it ends."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.fitting.loss_checks import overflows
from lossviz.lessons.your_loss.model import DATA, POINTS, TRUTH, Written
from lossviz.losses import Loss
from lossviz.scene.text import number
from lossviz.scene.verdicts import VERDICTS
from lossviz.training.loop import gradient_descent, in_batches
from lossviz.training.optimisers import PLAIN
from lossviz.training.problem import pose
from lossviz.training.run import Run, finished_run, record_ahead

EPOCHS = 200
PROBLEM = pose(POINTS.basis, DATA.y, rescale=True, noise=0.3)


def train(losses: Sequence[Loss], rates: Sequence[float]) -> list[Floats]:
    """Each run's weights, epoch by epoch. If only k or the rate differs, they share one loop."""
    written = [loss for loss in losses if isinstance(loss, Written)]
    is_one_formula = len(written) == len(losses) and len({each.tree for each in written}) == 1
    if not is_one_formula or len(set(zip(losses, rates, strict=True))) == 1:
        return list(map(train_alone, losses, rates, strict=True))
    together = Written(written[0].tree, np.array([[each.k] for each in written]))
    return list(_descend(together, np.array(rates)[:, None], len(rates)))


@lru_cache(maxsize=32)
def train_alone(loss: Loss, rate: float) -> Floats:
    return _descend(loss, rate, 1)[0]


def _descend(loss: Loss, rate: Floats | float, runs: int) -> Floats:
    start = np.zeros((runs, len(PROBLEM.features)))
    batches = in_batches(PROBLEM.features, PROBLEM.y)
    steps = gradient_descent(loss.gradient, batches, start, rate, PLAIN)
    return record_ahead(steps, EPOCHS).swapaxes(0, 1)


def judged(best: Fit, weights: Floats) -> Run:
    return finished_run(best, PROBLEM, weights)


def distances(weights: Floats) -> Floats:
    """From the truth, as a root mean square, after each epoch for as long as there are numbers."""
    found = np.sqrt(np.square(weights[: EPOCHS + 1] @ PROBLEM.features - TRUTH).mean(axis=-1))
    return found[np.isfinite(found)]


def ending(run: Run, distance: str) -> str:
    loss = run.optimum.loss
    if run.status == "overflowed" and run.judge.overflow is not None:
        at = np.array([run.judge.overflow])
        fault = "overflows" if overflows(loss, at * 1.00001) else "gives no number"
        return f"Training stops at epoch {run.epochs}: your formula {fault} at r = {number(at[0])}."
    if run.status == "diverged":
        return "Training diverges at this rate: it gets ever further off."
    if not loss.gradient(-POINTS.y).any():
        return "Training never moves: it starts about 72 too low, where your loss is flat."
    verdict = VERDICTS[run.status][0]
    return f"After {EPOCHS} epochs, training is {distance} from the truth, and {verdict}."
