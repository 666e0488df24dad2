"""That each picture shows what its page is about."""

from statistics import NormalDist
from urllib.parse import parse_qsl

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from scipy import special, stats

from lossviz import datasets
from lossviz.lessons import LESSONS, SCENES
from tests.lessons import frame_at, views
from tests.test_actions import after, link


def marks(plot, kind, style=""):
    return [each for each in plot.marks if each.kind == kind and style in each.style]


def texts(plot):
    return [each.text for each in marks(plot, "text")]


def on_show(settings, name):
    return [each.key for each in SCENES[name].all_controls(settings) if each.place != "hidden"]


@pytest.mark.parametrize("name", LESSONS)
def test_main_pictures_have_linear_axes_and_name_their_curves_beside_them(name):
    for query in SCENES[name].opening, *views(SCENES[name]):
        for plot in SCENES[name].at(query).plots.values():
            assert not plot.x.log and not plot.y.log
            assert not [
                style for kind, style, _ in plot.legend if kind == "line" and "ghost" not in style
            ]


@pytest.mark.parametrize(
    "data", ["data=thermostat", "data=sine", "data=line", "data=ramp&spikes=2"]
)
def test_every_fifth_of_deltas_slider_moves_all_three_plots(data):
    scene = SCENES["huber"]
    controls = scene.all_controls(scene.read(dict(parse_qsl(data))))
    stops = next(each.stops for each in controls if each.key == "delta")
    frames = [scene.at(f"{data}&delta={stops[(len(stops) - 1) * i // 5]}") for i in range(6)]
    for name in "fit", "penalty", "gradient":
        heights = []
        for plot in (frame.plots[name] for frame in frames):
            assert not marks(plot, "pins")
            (line,) = marks(plot, "line", "huber")
            assert marks(plot, "line")[-1] is line, "Huber lies on top"
            heights.append(plot.y.place(np.interp(plot.x.grid(), line.x, line.y)))
        moves = np.abs(np.diff(heights, axis=0)).max(axis=1)
        assert (moves[:-1] > 0.008).all() and moves.sum() > 0.05, (name, moves)
    assert frames[0].facts["clipped"] >= 2 and frames[-1].facts["clipped"] == 0


def test_without_its_half_delta_the_penalty_has_a_gap():
    (gap,) = marks(frame_at("/?joined=0&delta=2").plots["penalty"], "segments", "alarm")
    assert (list(gap.x), list(gap.y)) == ([-2, -2, 2, 2], [2, 4, 2, 4])


def test_a_card_hides_and_shows_its_curve():
    card = frame_at("/").readouts[0]
    hidden = SCENES["huber"].draw(after("huber", "", ["set", *card.click]))
    assert not any(marks(plot, "line", "squared") for plot in hidden.plots.values())
    assert hidden.readouts[0].is_off and hidden.readouts[0].value == card.value
    assert link("huber", "hide=squared", ["set", *hidden.readouts[0].click]) == ""


def test_spikes_lost_in_the_noise_still_count_as_spikes():
    assert frame_at("/?pulls=1&noise=2&size=78").readouts[-1].note == "from 7% of the points"


def test_penalties_opens_on_one_slider_and_reaches_the_worked_errors():
    assert on_show(after("penalties", ""), "penalties") == ["view", "error", "losses"]
    for error, cost, pull in (0.3, 0.045, 0.3), (0.9, 0.405, 0.9), (5, 4.5, 1), (500, 499.5, 1):
        settings = after("penalties", "losses=squared,huber&delta=1", ["press", f"r = {error}"])
        frame = SCENES["penalties"].draw(settings)
        assert (frame.facts["costs"]["huber"], frame.facts["pulls"]["huber"]) == approx(
            (cost, pull)
        )
        assert not any(marks(plot, "pins") for plot in frame.plots.values())


def test_penalty_cards_and_pins_say_what_they_cost():
    frame = frame_at("/penalties?view=close&losses=squared,absolute,huber")
    assert frame.readouts[0].note == "A 1° miss costs 0.5, and this one 50"
    assert {"50", "10", "18"} <= set(texts(frame.plots["penalty"]))
    assert {"−10", "−1", "−2"} <= set(texts(frame.plots["gradient"]))


@pytest.mark.parametrize("name", [name for name in LESSONS if SCENES[name].opening])
def test_a_bare_address_and_the_old_default_view_have_different_links(name):
    scene = SCENES[name]
    assert after(name, scene.link(scene.read({}))) == scene.read({}) != after(name, "")
    assert link(name, "") == link(name, "", ["reset"]) == ""


@pytest.mark.parametrize("query", ["", "view=close", "data=skewed", "readings=1+2+4+8.5&delta=2"])
@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "pinball", "threshold", "tukey"])
def test_the_guess_can_land_on_every_minimum(query, loss):
    scene, query = SCENES["best-guess"], f"loss={loss}&{query}"
    frame = scene.at(query)
    best, axis = frame.facts[loss], frame.plots["pulls"].x
    share = float(np.clip(axis.place(best), 0, 1))
    dragged = after("best-guess", query, ["gesture", "move", -1, share - 0.005, 0.9])
    (slider,) = (each for each in scene.all_controls(dragged) if each.key == "guess")
    landed = scene.draw(dragged)
    assert dragged["guess"] == approx(best, rel=1e-5) and dragged["guess"] in slider.stops
    claim = "was found to do" if loss == "tukey" else "does"  # Tukey's minimum is not proved.
    assert f"No guess {claim} better" in landed.sentence
    assert landed.facts["up"] == approx(landed.facts["down"])


