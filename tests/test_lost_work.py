"""Work outlasts a change of data, a link says what it left out, and every request gets a frame."""

import csv
import io
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from pytest import approx

import lossviz
from lossviz.lessons import LESSONS, SCENES
from lossviz.lessons.your_data import exports, uploads
from lossviz.lessons.your_data.controls import points_of
from lossviz.scene.stream import Request, render
from lossviz.scene.values import LONGEST_TEXT
from tests.lessons import views

YOURS = SCENES["your-data"]
TITLED = b"Field notes\nx,y\n1,2\n2,4.5\n3,n/a\n4,8\n5,777\n6,12.5\n7,14\n"


def after(name, state, *actions):
    return render(SCENES[name], [Request(state, [list(each) for each in actions])])[0]


def opened(name, query, *actions):
    return after(name, {}, ("address", query), *actions)


def sets(**texts):
    return [("set", key, text) for key, text in texts.items()]


def link(frame):
    return dict(parse_qsl(frame["link"]))


def notice(frame):
    return frame["values"]["notice"]["text"]


def with_file(content, *actions):
    return after("your-data", {}, ("set", "upload", uploads.store("mine.csv", content)), *actions)


def points(frame):
    shown = points_of(YOURS.read(frame["state"]))
    return list(zip(shown.x.tolist(), shown.y.tolist(), strict=True))


def rows(frame):
    table = csv.reader(io.StringIO(exports.csv(YOURS.read(frame["state"]))))
    return [row[0] for row in table][1:]


@pytest.mark.parametrize(
    ("name", "data", "kept", "waiting"),
    [
        ("quantiles", "forecast", "by=costs&low=5&high=2&fan=1", "at=60&edits=3"),
        ("quantiles", "forecast", "tau=0.3&degree=4&count=50&pulls=1", ""),
        ("quantiles", "forecast", "", ""),
        ("huber", "sine", "view=full&hide=squared&pulls=1", "delta=5"),
        ("best-guess", "skewed", "loss=huber&delta=3", "guess=280&edits=1"),
        ("your-data", "nile", "cost=sides&ratio=5&tau=0.9", "delta=2"),
    ],
)
def test_other_data_keeps_what_applies_and_the_rest_waits(name, data, kept, waiting):
    query = f"{kept}&{waiting}"
    first = opened(name, query)
    second = after(name, first["state"], ("set", "data", data))
    assert link(second) == {"data": data, **dict(parse_qsl(kept))}
    back = after(name, second["state"], ("set", "data", first["values"]["data"]["text"]))
    assert link(back) == dict(parse_qsl(query))


def test_her_costs_outlast_data_that_suggests_the_same():
    assert link(opened("quantiles", "by=costs&low=5", *sets(data="forecast")))["high"] == "1"
    tour = [("set", "data", name) for name in ("deliveries", "engel", "forecast")]
    assert link(opened("quantiles", "tau=0.9", *tour))["tau"] == "0.9"
    assert "tau" not in link(opened("quantiles", "", *tour))


def test_typed_readings_and_a_parts_settings_wait_for_her():
    there_and_back = ("set", "data", "skewed"), ("set", "data", "readings")
    assert link(opened("best-guess", "readings=1+2+9", *there_and_back)) == {"readings": "1 2 9"}
    parts = ("set", "part", "race"), ("set", "part", "margins")
    assert link(opened("classification", "part=margins&x=2", *parts))["x"] == "2"


def test_a_reading_option_keeps_edits_on_their_rows():
    work = sets(line="1", degree="2", delta="3", edits="3~4__20~6_8_16~-1_1_1")
    state = with_file(TITLED, *work)["state"]
    same = after("your-data", state, ("set", "decimal", "."))
    assert same["state"].items() >= {key: text for _, key, text in work}.items()
    assert points(same) == [(1, 2), (2, 4.5), (4, 8), (6, 20), (7, 14), (8, 16)]
    shorter = after("your-data", state, ("set", "last_row", "7"))
    assert points(shorter) == [(1, 2), (2, 4.5), (4, 8), (8, 16)]
    again = after("your-data", shorter["state"], ("set", "last_row", ""))
    assert points(again) == points(same)


