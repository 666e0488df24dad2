"""The data with its fits as CSV, and a script that reproduces them."""

import io
import sys
from csv import writer

import numpy as np

from lossviz.checks import Floats
from lossviz.fitting import Fit, fit
from lossviz.lessons.your_data.by_hand import Line, line_of
from lossviz.lessons.your_data.controls import fitted, points_of, robust_fit, source
from lossviz.lessons.your_data.model import Source, written
from lossviz.losses import Loss, Squared
from lossviz.scene.controls import Settings
from lossviz.scene.point_marks import outliers
from lossviz.scene.points import Points
from lossviz.tables.dates import Form

YOURS = "Your line"
SCRIPT = '''"""Reproduces the fits from lossviz's your-data page. It needs lossviz installed."""

{imports}

names = {names!r}{note}
x = {x!r}
y = {y!r}

losses = {{
{losses}
}}
fits = {{name: lossviz.fit(x, y, loss, degree={degree}) for name, loss in losses.items()}}
for name, fit in fits.items():
    print(f"{{name}}: y = {{fit.equation}}")
{yours}'''


def csv(settings: Settings) -> str:
    data = source(settings)
    points, fits = fitted(settings)
    rows = file_rows(data, points)
    columns = [
        ("row", np.where(rows, rows.astype(str), "")),
        (inert(data.x_name), as_written(points.x, data.x_form)),
        (inert(data.y_name), as_written(points.y, data.y_form)),
    ]
    for name, each in fits.items():
        columns.append((f"{name} fit", as_written(points.y + each.residuals, data.y_form)))
        columns.append((f"{name} residual", each.residuals))
    if settings["line"]:
        heights = _your_line(settings).predict(points.x)
        name = f"your line: y = {equations(settings)[YOURS]}"
        columns.append((name, as_written(heights, data.y_form)))
        columns.append(("your line's residual", heights - points.y))
    robust = robust_fit(settings)
    columns.append((f"distrusted by {robust.loss.name}", outliers(robust).astype(int)))
    is_edited = np.isin(points.ids, list(points.edits))
    columns.append(("edited", np.select([rows == 0, is_edited], ["added", "moved"], "")))
    cells = ([name, *values.tolist()] for name, values in columns)
    file = io.StringIO()
    file.write("\ufeff")  # Without this mark, Excel does not read it as UTF-8.
    writer(file).writerows(zip(*cells, strict=True))
    return file.getvalue()


def script(settings: Settings) -> str:
    data = source(settings)
    points, fits = fitted(settings)
    x, counting = data.counted_x(points.x)
    yours = f"{YOURS}: y = {equations(settings)[YOURS]}" if settings["line"] else ""
    return SCRIPT.format(
        imports=_imports([each.loss for each in fits.values()]),
        names={"x": data.x_name, "y": data.y_name},
        note=f"  # {counting}." if counting else "",
        x=x.tolist(),
        y=points.y.tolist(),
        losses="\n".join(f"    {name!r}: {each.loss!r}," for name, each in fits.items()),
        degree=settings["degree"],
        yours=f"print({yours!r})\n" if yours else "",
    )


def _imports(losses: list[Loss]) -> str:
    lines = ["from math import inf\n"] if "inf" in repr(losses) else []
    lines.append("import lossviz")
    for loss in map(type, losses):
        is_public = loss.__name__ in sys.modules["lossviz"].__all__
        lines.append(f"from {'lossviz' if is_public else loss.__module__} import {loss.__name__}")
    return "\n".join(lines)


def equations(settings: Settings) -> dict[str, str]:
    data = source(settings)
    points, fits = fitted(settings)

    def restated(curve: Fit | Line, x: Floats, degree: int) -> str:
        """The same curve, in x as it is counted."""
        return fit(data.counted_x(x)[0], curve.predict(x), Squared(), degree).equation

    found = {}
    for each in fits.values():
        equation = restated(each, points.x, each.basis.degree) if data.dates else each.equation
        found[each.loss.title] = equation
    if settings["line"]:
        found[YOURS] = restated(_your_line(settings), data.x_axis.grid(2), 1)
    return found


def _your_line(settings: Settings) -> Line:
    data = source(settings)
    return line_of(points_of(settings), data.x_axis, data.y_axes[settings["view"]])


def file_rows(data: Source, points: Points) -> np.ndarray:
    """Each point's row in the file, or 0 for one added by hand."""
    return np.append(data.rows, 0)[np.minimum(points.ids, len(data.rows))]


def as_written(values: Floats, form: Form | None) -> np.ndarray:
    return written(values, form) if form else values


def inert(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
