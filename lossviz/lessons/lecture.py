"""A lecture: a TOML file of steps, each a link and a caption. docs/teaching.md has the format."""

import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from lossviz.lessons import LESSONS

BUILT_IN = Path(__file__).parent / "lecture.toml"
MAX_BYTES = 1_000_000
LONGEST_TEXT = 300  # More would crowd the plots off a small screen.
NOT_OF_THE_VIEW = ("present", "slide", "task", "embed", "embed_options")


class Step(NamedTuple):
    scene: str
    link: str
    caption: str
    question: str
    controls: list[str]  # If empty, the main slider and Play.


def read_lecture(path: Path) -> list[Step]:
    lecture = _load(path)
    entries = lecture.pop("step", None)
    if lecture.pop("format", 1) != 1:
        raise ValueError(f"{path}: its format is not 1, so it needs a newer lossviz")
    if lecture or not entries or not isinstance(entries, list):
        raise ValueError(f"{path}: it must hold only steps, each under a line that reads [[step]]")
    steps = []
    for number, entry in enumerate(entries, start=1):
        try:
            steps.append(_step(entry))
        except ValueError as error:
            raise ValueError(f"{path}, step {number}: {error}") from None
    return steps


def _load(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"{path}: it is larger than the limit of {MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise ValueError(f"{path}: it must be saved as UTF-8") from None
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        above = text.splitlines()[: int(line[1]) if line else None]
        step = sum(each.lstrip().startswith("[[step") for each in above)
        raise ValueError(f"{path}{f', step {step}' if step else ''}: {error}") from None


def _step(entry: Any) -> Step:
    if not isinstance(entry, dict):
        raise ValueError("it must begin with a line that reads [[step]]")
    unknown = entry.keys() - {"link", "caption", "question", "controls"}
    if unknown:
        raise ValueError(f"{min(unknown)!r} is not link, caption, question or controls")
    for key in "link", "caption", "question":
        if not isinstance(entry.get(key, "" if key == "question" else None), str):
            raise ValueError(f"it needs a {key}, in quotes")
        if key != "link" and len(entry.get(key, "")) > LONGEST_TEXT:
            raise ValueError(f"its {key} is longer than {LONGEST_TEXT} characters")
    address = urlsplit(entry["link"].strip())
    scenes = {lesson.path: lesson.scene for lesson in LESSONS.values()}
    # Only the last part counts, so that a link may be copied whole from any server.
    page = address.path.rpartition("/")[2] or address.path.strip("/").rpartition("/")[2]
    scene = scenes.get(page) or (scenes[""] if address.path.endswith("/") else None)
    if not scene:
        raise ValueError(f"there is no page /{page}: there are /{', /'.join(scenes)}")
    given = parse_qsl(address.query, keep_blank_values=True)
    texts = {key: text for key, text in given if key not in NOT_OF_THE_VIEW}
    settings = scene.read(texts or dict(parse_qsl(scene.opening)), strict=True)
    scene.draw(settings)  # Raises ValueError if there is no picture.
    offered = [each.key for each in scene.all_controls(settings) if each.place != "hidden"]
    controls = entry.get("controls", [])
    if not isinstance(controls, list) or not all(each in offered for each in controls):
        raise ValueError(f"controls must be a list of some of {offered}")
    link = urlencode(scene.write(settings), safe=",")
    return Step(scene.name, link, entry["caption"], entry.get("question", ""), controls)
