import copy
import os
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lossviz
from lossviz import Huber, Pinball, Squared, datasets, descend, fit
from lossviz.lessons import LESSONS
from lossviz.lessons.huber.picture import HUBER
from tests.harness import ROOT
from tests.jupyter import drawings, private_folders, write_notebook

ENGEL = datasets.engel()
FLATS = pd.DataFrame({"area": [30, 45, 50, 70, 90, 95], "rent": [4, 6, 6, 9, 11, 30], "town": "Ur"})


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
        (np.abs, {"x": [1, 2], "y": [1, np.inf]}, "y must be finite"),
        (np.abs, {"x": [1, np.nan], "y": [None, 2]}, "no row has both"),
        (np.abs, {"x": "area", "y": "rent"}, "x='area' names a column, so give its table too"),
        (np.abs, {"x": "Area", "y": "rent", "data": FLATS}, "no column 'Area': it has 'area', "),
        (np.abs, {"x": "town", "y": "rent", "data": FLATS}, "town holds text. Convert it"),
        (np.abs, {"x": 0, "y": 1, "data": np.eye(2)}, "must be a DataFrame or a dict"),
        (np.abs, {"data": FLATS}, "both x and y"),
        ("training", {"x": [1, 2], "y": [1, 2]}, r"leave its name out: show\(x=x"),
        ("noise", {"x": "area", "y": "rent", "data": FLATS}, "leave its name out"),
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


def test_settings_copy_to_a_dict_and_are_no_attributes():
    panel = lossviz.show("huber", delta=9)
    kept = panel.settings.copy()
    assert type(kept) is dict and kept == panel.settings == copy.copy(panel.settings)
    panel.settings.update(delta=9, data="ramp")  # δ is as it was, but not as the ramp has it.
    assert (panel.settings["delta"], kept["data"]) == (9, "thermostat")
    panel.settings = kept
    assert panel.settings == kept
    with pytest.raises(AttributeError, match=r"write panel.settings\['delta'\] ="):
        panel.delta = 3


@pytest.mark.parametrize("name", LESSONS)
def test_any_lessons_settings_can_be_put_back(name):
    panel = lossviz.show(name)
    kept = panel.settings.copy()
    panel.settings = kept
    assert panel.settings == kept


def test_a_setting_changes_only_itself():
    usual = lossviz.show("training").settings
    assert usual["rescale"] and lossviz.show("training", lr=0.05).settings == usual | {"lr": 0.05}
    assert "huber" in lossviz.show("penalties", delta=2).settings["losses"]  # Or δ would be idle.


@pytest.mark.parametrize("what", [None, "huber", "your-data", np.abs])
@pytest.mark.parametrize("table", [FLATS, FLATS.to_dict("list")])
def test_columns_are_found_by_name(what, table):
    figure = lossviz.show(what, x="area", y="rent", data=table, delta=2).figures["fit"]
    drawn = curve(figure, "huber")
    assert drawn.y == approx(fit(FLATS.area, FLATS.rent, Huber(2), 1).predict(drawn.x))
    assert (figure.layout.xaxis.title.text, figure.layout.yaxis.title.text) == ("area", "rent")


DAYS = pd.Series(pd.date_range("2024-01-01", periods=6))


@pytest.mark.parametrize(
    "days", [DAYS, DAYS.dt.date, list(DAYS), DAYS.dt.tz_localize("UTC"), DAYS.to_numpy("M8[D]")]
)
def test_dates_of_any_type_are_dates(days):
    figure = lossviz.figures(x=days, y=FLATS.rent)["fit"]
    assert figure.layout.xaxis.type == "date"
    assert curve(figure, "squared").x[[0, -1]] == approx([1704067200e3, 1704499200e3], abs=1)


@pytest.mark.parametrize(
    "x",
    [
        [1, 2, np.nan, 4],
        [1, 2, None, 4],
        pd.array([1, 2, None, 4], "Int64"),
        np.ma.masked_equal([1, 2, 0, 4], 0),
        pd.to_timedelta([1, 2, None, 4], unit="s"),
    ],
)
def test_a_row_with_a_blank_is_left_out_and_counted(x):
    panel = lossviz.show(x=x, y=[3, 5, 100, 9])
    drawn = curve(panel.figures["fit"], "squared")
    assert drawn.y == approx(1 + 2 * drawn.x)
    assert "Left out: 1 row with a missing value" in panel._still()["text/plain"]


def test_her_data_opens_as_it_always_has():
    figure = lossviz.figures(np.abs)["fit"]
    assert [each.name for each in figure.data if each.mode == "lines"] == [
        "squared",
        "huber",
        "yours",
    ]
    data, drawn = datasets.thermostat(), curve(figure, "squared")
    assert drawn.y == approx(fit(data.x, data.y, Squared(), 3).predict(drawn.x))


