"""Each fit under each loss, the points that a robust fit distrusts, and the equations."""

import numpy as np

from lossviz.fitting import Fit
from lossviz.lessons.your_data import exports
from lossviz.lessons.your_data.controls import fitted, robust_name, source
from lossviz.lessons.your_data.model import Source
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.scene import catalogue
from lossviz.scene.controls import Settings
from lossviz.scene.frame import Frame, Listing
from lossviz.scene.point_marks import mean_loss, outliers
from lossviz.scene.points import Points
from lossviz.scene.text import counted, number, told_apart

MOST_LISTED = 100


def draw(settings: Settings) -> Frame:
    if settings.get("line") and not settings["optimum"]:
        return Frame({}, [], "These are hidden until you show the optimum.")
    data, (points, named) = source(settings), fitted(settings)
    fits = {fit.loss.title: fit for fit in named.values()}
    columns = [
        told_apart({title: mean_loss(points, fit, judge.loss) for title, fit in fits.items()}, 4)
        for judge in fits.values()
    ]
    scores = [[title, *(column[title] for column in columns)] for title in fits]
    equations = [[title, f"y = {text}"] for title, text in exports.equations(settings).items()]
    counting = data.counted_x(data.x[:1])[1]
    listings = [
        Listing(
            "Mean loss in training, of each fit (rows) under each loss (columns)",
            ["Fit", *fits],
            scores,
        ),
        _distrusted(data, points, points.fit(catalogue.make(robust_name(settings), settings))),
        Listing(f"Equations{counting and ': '}{counting}", ["Fit", "As Python"], equations),
    ]
    return Frame({}, [], "", listings=listings)


def _distrusted(data: Source, points: Points, robust: Fit) -> Listing:
    far = np.flatnonzero(outliers(robust))
    worst = far[np.argsort(-np.abs(robust.residuals[far]), kind="stable")[:MOST_LISTED]]
    rows, x = exports.file_rows(data, points), exports.x_column(data, points)
    caption = (
        f"{robust.loss.label} distrusts {counted(len(far), 'point')}, over 3 noise levels away"
    )
    if len(far) > len(worst):
        caption += f" (the worst {MOST_LISTED})"
    cells = [
        [
            rows[i] or "added",
            x[i] if data.dates else f"{x[i]:.10g}",
            f"{points.y[i]:.10g}",
            number(robust.residuals[i], 4),
        ]
        for i in worst
    ]
    return Listing(caption, ["Row", data.x_name, data.y_name, "Residual"], cells)


LISTINGS = YOUR_DATA.detail("listings", draw)
