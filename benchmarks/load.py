"""A class on one server: python -m benchmarks.load [crowds | neighbours]"""

import asyncio
import json
import random
import sys
import time
import urllib.request
from functools import cache

import numpy as np
import psutil

from benchmarks import visitors
from benchmarks.uploads import csv
from lossviz.lessons import SCENES
from tests.harness import serving
from tests.network import relayed

SECONDS = 30
SHARED_LINE = 0.02, 20e6  # Seconds for a round trip, and bits a second between all visitors.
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


def report(what, rates, server, megabits=None):
    family = psutil.Process(server.pid), *psutil.Process(server.pid).children()
    memory = sum(each.memory_full_info().uss for each in family) >> 20
    line = f"{megabits:.1f}" if megabits else ""
    print(f"| {what} | {min(rates):.0f} | {np.median(rates):.0f} | {line} | {memory} |", flush=True)


def crowds():
    for scene in DRAGGED:
        for count in 30, 100:
            with serving() as server, relayed(server.port, *SHARED_LINE) as relay:
                time.sleep(3)
                began = time.perf_counter()
                rates = asyncio.run(crowd(relay.port, scene, count))
                megabits = 8e-6 * relay.downloaded / (time.perf_counter() - began)
                report(f"{count} on {scene}", rates, server, megabits)


@cache
def large_upload(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    return direct.open(f"{url}/lossviz/upload", b'{"name": "a"}\n' + csv(200_000)).read().decode()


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


def neighbours():
    async def beside(server, neighbour, count):
        heavy = [asyncio.create_task(neighbour(server)) for _ in range(count)]
        rates = await crowd(server.port, "huber", 30)
        assert not any(task.done() for task in heavy)
        return rates

    for neighbour, count in (large_fits, 8), (flood, 1):
        with serving() as server:
            time.sleep(3)
            rates = asyncio.run(beside(server, neighbour, count))
            report(
                f"30 on huber, beside {count} × {neighbour.__name__.replace('_', ' ')}",
                rates,
                server,
            )


if __name__ == "__main__":
    print("| Visitors | Slowest | Median | Mbit/s | Memory, MB |\n|---|---|---|---|---|")
    for part in crowds, neighbours:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
