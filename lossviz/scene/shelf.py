"""Keeps a visitor's work on one data set while she looks at another.

The shelf is a setting, so it lasts as long as the others: a few links, with spaces between them.
Each names its data set and holds the work on it, and the latest comes first.
"""

from collections.abc import Iterable
from urllib.parse import parse_qsl, urlencode

from lossviz.scene.controls import Settings, Text, Texts

SHELF = Text("shelf", "Work put aside", "", place="hidden", private=True, kept=True)
LONGEST = 12_000  # Characters. More would keep more work, but it travels with every request.


def read_shelf(settings: Settings) -> list[Texts]:
    return [dict(parse_qsl(link, keep_blank_values=True)) for link in settings["shelf"].split()]


def write_shelf(entries: list[Texts]) -> str:
    links = [urlencode(entry) for entry in entries]
    while len(" ".join(links)) > LONGEST:
        links.pop()
    return " ".join(links)


def agree(a: Texts, b: Texts, keys: Iterable[str]) -> bool:
    return all(a.get(key) == b.get(key) for key in keys)
