"""What every loss has, and what it can declare about itself."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import isfunction
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from lossviz.checks import Floats
from lossviz.losses.parameters import Parameter

Shape = Literal["quadratic", "piecewise linear", "smooth", "step", "unknown"]

# These describe one particular `value`, so they do not pass to a subclass that has another.
DECLARED = ("gradient", "curvature", "formula", "shape", "convex", "capped", "kinks", "knots")


class Loss(ABC):
    """A penalty for each residual, r = prediction − observation, so r > 0 means "too high".

    Every method works element by element; the caller averages. A subclass needs only `value`.
    Each default below assumes nothing, and what a loss declares instead is trusted.
    """

    name: ClassVar[str] = "yours"  # In links and style sheets. `register` sets it.
    label: ClassVar[str] = "Your loss"
    best_constant: ClassVar[str] = "best constant"
    parameters: ClassVar[tuple[Parameter, ...]] = ()  # One for each field, in order.
    power: ClassVar[int] = 2  # The penalty has the units of y to this power.
    shape: ClassVar[Shape] = "unknown"  # Chooses the method by which `fit` finds the minimum.

    @abstractmethod
    def value(self, r: Floats) -> Floats:
        """The penalty for missing by r."""

    def gradient(self, r: Floats) -> Floats:
        """The penalty's slope in r: how hard that point pulls on the fit."""
        return slope(self.value, r, 1e-6 * np.abs(r) + 1e-8)

    def curvature(self, r: Floats) -> Floats:
        """The gradient's slope."""
        return slope(self.gradient, r, 1e-4 * np.abs(r) + 1e-5)

    @property
    def formula(self) -> str:
        """The penalty in LaTeX, with this loss's numbers filled in."""
        return "f(r)"

    @property
    def title(self) -> str:
        """The label, with any special name that these parameters earn."""
        return self.label

    @property
    def convex(self) -> bool:
        """Whether every local minimum is known to be the global one."""
        return False

    @property
    def capped(self) -> bool:
        """Whether the pull is known to fall behind the miss, so that descent cannot run away."""
        return False

    @property
    def kinks(self) -> tuple[float, ...]:
        """The residuals at which the penalty has a corner or a jump."""
        return ()

    @property
    def knots(self) -> tuple[float, ...]:
        """The residuals at which one formula smoothly gives way to another."""
        return ()

    def __post_init__(self) -> None:
        for parameter, (name, value) in zip(self.parameters, vars(self).items(), strict=False):
            parameter.check(name, value)

    def __init_subclass__(cls) -> None:
        """Converts each method's input, and drops what was declared about a parent's `value`."""
        for name in "value", "gradient", "curvature":
            if isfunction(vars(cls).get(name)):
                setattr(cls, name, _on_floats(vars(cls)[name]))
        for fact in DECLARED:
            if _generations_up(cls, fact) > _generations_up(cls, "value"):
                setattr(cls, fact, vars(Loss)[fact])
        if _generations_up(cls, "shape") > _generations_up(cls, "gradient"):
            cls.shape = "unknown"  # A new gradient must be checked against the value.


def _generations_up(cls: type, name: str) -> int:
    """0 if the class defines this name itself, 1 if its parent does, and so on."""
    return next(count for count, base in enumerate(cls.__mro__) if name in vars(base))


def _on_floats(method: Callable[[Loss, Floats], Any]) -> Callable[[Loss, ArrayLike], Any]:
    """Callers may pass a list or a number. The method itself always sees an array of floats."""

    @wraps(method)
    def converted(self: Loss, r: ArrayLike) -> Any:
        r = np.asanyarray(r, dtype=float)
        result = method(self, r)
        if result is r:
            result = r.copy()  # The caller may go on to change either one.
        if r.ndim == 0:
            return np.asarray(result)[()]  # A number for a number.
        return result

    return converted


LOSSES: dict[str, type[Loss]] = {}


def register[LossClass: type[Loss]](loss: LossClass) -> LossClass:
    """Offers a loss wherever all are on offer. Links know it by its class's name, in lower case."""
    loss.name = loss.__name__.lower()
    loss.label = vars(loss).get("label", loss.__name__)
    LOSSES[loss.name] = loss
    return loss


@dataclass(frozen=True)
class Function(Loss):
    """A plain NumPy function of the residuals, as a loss."""

    function: Callable[[Floats], ArrayLike]

    def value(self, r: Floats) -> Floats:
        return call(self.function, r)


LossLike = Loss | Callable[[Floats], ArrayLike]


def as_loss(loss: LossLike) -> Loss:
    if isinstance(loss, Loss):
        return loss
    if isinstance(loss, type) or not callable(loss):
        raise ValueError(
            f"loss must be a loss such as Huber(delta=1.0), or a function of r, not {loss!r}"
        )
    return Function(loss)


CHANGES_TYPE = (
    "the loss's type changes with its input, so some results are cut to whole numbers. "
    "Return 0.0 and not 0, or give np.vectorize otypes=[float]"
)


class FaultyLossError(ValueError):
    """A user's function that cannot serve as a loss."""


def call(function: Callable[[Floats], ArrayLike], r: ArrayLike) -> Floats:
    """Calls a user's function on a flat copy of r, and checks the shape of what comes back."""
    copied = np.array(r, dtype=float)
    flat = copied.ravel()
    try:
        result = np.asarray(function(flat))
    except FaultyLossError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise FaultyLossError(_advice(error)) from error
    if result.shape != flat.shape:
        raise FaultyLossError(
            f"the loss must return one number for each residual, with no sum or mean, "
            f"but for shape {flat.shape} it returned shape {result.shape}"
        )
    if result.dtype.kind not in "biuf":
        raise FaultyLossError(f"the loss must return real numbers, not {result.dtype.name}")
    return result.astype(float, copy=False).reshape(copied.shape)


def _advice(error: Exception) -> str:
    if isinstance(error, OverflowError) and "int too large" in str(error):
        return CHANGES_TYPE
    if isinstance(error, OverflowError):
        return f"the loss overflows on a large residual ({error}). Use np.exp, and not math.exp"
    if re.search("(positional|required) argument", str(error)):
        return (
            "a loss here takes one argument, the residual r = prediction − observation, "
            f"as in lambda r: r**2 ({error})"
        )
    return (
        f"the loss failed on an array of residuals ({error}). "
        "Write it with NumPy: np.where for `if`, np.maximum for `max`, np.exp for math.exp"
    )


def slope(function: Callable[[Floats], Floats], r: Floats, step: Floats | float) -> Floats:
    """The function's average slope from r − step to r + step."""
    left = np.subtract(r, step)
    right = np.add(r, step)
    return (function(right) - function(left)) / (right - left)
