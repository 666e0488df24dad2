"""Data for the your-data page: built in, or uploaded by one visitor."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats, Indices
from lossviz.fitting import Basis, fit, measure_noise
from lossviz.fitting.basis import MAX_DEGREE
from lossviz.lessons.your_data.validation import Folds
from lossviz.losses import Absolute
from lossviz.scene.plot import Axis
from lossviz.scene.point_marks import outliers
from lossviz.scene.points import Points
from lossviz.scene.ticks import without_year
from lossviz.tables.dates import Form
from lossviz.tables.table import Selection


class Sample(NamedTuple):
    label: str
    title: str
    x_name: str
    y_name: str
    make: Callable[[], datasets.Dataset | datasets.SpreadDataset]
    degree: int = 1


def _far_point() -> datasets.SpreadDataset:
    ramp = datasets.ramp()
    return datasets.SpreadDataset(np.append(ramp.x, 10), np.append(ramp.y, 2), None)


BUILT_IN = {
    "thermostat": Sample(
        "Thermostat",
        "A synthetic thermostat",
        "Time (minutes)",
        "Temperature",
        datasets.thermostat,
        3,
    ),
    "leverage": Sample("Far point", "A synthetic ramp", "x", "y", _far_point),
    "engel": Sample("Engel", "Belgian households, 1857", "Income", "Food spending", datasets.engel),
    "crime": Sample(
        "Crime", "US states and DC, 2009", "Poverty (%)", "Murders per 100,000", datasets.crime
    ),
    "nile": Sample("Nile", "The Nile at Aswan", "Year", "Flow (10⁸ m³)", datasets.nile),
}
DAY = 86400
TIME_UNITS = {"years": 365.25 * DAY, "days": DAY, "hours": 3600, "seconds": 1}
DENSE = 1500  # With more points than this, the plot is thinned.
GRIDS = (400, 280, 200, 140, 95)
MOST_PATCHES = 5500


@dataclass(eq=False)
class Source:
    """Whatever is worked out from the data is kept here, and so is freed with it."""

    title: str
    x: Floats
    y: Floats
    rows: Indices
    x_name: str
    y_name: str
    dates: bool = False
    degree: int = 1
    note: str = ""
    x_form: Form | None = None  # How x is written, if it is no plain number.
    y_form: Form | None = None
    _latest: tuple[tuple[int, str], Points, Folds] | None = field(default=None, repr=False)
    _visible: dict[tuple[int, str], Indices] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        for name, values in (self.x_name, self.x), (self.y_name, self.y):
            largest = np.abs(values).max()
            if largest and not 1e-60 < largest < 1e60:
                raise ValueError(f"{name} has numbers of size {largest:.0e}: change its units")
        if self.dates and not self.x_form:
            self.x_form = "time of day" if _is_clock_log(self.x) else "date"
        self.most_degree = min(len(np.unique(self.x)) - 1, MAX_DEGREE)
        self.degree = min(self.degree, self.most_degree)

    def points(self, degree: int, edits: str) -> Points:
        return self._prepared(degree, edits)[0]

    def folds(self, degree: int, edits: str) -> Folds:
        return self._prepared(degree, edits)[1]

    def _prepared(self, degree: int, edits: str) -> tuple[Points, Folds]:
        latest = self._latest
        if latest is None or latest[0] != (degree, edits):
            points = Points(self.x, self.y, degree, edits)
            latest = self._latest = (degree, edits), points, Folds(points.x, points.y, degree)
        return latest[1:]

    def counted_x(self, x: Floats) -> tuple[Floats, str]:
        """x as an equation should have it, and what it then counts: a slope per day means more."""
        counts = []
        if self.x_form:
            span = np.ptp(self.x)
            start = 0 if self.x_form == "time of day" else self.x.min() // DAY * DAY
            name = next((name for name, unit in TIME_UNITS.items() if span >= 3 * unit), "seconds")
            x = (x - start) / TIME_UNITS[name]
            counts.append(f"x counts {name} since {_origin(start, self.x_form)}")
        if self.y_form:
            counts.append(f"y counts seconds since {_origin(0, self.y_form)}")
        return x, ", and ".join(counts)

    @cached_property
    def noise(self) -> float:
        """Around a curve flexible enough that a bend is not mistaken for noise."""
        degree = max(self.degree, min(3, self.most_degree, len(self.x) // 10))
        return measure_noise(Basis(self.x, degree), self.y)

    @cached_property
    def x_axis(self) -> Axis:
        ends = _padded(self.x.min(), self.x.max(), 0.04)
        return _axis(self.x_name, ends, self.x_form)

    @cached_property
    def y_axes(self) -> dict[str, Axis]:
        """The zoomed view leaves out values far beyond the middle four fifths."""
        low, high = np.quantile(self.y, [0.1, 0.9], method="nearest")
        near = self.y[np.abs(self.y - (low + high) / 2) <= (4 * (high - low) or np.inf)]
        room = 3 * (high - low)  # On the outliers' side, where the squared fit goes.
        least = max(near.min() - room, self.y.min())
        most = min(near.max() + room, self.y.max())
        return {
            "auto": _axis(self.y_name, _padded(least, most, 0.08), self.y_form),
            "full": _axis(self.y_name, _padded(self.y.min(), self.y.max(), 0.08), self.y_form),
        }

    def visible(self, degree: int, view: str) -> Indices:
        """One point for each patch of the plot, and every outlier that has a spot to itself."""
        if (degree, view) not in self._visible:
            across = self.x_axis.place(self.x)
            up = self.y_axes[view].place(self.y).clip(0, 1)
            far = np.flatnonzero(outliers(fit(self.x, self.y, Absolute(), degree)))
            spots = _one_per_cell(across[far], up[far], GRIDS[0])
            for cells in GRIDS:  # As fine as can be drawn, or the dense middle would look empty.
                patches = _one_per_cell(across, up, cells)
                if len(patches) <= MOST_PATCHES:
                    break
            self._visible[degree, view] = np.union1d(patches, far[spots])
        return self._visible[degree, view]


@cache
def built_in(name: str) -> Source:
    _, title, x_name, y_name, make, degree = BUILT_IN[name]
    data = make()
    return Source(
        title, data.x, data.y, np.arange(1, len(data.x) + 1), x_name, y_name, degree=degree
    )


def from_selection(title: str, chosen: Selection) -> Source:
    x, x_name, x_form = _as_shown(chosen.x, chosen.x_name, chosen.x_form, chosen.zone)
    y, y_name, y_form = _as_shown(chosen.y, chosen.y_name, chosen.y_form, chosen.y_zone)
    note = " ".join(chosen.notes)
    if chosen.placeholders or chosen.hidden:
        note += " To leave those out, see “How your file was read”, below."
    return Source(
        title, x, y, chosen.rows, x_name, y_name,
        dates=chosen.x_is_date, note=note, x_form=x_form, y_form=y_form,
    )  # fmt: skip


def _as_shown(
    values: Floats, name: str, form: Form | None, zone: float | None
) -> tuple[Floats, str, Form | None]:
    """Durations are plain seconds. Times are shown as the file has them, and so in its own zone."""
    if form == "duration":
        return values, f"{name}, in seconds", None
    if zone is None:
        return values, name, form
    hours, minutes = divmod(round(abs(zone) / 60), 60)
    return values + zone, f"{name} (UTC{'-' if zone < 0 else '+'}{hours:02}:{minutes:02})", form


def written(seconds: Floats, form: Form) -> np.ndarray:
    """Times as text, to the day, the second or the millisecond: whichever they need."""
    exact = np.rint(1000 * seconds).astype("datetime64[ms]")
    units = ("s", "ms") if form == "time of day" else ("D", "s", "ms")
    rounded = (exact.astype(f"datetime64[{unit}]") for unit in units)
    texts = next(each for each in rounded if (each == exact).all()).astype(str)
    if form == "date":
        return texts
    if form == "day of the year":
        return np.array([without_year(text) for text in texts.tolist()])
    return np.array([text.partition("T")[2] for text in texts.tolist()])


def _origin(seconds: float, form: Form) -> str:
    return "midnight" if form == "time of day" else written(np.array([seconds]), form)[0]


def _is_clock_log(x: Floats) -> bool:
    """A link says only that x is a time. Times of day start on 1 January 1970, and skip no day."""
    return bool(np.abs(x).min() <= DAY and np.diff(np.sort(x)).max(initial=0) < DAY)


def _axis(name: str, ends: tuple[float, float], form: Form | None) -> Axis:
    return Axis(name, *ends, time=form or "")


def _padded(low: float, high: float, share: float) -> tuple[float, float]:
    pad = max(share * (high - low), 1e-14 * abs(high)) if high > low else abs(high) / 5 or 1
    return float(low - pad), float(high + pad)


def _one_per_cell(across: Floats, up: Floats, cells: int) -> Indices:
    cell = (across * cells).astype(np.intp) * (cells + 1) + (up * cells * 0.6).astype(np.intp)
    return np.unique(cell, return_index=True)[1]
