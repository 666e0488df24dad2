"""The live panel in a notebook, and the same views as Plotly figures."""

from typing import TYPE_CHECKING, Any

from lossviz.hosts.notebook.views import view

if TYPE_CHECKING:
    from lossviz.hosts.notebook.widget import Panel


def panel(what: object, settings: dict[str, Any]) -> Panel:
    try:
        from lossviz.hosts.notebook.widget import Panel
    except ModuleNotFoundError as error:
        raise ImportError("lossviz.show needs anywidget: pip install anywidget") from error
    return Panel(*view(what, settings))


def plotly_figures(what: object, settings: dict[str, Any]) -> dict[str, Any]:
    from lossviz.hosts.notebook.figures import figures_of

    lesson, texts = view(what, settings)
    return figures_of(lesson.scene, texts)
