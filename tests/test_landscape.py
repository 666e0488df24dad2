import numpy as np
import pytest
from pytest import approx

from lossviz import Adam, Huber, Momentum, Plain, descend
from lossviz.lessons import SCENES
from lossviz.lessons.landscape import model
from lossviz.lessons.landscape.controls import DOT, ENDS, ground_and_run

SCENE = SCENES["landscape"]


def line(settings):
    ground, run = ground_and_run(settings)
    intercept, slope = run.weights[settings["step"]]
    return intercept + slope * (np.array([-1, 1]) + ground.offset)


@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "tukey"])
@pytest.mark.parametrize("centre", "01")
def test_each_contour_joins_lines_of_equal_loss(loss, centre):
    ground, _ = ground_and_run(SCENE.read({"loss": loss, "centre": centre}))
    levels = []
    for rings in ground.rings[:8]:
        slopes, intercepts = np.vstack(rings).T
        seen = (np.abs(slopes) < 3.5) & (
            model.INTERCEPTS[ground.offset].clip(intercepts) == intercepts
        )
        lines = intercepts[seen, None] + slopes[seen, None] * ground.points.x
        above = ground.loss.value(lines - model.Y).mean(axis=1) - ground.best.objective
        levels.append(np.median(above))
        assert np.abs(above / levels[-1] - 1).max() < 0.15
    assert levels == sorted(levels)


@pytest.mark.parametrize(
    ("name", "optimiser"), [("plain", Plain()), ("momentum", Momentum()), ("adam", Adam())]
)
def test_the_path_is_the_librarys_descent(name, optimiser):
    _, run = ground_and_run(SCENE.read({"optimiser": name}))
    same = descend(model.X, model.Y, Huber(), 1, 0.2, 200, optimiser=optimiser, start=[1, 3])
    assert run.weights == approx(same.history)


@pytest.mark.parametrize(("optimiser", "factor"), [("plain", 2), ("momentum", 2 * 1.9)])
def test_the_mark_on_the_slider_is_where_descent_diverges(optimiser, factor):
    features = np.vander(model.X + 3, 2)
    limit = factor / np.linalg.eigvalsh(features.T @ features / 12)[-1]
    query = f"loss=squared&centre=0&optimiser={optimiser}"
    settings = SCENE.read(dict(each.split("=") for each in query.split("&")))
    assert next(c for c in SCENE.controls(settings) if c.key == "lr").limit[0] == approx(limit)
    endings = [SCENE.at(f"{query}&lr={share * limit}").facts["ending"] for share in (0.97, 1.03)]
    assert endings[0] != "diverged" == endings[1]


@pytest.mark.parametrize("centre", "01")
def test_the_dot_and_the_line_move_each_other(centre):
    settings = SCENE.read({"centre": centre, "step": "7"})
    dropped = SCENE.after(settings, ["gesture", "move", DOT, 0.5, 0.5])
    assert (dropped["slope"], dropped["step"]) == (0, 0) and np.ptp(line(dropped)) == 0
    tilted = SCENE.after(settings, ["gesture", "move", ENDS[1], 0.9, 0.25])
    assert line(tilted) == approx([line(settings)[0], -3], abs=2e-3)


def test_moving_an_outlier_moves_the_ground():
    moved = SCENE.after(SCENE.read({"loss": "squared"}), ["gesture", "move", 11, 0.875, 1])
    slope, intercept = np.polyfit(model.X, [*model.Y[:11], 6], 1)
    assert ground_and_run(moved)[0].best.coefficients == approx([intercept, slope])


def test_a_plateau_has_no_slope():
    assert SCENE.at("loss=tukey&c=0.5&slope=0&height=5").facts["ending"] == "flat"
