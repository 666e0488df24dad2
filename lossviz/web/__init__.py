"""The panel: controls, drawing, point editing and playback. A host passes in its frames.

The scripts are plain ES modules, and need no build step.
"""

import json
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

from lossviz.losses import LOSSES
from lossviz.scene.looks import look

FOLDER = Path(__file__).parent
IMPORT = re.compile(r' from "(.+)";$', re.MULTILINE)  # As in inline.js.
SHEETS = ("marks", "controls", "layout", "guide", "lecture")


def plotly() -> str:
    return files("plotly").joinpath("package_data", "plotly.min.js").read_text("utf-8")


def modules(path: Path) -> dict[str, str]:
    """The source of this module and of all that it needs, by their paths in the package."""
    found: dict[str, str] = {}
    waiting = [path, FOLDER / "inline.js"]
    for module in waiting:
        name = module.resolve().relative_to(FOLDER.resolve().parent).as_posix()
        if name not in found:
            found[name] = module.read_text("utf-8")
            waiting += [module.parent / relative for relative in IMPORT.findall(found[name])]
    return found


@cache
def inline(path: Path) -> str:
    """One script that holds this module and all that it needs, and exports its default."""
    sources = modules(path)
    name = next(iter(sources))
    arguments = json.dumps([sources, name]).replace("<", r"\u003c")  # No text can end a script.
    run = f"export default (await importInline(...{arguments})).default;"
    return f"{sources['web/inline.js']}\n{run}"


@cache
def styles() -> str:
    sheets = (FOLDER / f"{name}.css" for name in SHEETS)
    return "\n".join([*map(_rules, LOSSES), *(each.read_text("utf-8") for each in sheets)])


def page_styles() -> str:
    """For a page that has no host to give it colours."""
    return styles() + (FOLDER / "theme.css").read_text("utf-8")


def _rules(name: str) -> str:
    on_light, on_dark, dashes = look(name)
    pattern = " ".join(f"{length}em" for length in dashes) or "none"
    return (
        f".lv .{name} {{ --ink: {on_light}; --dash: {pattern}; }}\n"
        f".lv.dark .{name} {{ --ink: {on_dark}; }}"
    )