@pytest.mark.parametrize("loss", [np.abs, lambda r: 1e9 * r**2, lambda r: np.log(r**2 + 1e-3)])
@pytest.mark.parametrize("beside", [["absolute"], ["squared", "huber"]])
def test_her_losss_shape_fills_its_plots(loss, beside):
    figures = lossviz.figures(loss, x=ENGEL.x, y=ENGEL.y, losses=beside)
    for figure in figures["penalty"], figures["gradient"]:
        low, high = figure.layout.yaxis.range
        assert np.ptp(curve(figure, "yours").y.clip(low, high)) / (high - low) > 0.4


@pytest.mark.parametrize(
    ("cell", "change"),
    [
        ("k = 3\nloss = lambda r: np.maximum(r, -k * r)", "k = 9"),
        ("k = 3\nloss = np.vectorize(lambda r: max(r, -k * r), [float])", "k = 9"),
        ("k = [3]\nlow = lambda r: -k[0] * r\nloss = lambda r: np.maximum(r, low(r))", "k[0] = 9"),
        (
            "k = 3\nclass L(Loss):\n def value(self, r): return np.maximum(r, -k * r)\nloss = L()",
            "k = 9",
        ),
    ],
)
def test_a_later_cell_does_not_change_her_panel(cell, change):
    names = {"np": np, "Loss": lossviz.Loss}
    exec(cell, names)
    panel = lossviz.show(names["loss"], x=ENGEL.x, y=ENGEL.y)
    exec(change, names)
    assert_is_pinball(panel, 3)
    assert_is_pinball(lossviz.show(names["loss"], x=ENGEL.x, y=ENGEL.y), 9)


def test_a_loss_that_changes_all_the_same_is_fitted_anew():
    costs = SimpleNamespace(low=3)
    panel = lossviz.show(lambda r: np.maximum(r, -costs.low * r), x=ENGEL.x, y=ENGEL.y)
    costs.low = 9
    assert_is_pinball(panel, 9)


def assert_is_pinball(panel, ratio):
    panel.settings["view"] = "full"
    figures = panel.figures
    penalty, drawn = curve(figures["penalty"], "yours"), curve(figures["fit"], "yours")
    assert penalty.y == approx(np.maximum(penalty.x, -ratio * penalty.x))
    best = fit(ENGEL.x, ENGEL.y, Pinball(ratio / (ratio + 1)), 1)
    assert drawn.y == approx(best.predict(drawn.x), rel=1e-5)


def test_a_figure_has_room_and_no_curve_runs_through_a_label():
    figure = lossviz.figures(np.abs, x=ENGEL.x, y=ENGEL.y)["fit"]
    layout = figure.layout
    width = layout.width - layout.margin.l - layout.margin.r
    height = layout.height - layout.margin.t - layout.margin.b
    assert height > 300 and {"MSE", "Huber", "Your loss"} <= {a.text for a in layout.annotations}
    for label in layout.annotations:
        for name in "squared", "huber", "yours":
            across = np.interp(curve(figure, name).x, layout.xaxis.range, [0, 1]) - label.x
            up = np.interp(curve(figure, name).y, layout.yaxis.range, [0, 1]) - label.y
            assert not any((abs(across) * width < 3.5 * len(label.text)) & (abs(up) * height < 7))


@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_has_a_still(name):
    frame, still = LESSONS[name].scene.at(LESSONS[name].scene.opening), lossviz.show(name)._still()
    assert len(drawings(still["text/html"])) == len(frame.plots)
    assert frame.sentence in still["text/plain"]


def test_her_words_stay_text_in_a_still():
    html = lossviz.show(x=FLATS.area.rename('"><b>&'), y=FLATS.rent)._still()["text/html"]
    assert "<b>" not in html and '"><b>&' in drawings(html)[0].itertext()


def nbconvert(folder, *arguments):
    command = [sys.executable, "-m", "nbconvert", *arguments, "--output-dir", folder]
    environment = {**os.environ, **private_folders(folder), "PYTHONPATH": str(ROOT)}
    subprocess.run(command, cwd=folder, env=environment, check=True)


def test_nbconvert_keeps_the_last_state(tmp_path):
    cells = ["import lossviz; p = lossviz.show('huber', delta=5); p", "p.settings['spikes'] = 9"]
    write_notebook(tmp_path / "lab.ipynb", cells)
    nbconvert(tmp_path, "lab.ipynb", "--execute", "--to=html")
    html = (tmp_path / "lab.html").read_text("utf-8")
    frame = HUBER.at("delta=5&spikes=9")
    assert all(f"{each.label}: {each.value}" in html for each in frame.readouts)
    assert len(drawings(html)) == 3 and "spikes = 9" in html and "lossviz panel" not in html


def test_the_lab_runs_and_keeps_each_panels_picture(tmp_path):
    nbconvert(tmp_path, ROOT / "docs" / "lab.ipynb", "--execute", "--to=notebook")
    cells = nbformat.read(tmp_path / "lab.ipynb", 4).cells
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    assert sum(len(drawings(each.get("text/html", ""))) for each in outputs) == 9
