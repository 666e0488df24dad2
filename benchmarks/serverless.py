"""The static site and the notebook: python -m benchmarks.serverless [start | drags | notebook]"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import drags, mouse
from lossviz.hosts.site.build import build
from tests.harness import DRAWN, LAPTOP, chromium, hosting, settle, slider, track, visit
from tests.jupyter import Notebook, jupyterlab
from tests.network import relayed

LINE = 0.02, 20e6  # Seconds for a round trip, and bits a second.
SAYS = "old => document.querySelector('.lv-readouts').textContent !== old"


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
            for part, run in {"start": start, "drags": site_drags}.items():
                if part in only or not only:
                    run(host)
        if "notebook" in only or not only:
            notebook(Path(name))


if __name__ == "__main__":
    main(*sys.argv[1:])
