"""The code that Invent a loss offers gives the page's values and gradients.

The tests of PyTorch skip where it is not installed.
"""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad

from lossviz.lessons.your_loss.code import listing
from lossviz.lessons.your_loss.formula import parse
from lossviz.lessons.your_loss.model import KNOTS, Sketched, Written
from lossviz.lessons.your_loss.tree import FUNCTIONS
from tests.conftest import require_module

R = np.array([-96, -5.25, -2.125, -0.625, 0, 0.375, 1.75, 4.5, 120])  # Exact in float32 too.
SKETCH = Sketched((0, -1, -4, -1, -0.5, 2, 0, 0.3, 3, 1))
AWKWARD = [
    "|r|^k",
    "sqrt(|r|)",
    "sqrt(r^2)",
    "r^1.5 if r > 0 else r^2",
    "r^2 log(|r|) if |r| > 1 else 0",
    "min(r^2, 1/0)",
    "min(r^2, 9^9^9)",
    "min(r^2, 1/(k - 0.5))",
    "min(exp(r^2), 5)",
    "r^2 + min(1, 2)^-3",
    "r^2 * 999999^4 / 999999^4",
    "log(1 + ((r^2)^5)^3)",
    "log(1 + r^10 * r^10)",
    "r^2 (0.9 - I(r < 0))^2",
    "r^2 I(-1 < r < 1) + k^2/6",
    "|r| > 1",
    "1 if |r| > k else 0",
    "log(cosh(r))",
    "log(1 + e^r) - r/2",
    "clip(r, -1, 0) + clip(r, 0, 1)",
    "r^2/2 if |r| < k else k(|r| - k/2)",
]


def written(text):
    return Written(parse(text).tree, 0.5)


def copied(loss, library):
    names = {}
    exec(listing(loss, library), names)
    return names["my_loss"]


def through_torch(loss, r, dtype="float64"):
    torch = require_module("torch", 'Install PyTorch: pip install ".[torch]"')
    tensor = torch.tensor(r, dtype=getattr(torch, dtype), requires_grad=True)
    values = copied(loss, "torch")(tensor)
    assert values.dtype == tensor.dtype
    values.sum().backward()
    return values.detach().numpy(), tensor.grad.numpy()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("text", AWKWARD)
def test_numpy_gives_the_values_in_the_arrays_own_type(text, dtype):
    values = copied(written(text), "np")(R.astype(dtype))
    assert values.dtype == dtype
    assert_allclose(values, written(text).value(R), rtol=1e-6)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("text", AWKWARD)
def test_pytorch_gives_the_values_and_gradients_in_the_tensors_own_type(text, dtype):
    values, gradients = through_torch(written(text), R, dtype)
    assert_allclose(values, written(text).value(R), rtol=1e-6)
    assert_allclose(gradients, written(text).gradient(R), rtol=1e-4, atol=1e-4)


def test_whole_numbers_are_not_truncated():
    assert copied(written("min(|r|, k)"), "np")([-2, 0, 3]).tolist() == [0.5, 0, 0.5]


def test_a_plain_formula_stays_plain():
    assert listing(written("min(r^2, 1)/2"), "torch").endswith(
        "    return torch.minimum(r ** 2, r.new_tensor(1)) / 2\n"
    )


def test_a_sketch_is_the_integral_of_its_gradient_and_so_is_its_code():
    r = np.linspace(-5.03, 5.01, 41)
    areas = [quad(SKETCH.gradient, 0, end, points=KNOTS)[0] for end in r]
    assert_allclose(SKETCH.value(r), areas, atol=1e-6)
    assert_allclose(copied(SKETCH, "np")(r), areas, atol=1e-6)


def test_a_sketch_in_pytorch_has_its_gradient_even_at_the_rings():
    r = np.append(R, KNOTS)
    values, gradients = through_torch(SKETCH, r)
    assert_allclose(values, SKETCH.value(r), atol=1e-9)
    assert_allclose(gradients, SKETCH.gradient(r), atol=1e-9)


def any_text(generator, depth):
    if not depth:
        return generator.choice(["r", "r", "r", "r", "k", "0", "1", "2", "0.1", "999999"])
    inner = [any_text(generator, generator.randrange(depth)) for _ in range(3)]
    if generator.random() < 0.5:
        return f"({inner[0]}){generator.choice('+-*/^<')}({inner[1]})"
    name = generator.choice(list(FUNCTIONS))
    return f"{name}({', '.join(inner[: FUNCTIONS[name]])})"


def any_losses():
    generator = random.Random(0)
    texts = [any_text(generator, 4) for _ in range(400)]
    return [written(f"r + ({text})") for text in texts]


def test_any_formula_in_numpy():
    for loss in any_losses():
        with np.errstate(over="ignore"):
            assert_allclose(copied(loss, "np")(R), loss.value(R), err_msg=listing(loss, "np"))


def test_any_formula_in_pytorch():
    for loss in any_losses():
        values, gradients = through_torch(loss, R)
        # The libraries differ on whether (−∞)^0.5 is ∞ or NaN. Either way there is no value.
        expected = loss.value(R)
        has_value = np.isfinite(expected)
        assert (np.isfinite(values) == has_value).all(), listing(loss, "torch")
        assert_allclose(values[has_value], expected[has_value], atol=1e-12)
        assert np.isfinite(gradients).all()
        with np.errstate(all="ignore"):
            left = (loss.value(R) - loss.value(R - 1e-6)) / 1e-6
            right = (loss.value(R + 1e-6) - loss.value(R)) / 1e-6
            is_smooth = (abs(left - right) < 1e-4) & (abs(values) < 1e4) & (abs(left) < 1e4)
        assert_allclose(gradients[is_smooth], left[is_smooth], rtol=1e-3, atol=1e-3)
