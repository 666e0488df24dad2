"""Other libraries' ways to minimise the same objectives. Each gives ascending coefficients."""

import numpy as np
import statsmodels.api as sm
from scipy import optimize


def powers(x):
    return np.vander(x, 4, increasing=True)


def lstsq(x, y, loss=None):
    return np.linalg.lstsq(powers(x), y)[0]


def polyfit(x, y, loss):
    return np.polyfit(x, y, 3)[::-1]


def rlm(x, y, loss, start=None):
    norms = sm.robust.norms
    norm = norms.HuberT(loss.delta) if loss.name == "huber" else norms.TukeyBiweight(loss.c)
    model = sm.RLM(y, powers(x), M=norm)
    return model.fit(update_scale=False, start_scale=1.0, start_params=start).params


def least_squares(x, y, loss, start=None):
    kind, scale = {
        "Huber(delta=1.0)": ("huber", 1),
        "Barron(alpha=1.0, scale=1.0)": ("soft_l1", 1),
        "Barron(alpha=0.0, scale=1.0)": ("cauchy", 2**0.5),
    }[repr(loss)]
    columns, start = powers(x), lstsq(x, y) if start is None else start
    return optimize.least_squares(
        lambda w: columns @ w - y, start, lambda w: columns, loss=kind, f_scale=scale
    ).x


def l_bfgs(x, y, loss, start=None):
    """What a practised user might write on top of SciPy, given our value and gradient."""
    columns, start = powers(x), lstsq(x, y) if start is None else start

    def objective(w):
        r = columns @ w - y
        return loss.value(r).mean(), loss.gradient(r) @ columns / len(y)

    return optimize.minimize(objective, start, jac=True, method="L-BFGS-B").x


def bfgs(x, y, loss, start):
    """Given only the function, as `fit` is."""
    columns = powers(x)
    return optimize.minimize(lambda w: loss.value(columns @ w - y).mean(), start).x


def quantreg(x, y, loss):
    return sm.QuantReg(y, powers(x)).fit(getattr(loss, "tau", 0.5)).params


def highs(x, y, loss):
    tau = getattr(loss, "tau", 0.5)
    dual = optimize.linprog(
        -y, A_eq=powers(x).T, b_eq=np.zeros(4), bounds=(tau - 1, tau), method="highs-ipm"
    )
    return -dual.eqlin.marginals


def brute(x, y, loss):
    """A grid of constants, since no library fits a loss with no slope."""
    span = [(y.min(), y.max())]
    return [optimize.brute(lambda w: loss.value(w - y).mean(), span, Ns=200, finish=None)]
