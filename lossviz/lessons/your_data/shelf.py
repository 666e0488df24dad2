"""Keeps a visitor's work on her own data while she looks at a sample, or at other columns.

The shelf is a setting, so it lasts as long as the others: a few links, with spaces between them.
"""

from urllib.parse import parse_qsl, urlencode

from lossviz.lessons.your_data import reading, uploads
from lossviz.scene.controls import Settings, Texts
from lossviz.scene.scene import Scene

SOURCE = ("upload", *(key for key in reading.KEYS if key != "agreed"))
LONGEST = 12_000  # Characters. It travels with every request.
MOST = 8


def swap(scene: Scene, before: Settings, after: Settings) -> Settings:
    if all(before.get(key) == after.get(key) for key in ("data", *SOURCE)):
        return after
    shelf = [dict(parse_qsl(each, keep_blank_values=True)) for each in before["shelf"].split()]
    if before["data"] == "own" and "losses" in before:
        work = scene.write(before, lambda each: each.private and each.key != "shelf")
        shelf = [work, *(each for each in shelf if not _agree(each, work, SOURCE))]
    shelf = [each for each in shelf if uploads.find(each.get("upload", ""))][:MOST]
    texts = scene.write(after)
    if after["data"] == "own":
        # Back at a file or a sheet, she is back at her columns too.
        moved = (SOURCE[: i + 1] for i in (0, 1) if before.get(SOURCE[i]) != after.get(SOURCE[i]))
        keys = next(moved, SOURCE)
        kept = next((each for each in shelf if _agree(each, texts, keys)), texts)
        texts = {**kept, "present": str(int(after["present"]))}
    links = list(map(urlencode, shelf))
    while len(" ".join(links)) > LONGEST:
        links.pop()
    return scene.read({**texts, "shelf": " ".join(links)})


def _agree(a: Texts, b: Texts, keys: tuple[str, ...]) -> bool:
    return all(a.get(key) == b.get(key) for key in keys)
