"""`fit` beside the libraries that minimise the same objective: python -m benchmarks.fits [LOSS]"""

import itertools
import sys
import time
import warnings
from statistics import median

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval
from threadpoolctl import threadpool_limits

from benchmarks.peers import libraries as peer
from lossviz import fit, losses

PEERS = {
    "Squared": (losses.Squared(), peer.lstsq, peer.polyfit),
    "Absolute": (losses.Absolute(), peer.quantreg, peer.highs),
    "Huber": (losses.Huber(1.0), peer.rlm, peer.least_squares),
    "Pinball": (losses.Pinball(0.75), peer.quantreg, peer.highs),
    "Threshold": (losses.Threshold(1.0), peer.brute),
    "Log-cosh": (losses.LogCosh(1.0), peer.l_bfgs),
    "Expectile": (losses.Expectile(0.75), peer.l_bfgs),
    "Tukey": (losses.Tukey(2.5), peer.rlm, peer.l_bfgs),
    "Barron, α = 1": (losses.Barron(1.0, 1.0), peer.least_squares, peer.l_bfgs),
    "Barron, α = 0": (losses.Barron(0.0, 1.0), peer.least_squares, peer.l_bfgs),
    "A function": (losses.as_loss(lambda r: np.maximum(abs(r) - 0.5, 0)), peer.bfgs),
}
TIME_EACH = 0.3  # Seconds, after which a call is not repeated on that sample.


def sample(rows, seed, tied=False):
    """Tied data has 12 distinct x, and whole-number y of which most are 0."""
    generator = np.random.default_rng(seed)
    x = generator.uniform(-1, 1, rows)
    y = np.polyval(generator.normal(0, 2, 4), x) + generator.normal(0, 0.5, rows)
    y += (generator.random(rows) < 0.1) * generator.normal(20, 10, rows)
    if tied:
        return np.floor(6 * x) / 6, np.maximum(y - np.quantile(y, 0.6), 0).round()
    return x, y


def timed(call):
    """The median seconds of up to 15 calls, and the answers."""
    seconds, answers = [], []
    while len(seconds) < 15 and sum(seconds) < TIME_EACH:
        began = time.perf_counter()
        answers.append(call())
        seconds.append(time.perf_counter() - began)
    return median(seconds), answers


def run_peer(method, x, y, loss):
    """With several minima, each call has another start. The time is that of one start."""
    if loss.convex or loss.shape == "step":
        return timed(lambda: method(x, y, loss))
    picks = np.random.default_rng(0).integers(0, len(x), (14, 4))
    starts = iter([peer.lstsq(x, y), *(polyfit(x[each], y[each], 3) for each in picks)])
    return timed(lambda: method(x, y, loss, next(starts)))


def race(loss, methods, x, y):
    """Seconds and objective for lossviz and for each peer, on one sample."""
    seconds, (best, *_) = timed(lambda: fit(x, y, loss, 0 if loss.shape == "step" else 3))
    assert best.converged
    results = {"lossviz": (seconds, loss.value(best.predict(x) - y).mean())}
    for method in methods:
        seconds, answers = run_peer(method, x, y, loss)
        objective = np.nanmin([loss.value(polyval(x, each) - y).mean() for each in answers])
        results[method.__name__] = seconds, objective
    return results


def main(only=""):
    warnings.simplefilter("ignore")
    print("| Loss | Data | 60 rows | 1,000 rows | 100,000 rows | Excess |\n" + "|---" * 6 + "|")
    for (label, (loss, *methods)), tied in itertools.product(PEERS.items(), (False, True)):
        if only not in label:
            continue
        cells, excess = [], -1
        for rows, samples in (60, 15), (1000, 15), (100_000, 3):
            races = [race(loss, methods, *sample(rows, 200 + i, tied)) for i in range(samples)]
            seconds = {name: median(result[name][0] for result in races) for name in races[0]}
            ours = seconds.pop("lossviz")
            best = min(seconds, key=seconds.get)
            cells.append(f"{ours * 1e3:.3g} ms, {seconds[best] / ours:,.1f}× {best}")
            for result in races:
                excess = max(excess, *(result["lossviz"][1] / result[n][1] - 1 for n in seconds))
        data = "tied" if tied else "continuous"
        print(f"| {label} | {data} | {' | '.join(cells)} | {excess:+.0e} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
