"""A plain table, in which every cell stays text."""

from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st


def table(caption: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def row(cells: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in rows)
    st.html(
        f'<div class="lv-table" tabindex="0"><table><caption>{escape(caption)}</caption>'
        f"<thead>{row(head, 'th')}</thead><tbody>{body}</tbody></table></div>",
        width="content",
    )


def fixed(value: float, decimals: int = 2) -> str:
    return f"{value:.{decimals}f}".replace("-", "−")
