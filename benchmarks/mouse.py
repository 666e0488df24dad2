"""Drags with a real mouse's rhythm, and counts the display frames in which the picture changed."""

import json
import time
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from websockets.sync.client import connect

from tests.harness import LAPTOP, chromium, free_port

REPORTS_A_SECOND = 125
HESITATION = 0.25  # Seconds from the pointer's arrival on a control to its first move.
DEBUG_PORT = free_port()

# lossviz's picture has changed if a mark or a card has. The peer sets `changed` itself.
WATCH = """() => {
    window.changes = [];
    const isWatching = window.watching;
    window.watching ??= new MutationObserver(() => (window.changed = true));
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    const parts = ".lv-screen :is(.lv-marks, .lv-readouts)";
    for (const part of document.querySelectorAll(parts)) watching.observe(part, all);
    if (isWatching) return;
    // Pointing at a point changes the picture too, but the count starts with the drag.
    addEventListener("pointerdown", () => {
        addEventListener("pointermove", () => (changes = []), { once: true, capture: true });
    }, true);
    (function poll() {
        if (window.changed) changes.push(performance.now());
        window.changed = false;
        requestAnimationFrame(poll);
    })();
}"""


class Result(NamedTuple):
    rate: float  # Changes of the picture in each second.
    busy: float  # Milliseconds of the main thread for each.


@contextmanager
def laptop():
    with chromium(f"--remote-debugging-port={DEBUG_PORT}") as browser:
        yield browser.new_page(viewport=LAPTOP)


def measure(page, act, slowed=1):
    """`act` gives its length in seconds. A wait at its start, or a lag at its end, counts."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")

    def busy():
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    page.evaluate(WATCH)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowed})
    before = busy()
    seconds = act()
    changes, spent = page.evaluate("changes"), busy() - before
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    devtools.detach()
    seconds = max(seconds, (changes[-1] - changes[0]) / 1000 if changes else 0)
    return Result(max(len(changes) - 1, 0) / seconds, 1000 * spent / max(len(changes), 1))


def drag(page, corners, seconds, slowed=1):
    """Presses at the first corner, and moves evenly through the others."""
    target = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]
    shares = np.linspace(0, len(corners) - 1, round(seconds * REPORTS_A_SECOND) + 1)
    path = [np.interp(shares, range(len(corners)), each).tolist() for each in np.transpose(corners)]
    # Playwright's own mouse waits for the page between moves, which a hand does not.
    address = f"ws://127.0.0.1:{DEBUG_PORT}/devtools/page/{target['targetId']}"
    with connect(address, max_queue=None, proxy=None) as devtools:

        def report(kind, x, y, buttons=1):
            button = "left" if buttons else "none"
            event = {"type": kind, "x": x, "y": y, "button": button, "buttons": buttons}
            event["clickCount"] = int(kind == "mousePressed")
            devtools.send(
                json.dumps({"id": 1, "method": "Input.dispatchMouseEvent", "params": event})
            )

        def act():
            report("mouseMoved", *corners[0], buttons=0)
            report("mousePressed", *corners[0])
            began = time.perf_counter() + HESITATION
            for count, (x, y) in enumerate(zip(*path, strict=True)):
                time.sleep(max(began + count / REPORTS_A_SECOND - time.perf_counter(), 0))
                report("mouseMoved", x, y)
            time.sleep(0.3)
            return seconds

        result = measure(page, act, slowed)
        report("mouseReleased", *corners[-1])
    return result
