"""Random settings for a lesson, the numbers in its words, and fits made without lossviz."""

import re
from decimal import Decimal

import numpy as np
from scipy import optimize

from lossviz.lessons import SCENES
from lossviz.scene.controls import Choice, Several, Slider, Switch
from tests import oracles

NUMBER = r"(−?\d[\d,]*(?:\.\d+)?(?:e[−+]\d+)?)"


def random_frames(name, count, **fixed):
    """Settings from the whole range of every slider and choice, each with its frame."""
    scene, generator = SCENES[name], np.random.default_rng(list(name.encode()))
    for _ in range(count):
        settings = scene.read({})
        for control in scene.controls(settings):
            value = fixed.get(control.key, lambda _, each=control: _random(each, generator))
            settings[control.key] = value(generator) if callable(value) else value
        print(scene.link(settings))  # pytest shows the last of these when a claim fails.
        yield settings, scene.finished(settings)


def _random(control, generator):
    if isinstance(control, Slider):
        return control.stops[generator.integers(len(control.stops))]
    if isinstance(control, Choice):
        return str(generator.choice(list(control.options)))
    if isinstance(control, Several):
        return [name for name in control.options if generator.random() < 0.4] or control.default
    return bool(generator.integers(2)) if isinstance(control, Switch) else control.default


def read(template, text):
    """The text at each # (a number) and each @ (words), or None if the rest differs at all."""
    pattern = re.escape(template).replace(r"\#", NUMBER).replace("@", "(.+?)")
    match = re.fullmatch(pattern, text)
    return match and list(match.groups() or [text])


def says(text, value, slack=1e-6):
    """Whether the text is the value, rounded to the digits that it shows."""
    shown = Decimal(text.replace("−", "-").replace(",", ""))
    last_digit = 10.0 ** shown.as_tuple().exponent
    return abs(float(shown) - value) <= 0.5 * last_digit + slack * (1 + abs(value))


def check(template, text, *values, slack=1e-6):
    """The text must be the template, with these numbers and words in it."""
    found = read(template, text)
    assert found, text
    for shown, value in zip(found, values or found, strict=True):
        if value is not ...:
            is_right = shown == value if isinstance(value, str) else says(shown, value, slack)
            assert is_right, (text, value)


def rms(values):
    return np.sqrt(np.mean(np.square(values), axis=-1))


def loss_and_pull(name, r, s):
    """Each loss from its textbook formula. `s` holds its parameters."""
    size = np.abs(r)
    if name == "squared":
        return r**2 / 2, r
    if name == "absolute":
        return size, np.sign(r)
    if name == "huber":
        delta = s["delta"]
        value = np.where(size <= delta, r**2 / 2, delta * (size - delta / 2))
        return value, np.clip(r, -delta, delta)
    if name == "pinball":
        pull = np.where(r > 0, 1 - s["tau"], -s["tau"])
        return pull * r, pull
    assert name == "tukey"
    room = np.maximum(1 - (r / s["c"]) ** 2, 0)
    return s["c"] ** 2 / 6 * (1 - room**3), r * room**2


def mean_loss(name, r, s):
    return loss_and_pull(name, r, s)[0].mean(axis=-1)


def fitted(name, x, y, degree, s):
    """The best curve at the data, for a convex loss."""
    columns = oracles.design(x, degree)
    if name == "squared":
        return columns @ (columns.T @ y)
    curve = y + oracles.pinball_residuals(x, y, s["tau"] if name == "pinball" else 0.5, degree)
    if name != "huber":
        return curve
    delta = s["delta"]

    def total(w):
        value, pull = loss_and_pull(name, (curve - y) / delta + columns @ w, {"delta": 1})
        return value.sum(), columns.T @ pull

    found = optimize.minimize(total, np.zeros(degree + 1), jac=True, options={"gtol": 1e-11})
    return curve + delta * columns @ found.x
