"""The code on the page "Which loss should I use?", run in the libraries that it is for."""

import numpy as np
import pytest
from pytest import approx
from scipy import special
from sklearn import linear_model

from lossviz import Absolute, Huber, Pinball, Squared, datasets, fit
from lossviz.lessons.summary import ADVICE
from tests.conftest import require_module

TUNING = {"δ": 0.3, "τ": 0.8}
# With how many times our value the libraries' is.
OURS = [(Squared(), 2), (Absolute(), 1), (Huber(0.3), 1), (Pinball(0.8), 1)]
DATA = datasets.ramp(spikes=2)


@pytest.mark.parametrize(("advice", "ours"), list(zip(ADVICE, OURS, strict=False)))
def test_scikit_learn_finds_our_fit(advice, ours):
    model = eval(advice.scikit_learn, vars(linear_model) | TUNING)
    if isinstance(model, linear_model.SGDRegressor):
        model.set_params(max_iter=50_000, tol=None, random_state=0)
    residuals = model.fit(DATA.x[:, None], DATA.y).predict(DATA.x[:, None]) - DATA.y
    loss, _ = ours
    assert loss.value(residuals).mean() == approx(fit(DATA.x, DATA.y, loss, 1).objective, rel=1e-3)


def test_pytorch_computes_our_losses():
    torch = require_module("torch", 'pip install ".[torch]"')
    outcome, prediction = torch.tensor(DATA.y), torch.tensor(2 + 2 * DATA.x)
    names = {"torch": torch, "nn": torch.nn, "e": outcome - prediction, **TUNING}
    for advice, (loss, factor) in zip(ADVICE, OURS, strict=False):
        found = eval(advice.pytorch, names)
        value = found(prediction, outcome) if callable(found) else found
        assert value.item() == approx(factor * loss.value(2 + 2 * DATA.x - DATA.y).mean())
    two, many = (eval(line, names) for line in ADVICE[-1].pytorch.splitlines())
    expected = approx(-np.log(special.expit(-3)))
    assert two(torch.tensor([-3.0]), torch.ones(1)).item() == expected
    assert many(torch.tensor([[3.0, 0]]), torch.tensor([1])).item() == expected
