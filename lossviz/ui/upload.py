"""Takes a visitor's file or pasted cells. Whatever goes wrong, the data on show stays."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

import streamlit as st

from lossviz.scenes import sources
from lossviz.scenes.controls import Settings
from lossviz.scenes.frame import counted
from lossviz.scenes.your_data import YOUR_DATA, same_losses
from lossviz.tables import MAX_BYTES, AmbiguousError, Table, read_table
from lossviz.ui import leaving, state

MOST_NAMED = 20


@dataclass
class Upload:
    name: str = ""
    content: bytes = b""
    options: dict[str, Any] = field(default_factory=dict)
    table: Table | None = None
    columns: tuple[str | None, str] = (None, "")
    source: sources.Source | None = None  # The one reference that keeps it in memory.
    skipped: str = ""
    problem: ValueError | None = None
    version: int = 0  # Gives each table fresh menus.

    def read(self, content: bytes, columns: Any = None, **options: Any) -> None:
        leaving.on_leaving(self.forget)
        try:
            table = read_table(content, **options)
        except ValueError as error:
            self.problem = error.with_traceback(None)
        else:
            self.content, self.options, self.table = content, options, table
            offered = {None, *table.plottable}
            self.plot(*columns if columns and offered.issuperset(columns) else table.suggested)
        self.version += 1

    def forget(self) -> None:
        vars(self).update(vars(Upload()))

    def plot(self, x: str | None, y: str) -> None:
        assert self.table
        self.columns, losses = (x, y), same_losses(state.current(YOUR_DATA))
        try:
            chosen = self.table.select(x, y)
            self.source = sources.Source(
                chosen.x, chosen.y, chosen.rows, chosen.x_name, chosen.y_name, chosen.x_is_date
            )
        except ValueError as error:
            self.problem = error.with_traceback(None)
            return
        self.problem, self.skipped = None, _skipped(chosen.skipped.tolist())
        state.replace(YOUR_DATA, {"upload": sources.lend(self.source), **losses})


def chooser(settings: Settings) -> None:
    upload: Upload = st.session_state.setdefault("own data", Upload())

    def uploaded() -> None:
        upload.problem = None
        if file := st.session_state.file:
            upload.name = file.name
            upload.read(file.getvalue())

    def pasted() -> None:
        upload.name = "Pasted cells"
        upload.read(st.session_state.cells.encode())
        st.session_state.pasting = False
        if not upload.problem or isinstance(upload.problem, AmbiguousError):
            st.session_state.cells = ""  # Or the browser would send them with every change.

    with st.container(key="chooser", horizontal=True, vertical_alignment="center"):
        st.file_uploader(
            "Upload a CSV, TSV or XLSX file",
            key="file",
            on_change=uploaded,
            max_upload_size=MAX_BYTES >> 20,
            label_visibility="collapsed",
        )
        popover = st.popover("Paste cells", key="pasting", on_change="rerun")
        with popover, st.form("paste", border=False):
            st.text_area("Cells copied from a spreadsheet", key="cells", height=200, width=420)
            st.form_submit_button("Use these cells", on_click=pasted)
        if upload.table and (settings["data"] == "own" or upload.problem):
            _menus(upload, upload.table)
    if isinstance(upload.problem, AmbiguousError):
        _ask(upload, upload.problem)
    elif upload.problem:
        _notice("alert", f"{upload.name}: {upload.problem} The plot still shows the previous data.")
    elif upload.skipped and settings["data"] == "own":
        _notice("status", upload.skipped)


def _menus(upload: Upload, table: Table) -> None:
    def menu(label: str, names: list[Any], now: str | None, choose: Any) -> None:
        key = f"{label} {upload.version}"
        st.selectbox(
            label,
            range(len(names)),
            names.index(now),
            format_func=lambda i: names[i] or "(row number)",
            key=key,
            on_change=lambda: choose(names[st.session_state[key]]),
        )

    x, y = upload.columns
    if len(table.sheets) > 1:
        sheets = list(table.sheets)
        menu("Sheet", sheets, table.sheet, lambda name: upload.read(upload.content, sheet=name))
    menu("x", [*table.plottable, None], x, lambda name: upload.plot(name, upload.columns[1]))
    menu("y", list(table.plottable), y, lambda name: upload.plot(upload.columns[0], name))


def _ask(upload: Upload, doubt: AmbiguousError) -> None:
    def answer(choice: str) -> None:
        upload.read(upload.content, upload.columns, **{**upload.options, doubt.option: choice})

    with st.container(horizontal=True, vertical_alignment="center"):
        _notice(
            "alert", f"Before it is plotted: in “{doubt.column}”, what does {doubt.value} mean?"
        )
        for choice, label in doubt.choices.items():
            st.button(label, on_click=answer, args=(choice,), type="primary")


def _notice(role: str, text: str) -> None:
    st.html("<style>.st-key-main { --notice: 2.9rem }</style>")  # The plots make room.
    st.html(f'<p class="lv-notice" role="{role}">{escape(text)}</p>', width="content")


def _skipped(rows: list[int]) -> str:
    if not rows:
        return ""
    named = ", ".join(map(str, rows[:MOST_NAMED])) + ", …" * (len(rows) > MOST_NAMED)
    return f"Skipped {counted(len(rows), 'row')} (empty, not a number, or a total): {named}."
