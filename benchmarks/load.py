"""A class on one server: python -m benchmarks.load [crowds | neighbours | soak]"""

import asyncio
import itertools
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import psutil

from benchmarks import visitors
from benchmarks.uploads import csv, upload
from tests.harness import LAPTOP, chromium, serving, track, visit

SECONDS = 10
DRAGGED = {"huber": ("delta", "spikes", "size"), "training": ("lr", "delta", "spikes")}


async def crowd(port, scene, count, own_samples=False, releases=False):
    async def visitor(index):
        key, settings = DRAGGED[scene][index % 3], {"seed": str(100 + index)} if own_samples else {}
        requests = visitors.to_and_fro(scene, key, 7 * index, **settings)
        await asyncio.sleep(index / count)
        if not releases:
            return await visitors.drag(port, scene, requests, SECONDS)
        async with visitors.session(port) as run:
            dragging = asyncio.create_task(visitors.drag(port, scene, requests, SECONDS))
            while not dragging.done():
                await asyncio.wait([dragging], timeout=random.uniform(0, 10))
                if not dragging.done():
                    await run(scene, f"delta={index + 1}")
            return dragging.result()

    return await asyncio.gather(*map(visitor, range(count)))


def report(what, waits):
    slowest, p95 = min(map(len, waits)) / SECONDS, 1000 * np.percentile(np.concatenate(waits), 95)
    print(f"| {what} | {slowest:.0f} | {p95:.0f} ms |", flush=True)


def crowds():
    for scene, (count, words, options) in itertools.product(
        DRAGGED,
        [
            (30, "", {}),
            (30, ", releasing every 5 s", {"releases": True}),
            (30, ", a sample each", {"own_samples": True}),
            (100, "", {}),
            (100, ", a sample each", {"own_samples": True}),
        ],
    ):
        with serving() as server:
            time.sleep(5)
            waits = asyncio.run(crowd(server.port, scene, count, **options))
            report(f"{count} on {scene}{words}", waits)


def large_fits(page, server):
    visit(page, f"{server.url}/your-data")
    content = csv(200_000)
    yield
    upload(page, content, 200_000)
    left, right, y, thumb = track(page, "tau")
    page.mouse.move(thumb, y)
    page.mouse.down()
    for x in itertools.cycle([left, right]):
        page.mouse.move(x, y, steps=30)
        yield


def resampling(page, server):
    visit(page, server.url)
    while True:
        yield
        page.get_by_role("button", name="Refit on").click()
        page.get_by_text("300 of 300").wait_for(state="hidden")
        page.get_by_text("300 of 300").wait_for()


def flood(page, server):
    visit(page, server.url)
    yield
    page.evaluate("""() => {
        const socket = new WebSocket(`ws://${location.host}/lossviz/frames/training`);
        socket.onopen = () => {
            for (let seed = 0; seed < 100000; seed++) socket.send(`{"seed": "${seed}"}`);
        };
    }""")
    while True:
        yield time.sleep(0.1)


def neighbours():
    for neighbour in large_fits, resampling, flood:
        with serving() as server, chromium() as browser, ThreadPoolExecutor() as pool:
            time.sleep(5)
            work = neighbour(browser.new_page(viewport=LAPTOP), server)
            next(work)
            others = pool.submit(asyncio.run, crowd(server.port, "huber", 30))
            while not others.done():
                next(work)
            report(f"30 on huber, beside {neighbour.__name__.replace('_', ' ')}", others.result())


def soak():
    async def come_and_go(port):
        while True:
            scene, seed = random.choice(list(DRAGGED)), random.randrange(10**6)
            async with visitors.session(port) as run:
                await run(scene, f"seed={seed}")
                requests = visitors.to_and_fro(scene, "delta", 0, seed=str(seed))
                await visitors.drag(port, scene, requests, random.uniform(1, 4))
                await run(random.choice(list(visitors.SCENES.keys() - {"sweep"})))

    async def watch(server):
        with suppress(TimeoutError):
            async with asyncio.timeout(601), asyncio.TaskGroup() as group:
                for _ in range(10):
                    group.create_task(come_and_go(server.port))
                for minute in range(1, 11):
                    await asyncio.sleep(60)
                    memory = psutil.Process(server.pid).memory_info().rss >> 20
                    print(f"minute {minute}: {memory} MB", flush=True)

    with serving() as server:
        asyncio.run(watch(server))


if __name__ == "__main__":
    print("| Visitors | Frames a second, slowest visitor | Wait, p95 |\n|---|---|---|")
    for part in crowds, neighbours, soak:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