def test_an_edit_follows_its_row_when_rows_before_it_go():
    content = b"x,y\n1,-9999\n2,4\n3,6\n4,8\n5,10\n6,12\n"
    frame = with_file(content, *sets(edits="2~3__1", skip_placeholders="1"))
    assert points(frame) == [(2, 4), (4, 1), (5, 10), (6, 12)]


def test_a_place_in_other_units_waits_but_a_removal_applies():
    content = b"t;v\n1;1,250\n2;2,500\n3;2,750\n4;4,125\n"
    first = with_file(content, *sets(decimal=",", edits="0~1__9", line="1", cost="square"))
    second = after("your-data", first["state"], ("set", "decimal", "."))
    assert points(second) == [(2, 2500), (3, 2750), (4, 4125)]
    assert second["state"].items() >= {"line": "1", "cost": "square"}.items()
    back = after("your-data", second["state"], ("set", "decimal", ","))
    assert points(back) == [(2, 9), (3, 2.75), (4, 4.125)]


def test_work_outlasts_a_question_and_any_address():
    state = with_file(TITLED, *sets(edits="3", degree="2"))["state"]
    for query in "", "present=1":
        assert after("your-data", state, ("address", query))["state"]["edits"] == "3"
    sample = after("your-data", state, ("address", "delta=2"))
    assert link(sample) == {"data": "thermostat", "delta": "2"} and not notice(sample)
    dated = b"day,n\n03/04/2025,1\n04/04/2025,3\n05/04/2025,2\n"
    steps = [*sets(date_order="dmy", edits="1__7"), *sets(date_order="auto")]
    asked = with_file(dated, *steps)
    assert asked["error"]["key"] == "date_order"
    assert after("your-data", asked["state"], *sets(date_order="mdy"))["state"]["edits"] == "1__7"


def test_the_link_follows_her_edits_and_keeps_the_files_rows():
    mine = with_file(TITLED, *sets(edits="0__3", share="1", line="1", optimum="1"))
    gestures = ("gesture", "remove", 3, 0, 0), ("gesture", "add", 0, 0.5, 0.01)
    mine = after("your-data", mine["state"], *gestures)
    theirs = opened("your-data", mine["link"])
    assert "777" not in link(mine)["points"] and not notice(theirs)
    assert points(theirs) == points(mine) and points(mine)[0] == (1, 3)
    assert rows(theirs) == rows(mine) == ["3", "4", "6", "8", "9", ""]
    assert theirs["readouts"] == mine["readouts"]
    fewer = after("your-data", theirs["state"], ("gesture", "remove", 1, 0, 0))
    assert rows(opened("your-data", fewer["link"])) == ["3", "6", "8", "9", ""]

    there_and_back = after("your-data", mine["state"], *sets(data="engel"), *sets(data="own"))
    assert points(there_and_back) == points(mine) and there_and_back["link"] == ""
    assert after("your-data", mine["state"], *sets(share="1"))["link"] == ""


@pytest.mark.parametrize(
    "content",
    [
        b"day,rise\n01-Feb,07:40:10\n15-Feb,07:15:20\n29-Feb,06:46:00\n31-Mar,05:36:30\n",
        b"lap,time\n1,1:23.45\n2,1:25.10\n3,1:24.00\n",
    ],
    ids=["days and times of day", "durations"],
)
def test_a_link_shows_times_as_the_file_did(content):
    mine = with_file(content, *sets(date_order="dmy", share="1"))
    theirs = opened("your-data", mine["link"])
    assert not notice(theirs)
    assert theirs["figures"]["fit"]["axes"] == mine["figures"]["fit"]["axes"]


def test_a_link_holds_a_line_that_rests_on_added_points():
    mine = with_file(b"p,q\n1,2\n2,3\n", *sets(edits="0~1~2_1_1~3_2_5", share="1"))
    assert points(opened("your-data", mine["link"])) == [(1, 1), (2, 5)]


