"""A class that answers, on one server and one shared line: python -m benchmarks.hall [300]"""

import asyncio
import json
import random
import resource
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from benchmarks import drags, mouse, visitors
from benchmarks.load import SHARED_LINE, megabytes
from tests.browser.actions import present
from tests.harness import arrive, serving, track
from tests.network import relayed

PAGE = b"GET /join HTTP/1.1\r\nHost: localhost\r\nAccept: text/html\r\nAccept-Encoding: gzip\r\n"
LINE_STEP = 6
ANSWER_SECONDS = 5


class Hall:
    """Phones without a browser: each fetches the page, and speaks to the socket as it does."""

    def __init__(self, port, code):
        self.port, self.code = port, code
        self.views = defaultdict(list)  # When each phone got it, by its step and stage.
        self.received = []

    async def phone(self, number):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(PAGE + b"Connection: close\r\n\r\n")
        assert (await reader.read()).startswith(b"HTTP/1.1 200")
        writer.close()
        async with visitors.socket(self.port, f"lossviz/class/{self.code}") as socket:
            await socket.send(json.dumps({"student": str(number)}))
            async for text in socket:
                message = json.loads(text)
                if "received" in message:
                    self.received.append(time.perf_counter())
                view = message.get("view")
                if view:
                    self.views[view["number"], view["stage"]].append(time.perf_counter())
                if view and view["number"] == LINE_STEP and "round" in view:
                    await asyncio.sleep(random.uniform(0, ANSWER_SECONDS))
                    line = f"{random.gauss(0.5, 0.02):.3f} {random.gauss(0.25, 0.04):.3f}"
                    await socket.send(json.dumps({"answer": line, "round": view["round"]}))

    async def run(self, count):
        await asyncio.gather(*map(self.phone, range(count)))


def wait(page, is_done):
    deadline = time.perf_counter() + 60
    while not is_done():
        assert time.perf_counter() < deadline
        page.wait_for_timeout(20)


def lecture(page, server, relay, count, thread):
    arrive(page, server.url)  # Her browser is on the server's own machine.
    present(page, button="Start a class")
    page.locator(".lv-invitation img").wait_for()
    hall = Hall(relay.port, page.locator(".lv-invitation b").inner_text().replace(" ", ""))
    began = time.perf_counter()
    phones = thread.submit(asyncio.run, hall.run(count))
    wait(page, lambda: len(hall.views[1, "truth"]) == count)
    joined, size = max(hall.views[1, "truth"]) - began, relay.downloaded / count / 1000
    page.keyboard.press("PageDown")
    waits = []
    for step in range(2, LINE_STEP + 1):
        for stage in "ask", "answers", "truth":
            began = time.perf_counter()
            page.keyboard.press("PageDown")
            wait(page, partial(lambda got: len(got) >= count, hall.views[step, stage]))
            waits.append(np.quantile(hall.views[step, stage][:count], 0.95) - began)
            if (step, stage) == (LINE_STEP, "ask"):
                page.get_by_text(f"{count} answered").wait_for()
                counted = time.perf_counter() - began
            page.wait_for_timeout(500)
    assert page.locator(".lv-bundle line").count() == len(hall.received) == count
    ends = track(page.locator(".lv-slide"), "delta")[:3]
    rates = [drags.sweep(page, *ends, 96).rate for _ in range(3)]
    print(
        f"| {count} | {joined:.1f} | {size:.0f} | {np.median(waits):.2f} ({max(waits):.2f}) "
        f"| {counted:.1f} | {min(rates):.0f} to {max(rates):.0f} | {megabytes(server)} |",
        flush=True,
    )
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator(".lv-corner").click()
    page.get_by_role("button", name="End the class").click()
    wait(page, phones.done)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    print("| Students | All join, s | KB each | A step, s | All counted, s | Drag | MB |")
    print("|---" * 7 + "|")
    for count in [int(each) for each in sys.argv[1:]] or (300, 300, 300, 1000):
        with (
            ThreadPoolExecutor(1) as thread,
            serving("--share", "--host", "127.0.0.1") as server,
            relayed(server.port, *SHARED_LINE) as relay,
            mouse.laptop() as page,
        ):
            lecture(page, server, relay, count, thread)
