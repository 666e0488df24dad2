"""`fit` beside every library that minimises the same objective: python -m benchmarks.fits"""

import time
import warnings
from statistics import median

import numpy as np
import statsmodels.api as sm
from scipy import optimize
from sklearn.linear_model import QuantileRegressor
from threadpoolctl import threadpool_limits

from lossviz import Huber, Pinball, fit


def rlm(powers, y, loss):
    model = sm.RLM(y, powers, M=sm.robust.norms.HuberT(loss.delta))
    return model.fit(update_scale=False, start_scale=1.0).params


def least_squares(powers, y, loss):
    start = np.linalg.lstsq(powers, y)[0]
    return optimize.least_squares(
        lambda w: powers @ w - y, start, lambda w: powers, loss="huber", f_scale=loss.delta
    ).x


def l_bfgs(powers, y, loss):
    """No library's Huber regression, but what a practised user might write on top of SciPy."""

    def objective(w):
        r = powers @ w - y
        return loss.value(r).mean(), loss.gradient(r) @ powers / len(y)

    start = np.linalg.lstsq(powers, y)[0]
    return optimize.minimize(objective, start, jac=True, method="L-BFGS-B").x


def quantreg(powers, y, loss):
    return sm.QuantReg(y, powers).fit(loss.tau).params


def highs(powers, y, loss):
    zeros, bounds = np.zeros(powers.shape[1]), (loss.tau - 1, loss.tau)
    dual = optimize.linprog(-y, A_eq=powers.T, b_eq=zeros, bounds=bounds, method="highs-ipm")
    return -dual.eqlin.marginals


def scikit_learn(powers, y, loss):
    model = QuantileRegressor(quantile=loss.tau, alpha=0, fit_intercept=False)
    return model.fit(powers, y).coef_


def peers(loss, rows):
    if isinstance(loss, Huber):
        return [rlm, least_squares, l_bfgs]
    return [quantreg, highs] + [scikit_learn] * (rows <= 1000)  # It takes minutes beyond that.


def sample(rows, seed):
    generator = np.random.default_rng(seed)
    x = generator.uniform(-1, 1, rows)
    y = np.polyval(generator.normal(0, 2, 4), x) + generator.normal(0, 0.5, rows)
    return x, y + (generator.random(rows) < 0.1) * generator.normal(20, 10, rows)


def race(loss, rows, seed):
    """Seconds and objective for lossviz and for each peer, on one sample."""
    x, y = sample(rows, seed)
    runners = {"lossviz": lambda: fit(x, y, loss, 3)}
    for peer in peers(loss, rows):
        runners[peer.__name__] = lambda peer=peer: peer(np.vander(x, 4), y, loss)
    results = {}
    for name, run in runners.items():
        seconds = []
        while len(seconds) < 15 and sum(seconds) < 0.5:
            start = time.perf_counter()
            answer = run()
            seconds.append(time.perf_counter() - start)
        curve = answer.predict(x) if name == "lossviz" else np.polyval(answer, x)
        results[name] = median(seconds), loss.value(curve - y).mean()
    return results


def main():
    warnings.simplefilter("ignore")
    print("| Loss | Rows | lossviz | Fastest peer | Speed-up | Objective above the best | L-BFGS |")
    print("|---|---|---|---|---|---|---|")
    for loss in Huber(1.0), Pinball(0.75):
        for rows in 60, 1000, 100_000:
            races = [race(loss, rows, seed) for seed in range(200, 209)]
            seconds = {name: median(result[name][0] for result in races) for name in races[0]}
            ours = seconds.pop("lossviz")
            best = min(seconds.keys() - {"l_bfgs"}, key=seconds.get)
            by_hand = f"{seconds['l_bfgs'] / ours:.1f}×" if "l_bfgs" in seconds else ""
            excess = max(r["lossviz"][1] / min(r[name][1] for name in seconds) - 1 for r in races)
            print(
                f"| {loss} | {rows:,} | {ours * 1e3:.2f} ms | {best}, {seconds[best] * 1e3:.1f} ms "
                f"| {seconds[best] / ours:.1f}× | {excess:+.0e} | {by_hand} |"
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
