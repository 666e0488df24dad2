"""A class on one server: python -m benchmarks.load [crowds [huber] [100] | neighbours | …]"""

import asyncio
import json
import random
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

import numpy as np
import psutil

from benchmarks import visitors
from benchmarks.uploads import csv
from lossviz.lessons import SCENES
from tests.harness import serving
from tests.network import relayed, stalled_upload

SECONDS = 30
SHARED_LINE = 0.02, 20e6  # Seconds for a round trip, and bits a second between all visitors.
SLOWEST = "k|r|" + "+cos(r^77)sin(r^99)" * 10  # A sine of a huge number is slow.
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
DRAGGED = {"huber": ("delta", "spikes", "size"), "training": ("lr", "delta", "spikes")}


async def student(port, scene, seed, arrival):
    """Drags one of three sliders for 1 to 3 seconds, lets go, looks for 2 to 6, and so on."""
    start = SCENES[scene].read({"seed": str(seed)})
    sliders = {
        each.key: each for each in SCENES[scene].controls(start) if each.key in DRAGGED[scene]
    }
    settings = {"seed": str(seed), **{key: each.write(start[key]) for key, each in sliders.items()}}
    await asyncio.sleep(arrival)
    shown, end = [], time.perf_counter() + SECONDS
    async with visitors.session(port, scene) as run, visitors.panel(port, scene, settings) as panel:
        while time.perf_counter() < end:
            slider = random.choice(list(sliders.values()))
            stops = [slider.write(stop) for stop in slider.stops]
            shown += await panel.drag(slider.key, stops, random.uniform(1, 3))
            await asyncio.gather(run(panel.settings), asyncio.sleep(random.uniform(2, 6)))
    return 60 * np.mean(shown)


async def crowd(port, scene, count, own_samples=True):
    seeds = range(100, 100 + count) if own_samples else [7] * count
    students = (student(port, scene, seed, 6 * i / count) for i, seed in enumerate(seeds))
    return await asyncio.gather(*students)


def megabytes(server):
    family = psutil.Process(server.pid), *psutil.Process(server.pid).children(recursive=True)
    total = 0
    for each in family:
        with suppress(psutil.NoSuchProcess):  # A worker that has just been stopped.
            total += each.memory_full_info().uss
    return total >> 20


def report(what, rates, server, megabits=None):
    memory = megabytes(server)
    line = f"{megabits:.1f}" if megabits else ""
    print(f"| {what} | {min(rates):.0f} | {np.median(rates):.0f} | {line} | {memory} |", flush=True)


def crowds():
    for scene in [each for each in DRAGGED if each in sys.argv] or DRAGGED:
        for count in [int(each) for each in sys.argv if each.isdigit()] or (30, 100):
            with serving() as server, relayed(server.port, *SHARED_LINE) as relay:
                time.sleep(3)
                began = time.perf_counter()
                rates = asyncio.run(crowd(relay.port, scene, count))
                megabits = 8e-6 * relay.downloaded / (time.perf_counter() - began)
                report(f"{count} on {scene}", rates, server, megabits)


def post(url, content):
    with suppress(urllib.error.URLError):  # A refusal may come before all of it has been sent.
        return DIRECT.open(f"{url}/lossviz/upload", b'{"name": "a"}\n' + content).read().decode()


@cache
def large_upload(url):
    return post(url, csv(200_000))


async def large_fits(server):
    """Drags Tukey's c over 200,000 rows without pause."""
    settings = {"upload": large_upload(server.url), "losses": "tukey", "c": "5"}
    async with visitors.panel(server.port, "your-data", settings) as panel:
        while True:
            await panel.drag("c", [str(c) for c in range(2, 60)], 5)
            panel.have.clear()


async def flood(server):
    """Wishes for new training runs as fast as it can."""
    async with visitors.socket(server.port, "lossviz/frames/training") as connection:
        stops = [f"{rate / 100}" for rate in range(1, 201)]
        for seed in range(100_000):
            wish = {"settings": {"seed": str(seed)}, "now": True, "slider": "lr", "stops": stops}
            await connection.send(json.dumps(wish))
            await asyncio.sleep(0.002)


async def slow_formula(server):
    """Drags k without pause, at about two seconds of work for each frame."""
    settings = {"formula": SLOWEST, "k": "1", "lr": f"{random.uniform(0.1, 1):.4f}"}
    stops = ["1", *(f"{random.uniform(1, 4):.4f}" for _ in range(100))]
    async with visitors.panel(server.port, "your-loss", {**settings, "formula": "k|r|"}) as panel:
        panel.settings = settings
        while True:
            await panel.drag("k", stops, 5)


async def large_slides(server):
    """Saves slides of 200,000 rows, again and again."""
    token = await asyncio.to_thread(large_upload, server.url)
    request = json.dumps({"settings": {"upload": token}}).encode()
    url = f"{server.url}/lossviz/download/your-data/slides.html"
    while True:
        await asyncio.to_thread(lambda: DIRECT.open(url, request).read())


def neighbours():
    async def beside(server, neighbour, count):
        heavy = [asyncio.create_task(neighbour(server)) for _ in range(count)]
        rates = await crowd(server.port, "huber", 30)
        assert not any(task.done() for task in heavy)
        return rates

    for neighbour, count in (slow_formula, 4), (large_slides, 1), (large_fits, 8), (flood, 1):
        with serving() as server:
            large_upload(server.url)
            time.sleep(3)
            rates = asyncio.run(beside(server, neighbour, count))
            report(
                f"30 on huber, beside {count} × {neighbour.__name__.replace('_', ' ')}",
                rates,
                server,
            )


def beside_stalled():
    async def plotted(server):
        began = time.perf_counter()
        async with visitors.panel(server.port, "your-data", {"upload": post(server.url, csv(200))}):
            return time.perf_counter() - began

    with serving() as server, stalled_upload(server), stalled_upload(server):
        time.sleep(3)
        waits = [asyncio.run(plotted(server)) for _ in range(5)]
        print(f"\nA small upload, beside two stalled: {min(waits):.2f} to {max(waits):.2f} s")


def uploaders():
    async def waits(server):
        settings, found = {"upload": post(server.url, csv(200))}, []
        heavy = [asyncio.create_task(large_fits(server)) for _ in range(8)]
        async with visitors.panel(server.port, "your-data", settings) as panel:
            for count in range(200):
                panel.settings, began = {**settings, "delta": f"{1 + count / 100}"}, time.time()
                await panel.wish()
                while not panel.has({}):
                    await asyncio.sleep(0.002)
                found.append(time.time() - began)
                await asyncio.sleep(0.05)
        assert not any(task.done() for task in heavy)
        return found

    with serving() as server:
        p95 = 1000 * np.quantile(asyncio.run(waits(server)), 0.95)
        print(f"\nA small upload's p95 wait, beside 8 × large fits: {p95:.0f} ms")
    wide = b"".join(line * 5 + b"1\n" for line in csv(200_000).replace(b"\n", b",\n").splitlines())
    with serving() as server, ThreadPoolExecutor(30) as pool:
        posts, peak = [pool.submit(post, server.url, wide) for _ in range(30)], 0
        while not all(each.done() for each in posts):
            peak = max(peak, megabytes(server))
            time.sleep(0.2)
        taken = sum(bool(each.result()) for each in posts)
        print(f"30 × {len(wide) >> 20} MB at once: {taken} taken; peak memory {peak} MB")


if __name__ == "__main__":
    print("| Visitors | Slowest | Median | Mbit/s | Memory, MB |\n|---|---|---|---|---|")
    for part in crowds, neighbours, beside_stalled, uploaders:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
