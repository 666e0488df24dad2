"""The patients, the model that is fitted to them, and what a cut between them costs."""

import math
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from lossviz import datasets
from lossviz.checks import Floats
from lossviz.scene.controls import Settings
from lossviz.training.classifiers import logit
from lossviz.training.logistic import LogisticFit, fit_logistic

SHARE = 0.05  # Who are ill.
STEEP = 1e12  # A slope that no plot or count can tell from a step.
WELL = NormalDist(0, 1)
ILL = NormalDist(2, 1)
SCORES = np.linspace(-8, 10, 721)  # Fine and wide enough to average over everyone.


class Matrix(NamedTuple):
    """The confusion matrix, in patients."""

    found: float
    missed: float
    alarmed: float
    cleared: float

    @property
    def accuracy(self) -> float:
        return (self.found + self.cleared) / sum(self)

    def cost(self, ratio: float) -> float:
        """For each patient, in false alarms."""
        return (ratio * self.missed + self.alarmed) / sum(self)


class Sample:
    def __init__(self, well: Floats, ill: Floats) -> None:
        self.well = np.sort(well)
        self.ill = np.sort(ill)

    @property
    def is_separated(self) -> bool:
        """Whether some cut makes no mistake. The loss then has no minimum."""
        well = self.well
        ill = self.ill
        return bool(len(well) and len(ill) and (well[-1] < ill[0] or ill[-1] < well[0]))

    def fit(self, weight: float) -> LogisticFit:
        if self.is_separated:  # Descent heads for a step in the middle of the gap.
            low, high = sorted([self.well, self.ill], key=min)
            slope = STEEP if high is self.ill else -STEEP
            return LogisticFit(-slope * (low[-1] + high[0]) / 2, slope)
        labels = np.repeat([0, 1], [len(self.well), len(self.ill)])
        return fit_logistic(np.append(self.well, self.ill), labels, weight)

    def below(self, cut: float) -> tuple[float, float]:
        """How many of the well, and of the ill, have a lower score."""
        return int(self.well.searchsorted(cut)), int(self.ill.searchsorted(cut))

    def matrix(self, cut: float, calls_high_ill: bool = True) -> Matrix:
        low_well, low_ill = self.below(cut)
        high_well = len(self.well) - low_well
        high_ill = len(self.ill) - low_ill
        if calls_high_ill:
            return Matrix(high_ill, low_ill, high_well, low_well)
        return Matrix(low_ill, high_ill, low_well, high_well)

    def average_output(self, model: LogisticFit) -> float:
        return float(model.predict(np.append(self.well, self.ill)).mean())


class Everyone(Sample):
    """The whole population, counted for each 1,000. Its points are evenly spaced quantiles."""

    def __init__(self) -> None:
        ill = round(1000 * SHARE)
        scores = datasets.normal_quantiles
        super().__init__(WELL.mean + scores(1000 - ill), ILL.mean + scores(ill))

    def fit(self, weight: float) -> LogisticFit:
        """Bayes' rule gives the minimum, since the true log-odds are a straight line."""
        prior_odds = weight * SHARE / (1 - SHARE)
        return LogisticFit(math.log(prior_odds) - ILL.mean**2 / 2, ILL.mean)

    def below(self, cut: float) -> tuple[float, float]:
        return len(self.well) * WELL.cdf(cut), len(self.ill) * ILL.cdf(cut)

    def average_output(self, model: LogisticFit) -> float:
        density = (1 - SHARE) * bell(SCORES - WELL.mean) + SHARE * bell(SCORES - ILL.mean)
        return float(np.average(model.predict(SCORES), weights=density))


def bell(z: Floats) -> Floats:
    return np.exp(-(z**2) / 2)


def patients(settings: Settings) -> Sample:
    if settings["data"] == "everyone":
        return _everyone()
    return _sample(settings["count"], settings["seed"])


_everyone = lru_cache(maxsize=1)(Everyone)


@lru_cache(maxsize=64)
def _sample(count: int, seed: int) -> Sample:
    scores, labels = datasets.patients(count, seed)
    return Sample(scores[labels == 0], scores[labels == 1])


def cut_of(model: LogisticFit, threshold: float) -> float:
    """The score at which the model's output is the threshold. A flat model has it at infinity."""
    gap = float(logit(threshold)) - model.intercept
    return gap / model.slope if model.slope else math.copysign(math.inf, gap)
