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
        assert_allclose(script["fits"][curve.style].predict(curve.x), curve.y, atol=1e-12)
        assert_allclose(eval(printed[curve.style], {"x": curve.x}), curve.y, atol=1e-4)


def test_the_csv_has_rows_fits_and_no_formulas(settings):
    content = exports.csv(settings).encode()
    head, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert head[:5] == ["row", "'@when", f"'{NAME}", "squared fit", "squared residual"]
    assert [row[0] for row in rows] == [*map(str, range(3, 32)), ""]
    y, fitted, residual = np.array([row[2:5] for row in rows], float).T
    assert_allclose(fitted - y, residual, atol=1e-12)
    assert read_table(content).xy("@when", "huber fit")[0][0] == 1.8e9 + 3600
