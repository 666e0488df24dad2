"""A rare class, against SciPy, scikit-learn, PyTorch and the textbook's numbers."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

from lossviz import datasets, fit_logistic
from lossviz.lessons import SCENES
from lossviz.lessons.rare_class.model import Everyone
from tests.conftest import require_module
from tests.test_softmax import code_in

SCENE = SCENES["rare-class"]
GRID = np.linspace(-9, 11, 4001)
WELL, ILL = 0.95 * stats.norm.pdf(GRID), 0.05 * stats.norm.pdf(GRID, 2)


def scikit_learns(x, labels, weight=1, sample_weight=None):
    model = LogisticRegression(
        alpha=0, class_weight={0: 1, 1: weight}, solver="newton-cg", tol=1e-12, max_iter=1000
    )
    return model.fit(x[:, None], labels, sample_weight)


def of_everyone(weight):
    return scikit_learns(np.tile(GRID, 2), np.repeat([0, 1], len(GRID)), weight, np.r_[WELL, ILL])


def cheapest_cut(ratio):
    def cost(cut):
        return ratio * 0.05 * stats.norm.cdf(cut, 2) + 0.95 * stats.norm.sf(cut)

    return optimize.minimize_scalar(cost, bounds=(-2, 4), options={"xatol": 1e-9}).x


@pytest.mark.parametrize("rule", ["threshold", "weight"])
@pytest.mark.parametrize(
    ("ratio", "row", "weighted_output"),
    [
        (1, "2.472 31.8% 0.67% 96.0% 0.654", "5.0%"),
        (5, "1.668 63.0% 4.77% 93.6% 0.397", "13.0%"),
        (19, "1.000 84.1% 15.87% 84.1% 0.301", "25.2%"),
    ],
)
def test_the_textbooks_table(rule, ratio, row, weighted_output):
    f = SCENE.at(f"ratio={ratio}&rule={rule}").facts
    at_19 = (19 * f["missed"] + f["alarmed"]) / 1000
    rates = f"{f['found'] / 50:.1%} {f['alarmed'] / 950:.2%} {f['accuracy']:.1%}"
    assert f"{f['cut']:.3f} {rates} {at_19:.3f}" == row
    assert f"{f['output']:.1%}" == (weighted_output if rule == "weight" else "5.0%")
    assert f["cut"] == approx(cheapest_cut(ratio), abs=1e-5)


def test_everyones_model_is_the_minimum():
    assert Everyone().fit(1).intercept == approx(-4.944, abs=5e-4)
    for weight in 1, 19, 100:
        ours, theirs = Everyone().fit(weight), of_everyone(weight)
        assert (ours.intercept, ours.slope) == approx((theirs.intercept_[0], theirs.coef_[0, 0]))


@pytest.mark.parametrize("count", [20, 60, 1000])
def test_samples_match_scikit_learn(count):
    compared = 0
    for seed in range(25):
        x, labels = datasets.patients(count, seed)
        ill, well = x[labels == 1], x[labels == 0]
        if not len(ill) or ill.min() > well.max() or ill.max() < well.min():
            frame = SCENE.at(f"ratio=19&data=sample&count={count}&seed={seed}")
            assert frame.facts["accuracy"] == 1 and "falls for ever" in frame.sentence
            continue
        for rule, weight, threshold in ("threshold", 1, 0.05), ("weight", 19, 0.5):
            outputs = scikit_learns(x, labels, weight).predict_proba(x[:, None])[:, 1]
            assert fit_logistic(x, labels, weight).predict(x) == approx(outputs, abs=1e-7)
            f = SCENE.at(f"ratio=19&rule={rule}&data=sample&count={count}&seed={seed}").facts
            cells = [f["cleared"], f["alarmed"], f["missed"], f["found"]]
            assert cells == confusion_matrix(labels, outputs > threshold).ravel().tolist()
        compared += 1
    assert compared > 4


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e6)])
def test_the_fit_does_not_depend_on_the_units(scale, shift):
    x, labels = datasets.patients()
    moved = scale * x + shift
    assert fit_logistic(moved, labels).predict(moved) == approx(
        fit_logistic(x, labels).predict(x), abs=1e-7
    )


def test_one_extreme_score_changes_nothing_on_its_own_side():
    x, labels = datasets.patients()
    plain, extreme = fit_logistic(x, labels), fit_logistic(np.r_[x, 1e6], np.r_[labels, 1])
    assert (extreme.intercept, extreme.slope) == approx((plain.intercept, plain.slope))


def test_with_no_ill_patient_it_gives_the_limit_that_scipy_heads_for():
    x, labels = datasets.patients(10)
    assert not labels.any()
    best = optimize.minimize(lambda w: np.logaddexp(0, w[0] + w[1] * x).sum(), [0, 0], tol=1e-12)
    theirs = special.expit(best.x[0] + best.x[1] * x)
    assert fit_logistic(x, labels, 19).predict(x) == approx(theirs, abs=1e-8)
    frame = SCENE.at("data=sample&count=10&ratio=100")
    assert frame.facts["cleared"] == 10 and "Nobody in this sample is ill" in frame.sentence


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 2, 3], [0, 0, 1]), "do not overlap"),
        (([1, 1], [0, 1]), "do not overlap"),
        (([1, 2], [0, 2]), "0 or 1"),
        (([1, 2], [0]), "lengths"),
        (([1, 2], [0, 1], 0), "weight"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        fit_logistic(*arguments)


def test_the_calls_that_it_shows_give_its_fits():
    torch = require_module("torch", "Install PyTorch")
    x, labels = datasets.patients()
    names = {"x": x[:, None], "ill": labels, "c": 19.0}
    for code in code_in(SCENE):
        exec(code, names)
    f = SCENE.at("ratio=19&data=sample").facts
    assert names["act"].sum() == f["found"] + f["alarmed"]
    ours = fit_logistic(x, labels, 19)
    assert names["weighted"].coef_[0, 0] == approx(ours.slope, rel=1e-2)
    weights = torch.tensor([ours.intercept, ours.slope], dtype=torch.float64, requires_grad=True)
    names["loss"](weights[0] + weights[1] * torch.tensor(x), torch.tensor(labels)).backward()
    assert weights.grad.abs().max() < 1e-9