def test_readings_are_typed_dragged_and_added_and_travel_in_the_link():
    typed = ["set", "readings", "10, 20; 60"]
    gestures = ["gesture", "move", 0, 0.5, 0.7], ["gesture", "add", 0, 0.5, 0.5]
    query = link("best-guess", "edits=1", typed, *gestures)
    assert SCENES["best-guess"].at(query).facts["squared"] == approx((35 + 20 + 60 + 35) / 4)
    assert on_show(after("best-guess", "loss=huber"), "best-guess")[-3:] == [
        "loss",
        "delta",
        "guess",
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("72,5 71", "one number or several"), ("7 x", "“x”"), ("", "not a plain")]
)
def test_bad_readings_are_refused_with_their_cause(text, cause):
    settings = after("best-guess", "readings=1+2", ["set", "readings", text])
    assert cause in settings["notice"] and settings["readings"] == "1 2"


def test_the_two_rows_of_arrows_are_as_long_as_their_pulls():
    up, down = marks(frame_at("/best-guess?guess=150").plots["pulls"], "arrows")
    assert (up.x[-1] - 150) / (150 - down.x[-1]) == approx(850 / 312)


@pytest.mark.parametrize(
    ("query", "verdicts"),
    [
        ("rescale=1", {"squared": "converged", "absolute": "converged", "huber": "converged"}),
        ("rescale=1&lr=0.25", {"absolute": "oscillating", "huber": "converged"}),
        ("rescale=0", {"absolute": "unfinished", "huber": "unfinished"}),
        ("delta=0.1&view=full", {"huber": "unfinished"}),
        ("lr=1.4", {"squared": "diverged"}),
        ("rescale=1&lr=2.5", {"huber": "oscillating"}),
    ],
)
def test_each_training_claim_survives_a_new_sample(query, verdicts):
    scene = SCENES["training"]
    for frame in scene.draw_together(
        [after("training", f"{query}&seed={seed}") for seed in range(30)]
    ):
        assert {name: frame.facts[name]["status"] for name in verdicts} == verdicts


@pytest.mark.parametrize("rescale", [0, 1])
def test_the_mark_on_the_slider_parts_the_stable_rates_from_the_rest(rescale):
    scene = SCENES["training"]
    (slider,) = (
        each
        for each in scene.all_controls(after("training", f"rescale={rescale}"))
        if each.key == "lr"
    )
    last = int(slider.describe()["limit"][0] * (len(slider.stops) - 1))
    below, above = (scene.at(f"rescale={rescale}&lr={lr}") for lr in slider.stops[last : last + 2])
    assert below.facts["squared"]["status"] != "diverged" == above.facts["squared"]["status"]


def test_the_slice_has_the_true_mean_median_and_quantile():
    truth = stats.lognorm(0.8, loc=8, scale=4 + 1.6 * 7)
    frame = frame_at("/quantiles?data=deliveries&at=7")
    expected = {"squared": truth.mean(), "absolute": truth.median(), "pinball": truth.ppf(0.9)}
    assert frame.facts["slice"] == approx(expected)
    (outline,) = marks(frame.plots["slice"], "line", "data")
    assert_allclose(outline.y, truth.pdf(outline.x) / truth.pdf(outline.x).max(), atol=0.01)
    data = datasets.deliveries(50_000)
    assert np.mean(data.y < data.quantile(data.x, NormalDist().cdf(1))) == approx(0.841, abs=0.005)


@pytest.mark.parametrize("query", ["tau=0.99", "tau=0.01", "tau=0.57", "by=costs&low=8&high=6"])
def test_switching_between_tau_and_costs_changes_nothing(query):
    there, back = ("tau", "costs") if "costs" in query else ("costs", "tau")
    switched = SCENES["quantiles"].at(link("quantiles", query, ["set", "by", there]))
    assert switched.facts["tau"] == approx(SCENES["quantiles"].at(query).facts["tau"], abs=1e-5)
    assert link("quantiles", query, ["set", "by", there], ["set", "by", back]) == query


def test_the_race_is_shaded_by_probability():
    plot = frame_at("/classification?part=race&start=0.2&step=0").plots["entropy"]
    for label, side in enumerate((-1, 1)):
        for strip, sure in zip(
            marks(plot, "area", f"class-{label}"), (0.5, 0.6, 0.75, 0.9), strict=True
        ):
            assert special.expit(side * 1.6 * (strip.y[:2] - strip.x[:2])) == approx(sure)


@pytest.mark.parametrize("address", ["/?data=ramp&edits=12_10_2", "/?view=close", "/quantiles"])
def test_while_the_answer_is_hidden_all_points_look_alike(address):
    plots = frame_at(address).plots
    points = [each for each in plots["fit"].marks if each.ids is not None and (each.ids >= 0).all()]
    assert len({each.style for each in points}) == 2
    assert {each.disguise[0] for each in points} <= {"dots", "pins"}
    (style,) = {each.disguise[1] for each in points}
    assert "given" in style
    assert not [each for each in plots["penalty"].marks if each.disguise or "given" in each.style]
    assert not [each for each in marks(plots["fit"], "line", "given") if "handle" not in each.style]
