import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from lossviz import CrossEntropy, HalfBrier, datasets, train_classifier

POINTS, LABELS = datasets.moons()
WRONG = (0, -8, 8)


def test_confident_mistakes():
    assert CrossEntropy().value(special.logit([0.01, 0.0001]), 1).round(1).tolist() == [4.6, 9.2]
    assert (CrossEntropy().value(40, 0), CrossEntropy().gradient(40, 0)) == (40, 1)
    assert (HalfBrier().value(1000, 0), HalfBrier().gradient(1000, 0)) == (0.5, 0)


@pytest.mark.parametrize("label", [0, 1])
def test_gradients_in_the_logit(label):
    logits = np.linspace(-9, 9, 37)
    p = special.expit(logits)
    assert_allclose(CrossEntropy().gradient(logits, label), p - label)
    assert_allclose(HalfBrier().gradient(logits, label), (p - label) * p * (1 - p))


@pytest.mark.parametrize("score", [CrossEntropy(), HalfBrier()], ids=repr)
def test_scores_are_strictly_proper(score):
    reports = np.arange(1, 100) / 100
    for truth in 0.03, 0.5, 0.7:
        assert reports[score.expected(special.logit(reports), truth).argmin()] == truth


def test_cross_entropy_is_entropy_plus_kl():
    expected = stats.entropy([0.7, 0.3]) + stats.entropy([0.7, 0.3], [0.2, 0.8])
    assert CrossEntropy().expected(special.logit(0.2), 0.7) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("start", "score", "accuracy", "nll"),
    [
        (None, CrossEntropy(), 0.890, 0.2610),
        (None, HalfBrier(), 0.870, 0.3052),
        (WRONG, CrossEntropy(), 0.895, 0.2625),
        (WRONG, HalfBrier(), 0.165, 8.1639),
    ],
)
def test_two_moons(start, score, accuracy, nll):
    model = train_classifier(POINTS, LABELS, score, start)
    assert (model.accuracy().round(3), model.nll().round(4)) == (accuracy, nll)


@pytest.mark.parametrize(("score", "step"), [(CrossEntropy(), 102), (HalfBrier(), 3845)])
def test_first_step_at_80_percent(score, step):
    model = train_classifier(POINTS, LABELS, score, WRONG, steps=4000)
    assert np.argmax(model.accuracy(np.arange(4001)) >= 0.8) == step


@pytest.mark.parametrize("labels", [2 * LABELS - 1, LABELS / 2, LABELS + 1])
def test_labels_must_be_0_or_1(labels):
    with pytest.raises(ValueError, match="labels must be 0 or 1"):
        train_classifier(POINTS, labels, CrossEntropy())
