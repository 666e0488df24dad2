"""A first drag of every slider, points and playback: python -m benchmarks.drags [LINK…]"""

import math
import sys
import time
from contextlib import ExitStack, contextmanager
from statistics import median
from urllib.parse import parse_qsl, urlencode

from benchmarks import mouse
from lossviz.lessons import SCENES
from lossviz.scene.controls import Slider, Timeline
from tests.harness import free_port, running, serving, settle, spot, track, visit
from tests.network import relayed

STOPS_A_SECOND = 75  # More than the display can show, so that the slider is not the limit.
WIFI = 0.1, 5e6  # Seconds for a round trip, and bits a second.
CONDITIONS = [(1, None), (2, None), (4, None), (1, WIFI)]  # The CPU's slowing, and the network.
SLIDERS = {
    "/?": None,
    "/penalties?losses=squared,huber,pinball,threshold": None,
    "/penalties?losses=huber,tukey,barron": ["c", "alpha"],
    "/best-guess?data=skewed&loss=huber": None,
    "/training?rescale=1": None,
    "/quantiles?": None,
    "/quantiles?by=costs&fan=1": ["low", "high"],
    "/classification?part=mistake": None,
    "/classification?part=scores": None,
    "/classification?part=race": None,
    "/classification?part=margins&losses=zero-one,hinge,logistic,exponential,squared,focal": None,
    "/softmax?": None,
    "/softmax?step=300": ["smoothing"],
    "/rare-class?": None,
    "/rare-class?rule=weight&data=sample": None,
    "/noise?": None,
    "/landscape?": None,
    "/landscape?loss=tukey&optimiser=adam": ["c", "lr"],
    "/your-loss?": None,
    "/your-loss?by=hand": ["lr"],
    "/your-data?": None,
    "/your-data?losses=huber,tukey,barron": ["c", "alpha"],
}


def sweep(page, left, right, y, stops, slowed=1):
    """From end to end, and to and fro if that takes under a second."""
    passes = math.ceil(STOPS_A_SECOND / (stops - 1))
    corners = [((left, right)[i % 2], y) for i in range(passes + 1)]
    return mouse.drag(page, corners, passes * min(stops - 1, 200) / STOPS_A_SECOND, slowed)


def play(page):
    page.get_by_role("button", name="Play").click()
    time.sleep(2)
    return (page.evaluate("performance.now() - changes[0]") or math.inf) / 1000


def drags(page, link, keys, slowed, open_link):
    """Each drag's name and result."""
    path, query = link.split("?")
    scene, texts = SCENES[path[1:] or "huber"], dict(parse_qsl(query))
    for control in scene.controls(scene.read(texts)):
        slides = isinstance(control, Slider) and control.place != "hidden"
        if slides and control.key in (keys or [control.key]):
            lowest = {**texts, control.key: control.write(control.stops[0])}
            open_link(f"{path}?{urlencode(lowest)}")
            page.locator(".lv-more").evaluate("more => more.open = true")
            yield (
                control.key,
                sweep(page, *track(page, control.key)[:3], len(control.stops), slowed),
            )
            if isinstance(control, Timeline):
                rate = {"lr": "0.11"} if "lr" in scene.read(texts) else {}  # Not yet trained.
                open_link(f"{path}?{urlencode({**lowest, **rate})}")
                yield "Play", mouse.measure(page, lambda: play(page), slowed)
    frame = scene.at(query)
    for name, plot in (
        frame.plots.items() if not query or "hand" in query or "margins" in query else ()
    ):
        for what, (x, y) in draggable(plot, name == "fit" and "edits" in scene.read(texts)).items():
            open_link(link)
            start = spot(page, name, float(plot.x.place(x)), float(plot.y.place(y)))
            end = spot(page, name, 0.9, {"gradient": 0.5, "map": 0.1}.get(name, 0.9))
            yield f"{what} on {name}", mouse.drag(page, [start, end], 2, slowed)


