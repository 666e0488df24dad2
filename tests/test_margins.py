import numpy as np
import pytest
from pytest import approx
from scipy import optimize

from lossviz.lessons import SCENES
from lossviz.lessons.classification.margins import LOSSES, data
from lossviz.training.classifiers import logit, sigmoid
from lossviz.training.margins import RIDGE, Focal, best_score, boundary

CASES = [(30, (-4, 3.5)), (3, (-9, 7)), (57, (4, -4)), (8, (1.5, 0)), (12, (-9, -1))]
P = np.array([0.2, 0.6, 0.9, 0.99])


def signed(points, labels):
    return np.column_stack([np.ones(len(labels)), points]) * labels[:, None]


def objective(weights, rows, loss):
    return loss.value(rows @ weights).mean() + RIDGE * weights[1:] @ weights[1:] / 2


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    "loss", [*list(LOSSES.values())[2:], Focal(0), Focal(0.5), Focal(5)], ids=repr
)
def test_smooth_boundaries_match_scipy(case, loss):
    rows, found = signed(*data(*case)), boundary(*data(*case), loss)
    best = optimize.minimize(objective, np.zeros(3), (rows, loss), method="BFGS", tol=1e-9)
    assert found == approx(best.x, abs=1e-4)


@pytest.mark.parametrize("case", CASES)
def test_the_hinge_boundary_matches_the_dual_programme(case):
    rows = signed(*data(*case))
    kernel, count = rows[:, 1:] @ rows[:, 1:].T / RIDGE, len(rows)
    dual = optimize.minimize(
        lambda a: (a @ kernel @ a / 2 - a.sum(), kernel @ a - 1),
        np.zeros(count),
        jac=True,
        bounds=[(0, 1 / count)] * count,
        constraints={"type": "eq", "fun": lambda a: a @ rows[:, 0], "jac": lambda _: rows[:, 0]},
        options={"ftol": 1e-14, "maxiter": 2000},
    )
    found = objective(boundary(*data(*case), LOSSES["hinge"]), rows, LOSSES["hinge"])
    assert found == approx(-dual.fun, abs=1e-7)


@pytest.mark.parametrize("case", CASES)
def test_no_line_makes_fewer_mistakes_than_zero_ones(case):
    rows = signed(*data(*case))
    lines = np.random.default_rng(0).normal(size=(3, 50_000))
    mistakes = (rows @ boundary(*data(*case), LOSSES["zero-one"]) <= 0).sum()
    assert mistakes <= (rows @ lines <= 0).sum(axis=0).min()


def test_the_score_that_each_loss_wants():
    wanted = {"hinge": np.sign(2 * P - 1), "logistic": logit(P), "exponential": logit(P) / 2}
    for name, expected in {**wanted, "squared": 2 * P - 1}.items():
        assert best_score(LOSSES[name], P) == approx(expected, abs=1e-6)
    assert sigmoid(best_score(Focal(2), P[1:])) == approx([0.5378, 0.6942, 0.8464], abs=5e-5)


def test_a_rare_class_is_given_up():
    found = SCENES["classification"].at("part=margins&crosses=4&x=-6&y=0").facts["found"]
    assert found["logistic"] < 2 < found["zero-one"]
