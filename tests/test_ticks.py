from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lossviz.scene.plot import Axis
from lossviz.scene.ticks import MOST, ticks

SUFFIXES = {"k": "e3", "M": "e6", "G": "e9", "−": "-"}


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(-40, 40))
def test_each_label_is_the_value_at_its_tick(low, span, power):
    axis = Axis("", low * 10.0**power, (low + span) * 10.0**power)
    found = ticks(axis)
    assert 2 <= len(set(found.values())) == len(found) <= MOST + 1
    for value, label in found.items():
        read = float(label.translate(str.maketrans(SUFFIXES)))
        assert axis.place(read) == pytest.approx(axis.place(value), abs=1e-3)


@given(st.floats(2e5, 4e9), st.floats(1, 9.5))
def test_each_date_label_is_the_moment_at_its_tick(low, power):
    found = ticks(Axis("", low, low + 10**power, time="date"))
    assert 2 <= len(found) <= MOST + 1
    for seconds, label in found.items():
        whole = label + "0000-01-01 00:00:00"[len(label) :]
        assert datetime.fromisoformat(whole).replace(tzinfo=UTC).timestamp() == seconds


def test_a_log_of_several_days_and_days_with_no_year_never_show_1970():
    log = ticks(Axis("", 20 * 3600, 80 * 3600, time="time of day"))
    assert (log[24 * 3600], log[60 * 3600]) == ("day 2, 00:00", "day 3, 12:00")
    days = ticks(Axis("", 0, 100 * 86400, time="day of the year"))
    assert list(days.values()) == ["1 Jan", "1 Feb", "1 Mar", "1 Apr"]


def test_times_of_day_have_no_date():
    assert list(ticks(Axis("", 0, 9000, time="time of day")).values())[:2] == ["00:00", "00:30"]
