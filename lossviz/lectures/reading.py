"""Reads a lecture's file, and puts any mistake into a teacher's words."""

import re
import tomllib
from pathlib import Path
from typing import Any

from lossviz.lectures.entries import check_keys, read_entry
from lossviz.lectures.slide import Lecture
from lossviz.lectures.views import read_address

FORMATS = (1, 2)
MAX_BYTES = 1_000_000
# By how Python's own message begins.
MISTAKES = {
    "Invalid value": 'words need straight quotes around them, as in caption = "Huber loss"',
    "Unescaped|Invalid hex": "between double quotes a backslash is lost: put the text between '''",
    "Cannot (overwrite|declare|mutate)": "something is given twice. Is a [[step]] line missing?",
    "Illegal character|Unterminated|Expected \"'": "a closing quote is missing",
    "Expected newline": "there is more after the closing quote. Inside a text, write a quote as “”",
    "Unclosed array": 'a list needs commas, and a closing bracket, as in ["Yes", "No"]',
}
OTHER_MISTAKE = 'each line must be [[step]], or like caption = "Huber loss", or begin with #'


def read_lecture(path: Path, watched: set[Path] | None = None) -> Lecture:
    """Any data files that it names are added to `watched`, even if it then proves unreadable."""
    lecture = _load(path)
    entries = lecture.pop("step", None)
    version = lecture.pop("format", 1)
    title = lecture.pop("title", path.stem)
    if version not in FORMATS:
        raise ValueError(f"{path.name}: its format is not 1 or 2, so it needs a newer lossviz")
    if lecture or not entries or not isinstance(entries, list):
        raise ValueError(f"{path.name}: it must hold only steps, each under a line [[step]]")
    slides = []
    remarks = []
    for number, entry in enumerate(entries, start=1):
        place = f"{path.name}, step {number}"
        try:
            check_keys(entry, version)
            if "data" in entry and watched is not None:
                watched.add(path.parent / entry["data"])
            doubt = read_address(entry["link"]).doubt if "link" in entry else ""
            if doubt and version > 1:
                raise ValueError(doubt)
            slides.append(read_entry(entry, path.parent))
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        if doubt:  # Format 1 let it pass, and such a file must still run.
            remarks.append(f"{place}: {doubt}")
    return Lecture(str(title), slides, remarks)


def _load(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"{path.name}: it is larger than the limit of {MAX_BYTES:,} bytes")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path.name}: it must be saved as UTF-8") from None
    except OSError as error:
        raise ValueError(f"{path.name}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        above = error.doc.splitlines()[: error.lineno]
        step = sum(line.lstrip().startswith("[[step") for line in above)
        place = f"{path.name}, step {step}" if step else path.name
        causes = (words for start, words in MISTAKES.items() if re.match(start, error.msg))
        raise ValueError(
            f"{place}: on line {error.lineno}, {next(causes, OTHER_MISTAKE)}"
        ) from None
