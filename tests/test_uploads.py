import gc
import tracemalloc

import numpy as np
import pytest

from lossviz.lessons import SCENES
from lossviz.lessons.your_data import uploads
from lossviz.scene.stream import Request, render
from tests.test_tables import saved, workbook

SCENE, CELLS = SCENES["your-data"], b"a,b\n1,2\n2,4\n3,7\n"


def own(x, y, names=("x", "y")):
    """The settings that show these points as an upload."""
    head = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    rows = "".join(
        f"\n{a},{b}" for a, b in zip(np.array(x).tolist(), 1.0 * np.array(y), strict=True)
    )
    return {"upload": uploads.store("data.csv", (head + rows).encode())}


@pytest.fixture(autouse=True)
def empty_store(monkeypatch):
    monkeypatch.setattr(uploads, "_uploads", {})


def test_an_abandoned_upload_goes_and_the_page_says_so(monkeypatch):
    left, watched = uploads.store("a", CELLS), uploads.store("b", CELLS)
    later = uploads.time.monotonic() + uploads.LIFETIME + 1
    monkeypatch.setattr(uploads.time, "monotonic", lambda: later)
    uploads.find(watched)
    uploads.discard_abandoned()
    gone, kept = render(SCENE, [Request({"upload": left}), Request({"upload": watched})])
    assert "no longer in memory" in gone["error"]["text"] and "figures" not in gone
    assert "all 3 points" in kept["sentence"] and kept["link"] == ""


def test_memory_is_bounded_and_a_refusal_loses_nothing(monkeypatch):
    first = uploads.store("a", CELLS)
    monkeypatch.setattr(uploads, "MAX_TOTAL", uploads.find(first).size + 10)
    with pytest.raises(ValueError, match="for uploads is full"):
        uploads.store("b", CELLS)
    with pytest.raises(ValueError, match="PDF"):
        uploads.store("b", b"%PDF", replaces=first)
    assert uploads.name(first) == "a"


def test_an_upload_keeps_its_room_through_ten_minutes_away_but_not_for_ever(monkeypatch):
    first = uploads.store("a", CELLS)
    monkeypatch.setattr(uploads, "MAX_TOTAL", uploads.find(first).size + 10)
    uploads.find(first).last_seen -= 660
    with pytest.raises(ValueError, match="is full"):
        uploads.store("b", CELLS)
    uploads.find(first).last_seen -= uploads.SAFE_TIME + 1
    assert uploads.name(uploads.store("b", CELLS)) == "b" and not uploads.find(first)


def test_a_larger_sheet_counts_against_the_bound_too(monkeypatch):
    book = workbook(Small=[["x", "y"], [1, 2], [2, 3]], Large=[[i, i] for i in range(300)])
    token = uploads.store("a", saved(book))
    monkeypatch.setattr(uploads, "MAX_TOTAL", uploads.find(token).size + 10)
    (frame,) = render(SCENE, [Request({"upload": token, "sheet": "Large"})])
    assert "is full" in frame["error"]["text"]


def test_an_upload_holds_no_more_than_its_stated_size():
    x, y = np.random.default_rng(0).normal(size=(2, 20_000))
    own([1, 2], [1, 2])  # Loads the reader.
    tracemalloc.start()
    texts = own(x, y) | {"degree": "10"}
    for delta in range(1, 16):
        render(SCENE, [Request(texts | {"delta": str(delta)})])
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held <= uploads.find(texts["upload"]).size
