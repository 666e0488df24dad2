import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lossviz
from lossviz import Huber, Pinball, datasets, descend, fit
from lossviz.lessons import LESSONS
from tests.harness import ROOT


def curve(figure, name):
    return next(each for each in figure.data if (each.name, each.mode) == (name, "lines"))


def test_settings_are_read_and_set():
    panel = lossviz.show("huber", delta=5, pulls=True)
    panel.settings["spikes"] = np.int64(9)
    panel.settings.update(hide=["squared"])
    assert panel.settings.items() >= {"delta": 5, "spikes": 9, "pulls": True}.items()
    panel.settings = {"data": "sine", "noise": 0.5}
    assert (panel.settings["delta"], panel.settings["noise"]) == (0.3, 0.5)
    with pytest.raises(ValueError, match=r"delta: must be from 0\.05 to 100"):
        panel.settings["delta"] = 500
    assert panel.settings["delta"] == 0.3


@pytest.mark.parametrize(
    ("what", "settings", "cause"),
    [
        ("hubert", {}, "there is no lesson 'hubert'"),
        ("huber", {"dleta": 1}, "dleta: no such setting"),
        (np.exp, {}, "no minimum"),
        (np.abs, {"x": [1, 2]}, "both x and y"),
        (np.abs, {"x": [1, 2], "y": [1, np.nan]}, "y must be finite"),
        (3, {}, "must be a loss"),
    ],
)
def test_a_mistake_is_named_in_the_cell(what, settings, cause):
    with pytest.raises(ValueError, match=cause):
        lossviz.show(what, **settings)


@pytest.mark.parametrize("name", LESSONS)
def test_every_view_is_also_a_plotly_figure(name):
    frame, figures = LESSONS[name].scene.at(LESSONS[name].scene.opening), lossviz.figures(name)
    assert list(figures) == list(frame.plots) and all(each.data for each in figures.values())


def test_a_figure_holds_the_true_curve():
    data, drawn = datasets.thermostat(), curve(lossviz.figures("huber", delta=5)["fit"], "huber")
    assert drawn.y == approx(fit(data.x, data.y, Huber(5)).predict(drawn.x))
    assert lossviz.figures("landscape", solid=True)["surface"].data[0].type == "surface"
    assert "fit" in lossviz.figures("classification", part="margins", x=-8, y=6)


def test_her_own_loss_on_her_own_columns():
    engel = datasets.engel()
    table = pd.DataFrame({"income": engel.x, "<b>food": engel.y})
    panel = lossviz.show(lambda r: np.maximum(r, -9 * r), x=table["income"], y=table["<b>food"])
    figure = panel.figures["fit"]
    drawn = curve(figure, "yours")
    assert drawn.y == approx(fit(engel.x, engel.y, Pinball(0.9), 1).predict(drawn.x), rel=1e-5)
    assert figure.layout.yaxis.title.text == "&lt;b&gt;food"
    days = pd.Series(pd.date_range("2024-01-01", periods=9))
    assert lossviz.figures(Huber(2), x=days, y=range(9))["fit"].layout.xaxis.type == "date"


def test_results_show_their_gist():
    assert "y = 3 + 2 * x" in fit([0, 1, 2], [3, 5, 7], Huber(), 1)._repr_html_()
    data = datasets.thermostat()
    assert "unfinished" in descend(data.x, data.y, Huber(0.1))._repr_html_()


def test_the_lab_runs():
    command = [sys.executable, "-m", "jupyter", "execute", "docs/lab.ipynb"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    assert subprocess.run(command, cwd=ROOT, env=environment).returncode == 0