@pytest.mark.parametrize(
    ("name", "fault", "words"),
    [
        ("huber", "delta=500", "“delta=500” (must be from 0.05 to 100)"),
        ("huber", "delta=five", "“delta=five” (must be a number)"),
        ("huber", "delta=", "“delta=” (must be a number)"),
        ("huber", "dleta=5", "“dleta=5” (this view has no such setting)"),
        ("huber", "delta=5&delta=1", "“delta=5” (it is given again)"),
        ("huber", "edits=a_b_c", "a point's number"),
        ("huber", "edits=" + "~".join(map(str, range(201))), "at most 200 points"),
        ("huber", "a&b&c&d&e&f", "and 2 more"),
        ("best-guess", "readings=" + "1+" * 51, "at most 50 readings"),
        ("your-loss", "formula=" + "r" * 300, "characters"),
        ("training", "epoch=1e9", "must be from 0 to"),
        ("your-data", "upload=stolen", "no such setting"),
    ],
    ids=range(12),
)
def test_a_link_says_what_it_left_out(name, fault, words):
    frame = opened(name, f"{fault}&present=1")
    assert words in notice(frame) and len(notice(frame)) < 300
    assert frame["state"] == {"present": "1"} and "figures" in frame


@pytest.mark.parametrize("name", LESSONS)
def test_no_link_of_a_lesson_leaves_anything_out(name):
    lesson = LESSONS[name]
    for query in views(lesson.scene):
        assert not lesson.scene.after(lesson.scene.read({}), ["preset", query])["notice"]


def test_a_long_text_is_refused_by_its_own_limit_or_else_by_ours():
    cut = ("-12.5 " * 6000)[: LONGEST_TEXT + 1]
    frame = opened("best-guess", "readings=1+2", ("set", "readings", cut))
    assert "at most 50 readings" in notice(frame) and link(frame) == {"readings": "1 2"}
    frame = opened("best-guess", "", ("set", "readings", "1" + " " * LONGEST_TEXT))
    assert "up to 16,000 characters" in notice(frame) and not link(frame)


def test_a_slider_stops_at_its_end_and_a_change_that_cannot_be_made_loses_nothing():
    narrowed = opened("best-guess", "guess=45", ("set", "view", "close"))
    assert float(link(narrowed)["guess"]) == 69
    last = opened("huber", "edits=999999_0.5_72", ("gesture", "add", 0, 0.5, 0.5))
    assert link(last) == {"edits": "999999_0.5_72"} and "Nothing was changed" in notice(last)


@pytest.mark.parametrize("together", [False, True])
def test_a_bug_in_one_frame_or_action_leaves_the_controls_working(together, caplog):
    def draw(settings):
        return SCENES["huber"].draw({**settings, "delta": 1 / (settings["delta"] - 1)})

    scene = replace(SCENES["huber"], draw=draw, on_gesture=lambda *_: [][0])
    if together:
        scene = replace(scene, draw_together=lambda every: list(map(draw, every)))
    drag = ["gesture", "move", 3, 0.5, 0.5]
    broken, sound = render(scene, [Request({}), Request({"delta": "2"}, [drag])])
    assert "ZeroDivisionError" in broken["error"]["text"] and broken["controls"]
    assert "IndexError" in notice(sound) and sound["figures"] and len(caplog.records) == 2


def test_a_notebook_sets_data_and_settings_together():
    panel = lossviz.show("huber", view="full")
    panel.settings.update(delta=9, data="ramp")
    assert panel.settings.items() >= {"delta": 9, "data": "ramp", "view": "full"}.items()
    with pytest.raises(ValueError, match="delta: must be a number"):
        panel.settings["delta"] = "wide"


def test_many_points_with_scattered_rows_still_fit_in_a_link():
    x, y = np.random.default_rng(0).normal(size=(2, 250))
    lines = "".join(f"{a},{b}\n{a},\n" for a, b in zip(x, y, strict=True))
    mine = with_file(f"x,y\n{lines}".encode(), *sets(share="1"))
    theirs = opened("your-data", mine["link"])
    assert len(mine["link"]) < 8000 and rows(theirs) == [str(2 * i + 2) for i in range(250)]
    assert np.array(points(theirs)) == approx(np.column_stack([x, y]), abs=1e-6)
