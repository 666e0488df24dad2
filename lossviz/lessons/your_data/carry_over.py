"""What becomes of a visitor's work when she changes the data, or how her file is read."""

import numpy as np

from lossviz.checks import Floats
from lossviz.lessons.your_data import reading, uploads
from lossviz.lessons.your_data.controls import source
from lossviz.lessons.your_data.model import Source
from lossviz.scene.controls import Settings, Texts
from lossviz.scene.edits import MAX_EDITS, Edits, read_edits, write_edits
from lossviz.scene.scene import Scene
from lossviz.scene.shelf import agree, read_shelf, write_shelf

FILE = ("data", "upload")
SHEET = (*FILE, "sheet")
READING = (*FILE, *(key for key in reading.KEYS if key != "agreed"))
SCALES = ("delta", "width", "c")  # In the units of y.
FOR_THIS_DATA = ("edits", *SCALES)
FOR_ANY_DATA = (
    *("losses", "tau", "alpha", "degree", "cost", "ratio"),
    *("line", "optimum", "judge", "view", "pulls"),
)
NOT_WORK = ("present", "task", "answer")  # These say how the page is shown, whatever its data.


def swap(scene: Scene, before: Settings, after: Settings, by_choice: bool) -> Settings:
    """Puts the work on the old data aside, and gives the new data whatever applies to it."""
    saved = read_shelf(before)
    if "losses" in before:  # Otherwise a question or an error was on show, and no work.
        latest = _work(scene, before)
        keys = READING if latest["data"] == "own" else ("data",)
        saved = [latest, *(entry for entry in saved if not agree(entry, latest, keys))]
    else:
        latest = saved[0] if saved else {}
    texts: Texts = {"data": after["data"], **scene.write(after)}
    saved = [entry for entry in saved if _is_worth_keeping(entry)]
    if after["data"] == "own":
        # No link holds her work on her own file, so only what is saved can bring it back.
        texts = _for_an_upload(scene, before, texts, latest, saved)
    elif by_choice:
        texts = _for_a_sample(texts, latest, saved, is_cleared=before["upload"] != after["upload"])
    kept = scene.spelled(after, lambda each: each.key in NOT_WORK)
    return scene.read({**texts, **kept, "shelf": write_shelf(saved)})


def _work(scene: Scene, settings: Settings) -> Texts:
    texts = scene.write(settings, lambda each: each.key not in ("shelf", "shared", *NOT_WORK))
    if settings["data"] != "own":
        texts = {key: text for key, text in texts.items() if key not in (*READING, "agreed")}
    return {**texts, "data": settings["data"]}


def _is_worth_keeping(entry: Texts) -> bool:
    if entry.get("data") == "own":
        return bool(uploads.find(entry.get("upload", "")))
    return entry.get("data", "linked") != "linked" and len(entry) > 1  # A link is its own record.


def _only(texts: Texts, keys: tuple[str, ...]) -> Texts:
    return {key: texts[key] for key in keys if key in texts}


def _find(saved: list[Texts], texts: Texts, keys: tuple[str, ...]) -> Texts:
    return next((entry for entry in saved if agree(entry, texts, keys)), {})


def _for_a_sample(texts: Texts, latest: Texts, saved: list[Texts], is_cleared: bool) -> Texts:
    earlier = _find(saved, texts, ("data",))
    if is_cleared:
        return {**earlier, **_only(latest, ("losses",)), **texts}
    return {**_only(earlier, FOR_THIS_DATA), **_only(latest, FOR_ANY_DATA), **texts}


def _for_an_upload(
    scene: Scene, before: Settings, texts: Texts, latest: Texts, saved: list[Texts]
) -> Texts:
    left = scene.write(before)
    # Back at a file or a sheet, she is back at her columns too, and at all her work on them.
    returns = {
        FILE: left.get("upload") != texts["upload"],
        SHEET: left.get("sheet") != texts.get("sheet"),
        READING: before["data"] != "own",
    }
    for keys, is_return in returns.items():
        entry = _find(saved, texts, keys)
        if is_return and entry:
            return entry
    earlier = _find(saved, texts, READING)
    texts = {**_only(earlier, FOR_THIS_DATA), **_only(latest, FOR_ANY_DATA), **texts}
    last_reading = _find(saved, texts, SHEET)
    return _transferred(scene, last_reading, texts) if last_reading else texts


def _transferred(scene: Scene, old_texts: Texts, texts: Texts) -> Texts:
    """Takes edits and scales along to another reading of the same sheet, as far as they apply."""
    if not _only({**old_texts, **texts}, FOR_THIS_DATA):
        return texts  # This spares reading the file again.
    try:
        old_settings = scene.read(old_texts)
        old = source(old_settings)
        new = source(scene.read(texts))
    except ValueError:
        return texts  # Her work stays saved until the question is answered.
    _, in_old, in_new = np.intersect1d(old.rows, new.rows, return_indices=True)
    same_x = _mostly_equal(old.x[in_old], new.x[in_new])
    same_y = _mostly_equal(old.y[in_old], new.y[in_new])
    if not same_y and old.y_name != new.y_name:
        return texts  # Another column has other outliers.
    if same_y:
        texts = {key: text for key, text in texts.items() if key not in SCALES}
        texts |= _only(old_texts, SCALES)
    # An earlier visit to this reading still speaks for whatever the last one could not show.
    earlier = read_edits(texts.get("edits", ""))
    shown = _transferable(earlier, new, old, same_x, same_y)
    edits = {point: place for point, place in earlier.items() if point not in shown}
    brought = _transferable(read_edits(old_settings["edits"]), old, new, same_x, same_y)
    for point, place in brought.items():
        edits[_renumbered(point, old, new)] = place
    return {**texts, "edits": write_edits(dict(list(edits.items())[-MAX_EDITS:]))}


def _mostly_equal(a: Floats, b: Floats) -> bool:
    """Whether two readings of a column are in the same units."""
    return bool(np.count_nonzero(a == b) > len(a) / 2)


def _transferable(edits: Edits, data: Source, other: Source, same_x: bool, same_y: bool) -> Edits:
    """The edits of `data` whose rows `other` has too, and whose places are in its units."""
    found: Edits = {}
    for point, place in edits.items():
        x, y = place or (None, None)
        has_row = not 0 <= point < len(data.rows) or data.rows[point] in other.rows
        if has_row and (x is None or same_x) and (y is None or same_y):
            found[point] = place
    return found


def _renumbered(point: int, old: Source, new: Source) -> int:
    if point < 0:  # A handle of her line.
        return point
    if point >= len(old.rows):  # A point that she has added.
        return point - len(old.rows) + len(new.rows)
    return int(np.flatnonzero(new.rows == old.rows[point])[0])
