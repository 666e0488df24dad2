import itertools
import re
from base64 import b64decode
from dataclasses import replace
from itertools import chain
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lossviz import Huber, datasets, fit
from lossviz.lessons import LESSONS, SCENES
from lossviz.lessons.huber.picture import HUBER
from lossviz.lessons.training.picture import RATES
from lossviz.lessons.your_data.controls import FITTABLE, source
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.scene.controls import Choice, Several, Slider, Switch
from lossviz.scene.encoding import RESOLUTION, encode
from lossviz.scene.frame import Frame
from lossviz.scene.plot import Axis, Plot
from lossviz.scene.points import Points
from lossviz.scene.scene import COMMON, seed_control
from lossviz.scene.stops import DELTAS
from lossviz.scene.stream import Request, render
from tests.test_uploads import own


def extremes(control):
    match control:
        case Slider():
            return [control.stops[0], control.stops[-1]]
        case Choice():
            return list(control.options)
        case Several():
            return [list(control.options), *([name] for name in control.options)]
        case Switch():
            return [False, True]
    return [control.default]


def assert_sound(frame):
    for plot in frame.plots.values():
        assert plot.description and plot.x.low < plot.x.high and plot.y.low < plot.y.high
        assert all(np.isfinite([mark.x, mark.y]).all() for mark in plot.marks)
        assert not re.search(
            r"\b(nan|inf)\b", " ".join([plot.title, *(m.text for m in plot.marks)])
        )
    assert not re.search(
        r"\b(nan|inf)\b", " ".join([frame.sentence, *map(str, frame.readouts + frame.listings)])
    )
    # Only a loss that is not convex may fall short, and then the sentence says so.
    short = re.search("The (.*) fit did not converge", frame.sentence)
    assert not short or set(short[1].split(" and ")) <= {"tukey", "barron"}


def any_extremes(scene, generator):
    settings = {}
    for control in chain(COMMON, scene.controls(settings)):
        values = [control.default, *extremes(control) * (not control.fleeting)]
        settings[control.key] = values[generator.integers(len(values))]
    return settings


@pytest.mark.parametrize("name", SCENES)
def test_every_mixture_of_extremes_draws(name):
    scene, generator = SCENES[name], np.random.default_rng(0)
    every = [any_extremes(scene, generator) for _ in range(250 if name in LESSONS else 8)]
    frames = scene.draw_together(every) if scene.draw_together else map(scene.draw, every)
    for settings, frame in zip(every, frames, strict=True):
        assert scene.read(scene.write(settings), strict=True) == settings
        assert_sound(frame)


@pytest.mark.parametrize("name", LESSONS)
def test_axes_hold_still_during_a_drag(name):
    scene = SCENES[name]
    settings = scene.read({})
    for control in scene.controls(settings):
        if isinstance(control, Slider) and control.place != "hidden":
            frames = [scene.draw({**settings, control.key: end}) for end in extremes(control)]
            low, high = ([(plot.x, plot.y) for plot in each.plots.values()] for each in frames)
            assert low == high


@pytest.mark.parametrize(
    ("name", "query", "key", "stops"),
    [
        ("training", "", "lr", [0.05, 0.25, 1, 1.4]),
        ("training", "lr=0.3", "delta", [0.1, 5]),
        ("training", "", "spikes", [0, 9]),
        ("classification", "part=race", "start", [0, 0.5, 1]),
    ],
)
def test_frames_drawn_together_are_those_drawn_alone(name, query, key, stops):
    scene = SCENES[name]
    every = [scene.read({**dict(parse_qsl(query)), key: str(stop)}) for stop in stops]
    for settings, frame in zip(every, scene.draw_together(every), strict=True):
        alone = scene.draw(settings)
        assert (frame.readouts, frame.sentence) == (alone.readouts, alone.sentence)


def test_promised_stops():
    assert len(DELTAS) == 100 and {0.05, 0.1, 0.3, 1, 5, 50, 100} <= set(DELTAS)
    assert {0.005, 0.05, 0.25, 1, 1.4, 3} <= set(RATES)


def unpacked(text):
    return np.frombuffer(b64decode(text), "<i2").cumsum(dtype=np.int16)


def test_a_leap_from_far_below_to_far_above_survives_packing():
    plot = Plot("", Axis("", 0, 1), Axis("", 0, 1))
    plot.add("line", "data", [], [])
    plot.add("line", "data", [0, 0.5, 1], [-1e9, 1e9, 0.25])
    frame = Frame({"fit": plot}, [], "")
    empty, leap = encode(HUBER, HUBER.read({}), frame)["figures"]["fit"]["marks"].values()
    assert empty["y"] == ""
    assert (unpacked(leap["y"]) / RESOLUTION).tolist() == [-8, 8, 0.25]


