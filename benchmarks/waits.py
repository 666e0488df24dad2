"""Everything else that a user waits for: python -m benchmarks.waits"""

import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from statistics import median

import numpy as np

from benchmarks.uploads import csv, upload
from lossviz import CrossEntropy, Huber, descend, read_table, suggest_delta, train_classifier
from lossviz.scene.guide import tasks
from tests.harness import DRAWN, LAPTOP, chromium, serving, settle, track, visit
from tests.lessons import PAGES

SHOWING = """text => document.querySelector(".lv-screen .lv-sentence")?.textContent === text
    && document.querySelector(".lv-screen .lv-marks path")"""
waits = defaultdict(list)


@contextmanager
def timed(what):
    began = time.perf_counter()
    yield
    waits[what].append(time.perf_counter() - began)


def click(page, role, name):
    """Playwright's own click first waits for the page to hold still, which no user does."""
    page.get_by_role(role, name=name, exact=True).dispatch_event("click")


def browsing(browser, server):
    for path in PAGES:
        page = browser.new_page(viewport=LAPTOP)
        with timed("First plot, with its axes, from an empty browser cache"):
            page.goto(server.url + path, wait_until="commit")
            page.wait_for_function(f"document.querySelector('{DRAWN}')")
        page.close()
    visit(page := browser.new_page(viewport=LAPTOP), server.url)
    for lesson in PAGES.values():
        page.get_by_test_id("stTopNavSection").filter(has_text=lesson.group).click()
        entry = page.get_by_role("menuitem", name=lesson.title)
        entry.wait_for()
        sentence = lesson.scene.at(lesson.scene.opening).sentence
        with timed("Page switch"):
            entry.dispatch_event("click")
            page.wait_for_function(SHOWING, arg=sentence)
        settle(page)
        for count, task in enumerate(tasks(lesson.scene.topics[:1])[:-1], start=1):
            with timed("The next step of a lesson"):
                click(page, "button", "Try this, step by step" if count == 1 else "Skip")
                page.get_by_text(task.step.ask).wait_for()
            settle(page)
        click(page, "button", "Reset")
        settle(page)
        page.locator(".lv-save summary").click()
        with timed("Save for slides"), page.expect_download():
            click(page, "button", "Save for slides")
    visit(page, server.url)
    left, right, y, _ = track(page, "delta")
    for x in np.linspace(left + 30, right - 5, 5):
        before = page.locator(".katex").last.text_content()
        with timed("Release, until the words below follow"):
            page.mouse.click(x, y)
            changed = "old => [...document.querySelectorAll('.katex')].at(-1).textContent !== old"
            page.wait_for_function(changed, arg=before)
        settle(page)
    visit(page, f"{server.url}/your-data")
    page.locator(".lv-save summary").click()
    for rows in 100, 200_000:
        upload(page, csv(rows), rows)
        for label in "Plot as PNG", "Data and fits as CSV", "Python script", "Save for slides":
            with timed(f"{label}, {rows:,} rows"), page.expect_download(timeout=120_000):
                click(page, "button", label)


def library(rows):
    generator = np.random.default_rng(rows)
    x = generator.exponential(0.2, rows).clip(0, 1)
    y = np.sin(5 * x) + 0.2 * generator.standard_cauchy(rows)
    content = csv(rows)
    return {
        "`suggest_delta`": lambda: suggest_delta(x, y),
        "`read_table(…).xy`": lambda: read_table(content).xy("x", "y"),
        "`descend`, 4,000 epochs": lambda: descend(x, y, Huber()).status,
        "`train_classifier`, 400 steps": lambda: train_classifier(
            x[:, None], y > 0, CrossEntropy()
        ),
    }


def main():
    for _ in range(3):
        for what, arguments in (
            ("`import lossviz`", ["-c", "import lossviz"]),
            ("`lossviz --help`", ["-m", "lossviz", "-h"]),
        ):
            with timed(what):
                subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    with chromium() as browser:
        for _ in range(3):
            page, began = browser.new_page(viewport=LAPTOP), time.perf_counter()
            with serving() as server:
                waits["Start-up, until it listens"].append(time.perf_counter() - began)
                page.goto(server.url, wait_until="commit")
                page.wait_for_function(f"document.querySelector('{DRAWN}')")
                waits["Start-up, until the first plot"].append(time.perf_counter() - began)
                page.close()
        with serving() as server:
            time.sleep(5)
            browsing(browser, server)
    print("| Wait | Median | Longest |\n|---|---|---|")
    for what, seconds in waits.items():
        print(f"| {what} | {median(seconds):.2f} s | {max(seconds):.2f} s |")

    waits.clear()
    sizes = 100, 200_000
    for rows in sizes * 3:
        for what, call in library(rows).items():
            with timed((what, rows)):
                call()
    print("\n| Call | 100 rows | 200,000 rows |\n|---|---|---|")
    for what in library(100):
        small, large = (1000 * median(waits[what, rows]) for rows in sizes)
        print(f"| {what} | {small:.1f} ms | {large:,.0f} ms |")


if __name__ == "__main__":
    main()
