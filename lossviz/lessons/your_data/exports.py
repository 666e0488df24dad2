"""The data with its fits as CSV, and a script that reproduces them."""

import io
from csv import writer

import numpy as np

from lossviz.lessons.your_data.controls import fitted, source
from lossviz.lessons.your_data.model import Source
from lossviz.scene.controls import Settings
from lossviz.scene.points import Points

SCRIPT = '''"""Reproduces the fits from lossviz's your-data page. It needs lossviz installed."""

{imports}import lossviz

names = {names!r}{note}
x = {x!r}
y = {y!r}

losses = {{
{losses}
}}
fits = {{name: lossviz.fit(x, y, loss, degree={degree}) for name, loss in losses.items()}}
for name, fit in fits.items():
    print(f"{{name}}: y = {{fit.equation}}")
'''


def csv(settings: Settings) -> str:
    data, (points, fits) = source(settings), fitted(settings)
    names = ["row", _inert(data.x_name), _inert(data.y_name)]
    x = x_column(data, points)
    rows = [row or "" for row in file_rows(data, points).tolist()]
    columns = [x.astype(str) if data.dates else x, points.y]
    for name, fit in fits.items():
        names += [f"{name} fit", f"{name} residual"]
        columns += [points.y + fit.residuals, fit.residuals]
    file = io.StringIO()
    file.write("\ufeff")  # Without this mark, Excel does not read it as UTF-8.
    writer(file).writerows([names, *zip(rows, *(each.tolist() for each in columns), strict=True)])
    return file.getvalue()


def script(settings: Settings) -> str:
    data, (points, fits) = source(settings), fitted(settings)
    return SCRIPT.format(
        imports="from math import inf\n\n" if "barron" in fits else "",
        names={"x": data.x_name, "y": data.y_name},
        note="  # x counts seconds since 1970 (UTC)." if data.dates else "",
        x=points.x.tolist(),
        y=points.y.tolist(),
        losses="\n".join(f"    {name!r}: lossviz.{fit.loss!r}," for name, fit in fits.items()),
        degree=settings["degree"],
    )


def file_rows(data: Source, points: Points) -> np.ndarray:
    """Each point's row in the file, or 0 for one added by hand."""
    return np.append(data.rows, 0)[np.minimum(points.ids, len(data.rows))]


def x_column(data: Source, points: Points) -> np.ndarray:
    if not data.dates:
        return points.x
    milliseconds = np.rint(1000 * points.x).astype("datetime64[ms]")
    coarse = (milliseconds.astype(f"datetime64[{unit}]") for unit in ("D", "s"))
    return next((each for each in coarse if (each == milliseconds).all()), milliseconds)


def _inert(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
