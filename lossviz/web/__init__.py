"""The panel: controls, drawing, point editing and playback. A host passes in its frames.

The scripts are plain ES modules and need no build step. A host gets them joined into one.
"""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

from lossviz.losses import LOSSES
from lossviz.scene.looks import look

FOLDER = Path(__file__).parent
IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)


def plotly() -> str:
    return files("plotly").joinpath("package_data", "plotly.min.js").read_text("utf-8")


@cache
def script(entry: Path) -> str:
    """One module after those that it imports, so that a slow network fetches a single file."""
    sources: dict[Path, str] = {}

    def include(path: Path) -> None:
        if path not in sources:
            text = path.read_text(encoding="utf-8")
            for name in IMPORT.findall(text):
                include((path.parent / name).resolve())
            sources[path] = IMPORT.sub("", text)

    include(entry)
    return "\n".join(sources.values())


@cache
def styles() -> str:
    sheets = (FOLDER / name for name in ("marks.css", "controls.css", "layout.css"))
    return "\n".join([*map(_rules, LOSSES), *(each.read_text("utf-8") for each in sheets)])


def _rules(name: str) -> str:
    on_light, on_dark, dashes = look(name)
    pattern = " ".join(f"{length}em" for length in dashes) or "none"
    return (
        f".lv .{name} {{ --ink: {on_light}; --dash: {pattern}; }}\n"
        f".lv.dark .{name} {{ --ink: {on_dark}; }}"
    )
