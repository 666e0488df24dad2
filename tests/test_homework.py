"""The answer key in the teacher's guide, worked out afresh."""

import re

import numpy as np

from lossviz import Huber, datasets, descend
from lossviz.lessons import SCENES
from tests.harness import ROOT
from tests.lessons import frame_at

GUIDE = (ROOT / "docs/teaching.md").read_text("utf-8")
KEY = [
    re.findall(r"\*\*(.*?)\*\*", each)
    for each in re.split(r"\n\d\. ", GUIDE.split("### Answers")[1])
]


def test_where_huber_overtakes_the_mean():
    clean, crossings = (
        frame_at("/noise?share=0").facts["exact"],
        SCENES["noise-crossings"].at().facts,
    )
    assert KEY[1] == [f"{clean['huber'] - 1:.0%}", *(f"{each:.1%}" for each in crossings.values())]


def test_the_spike_count_that_breaks_huber():
    def fewest(seed):
        return next(
            n for n in range(36) if frame_at(f"/?spikes={n}&seed={seed}").facts["huber"] > 5
        )

    others = [fewest(seed) for seed in range(20)]
    assert KEY[2] == [str(fewest(7)), f"{min(others)} to {max(others)}"]


def test_the_climb_of_the_intercept():
    data = datasets.thermostat()
    intercepts = descend(data.x, data.y, Huber(0.5)).history[:, 0]
    assert np.diff(intercepts).max() <= 0.05 * 0.5 + 1e-12
    assert KEY[3] == [f"{72 / (0.05 * 0.5):,.0f}", f"{intercepts[-1]:.1f}"]


def test_the_bakery():
    facts = frame_at("/quantiles?by=costs&low=4").facts
    assert KEY[4] == [
        f"{facts['tau']:g}",
        *(f"{facts['bills'][n]:.1f}" for n in ("pinball", "squared")),
    ]
