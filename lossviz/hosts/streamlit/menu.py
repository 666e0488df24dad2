"""The pages, as Streamlit's navigation and as a menu for phones."""

from typing import Any

import streamlit as st

from lossviz.lessons import LESSONS
from lossviz.lessons.lesson import ESSENTIALS, FURTHER, Lesson
from lossviz.lessons.route import START, SUMMARY, Page

GROUPS = ("", ESSENTIALS, FURTHER)
PAGES: dict[str, Lesson | Page] = {START.path: START, SUMMARY.path: SUMMARY, **LESSONS}
FILES = {page.title: f"pages/{name.replace('-', '_')}.py" for name, page in PAGES.items()}


def groups() -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for page in PAGES.values():
        entry = st.Page(
            FILES[page.title], title=page.title, url_path=page.path or None, default=not page.path
        )
        found.setdefault(page.group, []).append(entry)
    return found


def for_phones() -> None:
    """There, Streamlit's own has no label and stays open after a choice. page.css covers it."""
    pages = sorted(PAGES.values(), key=lambda page: GROUPS.index(page.group))
    chosen = st.menu_button("Lessons", [page.title for page in pages], key="menu")
    if chosen:
        st.switch_page(FILES[chosen])
