"""A first drag of every slider, and of points: python -m benchmarks.drags [PART OF A LINK]"""

import sys
import time
from urllib.parse import parse_qsl, urlencode

import numpy as np

from benchmarks import mouse
from lossviz.scenes.controls import DELTAS, Count, Slider
from lossviz.server.frames import SCENES
from tests.harness import data_spot, free_port, running, serving, settle, spot, track, visit

STOPS_A_SECOND = 75  # More than the display can show, so that the slider is not the limit.
SLIDERS = {
    "/?": None,
    "/penalties?": None,
    "/penalties?losses=huber,tukey,barron": ["c", "alpha"],
    "/best-guess?data=skewed&loss=huber": None,
    "/training?": None,
    "/quantiles?": None,
    "/quantiles?by=costs&fan=1": ["low", "high", "count"],
    "/classification?": None,
    "/classification?part=race": None,
    "/classification?part=race&step=5000": ["start", "lr"],
    "/your-data?": None,
    "/your-data?losses=huber,tukey,barron": ["c", "alpha"],
}


def report(what, paints, delays=None):
    delay = f"{np.percentile(delays, 95):.0f} ms" if delays else ""
    print(f"| {what} | {mouse.rate(paints):.0f} | {delay} |", flush=True)


def drag_slider(page, key, stops, shown=None):
    left, right, y, _ = track(page, key)
    seconds = min(len(stops), 180) / STOPS_A_SECOND
    moves, paints = mouse.drag(
        page, (left, y), (right, y), seconds, shown or f"window.request?.{key}"
    )
    paints = [(when, value.replace("inf", "Infinity")) for when, value in paints]
    return paints, len(stops) < 1000 and mouse.delays(moves, paints, left, right, list(stops))


def sliders(page, url, link, keys):
    path, query = link.split("?")
    scene, texts = SCENES[path[1:] or "huber"], dict(parse_qsl(query))
    for control in scene.controls(scene.read(texts)):
        slides = isinstance(control, Slider | Count) and control.place in ("side", "playback")
        if slides and control.key in (keys or [control.key]):
            lowest = {**texts, control.key: control.write(control.stops[0])}
            visit(page, f"{url}{path}?{urlencode(lowest)}")
            report(
                f"`{link.rstrip('?')}` {control.key}",
                *drag_slider(page, control.key, control.stops),
            )
            if control.place == "playback":
                visit(page, f"{url}{path}?{urlencode({**lowest, 'lr': '0.11'})}")
                page.evaluate(mouse.WATCH, f"window.request?.{control.key}")
                page.get_by_role("button", name="Play").click()
                time.sleep(3)
                report(f"`{link.rstrip('?')}` playback", page.evaluate("log.paints"))


def point(page, url, path):
    plot = SCENES[path[1:] or "huber"].at().plots["fit"]
    dots = next(mark for mark in plot.marks if mark.ids is not None)
    visit(page, url + path)
    start, end = data_spot(page, plot, dots.x[3], dots.y[3]), spot(page, "fit", 0.9, 0.9)
    report(f"`{path}` a point", mouse.drag(page, start, end, 2, "window.request?.edits")[1])


def peers(page):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "benchmarks/peers/plain_streamlit.py"]
    with running([*command, f"--server.port={port}", "--server.headless=true"], port) as server:
        page.goto(server.url)
        page.wait_for_selector(".gtitle")
        settle(page)
        title = 'document.querySelector(".gtitle")?.textContent'
        report("Plain Streamlit, delta", *drag_slider(page, "delta", DELTAS, title))
    command = [sys.executable, "-m", "bokeh", "serve", "benchmarks/peers/bokeh_server.py"]
    command += ["--address=127.0.0.1", f"--port={port}", "--log-level=error"]
    with running([*command, f"--allow-websocket-origin=127.0.0.1:{port}"], port) as server:
        page.goto(server.url)
        page.wait_for_timeout(3000)
        box = page.locator(".noUi-base, .bk-track").bounding_box()
        left, right, y = box["x"], box["x"] + box["width"], box["y"] + box["height"] / 2
        seconds = len(DELTAS) / STOPS_A_SECOND
        moves, paints = mouse.drag(page, (left, y), (right, y), seconds, "window.shown")
        report("Bokeh server, delta", paints, mouse.delays(moves, paints, left, right, DELTAS))


def main(only=""):
    print("| Drag | Redraws a second | Input to paint, p95 |\n|---|---|---|")
    with mouse.laptop() as page:
        for link, keys in SLIDERS.items():
            if only in link:
                with serving() as server:  # A new one, so that nothing is cached.
                    time.sleep(4)
                    sliders(page, server.url, link, keys)
                    if link in ("/?", "/quantiles?", "/your-data?"):
                        point(page, server.url, link[:-1])
        if only in "peers":
            peers(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
