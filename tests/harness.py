"""A real server on loopback and a real browser, for tests and benchmarks alike."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
LAPTOP = {"width": 1366, "height": 768}
DRAWN = ".lv-axes text"
BUSY = '.lv-stage[aria-busy="true"]'
WAITING = f"{BUSY}, .lv-stage[data-waiting]"  # A picture is dimmed only once it is well behind.
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"], #loading:empty'


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


@contextmanager
def running(command, port, cwd=ROOT, quiet=False, **environment):
    """A process, from the moment it listens on `port`."""
    process = subprocess.Popen(
        command,
        cwd=cwd,
        env={**os.environ, **environment},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL if quiet else None,
    )
    process.port, process.url = port, f"http://127.0.0.1:{port}"
    try:
        deadline = time.monotonic() + 60
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None and time.monotonic() < deadline, f"{command} failed"
            time.sleep(0.02)
        yield process
    finally:
        stop(process)


def stop(process):
    """As a power cut would, with no chance to say goodbye."""
    family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
    for each in process, *family:
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.wait()


def serving(*options, port=None, **environment):
    port = port or free_port()
    command = [sys.executable, "-m", "lossviz", "--no-browser", "--port", str(port), *options]
    return running(command, port, **environment)


def find_browser():
    return os.environ.get("LOSSVIZ_BROWSER") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )


@contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=[*QUIET, *flags])


def arrive(page, url):
    """The page as a newcomer finds it."""
    page.goto(url)
    page.wait_for_selector(DRAWN, state="attached")
    settle(page)


def visit(page, url):
    """The page with all its controls on show."""
    arrive(page, url)
    show_more(page)


def show_more(page):
    page.locator(".lv-more").evaluate_all("all => all.forEach(each => each.open = true)")


def settle(page):
    """Waits until the panel has had its answer and its host has been idle for a while."""
    quiet, deadline = 0, time.monotonic() + 120
    while quiet < 4:
        assert time.monotonic() < deadline, "The page is stuck"
        page.wait_for_timeout(70)
        is_quiet = page.locator(IDLE).count() and not page.locator(WAITING).count()
        quiet = quiet + 1 if is_quiet else 0


def navigate(page, lesson):
    page.get_by_test_id("stTopNavSection").filter(has_text=lesson.group).click()
    page.get_by_role("menuitem", name=lesson.title).click()
    settle(page)
    show_more(page)


def slider(page, key):
    return page.locator(f'[data-control="{key}"] input[type=range]').first


def track(page, key):
    """A slider's left and right ends, its height, and where its thumb is."""
    slider(page, key).scroll_into_view_if_needed()
    return slider(page, key).evaluate("""input => {
        const { left, right, top, height } = input.getBoundingClientRect();
        const [from, to] = [left + 8, right - 8];
        return [from, to, top + height / 2, from + (to - from) * input.value / input.max];
    }""")


def spot(page, figure, across, up):
    """The screen position that lies these shares along a plot's axes."""
    box = page.locator(f'[data-figure="{figure}"] .lv-cloud').evaluate(
        "svg => svg.getBoundingClientRect().toJSON()"
    )
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def data_spot(page, plot, x, y):
    return spot(page, "fit", float(plot.x.place(x)), float(plot.y.place(y)))


def hosting(folder, port=None):
    """The plainest static host that there is."""
    port = port or free_port()
    return running(
        [sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)],
        port,
        folder,
        quiet=True,
    )
