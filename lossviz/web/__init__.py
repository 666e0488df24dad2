"""The panel: controls, drawing, point editing and playback. A host passes in its frames.

The scripts are plain ES modules, and need no build step.
"""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

from lossviz.losses import LOSSES
from lossviz.scene.looks import look

FOLDER = Path(__file__).parent


def plotly() -> str:
    return files("plotly").joinpath("package_data", "plotly.min.js").read_text("utf-8")


def modules(*host_modules: Path) -> dict[str, str]:
    """The source of the panel's modules and of these, by their paths in the package."""
    paths = [*sorted(FOLDER.glob("*.js")), *host_modules]
    return {path.relative_to(FOLDER.parent).as_posix(): path.read_text("utf-8") for path in paths}


@cache
def inline(*host_modules: Path) -> str:
    """One script that holds every module, runs the last, and exports what that one does."""
    sources = modules(*host_modules)
    *_, name = sources
    arguments = json.dumps([sources, name]).replace("<", r"\u003c")  # No text can end a script.
    run = f"export default (await importInline(...{arguments})).default;"
    return f"{sources['web/inline.js']}\n{run}"


@cache
def styles() -> str:
    sheets = (FOLDER / name for name in ("marks.css", "controls.css", "layout.css", "guide.css"))
    return "\n".join([*map(_rules, LOSSES), *(each.read_text("utf-8") for each in sheets)])


def _rules(name: str) -> str:
    on_light, on_dark, dashes = look(name)
    pattern = " ".join(f"{length}em" for length in dashes) or "none"
    return (
        f".lv .{name} {{ --ink: {on_light}; --dash: {pattern}; }}\n"
        f".lv.dark .{name} {{ --ink: {on_dark}; }}"
    )
