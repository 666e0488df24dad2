"""The static site and the notebook: python -m benchmarks.serverless [PART …]

The parts are start, lecture, drags and notebook.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import parse_qsl

from benchmarks import drags, mouse
from lossviz.hosts.site.build import build
from lossviz.lectures.programme import programme
from lossviz.lessons import LESSONS
from tests.harness import DRAWN, LAPTOP, WAITING, chromium, hosting, settle, slider, track, visit
from tests.jupyter import Notebook, jupyterlab
from tests.network import relayed

LINE = 0.02, 20e6  # Seconds for a round trip, and bits a second.
SAYS = "old => document.querySelector('.lv-readouts').textContent !== old"
STEP_SHOWS = """sentence => document.querySelector(".lv-lecture .lv-marks path")
    && document.querySelector(".lv-lecture .lv-sentence").textContent === sentence"""
MOVE_SLIDER = """() => {
    const range = document.querySelector(".lv-lecture input[type=range]");
    if (!range) return;
    range.value = range.value === range.max ? 0 : range.max;
    for (const type of ["input", "change"]) range.dispatchEvent(new Event(type));
}"""
IS_LIVE = f"""document.querySelector("#loading:empty") && !document.querySelector('{WAITING}')"""


def first_visit(host, path):
    """Seconds to the first picture, to the main slider's first move, and to Python. Then MB."""
    with chromium() as browser, relayed(host.port, *LINE) as relay:
        page, began, times = browser.new_page(viewport=LAPTOP), time.perf_counter(), []
        page.goto(relay.url + path, wait_until="commit")
        page.wait_for_function(f"document.querySelector('{DRAWN}')")
        times.append(time.perf_counter() - began)
        old = page.locator(".lv-readouts").first.text_content()
        page.locator(".lv-lead input").press("End")
        page.wait_for_function(SAYS, arg=old)
        times.append(time.perf_counter() - began)
        old = page.locator(".lv-readouts").first.text_content()
        page.get_by_role("button", name="Reset").dispatch_event("click")  # Only Python can do that.
        page.wait_for_function(SAYS, arg=old)
        times.append(time.perf_counter() - began)
        page.wait_for_function("navigator.serviceWorker.controller")
        return *times, relay.downloaded / 1e6


def start(host):
    print("| Page | First picture | Main slider | Everything | MB, with the offline copy |")
    print("|---" * 5 + "|")
    for path in "/", "/training/", "/landscape/":
        runs = zip(*(first_visit(host, path) for _ in range(3)), strict=True)
        cells = (f"{median(each):.1f} ({min(each):.1f} to {max(each):.1f})" for each in runs)
        print(f"| `{path}` | {' | '.join(cells)} |", flush=True)


def first_visit_to_step(browser, host, number, sentence):
    """Seconds to the step's own picture, and to Python's answer to a move of its first slider."""
    with relayed(host.port, *LINE) as relay, browser.new_page(viewport=LAPTOP) as page:
        began = time.perf_counter()
        page.goto(f"{relay.url}/?slide={number}", wait_until="commit")
        page.wait_for_function(STEP_SHOWS, arg=sentence)
        picture = time.perf_counter() - began
        page.evaluate(MOVE_SLIDER)
        page.wait_for_function(IS_LIVE, timeout=60_000)
        return picture, time.perf_counter() - began


def lecture(host):
    print("| Step | Page | Picture | Live |\n|---|---|---|---|")
    times = []
    for number, step in enumerate(programme()["hour"].slides, start=1):
        lesson = LESSONS[step.scene]
        sentence = lesson.scene.draw(lesson.scene.read(dict(parse_qsl(step.link)))).sentence
        with chromium() as browser:  # A new one, which has compiled nothing.
            picture, live = first_visit_to_step(browser, host, number, sentence)
        times.append((picture, live))
        print(f"| {number} | `/{lesson.path}` | {picture:.2f} | {live:.1f} |", flush=True)
    for name, each in zip(("Picture", "Live"), zip(*times, strict=True), strict=True):
        print(f"{name}: median {median(each):.2f} s, slowest {max(each):.2f} s")


def site_drags(host):
    print("| Link | Redraws a second |\n|---|---|")
    with mouse.laptop() as page:
        visit(page, host.url)

        def open_link(link):
            """As the menu does, so that Python stays loaded. The page's frames are forgotten."""
            path, _, query = link.partition("?")
            for each in (
                "/best-guess/" if "best" not in path else "/",
                f"{path.rstrip('/')}/?{query}",
            ):
                page.evaluate("to => history.pushState(null, '', to)", each)
                page.evaluate("dispatchEvent(new PopStateEvent('popstate'))")
                settle(page)

        for link, keys in drags.SLIDERS.items():
            found = drags.drags(page, link, keys, 1, open_link)
            rates = ", ".join(f"{name} {result.rate:.0f}" for name, result in found)
            print(f"| `{link.rstrip('?'):.44}` | {rates} |", flush=True)


def notebook(folder):
    cells = ["import lossviz; lossviz.show('huber', delta=0.05)"]
    with mouse.laptop() as page, jupyterlab(folder) as lab:
        Notebook(page, lab, cells).run_all()
        page.wait_for_selector(DRAWN, state="attached")
        rates = []
        for _ in range(3):
            for key, press in ("delta", "Home"), ("spikes", "ArrowRight"):  # No frame is at hand.
                slider(page, key).press(press)
                time.sleep(0.5)
            rates.append(drags.sweep(page, *track(page, "delta")[:3], 100).rate)
        print(f"δ in JupyterLab: {', '.join(f'{rate:.0f}' for rate in rates)} redraws a second")


def main(*only):
    with tempfile.TemporaryDirectory() as name:
        build(folder := Path(name, "site"), None)
        with hosting(folder) as host:
            for part, run in {"start": start, "lecture": lecture, "drags": site_drags}.items():
                if part in only or not only:
                    run(host)
        if "notebook" in only or not only:
            notebook(Path(name))


if __name__ == "__main__":
    main(*sys.argv[1:])
