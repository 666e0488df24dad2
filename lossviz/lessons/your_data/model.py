"""Data for the your-data page: built in, or uploaded by one visitor."""

from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats, Indices
from lossviz.fitting import Basis, fit, fit_basis, noise_level
from lossviz.fitting.basis import MAX_DEGREE
from lossviz.losses import Absolute, Tukey
from lossviz.scene.plot import Axis
from lossviz.scene.point_marks import outliers
from lossviz.scene.points import Points

BUILT_IN = {"thermostat": "Thermostat", "leverage": "Far point", "engel": "Engel"}
DENSE = 1500  # With more points than this, the plot is thinned.
GRIDS, MOST_PATCHES = (400, 280, 200, 140, 95), 5500


@dataclass(eq=False)
class Source:
    """Whatever is worked out from the data is kept here, and so is freed with it."""

    x: Floats
    y: Floats
    rows: Indices
    x_name: str
    y_name: str
    dates: bool = False
    degree: int = 1
    note: str = ""
    _latest: tuple[tuple[int, str], Points] | None = field(default=None, repr=False)
    _visible: dict[tuple[int, str], Indices] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        for name, values in (self.x_name, self.x), (self.y_name, self.y):
            if (largest := np.abs(values).max()) and not 1e-60 < largest < 1e60:
                raise ValueError(f"{name} has numbers of size {largest:.0e}: change its units")
        self.most_degree = min(len(np.unique(self.x)) - 1, MAX_DEGREE)
        self.degree = min(self.degree, self.most_degree)

    def points(self, degree: int, edits: str) -> Points:
        latest = self._latest
        if latest is None or latest[0] != (degree, edits):
            latest = self._latest = (degree, edits), Points(self.x, self.y, degree, edits)
        return latest[1]

    @cached_property
    def noise(self) -> float:
        """Around a curve flexible enough that a bend is not mistaken for noise."""
        degree = max(self.degree, min(3, self.most_degree, len(self.x) // 10))
        basis = Basis(self.x, degree)
        rough = noise_level(fit_basis(basis, self.y, Absolute()))
        # A point far out in x drags even the absolute fit, and all the rest then looks noisy.
        resistant = (
            noise_level(fit_basis(basis, self.y, Tukey(rough))) if len(self.x) >= 10 else rough
        )
        return resistant if resistant < rough / 3 else rough

    @cached_property
    def x_axis(self) -> Axis:
        return Axis(self.x_name, *_padded(self.x.min(), self.x.max(), 0.04), dates=self.dates)

    @cached_property
    def y_axes(self) -> dict[str, Axis]:
        """The zoomed view leaves out values far beyond the middle four fifths."""
        low, high = np.quantile(self.y, [0.1, 0.9], method="nearest")
        near = self.y[np.abs(self.y - (low + high) / 2) <= (4 * (high - low) or np.inf)]
        room = 3 * (high - low)  # On the outliers' side, where the squared fit goes.
        least, most = max(near.min() - room, self.y.min()), min(near.max() + room, self.y.max())
        return {
            "auto": Axis(self.y_name, *_padded(least, most, 0.08)),
            "full": Axis(self.y_name, *_padded(self.y.min(), self.y.max(), 0.08)),
        }

    def visible(self, degree: int, view: str) -> Indices:
        """One point for each patch of the plot, and every outlier that has a spot to itself."""
        if (degree, view) not in self._visible:
            across = self.x_axis.place(self.x)
            up = self.y_axes[view].place(self.y).clip(0, 1)
            far = np.flatnonzero(outliers(fit(self.x, self.y, Absolute(), degree)))
            spots = _one_per_cell(across[far], up[far], GRIDS[0])
            for cells in GRIDS:  # As fine as can be drawn, or the dense middle would look empty.
                if len(patches := _one_per_cell(across, up, cells)) <= MOST_PATCHES:
                    break
            self._visible[degree, view] = np.union1d(patches, far[spots])
        return self._visible[degree, view]


@cache
def built_in(name: str) -> Source:
    if name == "engel":
        engel = datasets.engel()
        x, y, names, degree = engel.x, engel.y, ("Income", "Food spending"), 1
    elif name == "leverage":
        ramp = datasets.ramp()
        x, y, names, degree = np.append(ramp.x, 10), np.append(ramp.y, 2), ("x", "y"), 1
    else:
        heat = datasets.thermostat()
        x, y, names, degree = heat.x, heat.y, ("Time (minutes)", "Temperature"), 3
    return Source(x, y, np.arange(1, len(x) + 1), *names, degree=degree)


def _padded(low: float, high: float, share: float) -> tuple[float, float]:
    pad = max(share * (high - low), 1e-14 * abs(high)) if high > low else abs(high) / 5 or 1
    return float(low - pad), float(high + pad)


def _one_per_cell(across: Floats, up: Floats, cells: int) -> Indices:
    cell = (across * cells).astype(np.intp) * (cells + 1) + (up * cells * 0.6).astype(np.intp)
    return np.unique(cell, return_index=True)[1]
