"""The view of a lecture's step: its page, its settings, its one plot and its controls."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from lossviz.lessons import LESSONS, SCENES
from lossviz.scene.controls import Texts
from lossviz.scene.encoding import encode_controls
from lossviz.scene.frame import Frame
from lossviz.scene.scene import Scene
from lossviz.scene.steps import joined
from lossviz.scene.text import listed

NOT_OF_THE_VIEW = ("present", "slide", "lecture", "moved", "task", "embed", "embed_options")
PAGES = {lesson.path: lesson.scene for lesson in LESSONS.values()}


class Address(NamedTuple):
    scene: Scene
    texts: Texts
    doubt: str  # Why it may not be the view that she meant.


def read_address(link: str) -> Address:
    """Only the last part of its path counts, so that a link may be copied from any server."""
    address = urlsplit(link.strip())
    path = address.path.removesuffix("index.html")
    page = path.strip("/").rpartition("/")[2]
    given = dict(parse_qsl(address.query, keep_blank_values=True))
    no_page = f"there is no page /{page}: there are /{', /'.join(PAGES)}"
    doubt = ""
    if page not in PAGES and not path.endswith("/"):
        raise ValueError(no_page)
    # Any other last folder is the one in which a server keeps the first page.
    if page not in PAGES and (not address.netloc or get_close_matches(page, PAGES, cutoff=0.8)):
        doubt = no_page
    elif not link.strip():
        doubt = "its link is empty"
    elif "slide" in given:
        doubt = "its link names a step of a lecture. Open the view itself, and copy that address"
    scene = PAGES.get(page, PAGES[""])
    texts = {key: text for key, text in given.items() if key not in NOT_OF_THE_VIEW}
    return Address(scene, texts or dict(parse_qsl(scene.opening)), doubt)


def tidy_link(scene: Scene, texts: Texts) -> str:
    """Raises ValueError unless these are settings, and have a picture."""
    link = urlencode(scene.write(scene.read(texts, strict=True)), safe=",")
    frame_at(scene.name, link)
    return link


@lru_cache(maxsize=512)  # So that saving a file draws only the steps that have changed.
def frame_at(scene: str, link: str) -> Frame:
    return SCENES[scene].at(link)


def with_one_plot(scene: Scene, link: str, plot: str) -> str:
    plots = frame_at(scene.name, link).plots
    if plot not in plots:
        raise ValueError(f"it has no plot named “{plot}”, only {listed(list(plots))}")
    others = [f"{name}-plot" for name in plots if name != plot]
    omitted = [dict(parse_qsl(link)).get("omit", ""), *others]
    return joined(link, f"omit={','.join(filter(None, omitted))}")


def controls_of(scene: Scene, link: str, then: str, named: Sequence[str] | None) -> list[str]:
    """Unless they are named, they are those that `then` moves, or else the main slider and Play."""
    described = encode_controls(scene, scene.read(dict(parse_qsl(link))))
    kinds = {each["key"]: each["kind"] for each in described["controls"]}
    if named is None:
        moved = [key for key in dict(parse_qsl(then)) if key in kinds]
        usual = [key for key in kinds if key == described["lead"] or kinds[key] == "timeline"]
        return moved or usual
    if not set(named) <= set(kinds):
        raise ValueError(f"controls must be a list of some of {', '.join(kinds)}")
    return list(named)
