"""A line that the visitor places herself, and what each of its misses costs."""

from typing import NamedTuple

import numpy as np

from lossviz.checks import Floats, Indices
from lossviz.fitting import Fit, fit
from lossviz.losses import Loss
from lossviz.scene.frame import Readout
from lossviz.scene.plot import Axis, Mark, Plot
from lossviz.scene.point_marks import mean_loss, without_rounding
from lossviz.scene.points import Points
from lossviz.scene.text import told_apart
from lossviz.scene.verdicts import best

ENDS = (-1, -2)
MAX_DRAWN = 300  # Misses. More would hide the points, and slow a drag.


class Line(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    def predict(self, x: Floats) -> Floats:
        slope = (self.y1 - self.y0) / (self.x1 - self.x0) if self.x1 != self.x0 else 0.0
        return self.y0 + slope * (x - self.x0)


def first_ends(x: Axis, y: Axis) -> dict[int, tuple[float, float]]:
    left, right = ENDS
    return {left: (x.share(0.2), y.share(0.5)), right: (x.share(0.8), y.share(0.5))}


def line_of(points: Points, x_axis: Axis, y_axis: Axis) -> Line:
    places: list[float] = []
    for end, (first_x, first_y) in first_ends(x_axis, y_axis).items():
        x, y = points.edits.get(end) or (None, None)
        places += [first_x if x is None else x, first_y if y is None else y]
    return Line(*places)


def mark_line(plot: Plot, points: Points, shown: Indices, loss: Loss) -> float:
    """Draws the line, with a square for each squared miss or else a stick. Gives its mean loss."""
    line = line_of(points, plot.x, plot.y)
    some = shown[:: len(shown) // MAX_DRAWN + 1]
    x = points.x[some]
    y = points.y[some]
    ends = plot.x.grid()
    kind = "squares" if loss.shape == "quadratic" else "segments"
    plot.pairs(kind, f"{loss.name} thin given", x, y, x, line.predict(x))
    plot.marks.insert(0, plot.marks.pop())  # Under the points.
    plot.add("line", "yours", ends, line.predict(ends))
    plot.marks.append(Mark("halos", "yours", line[::2], line[1::2], ids=np.array(ENDS)))
    misses = line.predict(points.x) - points.y
    return float(loss.value(without_rounding(points, misses)).mean())


def _best_line(points: Points, judge: Fit) -> Fit:
    degree = 1 if np.ptp(points.x) > 0 else 0
    return judge if points.basis.degree == degree else fit(points.x, points.y, judge.loss, degree)


def least_penalty(points: Points, judge: Fit) -> float:
    return mean_loss(points, _best_line(points, judge), judge.loss)


def beside_the_best(score: float, points: Points, judge: Fit) -> tuple[Readout, str, float]:
    line = _best_line(points, judge)
    best_score = mean_loss(points, line, judge.loss)
    texts = told_apart({"yours": score, "least": best_score})
    yours, least = texts["yours"], texts["least"]
    rival = best(line, "line")
    sentence = (
        f"Under {judge.loss.title} loss your line's average penalty is {yours}, "
        f"and the {rival} has {least}."
    )
    return Readout("Your line", yours, f"{rival} {least}", "yours"), sentence, best_score
