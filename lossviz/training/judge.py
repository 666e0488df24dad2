"""The verdict on a run of descent, from how it is moving now.

The past cannot tell a run that has arrived from one that is passing through. So every run is
trained a little beyond its last epoch, and is judged by what it does next.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit
from lossviz.fitting.sampling import subsample
from lossviz.training.problem import Problem

Status = Literal[
    "converged", "unfinished", "oscillating", "jittering", "stranded", "diverged", "overflowed"
]

STRETCH = 20  # Epochs that share one verdict. More would make it steadier, but later.
HALF = 2 * STRETCH  # A verdict compares this many epochs with as many after them.
LOOK_AHEAD = STRETCH + 2 * HALF
RUNAWAY = 1e30  # A curve this many times larger than the data has diverged: its path ends there.
FAR_GONE = 100  # So has one that stays this many times further off than it began.
WATCHED_POINTS = 200  # More would measure a wobble more finely, and slow each verdict.


class Motion(NamedTuple):
    """What the curve does over some epochs. Distances are root mean squares, at the data."""

    furthest: float  # From the optimum.
    centre: Floats  # Its average place, with the optimum at 0.
    spread: float  # Its typical distance from that centre.
    travelled: float
    wobble: float  # Its largest peak-to-peak movement, or 0 unless its steps undo each other.

    @property
    def offset(self) -> float:
        """The distance of its centre from the optimum."""
        return math.hypot(*self.centre.tolist())

    @property
    def typical(self) -> float:
        """Its typical distance from the optimum."""
        return math.hypot(self.offset, self.spread)


@dataclass(frozen=True, eq=False)
class Judge:
    """`trained[e]` holds the weights after e epochs, and goes LOOK_AHEAD beyond any verdict."""

    optimum: Fit
    problem: Problem
    trained: Floats
    in_batches: bool = False

    @cached_property
    def path(self) -> Floats:
        """The weights, up to where they run away or stop being numbers."""
        limit = RUNAWAY * (np.abs(self.problem.y).max() + np.abs(self.trained[0]).max() or 1)
        sizes = np.abs(self.problem.features).max(axis=1)
        with np.errstate(over="ignore", invalid="ignore"):
            if np.abs(self.trained[-1]).dot(sizes) <= limit:
                return self.trained
            is_sane = np.abs(self.trained).dot(sizes) <= limit
        return self.trained[: max(is_sane.argmin(), 1)]

    def verdict(self, epoch: int) -> Status:
        is_cut_short = len(self.path) < len(self.trained)
        if is_cut_short and epoch >= len(self.path) - 1:
            return "diverged" if self._has_run_away else "overflowed"
        first = epoch - epoch % STRETCH
        status = self._stretch(first)
        if status == "unfinished":
            return self._on_arrival(epoch, first + STRETCH)
        if epoch == 0 and status in ("oscillating", "jittering", "diverged"):
            return "unfinished"  # It has not yet taken a step.
        return status

    @cached_property
    def overflow(self) -> float | None:
        """The residual nearest zero at which the loss gave no number, if that ended the run."""
        r = self.path[-1].dot(self.problem.features) - self.problem.y
        with np.errstate(all="ignore"):
            failed = r[~np.isfinite(self.optimum.loss.gradient(r))]
        return float(failed[np.abs(failed).argmin()]) if len(failed) else None

    @cached_property
    def _has_run_away(self) -> bool:
        """Of a path that ends early. An overflow is not to blame if the run was already lost."""
        return self.overflow is None or self._is_far_gone(len(self.path) - 1)

    def _stretch(self, first: int) -> Status:
        if first + 2 * HALF >= len(self.path):  # It is about to run away, or to overflow.
            return "diverged" if self._has_run_away else "unfinished"
        now, later = self._motions(first)
        if self._is_restless(first):
            status: Status = "jittering" if self.in_batches else "oscillating"
            return "diverged" if self._is_growing(first) else status
        if max(now.furthest, later.furthest) <= self.problem.yardstick:
            return "converged"
        if self._is_growing(first):
            return "diverged"
        return self._at_a_standstill(now, later)

    def _on_arrival(self, epoch: int, following: int) -> Status:
        """A run that gets there in mid-stretch has the next stretch's verdict at once."""
        if following + 2 * HALF >= len(self.path):
            return "unfinished"
        reach = max(self.problem.yardstick, *(each.furthest for each in self._motions(following)))
        if lengths(self._places(epoch, following)).max() > reach:
            return "unfinished"
        status = self._stretch(following)
        return status if status in ("converged", "oscillating", "jittering") else "unfinished"

    def _is_restless(self, first: int) -> bool:
        """Whether it swings about the optimum, and comes no nearer.

        Between a clear yes and a clear no, the answer stays as it last was, so it cannot flicker.
        """
        yardstick = self.problem.yardstick
        for start in range(first, -1, -STRETCH):
            now, later = self._motions(start)
            is_near = now.furthest <= yardstick
            if later.wobble > yardstick and (is_near or _holds_its_distance(now, later)):
                return True
            is_closing_in = now.typical > 3 * later.typical and not is_near
            if later.wobble < yardstick / 2 or is_closing_in or later.offset > 8 * later.spread:
                return False
        return False

    def _is_growing(self, first: int) -> bool:
        if self.optimum.loss.capped:  # Its steps have a limit.
            return False
        if self._is_far_gone(first):
            return True
        gaps = lengths(self._places(first, first + 2 * HALF))
        peaks = gaps.reshape(-1, STRETCH).max(axis=1)
        if self.in_batches or not (peaks[1:] > 1.001 * peaks[:-1]).all():
            return False
        # A run that rolls away into another basin gets further off too, but its loss falls.
        before, after = self._mean_loss(self._places(first, first + 2 * HALF + 1)[[0, -1]])
        return bool(after > before)

    def _is_far_gone(self, first: int) -> bool:
        scale = max(float(lengths(self._places(0, 1)[0])), np.abs(self.problem.y).max())
        return bool(lengths(self._places(first, first + 2 * HALF)).max() > FAR_GONE * scale > 0)

    def _at_a_standstill(self, now: Motion, later: Motion) -> Status:
        """Away from the optimum, only a hill or a plateau on the way there makes a stop final."""
        drift = float(lengths(later.centre - now.centre))
        is_still = now.travelled + later.travelled <= self.problem.yardstick / 100
        is_circling = drift <= min(now.spread, later.spread)
        if not (is_still or is_circling):
            return "unfinished"
        shares = np.append(1 - np.geomspace(1e-3, 0.5, 10), [1, 0])
        *on_the_way, here, least = self._mean_loss(np.outer(shares, later.centre))
        if is_still and here <= least + 1e-14 * abs(least):
            return "converged"  # On another curve that shares the minimum.
        is_cut_off = not self.optimum.loss.convex and max(on_the_way) >= here
        return "stranded" if is_cut_off else "unfinished"

    def _motions(self, first: int) -> tuple[Motion, Motion]:
        return self._motion(first), self._motion(first + HALF)

    def _motion(self, first: int) -> Motion:
        if first not in self._measured:
            places = self._places(first, first + HALF + 1)
            centre = places[1:].sum(axis=0) / HALF
            travelled = float(lengths(places[1:] - places[:-1]).sum())
            turns_back = travelled > 3 * math.dist(places[-1].tolist(), places[0].tolist())
            curves = places.dot(self._watched) if turns_back else np.zeros((1, 1))
            self._measured[first] = Motion(
                furthest=float(lengths(places).max()),
                centre=centre,
                spread=math.hypot(*(places - centre).ravel().tolist()) / len(places) ** 0.5,
                travelled=travelled,
                wobble=float((curves.max(axis=0) - curves.min(axis=0)).max()),
            )
        return self._measured[first]

    @cached_property
    def _measured(self) -> dict[int, Motion]:
        return {}

    def _places(self, first: int, end: int) -> Floats:
        """Each curve less the optimum, in coordinates whose length is its RMS at the data."""
        features, optimum = self._coordinates
        return self.path[first:end].dot(features) - optimum

    @property
    def _axes(self) -> Floats:
        return self.optimum.basis.whitened

    @cached_property
    def _coordinates(self) -> tuple[Floats, Floats]:
        projection = self._axes.T / len(self.problem.y)
        optimum = self.problem.y + self.optimum.residuals
        return self.problem.features @ projection, optimum @ projection

    @cached_property
    def _watched(self) -> Floats:
        """A polynomial swings most at its ends, so those are always among the points watched."""
        x = self.optimum.basis.x
        return self._axes[:, [x.argmin(), x.argmax(), *subsample(len(x), WATCHED_POINTS)]]

    def _mean_loss(self, places: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.optimum.loss.value(self.optimum.residuals + places @ self._axes).mean(-1)


def _holds_its_distance(now: Motion, later: Motion) -> bool:
    """A swing that is dying away is on its way, and so is a zigzag along a valley."""
    if now.typical > 1.25 * later.typical:
        return False
    is_crawling = later.offset < 0.99 * now.offset
    return later.offset <= (1 if is_crawling else 2.5) * later.spread


def lengths(places: Floats) -> Floats:
    return np.sqrt(np.vecdot(places, places))
