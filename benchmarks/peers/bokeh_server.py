"""The landing page on a Bokeh server. It draws only the lines."""

from bokeh.layouts import column, row
from bokeh.models import ColumnDataSource, CustomJS, Slider
from bokeh.plotting import curdoc, figure

from lossviz.lessons.huber.model import RECIPES
from lossviz.lessons.huber.picture import HUBER

DELTAS = RECIPES["thermostat"].views["auto"].deltas
MOST_LINES = 5


def lines(delta):
    data = {"delta": [delta] * MOST_LINES}
    for name, plot in HUBER.at(f"delta={delta}").plots.items():
        marks = [mark for mark in plot.marks if mark.kind == "line"]
        data[f"{name} x"] = [plot.x.place(mark.x) for mark in marks] + [[]] * (
            MOST_LINES - len(marks)
        )
        data[f"{name} y"] = [plot.y.place(mark.y) for mark in marks] + [[]] * (
            MOST_LINES - len(marks)
        )
    return data


source = ColumnDataSource(lines(DELTAS[0]))
source.js_on_change("data", CustomJS(code="window.changed = true"))
slider = Slider(start=0, end=len(DELTAS) - 1, value=0, width=250)
slider.on_change("value", lambda _, old, new: source.update(data=lines(DELTAS[new])))
plots = []
for name in "fit", "penalty", "gradient":
    plots.append(figure(width=400, height=400, x_range=(0, 1), y_range=(0, 1), tools=""))
    plots[-1].multi_line(f"{name} x", f"{name} y", source=source, line_width=3)
curdoc().add_root(column(slider, row(*plots)))
