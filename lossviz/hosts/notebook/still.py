"""A frame as a picture and its numbers, for a notebook that is saved, exported or reopened.

The plots are images and the rest is plain HTML, which even a notebook that is not trusted shows.
"""

from html import escape

from lossviz.hosts.drawing import image
from lossviz.scene.controls import Button, Control, File, Settings
from lossviz.scene.frame import Frame, Listing, Readout
from lossviz.scene.scene import Scene

MAIN = 620, 300  # The width and height of the main plot's axes.
OTHER = 260, 150
# JupyterLab would report the live panel, in the output before this one, as "model not found".
NO_DEAD_PANEL = """<style>
.jp-OutputArea-child:has(> .lm-Panel):has(+ * .lv-still):not(:has(.lv)) {
  display: none;
}
</style>"""


def still(scene: Scene, settings: Settings, name: str) -> dict[str, str]:
    """A notebook's output, by media type. The live panel hides whatever has the class `name`."""
    try:
        frame = scene.finished(settings)
    except Exception as error:  # Her own function may raise anything.
        frame = Frame({}, [], f"This cannot be drawn: {error}")
    lines = [*map(_reading, frame.readouts), frame.sentence, frame.notice]
    lines = [line for line in [*lines, _settings(scene, settings)] if line]
    plots = [plot for plot in frame.plots.values() if not plot.surface]
    images = [image(plot, *(OTHER if i else MAIN)) for i, plot in enumerate(plots)]
    parts = [
        f"<p>{''.join(images)}</p>",
        f"<p>{'<br>'.join(map(escape, lines))}</p>",
        *map(_table, frame.listings),
        "<p><small>A still of the panel, which is live while its kernel runs.</small></p>",
    ]
    classes = f"lv-still {name} mathjax_ignore tex2jax_ignore"  # A $ in her words is no formula.
    html = f'<div class="{classes}">{NO_DEAD_PANEL}{"".join(parts)}</div>'
    return {"text/html": html, "text/plain": "\n".join(lines)}


def _reading(readout: Readout) -> str:
    note = f" · {readout.note}" if readout.note else ""
    return f"{readout.label}: {readout.value}{note}"


def _settings(scene: Scene, settings: Settings) -> str:
    """Those on show, and any other that she has changed, such as the points."""

    def is_on_show(control: Control) -> bool:
        return control.place in ("side", "more", "bar") and not isinstance(control, Button | File)

    texts = scene.spelled(settings, is_on_show)
    texts |= scene.write(settings, lambda each: not each.private and each.key != "points")
    return "Settings: " + ", ".join(f"{key} = {text}" for key, text in texts.items() if text)


def _table(listing: Listing) -> str:
    rows = [
        "".join(f"<td>{escape(str(cell))}</td>" for cell in row)
        for row in [listing.head, *listing.rows]
    ]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><caption>{escape(listing.caption)}</caption>{body}</table>"
