"""What each thing that a visitor does makes of the settings."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from lossviz import datasets
from lossviz.lessons import LESSONS, SCENES
from lossviz.scene.edits import MAX_EDITS, NO_POINT, read_edits, write_edits
from lossviz.scene.stream import Request, changes, render, settings_for
from tests.lessons import views

DATA = datasets.thermostat()


def after(name, query, *actions):
    return settings_for(SCENES[name], Request({}, [["address", query], *actions]))


def link(name, query, *actions):
    return SCENES[name].link(after(name, query, *actions))


def edits(query, *gestures):
    return read_edits(after("huber", query, *(["gesture", *each] for each in gestures))["edits"])


def test_new_data_resets_only_what_belongs_to_the_old():
    assert (
        link("huber", "delta=5&edits=3&present=1", ["set", "data", "sine"]) == "present=1&data=sine"
    )
    assert (
        link("your-data", "losses=tukey&degree=5&c=2&edits=3", ["set", "data", "engel"])
        == "data=engel&losses=tukey&degree=5"
    )


def test_reset_keeps_the_data_set_and_a_preset_does_not():
    assert link("huber", "data=sine&delta=5&edits=3", ["reset"]) == "data=sine"
    assert link("huber", "data=sine&present=1", ["preset", "units=100"]) == "present=1&units=100"


def test_a_link_cannot_set_what_is_private():
    settings = after("your-data", "upload=stolen&data=own&chosen=3")
    assert (settings["upload"], settings["data"], settings["chosen"]) == (
        "",
        "thermostat",
        NO_POINT,
    )


def test_suggested_delta_follows_the_noise_and_says_when_it_cannot():
    for noise in 0.1, 1.5:
        pressed = after("huber", f"noise={noise}", ["press", "Suggest δ"])
        assert pressed["delta"] == approx(1.345 * noise, rel=0.25) and not pressed["notice"]
    assert after("huber", "noise=2&units=100", ["press", "Suggest δ"])["delta"] == approx(269, 0.25)
    assert "ends at 0.05" in after("huber", "noise=0.02", ["press", "Suggest δ"])["notice"]


def test_a_pinned_spike_rises_from_where_it_is():
    high = SCENES["huber"].at("view=close").plots["fit"].y
    span = high.high - high.low
    assert edits("view=close", ("nudge", 20, 0, 0.1)) == {20: (None, approx(120 + span / 10))}
    assert edits("view=close", ("move", 20, 0.5, 1.1))[20] == approx((0.5, 120 + span / 10))
    assert edits("view=close", ("move", 20, 0.5, 0.995))[20] == (0.5, 120)
    assert edits("view=close", ("move", 20, 0.5, 0.5))[20] == approx((0.5, high.low + span / 2))


def test_edits_are_in_the_datas_own_units():
    assert edits("units=100", ("add", 0, 0.5, 0.5)) == edits("", ("add", 0, 0.5, 0.5))


def test_the_details_below_follow_a_point_in_mid_drag():
    for lesson in LESSONS.values():
        for details in lesson.details:
            drag = ["gesture", "move", 3, 0.5, 0.5]
            assert after(details.scene.name, "", drag) == after(lesson.scene.name, "", drag)


def test_a_gesture_on_no_point_does_nothing():
    for verb in "move", "nudge", "remove":
        assert edits("data=ramp&edits=3", (verb, 47, 0.1, 0.1), (verb, 3, 0.1, 0.1)) == {3: None}


def test_added_points_get_fresh_numbers_up_to_a_limit():
    assert list(edits("edits=70", ("add", 0, 0, 0), ("add", 0, 1, 1))) == [70, 71, 72]
    full = "edits=" + "~".join(f"{i}_0.5_72" for i in range(MAX_EDITS))
    refused = after("huber", full, ["gesture", "add", 0, 0.5, 0.5])
    assert len(read_edits(refused["edits"])) == MAX_EDITS and "At most" in refused["notice"]


@pytest.mark.parametrize(
    "action", [[], ["set", "delta"], ["press", "x"], ["gesture", "add", 0, 1e400, 0], [["set"]]]
)
def test_a_bad_action_changes_nothing_and_says_so(action):
    settings = after("huber", "delta=5", action)
    assert (
        SCENES["huber"].link(settings) == "delta=5" and "Nothing was changed" in settings["notice"]
    )


COORDINATE = st.none() | st.floats(-1e99, 1e99)


@given(st.dictionaries(st.integers(-2, 999), st.none() | st.tuples(COORDINATE, COORDINATE)))
def test_edits_survive_their_text(changed):
    assert read_edits(write_edits(changed)) == changed


def merged(old, patch):
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    old = old if isinstance(old, dict) else {}
    whole = {**old, **{key: merged(old.get(key), value) for key, value in patch.items()}}
    return {key: value for key, value in whole.items() if value is not None}


@pytest.mark.parametrize("name", SCENES)
def test_patches_rebuild_every_frame(name):
    queries = ["", *views(SCENES[name]), "data=ramp&edits=" + "~".join("0123456789") + "~10"]
    before, rebuilt = {}, {}
    for frame in render(SCENES[name], [Request({}, [["address", query]]) for query in queries]):
        rebuilt = merged(rebuilt, json.loads(json.dumps(changes(before, frame), allow_nan=False)))
        assert rebuilt == json.loads(json.dumps(frame))
        before = frame


def test_what_has_not_changed_is_not_sent_again():
    first, second = render(SCENES["huber"], [Request({"delta": d}) for d in ("1", "1.1")])
    patch = changes(first, second)
    marks = first["figures"]["fit"]["marks"]
    assert "controls" not in patch and "axes" not in patch["figures"]["fit"]
    assert {marks[i]["style"] for i in patch["figures"]["fit"]["marks"]} <= {"band", "huber"}
