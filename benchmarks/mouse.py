"""Drags with a real mouse's rhythm, and counts the display frames in which the picture changed."""

import json
import time
from contextlib import contextmanager

import numpy as np
from websockets.sync.client import connect

from tests.harness import LAPTOP, chromium, free_port

REPORTS_A_SECOND = 125
DEBUG_PORT = free_port()

# `shown` tells what the picture shows. A message posted from a frame callback arrives after paint.
WATCH = """shown => {
    const read = new Function(`return ${shown}`), channel = new MessageChannel();
    const log = (window.log = { moves: [], paints: [] });
    addEventListener("lossviz:frame", ({ target, detail }) => {
        if (target.closest(".st-key-main")) window.request = JSON.parse(detail);
    });
    addEventListener("pointermove", (event) => {
        log.moves.push(...event.getCoalescedEvents().map((each) => [each.timeStamp, each.x]));
    }, true);
    channel.port1.onmessage = ({ data }) => log.paints.push([performance.now(), data]);
    let last = read();
    (function poll() {
        if (read() !== last) channel.port2.postMessage((last = read()));
        requestAnimationFrame(poll);
    })();
}"""


@contextmanager
def laptop():
    with chromium(f"--remote-debugging-port={DEBUG_PORT}") as browser:
        yield browser.new_page(viewport=LAPTOP)


def drag(page, start, end, seconds, shown):
    """The mouse's moves as (ms, x), and the paints as (ms, value), while the button is down."""
    target = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]
    page.mouse.move(*start)
    page.mouse.down()
    page.wait_for_timeout(300)
    page.evaluate(WATCH, shown)
    # Playwright's own mouse waits for the page between moves, which a hand does not.
    address = f"ws://127.0.0.1:{DEBUG_PORT}/devtools/page/{target['targetId']}"
    with connect(address, max_queue=None, proxy=None) as devtools:
        began = time.perf_counter()
        path = np.linspace(start, end, round(seconds * REPORTS_A_SECOND) + 1).tolist()
        for count, (x, y) in enumerate(path):
            time.sleep(max(began + count / REPORTS_A_SECOND - time.perf_counter(), 0))
            move = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
            devtools.send(
                json.dumps({"id": count, "method": "Input.dispatchMouseEvent", "params": move})
            )
        time.sleep(0.4)
    log = page.evaluate("log")
    page.mouse.up()
    return log["moves"], log["paints"]


def rate(paints):
    return 1000 * (len(paints) - 1) / (paints[-1][0] - paints[0][0]) if len(paints) > 1 else 0


def delays(moves, paints, left, right, stops):
    """From the mouse report that first reached each stop to the paint that showed it."""
    times, x = np.transpose(moves)
    reached = np.rint((x - left) / (right - left) * (len(stops) - 1))
    return [when - times[np.argmax(reached >= stops.index(float(value)))] for when, value in paints]
