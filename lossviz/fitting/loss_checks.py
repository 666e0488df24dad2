"""A first look along a user's loss, which refuses one that cannot be minimised."""

import numpy as np

from lossviz.checks import Floats
from lossviz.losses.loss import CHANGES_TYPE, Loss, call

SIZES = np.geomspace(1e-12, 1e24, 450)  # Each about a fifth larger than the last.
EVEN = np.linspace(-1, 1, 200)


def residual_grid(span: float) -> Floats:
    sizes = min(span, 1) * SIZES
    return np.sort(np.concatenate([-sizes, [0], sizes, span * EVEN]))


def check_loss(loss: Loss, y: Floats) -> float:
    """The residual at which the loss is least, roughly. Raises ValueError for a faulty loss."""
    span = float(np.ptp(y)) or 1.0
    r = residual_grid(span)
    values = call(loss.value, r)
    near = np.abs(r) <= span
    undefined = r[near & np.isnan(values)]
    if undefined.size:
        at = undefined[np.abs(np.abs(undefined) - span / 2).argmin()]
        if overflows(loss, np.array([at])):
            raise overflow_error(at)
        raise ValueError(f"the loss returns NaN at r = {at:.3g}, but must be a number for every r")
    _check_elementwise(loss, r, values)
    r = r[~np.isnan(values)]  # Far out, it may overflow.
    values = values[~np.isnan(values)]
    _check_minimum(r, values)
    if values.min() < 0:
        _check_for_a_pole(loss, r, values)
    if type(loss).gradient is not Loss.gradient:
        _check_gradient(loss, span * np.concatenate([EVEN, EVEN**5]))
    lowest = r[values == values.min()]
    return float(lowest[np.abs(lowest).argmin()])


def looks_convex(loss: Loss, y: Floats) -> bool:
    """Whether its slope never falls, from one residual on a grid to the next. It is no proof."""
    span = float(np.ptp(y)) or 1.0
    r = np.unique(residual_grid(span))
    r = r[(np.abs(r) > 1e-6 * min(span, 1)) & (np.abs(r) <= 100 * span)]
    slopes = np.diff(call(loss.value, r)) / np.diff(r)
    return bool((np.diff(slopes) >= -1e-6 * np.abs(slopes[1:])).all())


def overflows(loss: Loss, r: Floats) -> bool:
    """Whether any step of the loss's arithmetic passes the largest float, at these residuals."""
    seen: list[str] = []
    with np.errstate(all="ignore", over="call", call=lambda kind, _: seen.append(kind)):
        values = call(loss.value, r)
    return bool(seen) and not np.isfinite(values).all()


def overflow_error(r: float) -> ValueError:
    return ValueError(
        f"the loss overflows at r = {r:.3g}, and this data has misses of that size. "
        "Write it so that no step passes 1e308"
    )


def _check_elementwise(loss: Loss, r: Floats, values: Floats) -> None:
    """Tries a few residuals in first place, since np.vectorize takes its type from that one."""
    is_whole = (values == np.floor(values)) & (np.abs(values) < 1e9)
    _, firsts = np.unique(values[is_whole], return_index=True)
    for first in [np.abs(r).argmin(), *np.flatnonzero(is_whole)[firsts][:8]]:
        chosen = np.append(first, np.arange(100, len(r), 3))
        before = values[chosen]
        again = call(loss.value, r[chosen])
        if np.allclose(again, before, equal_nan=True):
            continue
        if np.array_equal(np.trunc(before), np.trunc(again), equal_nan=True):
            raise ValueError(CHANGES_TYPE)
        raise ValueError("the loss of each residual must not depend on the other residuals")


def _check_minimum(r: Floats, values: Floats) -> None:
    floor = values.min()
    if floor == -np.inf:
        at = r[values == floor]
        raise ValueError(f"the loss has no minimum: it is −∞ at r = {at[np.abs(at).argmin()]:.3g}")
    drop = values[np.abs(r).argmin()] - floor
    for side, words in (slice(None, None, -1), "rises"), (slice(None), "falls"):
        excess = values[side] - floor
        # A curve such as exp(r) reaches its floor only by rounding, after many minute steps.
        creeps = np.count_nonzero((excess > 0) & (excess < 1e-9 * drop)) > 1
        if excess[0] == 0 and (excess[1] > 0 or creeps):
            raise ValueError(f"the loss has no minimum: it keeps falling as r {words}")


def _check_for_a_pole(loss: Loss, r: Floats, values: Floats) -> None:
    """Looked at ever more closely, a true minimum levels out. 1/r falls ever faster."""
    floors = []
    for _ in range(9):
        lowest = int(np.fmin(values, np.inf).argmin())
        floors.append(values[lowest])
        r = np.linspace(r[max(lowest - 1, 0)], r[min(lowest + 1, len(r) - 1)], 21)
        values = call(loss.value, r)
    if floors[4] - floors[8] > 10 * (floors[0] - floors[4]) - 1e-6 * floors[0]:
        raise ValueError(f"the loss has no minimum: it falls without end near r = {r[10]:.3g}")


def _check_gradient(loss: Loss, r: Floats) -> None:
    """Even at a kink or a jump, a gradient lies between the slopes to its left and right."""
    step = 1e-5 * np.abs(r) + 1e-8 * r.max()
    below, at, above = call(loss.value, [r - step, r, r + step])
    left = (at - below) / step
    right = (above - at) / step
    given = call(loss.gradient, r)
    steepest = np.maximum(np.abs(left), np.abs(right))
    known = np.isfinite(steepest)
    allowed = 1e-4 * (steepest + np.median(steepest[known])) + 1e-14 * np.abs(at) / step
    agrees = np.abs(given - (left + right) / 2) <= np.abs(right - left) + allowed
    wrong = np.flatnonzero(known & ~agrees)
    if wrong.size:
        i = wrong[0]
        raise ValueError(
            f"the gradient is not the slope of the value: at r = {r[i]:.3g} it gives "
            f"{given[i]:.4g}, but the value's slope is {(left[i] + right[i]) / 2:.4g}"
        )
