"""Whatever is wrong with one sheet of a workbook, the page still offers the others."""

import pytest

from lossviz.lessons.your_data import uploads
from lossviz.lessons.your_data.controls import source
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.scene.stream import Request, render
from tests.test_tables import saved, workbook

GOOD = [["x", "y"], [1, 2], [3, 5], [4, 9]]
TROUBLES = {
    "Sheet “First”: Row 1": [["a", 1999], ["b", 2500], ["c", 1700]],
    "Sheet “First”: Row 2 has more columns": [["x", "y"], list(range(201))],
    "03/04/2025": [["day", "n"], ["03/04/2025", 1], ["04/04/2025", 2]],
    "No row has a number in both": [["x", "y"], [1, None], [None, 2]],
}


def after(state, key, text):
    return render(YOUR_DATA, [Request(state, [["set", key, text]])])[0]


@pytest.mark.parametrize("trouble", TROUBLES)
def test_the_second_sheet_can_be_chosen_whatever_the_first_raises(trouble):
    content = saved(workbook(First=TROUBLES[trouble], Second=GOOD))
    stuck = after({}, "upload", uploads.store("book.xlsx", content))
    assert trouble in stuck["error"]["text"]
    chosen = after(stuck["state"], "sheet", "Second")
    assert source(YOUR_DATA.read(chosen["state"])).y.tolist() == [2, 5, 9]
    assert trouble in after(chosen["state"], "sheet", "First")["error"]["text"]


def test_a_workbook_with_no_numbers_at_all_is_refused():
    with pytest.raises(ValueError, match="no column of numbers"):
        uploads.store("book.xlsx", saved(workbook(First=[["a"]], Second=[["b"]])))
