import json
from base64 import b64decode

import numpy as np
from numpy.testing import assert_allclose
from streamlit.testing.v1 import AppTest

from lossviz import datasets
from tests.harness import ROOT


def charts(app):
    assert not app.exception
    return [json.loads(each.proto.spec) for each in app.get("plotly_chart")]


def curves(chart):
    return {each["name"]: np.frombuffer(b64decode(each["y"]["bdata"])) for each in chart["data"]}


def test_the_plain_streamlit_app_follows_its_four_sliders():
    app = AppTest.from_file(ROOT / "examples/plain_streamlit.py", default_timeout=60).run()
    assert charts(app)[1]["layout"]["title"]["text"].endswith("converged")
    for slider, value in zip(app.slider, (50.0, 0.2, 8, 2.5), strict=True):
        slider.set_value(value)
    wanted, reached = charts(app.run())

    data = datasets.thermostat(spikes=8)
    least_squares = np.polyval(np.polyfit(data.x, data.y, 3), data.x)
    drawn = curves(wanted)
    assert_allclose(drawn["Squared"], least_squares)
    assert_allclose(drawn["Huber"], least_squares)  # No residual is as large as δ.
    assert 0.2 - 4 / 60 <= np.mean(data.y < drawn["Pinball"] - 1e-9) <= 0.2
    assert reached["layout"]["title"]["text"].endswith("oscillating")