def test_two_controls_cannot_share_a_key():
    twice = replace(HUBER, controls=lambda settings: [seed_control(0), seed_control(1)])
    with pytest.raises(KeyError, match="two controls of huber have the key 'seed'"):
        twice.read({})


def test_a_frame_builds_its_table_of_controls_once():
    built = []

    def counted(settings):
        built.append(settings)
        return HUBER.controls(settings)

    (frame,) = render(replace(HUBER, controls=counted), [Request({"delta": "5"})])
    assert frame["link"] == "delta=5" and len(built) == 1


def test_the_drawn_curve_is_the_librarys_fit():
    data = datasets.thermostat(spikes=8)
    settings = HUBER.read({"delta": "5", "spikes": "8"})
    plot = (frame := HUBER.draw(settings)).plots["fit"]
    marks = encode(HUBER, settings, frame)["figures"]["fit"]["marks"].values()
    (curve,) = (mark for mark in marks if (mark["kind"], mark["style"]) == ("line", "huber"))
    x = plot.x.low + unpacked(curve["x"]) / RESOLUTION * (plot.x.high - plot.x.low)
    heights = plot.y.place(fit(data.x, data.y, Huber(5)).predict(x))
    assert_allclose(unpacked(curve["y"]), RESOLUTION * heights, atol=1)


@pytest.mark.parametrize(
    "query", ["delta=abc", "delta=nan", "delta=-1", "spikes=2.5", "edits=1_2", "data=x"]
)
def test_a_bad_parameter_falls_back_alone(query):
    texts = dict(parse_qsl(query))
    assert HUBER.read({**texts, "noise": "1"}) == {**HUBER.read({}), "noise": 1}
    with pytest.raises(ValueError, match=next(iter(texts))):
        HUBER.read(texts, strict=True)


def test_edits_move_remove_and_add():
    points = Points(np.arange(4.0), np.zeros(4), 1, "0_9_8~1__5~2~7_1.5_-2~8")
    assert (points.x.tolist(), points.y.tolist()) == ([9, 1, 3, 1.5], [8, 5, 0, -2])
    assert points.ids.tolist() == [0, 1, 3, 7]


def test_a_point_in_focus_is_lit_in_all_three_plots():
    texts = [mark.text for plot in HUBER.at("hover=20").plots.values() for mark in plot.marks]
    assert {"residual −48.8", "penalty 48.3", "gradient −1"} <= set(texts)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3], [5, 5, 5]),
        ([1], [0]),
        ([4, 4, 4], [1, 2, 9]),
        (1.8e9 + np.arange(50), 1e-30 * np.sin(np.arange(50))),
        (np.arange(50), 1e15 + np.arange(50) % 3),
        (np.arange(3000) % 2, np.arange(3000) % 7 == 0),
    ],
)
def test_odd_uploads_draw_under_every_loss(x, y):
    query = urlencode(texts := own(x, y))
    for degree, view in itertools.product(
        [0, source(YOUR_DATA.read(texts)).most_degree], ["auto", "full"]
    ):
        more = f"&degree={degree}&view={view}&losses={','.join(FITTABLE)}&line=1&pulls=1"
        assert_sound(YOUR_DATA.at(query + more))


def test_delta_follows_the_scale_of_an_upload():
    noise = np.random.default_rng(0).normal(size=500)
    for scale in 1e-6, 1e8:
        query = urlencode(own(np.arange(500), scale * noise))
        assert YOUR_DATA.read(dict(parse_qsl(query)))["delta"] == pytest.approx(
            1.345 * scale, rel=0.15
        )


def test_thinning_keeps_the_outliers_and_the_fit_uses_every_row():
    x, y = np.random.default_rng(0).uniform(size=(2, 50_000))
    y[::1000] += 3
    query = urlencode(own(x, y))
    frame = YOUR_DATA.at(query + "&losses=squared")
    marks = frame.plots["fit"].marks
    drawn = np.concatenate([mark.ids for mark in marks if mark.ids is not None])
    assert (
        len(drawn) < 6000
        and set(range(0, 50_000, 1000)) <= set(drawn)
        and "thins" in frame.sentence
    )
    assert_allclose(marks[-1].y, np.polyval(np.polyfit(x, y, 1), marks[-1].x))


def test_your_line_is_scored_beside_the_optimum():
    query = "data=engel&losses=absolute&line=1&edits=-1_0_81.4822474~-2_1000_641.6628"
    yours = YOUR_DATA.at(query).readouts[-1]
    assert yours.note == f"best line {yours.value}"
