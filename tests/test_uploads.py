import gc
import tracemalloc

import numpy as np
import pytest

from lossviz.hosts.streamlit import store
from lossviz.lessons import SCENES
from lossviz.lessons.your_data import uploads
from lossviz.scene.stream import Request, render
from lossviz.tables.limits import MAX_BYTES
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
    monkeypatch.setattr(store, "_leases", {})


def stored(visitor, size, content=CELLS):
    with store.room_for(visitor, size) as token:
        return uploads.store("a", content, token=token)


def test_an_abandoned_upload_goes_and_the_page_says_so(monkeypatch):
    left, watched = stored("a", 1), stored("b", 1)
    later = store.time.monotonic() + store.LIFETIME + 1
    monkeypatch.setattr(store.time, "monotonic", lambda: later)
    store.keep_alive([watched])
    store.discard_abandoned()
    gone, kept = render(SCENE, [Request({"upload": left}), Request({"upload": watched})])
    assert "no longer in memory" in gone["error"]["text"] and "figures" not in gone
    assert "all 3 points" in kept["sentence"] and kept["link"] == ""


def test_one_visitor_gets_only_a_share_and_has_it_back_when_she_clears_a_file():
    first, _ = stored("a", MAX_BYTES), stored("a", MAX_BYTES)
    with pytest.raises(ValueError, match="in all your tabs"):
        stored("a", MAX_BYTES)
    assert stored("b", MAX_BYTES)
    uploads.withdraw(first)
    assert stored("a", MAX_BYTES)


def test_large_files_leave_room_for_small_ones_and_a_refusal_loses_nothing():
    tokens = [stored(str(visitor), MAX_BYTES) for visitor in range(9)]
    with pytest.raises(ValueError, match="for uploads is full"):
        stored("late", MAX_BYTES)
    with pytest.raises(ValueError, match="PDF"):
        stored("late", 10**6, b"%PDF")
    tokens += [stored(str(visitor), 200_000) for visitor in range(300)]
    assert all(map(uploads.find, tokens))


def test_an_upload_keeps_its_room_through_ten_minutes_away_but_not_for_ever(monkeypatch):
    monkeypatch.setattr(store, "TOTAL", store.LEAST_SIZE)
    first = stored("a", 1)
    store._leases[first].last_seen -= 660
    with pytest.raises(ValueError, match="is full"):
        stored("b", 1)
    store._leases[first].last_seen -= store.SAFE_TIME
    assert uploads.find(stored("b", 1)) and not uploads.find(first)


def test_a_larger_sheet_is_measured_too():
    book = workbook(Small=[["x", "y"], [1, 2], [2, 3]], Large=[[i, i] for i in range(300)])
    token = uploads.store("a", saved(book))
    before = uploads.find(token).size
    render(SCENE, [Request({"upload": token, "sheet": "Large"})])
    assert uploads.find(token).size > before + 100_000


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
