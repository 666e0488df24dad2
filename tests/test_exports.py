import csv
import io
import runpy

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lossviz import read_table
from lossviz.lessons.your_data import exports
from lossviz.lessons.your_data.controls import FITTABLE
from lossviz.lessons.your_data.picture import YOUR_DATA
from tests.test_uploads import own

NAME = '=1+1""" raise SystemExit {x} é'


@pytest.fixture
def settings():
    hours = (1_800_000_000 + 3600 * np.arange(30)).astype("datetime64[s]").astype(str)
    texts = own(hours, np.sin(np.arange(30) / 5), names=("@when", NAME))
    texts |= {"losses": ",".join(FITTABLE), "alpha": "-inf", "degree": "4"}
    return YOUR_DATA.read({**texts, "edits": "0~30_1800050000_3"}, strict=True)


def test_the_script_and_its_equations_give_the_plotted_curves(settings, tmp_path, capsys):
    (tmp_path / "fit.py").write_text(exports.script(settings), encoding="utf-8")
    script = runpy.run_path(tmp_path / "fit.py")
    printed = dict(line.split(": y = ") for line in capsys.readouterr().out.splitlines())
    curves = [mark for mark in YOUR_DATA.draw(settings).plots["fit"].marks if mark.kind == "line"]
    assert script["names"]["y"] == NAME and len(curves) == len(FITTABLE)
    for curve in curves:
        hours = (curve.x - np.datetime64("2027-01-15", "s").astype(float)) / 3600
        assert_allclose(script["fits"][curve.style].predict(hours), curve.y, atol=1e-8)
        assert_allclose(eval(printed[curve.style], {"x": hours}), curve.y, atol=1e-4)


def test_the_csv_has_rows_fits_and_no_formulas(settings):
    content = exports.csv(settings).encode()
    head, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert head[:5] == ["row", "'@when", f"'{NAME}", "squared fit", "squared residual"]
    assert [row[0] for row in rows] == [*map(str, range(3, 32)), ""]
    y, fitted, residual = np.array([row[2:5] for row in rows], float).T
    assert_allclose(fitted - y, residual, atol=1e-12)
    assert read_table(content).xy("@when", "huber fit")[0][0] == 1.8e9 + 3600


def test_exports_mark_moved_and_distrusted_points_and_hold_your_line():
    texts = own(np.arange(2000), np.sin(np.arange(2000)) + 50 * (np.arange(2000) % 3 == 0))
    settings = YOUR_DATA.read(texts | {"line": "1", "edits": "1__0~2000_5_0~-1_0_1~-2_10_21"})
    rows = list(csv.DictReader(io.StringIO(exports.csv(settings))))
    assert [row["edited"] for row in (*rows[:3], rows[-1])] == ["", "moved", "", "added"]
    assert [row["distrusted by huber"] for row in rows[:2000]] == [*"100" * 667][:2000]
    assert float(rows[7]["your line: y = 1 + 2 * x"]) == 15
    assert "Your line: y = 1 + 2 * x" in exports.script(settings)


def test_a_fit_against_dates_has_a_slope_per_day_and_times_in_the_files_zone():
    times = [f"2024-03-{day} 09:00+04:00" for day in range(10, 20)]
    settings = YOUR_DATA.read(own(times, 3 * np.arange(10) + 1.125))
    assert exports.equations(settings)["MSE"] == "3 * x"
    head, first = exports.csv(settings).splitlines()[:2]
    assert "x (UTC+04:00)" in head and "2024-03-10T09:00:00" in first
