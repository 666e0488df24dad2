"""Each fit under each loss, the points that a robust fit distrusts, and the equations."""

import numpy as np

from lossviz.fitting import Fit
from lossviz.lessons.your_data import exports
from lossviz.lessons.your_data.controls import fitted, robust_fit, source
from lossviz.lessons.your_data.model import Source
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Listing
from lossviz.scene.point_marks import mean_loss, outliers
from lossviz.scene.points import Points
from lossviz.scene.text import counted, number, told_apart

MAX_LISTED = 100  # Distrusted points. The CSV marks them all, without weighing on a frame.


def draw(settings: Settings) -> Frame:
    if settings.get("line") and not settings["optimum"]:
        return Frame({}, [], "These are hidden until you show the optimum.")
    data = source(settings)
    points, named = fitted(settings)
    fits = {fit.loss.title: fit for fit in named.values()}
    columns = [
        told_apart({title: mean_loss(points, fit, judge.loss) for title, fit in fits.items()}, 4)
        for judge in fits.values()
    ]
    scores = [[title, *(column[title] for column in columns)] for title in fits]
    equations = [[title, f"y = {text}"] for title, text in exports.equations(settings).items()]
    counting = data.counted_x(data.x[:1])[1]
    caption = "Mean loss in training, of each fit (rows) under each loss (columns)"
    listings = [
        Listing(caption, ["Fit", *fits], scores),
        _distrusted(data, points, robust_fit(settings)),
        Listing(f"Equations: {counting}".removesuffix(": "), ["Fit", "As Python"], equations),
    ]
    return Frame({}, [], "", listings=listings)


def _distrusted(data: Source, points: Points, robust: Fit) -> Listing:
    far = np.flatnonzero(outliers(robust))
    worst = far[np.argsort(-np.abs(robust.residuals[far]), kind="stable")[:MAX_LISTED]]
    rows = exports.file_rows(data, points)
    xs = exports.as_written(points.x, data.x_form)
    ys = exports.as_written(points.y, data.y_form)
    count = counted(len(far), "point")
    caption = f"{robust.loss.label} distrusts {count}, over 3 noise levels away"
    if len(far) > len(worst):
        caption += f" (the worst {MAX_LISTED})"
    cells = []
    for i in worst:
        x = xs[i] if data.dates else f"{xs[i]:.10g}"
        y = ys[i] if data.y_form else f"{ys[i]:.10g}"
        cells.append([rows[i] or "added", x, y, number(robust.residuals[i], 4)])
    return Listing(caption, ["Row", data.x_name, data.y_name, "Residual"], cells)


LISTINGS = YOUR_DATA.detail("listings", draw)