def draggable(plot, has_points):
    """Where one point is, and one ring."""
    found = {}
    for mark in plot.marks:
        if "handle" in mark.style and plot.has_handles:
            found["a ring"] = mark.x[0], mark.y[0]
        elif has_points and mark.ids is not None and len(mark.x) > 3:
            found.setdefault("a point", (mark.x[3], mark.y[3]))
    return found


@contextmanager
def opener(page, server, network):
    """A function that opens a link. The network slows once the page's scripts have loaded."""
    with ExitStack() as stack:
        relay = stack.enter_context(relayed(server.port)) if network else None

        def open_link(link, ready=visit):
            if relay:
                relay.delay, relay.bits_a_second = 0, 1e10
            ready(page, (relay or server).url + link)
            if relay:
                relay.delay, relay.bits_a_second = network[0] / 2, network[1]

        yield open_link


def lossviz(page, link, keys):
    rows = {}
    for slowed, network in CONDITIONS:
        with serving() as server, opener(page, server, network) as open_link:  # Nothing is cached.
            for name, result in drags(page, link, keys, slowed, open_link):
                rows.setdefault(name, []).append(result)
    for name, results in rows.items():
        report(f"`{link.rstrip('?'):.44}` {name}", results)
    return list(rows.values())


def bokeh(page):
    def ready(page, url):
        page.goto(url)
        page.wait_for_timeout(3000)

    port, results = free_port(), []
    command = [sys.executable, "-m", "bokeh", "serve", "benchmarks/peers/bokeh_server.py"]
    command += ["--address=127.0.0.1", f"--port={port}", "--log-level=error"]
    # Any origin, since the relay's port is not known yet. It listens on loopback alone.
    with running([*command, "--allow-websocket-origin=*"], port) as server:
        for slowed, network in CONDITIONS:
            with opener(page, server, network) as open_link:
                open_link("/bokeh_server", ready)
                box = page.locator(".noUi-base, .bk-track").bounding_box()
                ends = box["x"], box["x"] + box["width"], box["y"] + box["height"] / 2
                results.append(sweep(page, *ends, 100, slowed))
    report("Bokeh server, delta", results)


def empty_page(page):
    """What the browser itself spends on a slider and its label, to gauge the machine's mood."""
    results = []
    for slowed, _ in CONDITIONS:
        page.goto("about:blank")
        page.set_content("""<p data-control="bare"><input type=range max=99 value=0
            oninput="nextSibling.textContent = value; window.changed = true"><b></b>""")
        results.append(sweep(page, *track(page, "bare")[:3], 100, slowed))
    report("A slider on an empty page", results)


def sweep_bytes(page):
    """All that the server sends from just before the δ slider is touched until it is at rest."""
    with serving() as server, relayed(server.port) as relay:
        visit(page, f"{relay.url}/?delta=0.5")
        page.locator('[data-control="spikes"] input').press("ArrowRight")  # Makes δ's frames stale.
        settle(page)
        time.sleep(1)
        before = relay.downloaded
        sweep(page, *track(page, "delta")[:3], 100)
        settle(page)
        print(f"\nA whole sweep of δ: {(relay.downloaded - before) / 1000:.0f} KB")


def report(what, results):
    rates = " | ".join(f"{each.rate:.0f}" for each in results)
    print(f"| {what} | {rates} | {results[0].busy:.1f} |", flush=True)


def main(*only):
    print("| Drag | As it is | CPU ÷ 2 | CPU ÷ 4 | Wi-Fi | Main thread, ms |\n" + "|---" * 6 + "|")
    with mouse.laptop() as page:
        if not only or "bokeh" in only:
            empty_page(page)
            bokeh(page)
        rows = []
        for link, keys in SLIDERS.items():
            if link.startswith(only or "/"):
                rows += lossviz(page, link, keys)
        for label, pick in (("Slowest", min), ("Median", median), ("Fastest", max)) if rows else ():
            rates = [pick(each.rate for each in column) for column in zip(*rows, strict=True)]
            print(f"| {label} of {len(rows)} | {' | '.join(f'{rate:.0f}' for rate in rates)} | |")
        if not only or "bytes" in only:
            sweep_bytes(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
