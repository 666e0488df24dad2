"""What a frame costs the server: python -m benchmarks.frames [COMMIT to compare with]

Each lesson's main slider is swept once, in the batches that the server uses. A frame is drawn,
encoded, made into a patch and written as JSON. Every sweep has a new process, so no cache is warm.
Each cell gives the fastest round, which the machine has disturbed least, and then the median.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import parse_qsl

ROOT = Path(__file__).parent.parent
ROUNDS = 11


def sweep(scene):
    """Milliseconds of processor time for each frame."""
    from lossviz.scene.stream import Request, changes, compact, render

    texts = dict(parse_qsl(scene.opening))
    (last,) = render(scene, [Request(texts)])
    slider = next(each for each in last["controls"] if each["key"] == last["lead"])
    requests = [Request({**texts, slider["key"]: stop}) for stop in slider["stops"].split()]
    began = time.process_time()
    for first in range(0, len(requests), scene.batch):
        for frame in render(scene, requests[first : first + scene.batch]):
            compact(changes(last, frame))
            last = frame
    return 1000 * (time.process_time() - began) / len(requests)


def costs_in(folder):
    environment = {**os.environ, "PYTHONPATH": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-P", __file__, "--measure"]
    return json.loads(subprocess.check_output(command, env=environment))


def compare(commit):
    with tempfile.TemporaryDirectory() as older:
        archive = subprocess.check_output(["git", "archive", commit, "lossviz"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", older], input=archive, check=True)
        rounds = [(costs_in(ROOT), costs_in(older)) for _ in range(ROUNDS)]
    print(f"| Page | ms a frame | At {commit} | Ratio |\n|---|---|---|---|")
    for page in rounds[0][0]:
        if page not in rounds[0][1]:  # A newer page.
            now = sorted(costs[page] for costs, _ in rounds)
            print(f"| `{page}` | {now[0]:.2f} ({median(now):.2f}) | | |")
            continue
        now, before = (sorted(costs[page] for costs in side) for side in zip(*rounds, strict=True))
        cells = [f"{each[0]:.2f} ({median(each):.2f})" for each in (now, before)]
        print(f"| `{page}` | {' | '.join(cells)} | {now[0] / before[0]:.2f} |")


if __name__ == "__main__":
    if sys.argv[1:] == ["--measure"]:
        from lossviz.lessons import LESSONS

        print(json.dumps({f"/{each.path}": sweep(each.scene) for each in LESSONS.values()}))
    else:
        compare(sys.argv[1] if sys.argv[1:] else "f839c59")
