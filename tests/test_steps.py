"""Try this: each step's answer against NumPy and SciPy, and how a step is gone through."""

from urllib.parse import parse_qsl

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

from lossviz import datasets
from lossviz.lessons import LESSONS, SCENES
from lossviz.lessons.best_guess import model as best_guess
from lossviz.lessons.classification import margins
from lossviz.lessons.landscape import model as landscape
from lossviz.lessons.route import PLACES, ROUTE, SUMMARY, onward
from lossviz.lessons.your_data.model import built_in
from lossviz.scene.guide import tasks
from lossviz.scene.steps import Choose, Estimate
from lossviz.scene.stream import Request, render
from tests.claims import fitted, loss_and_pull, rms
from tests.test_claims import boundary, noise_variances
from tests.test_rare_class import GRID, ILL, WELL, cheapest_cut, of_everyone

FIVE = np.array([71, 72, 72, 73, 1000.0])
CLASSIC = {"MSE's": "squared", "MAE's": "absolute", "Huber's": "huber"}


def slope(penalty, r):
    return (penalty(r + 1e-6) - penalty(r - 1e-6)) / 2e-6


def least_of(cost, low, high):
    return optimize.minimize_scalar(cost, bounds=(low, high), options={"xatol": 1e-9}).x


def curve(name, spikes=4, delta=1, noise=0.3, seed=7):
    """Its distance from the truth, and its misses."""
    data = datasets.thermostat(spikes, noise=noise, seed=seed)
    y = fitted(name, data.x, data.y, 3, {"delta": delta})
    return rms(y - data.truth(data.x)), y - data.y


def steadiest(kind, share=0):
    variances = noise_variances(kind, share, 1.345)
    names = {"the mean": "Mean", "the median": "Median", "Huber's estimate": "Huber"}
    return names[min(variances, key=variances.get)]


def share_below(data, tau):
    return np.mean(fitted("pinball", data.x, data.y, 1, {"tau": tau}) - data.y > 1e-6)


def skewed():
    return best_guess.unedited(SCENES["best-guess"].read({"data": "skewed", "skew": "1"}))


def descent(name, features, y, weights, rate, steps, **tuning):
    """The curve's last three places."""
    curves = []
    with np.errstate(all="ignore"):
        for _ in range(steps):
            pulls = loss_and_pull(name, features @ weights - y, tuning)[1]
            weights = weights - rate * pulls @ features / len(y)
            curves.append(features @ weights)
    return np.array(curves[-3:])


def ending(curves):
    if not np.abs(curves).max() < 1e6:
        return "It diverges"
    return "It keeps stepping" if np.ptp(curves, axis=0).max() > 0.01 else "It comes to rest"


def whose_run(end, rate, rescale):
    data = datasets.thermostat()
    features = np.vander(data.x, 4, increasing=True)
    features = 60**0.5 * np.linalg.qr(features)[0] if rescale else features
    runs = {
        label: descent(name, features, data.y, np.zeros(4), rate, 4000, delta=1)
        for label, name in CLASSIC.items()
    }
    (label,) = (label for label, curves in runs.items() if ending(curves) == end)
    return label


def walk(name, offset, start, rate, **tuning):
    features = np.column_stack([np.ones(12), landscape.X + offset])
    return descent(name, features, landscape.Y, np.array(start), rate, 200, **tuning)


def tukey_cost(curve, y, c):
    return loss_and_pull("tukey", curve - y, {"c": c})[0].mean()


def is_stranded():
    stopped = walk("tukey", 0, (0.5, -2.5), 0.5, c=2)[-1]
    return tukey_cost(stopped, landscape.Y, 2) > 1.2 * tukey_cost(landscape.X, landscape.Y, 2)


def race(start, steps):
    points, labels = datasets.moons()
    features, accuracies = np.column_stack([np.ones(len(labels)), points]), []
    for is_squared in False, True:
        weights = start * np.array([0.0, -8, 8])
        for _ in range(steps):
            p = special.expit(features @ weights)
            pulls = (p - labels) * (p * (1 - p) if is_squared else 1)
            weights = weights - 0.5 * pulls @ features / len(labels)
        accuracies.append(np.mean((features @ weights > 0) == labels))
    return tuple(np.array(accuracies) > 0.8)


def most_turned():
    penalties = {"Hinge": lambda m: np.maximum(1 - m, 0), "Exponential": lambda m: np.exp(-m)}
    penalties["Logistic"] = lambda m: np.logaddexp(0, -m)

    def facing(penalty, points, labels):
        def cost(w):
            return penalty(labels * (w[0] + points @ w[1:])).mean() + w[1:] @ w[1:] / 200

        return complex(*optimize.minimize(cost, [0, 1, 0], method="Nelder-Mead").x[1:])

    def turn(label):
        before, after = (facing(penalties[label], *margins.data(30, at)) for at in ((), (-8, 6)))
        return abs(np.angle(after / before))

    return max(penalties, key=turn)


def rare_crosses_found():
    weights = boundary("logistic", *margins.data(3, (-4, 3.5)))
    return (weights[0] + margins.data(3)[0][:3] @ weights[1:] > 0).sum()


def focal_report():
    return least_of(
        lambda p: -0.9 * (1 - p) ** 2 * np.log(p) - 0.1 * p**2 * np.log(1 - p), 0.1, 0.99
    )


def pushed(handed, smoothing):
    """The loss and the first logit's gradient, after 300 steps by finite differences."""

    def loss(logits):
        return -((1 - smoothing) * np.eye(3)[0] + smoothing / 3) @ special.log_softmax(
            handed(logits)
        )

    logits = np.array([2.0, 1, 0])
    for _ in range(300):
        gradient = optimize.approx_fprime(logits, loss)
        logits -= gradient
    return loss(logits), gradient[0]


def weighted_output():
    return np.average(of_everyone(19).predict_proba(GRID[:, None])[:, 1], weights=WELL + ILL)


def fourth_power_distance():
    data = datasets.thermostat()
    rows = np.linalg.qr(np.vander(data.x, 4))[0]
    weights = optimize.least_squares(lambda w: (rows @ w - data.y) ** 2, rows.T @ data.y).x
    return rms(rows @ weights - data.truth(data.x))


def far_point_slope(penalty):
    """Of the best line on a fine grid."""
    data = built_in("leverage")
    slopes, intercepts = np.meshgrid(np.linspace(-1, 3, 201), np.linspace(-1, 6, 351))
    costs = penalty(slopes[..., None] * data.x + intercepts[..., None] - data.y).sum(axis=-1)
    return slopes.flat[costs.argmin()]


def keeps_the_slope():
    penalties = {"MSE": np.square, "Huber": lambda r: special.huber(0.34, r)}
    penalties["Tukey"] = lambda r: loss_and_pull("tukey", r, {"c": 1.2})[0]
    (label,) = (name for name, each in penalties.items() if abs(far_point_slope(each) - 2) < 0.5)
    return label


# For each step that asks for a choice or a number: a number, or how the right option begins.
# Where the option is written down, it is given only if the computation before it agrees.
ANSWERS = {
    "penalties": [
        lambda: 10**2 / 1**2,
        lambda: abs(10) / abs(1),
        lambda: slope(np.square, 10) > 2 and slope(abs, 10) == approx(1) and "Only MSE's",
        lambda: slope(lambda r: special.huber(2, r), 10),
    ],
    "best-guess": [
        lambda: round(FIVE.mean(), -1) == 260 and "About 260",
        lambda: np.median(FIVE),
        lambda: (
            72.1 < least_of(lambda g: special.huber(1, g - FIVE).sum(), 0, 99) < 73 and "A little"
        ),
        lambda: np.median(skewed()) < skewed().mean() - 1 and "Below the mean",
    ],
    "huber": [
        lambda: max(CLASSIC, key=lambda label: curve(CLASSIC[label])[0]),
        lambda: np.abs(curve("squared")[1]).max() < 50 and "Join MSE's",
        lambda: curve("huber", spikes=35)[0] > 30 and "No",
        lambda: min(CLASSIC, key=lambda label: curve(CLASSIC[label], noise=0.8)[0]),
        lambda: min(CLASSIC, key=lambda label: rms(curve(CLASSIC[label], spikes=12)[1])),
    ],
    "noise": [
        lambda: steadiest("normal"),
        lambda: steadiest("contaminated", 0.05),
        lambda: steadiest("laplace"),
    ],
    "quantiles": [
        lambda: share_below(datasets.houses(120, 0), 0.75) > 0.7 and "Up",
        lambda: round(100 * share_below(datasets.houses(120, 0), 0.9), -1),
        lambda: (
            share_below(datasets.deliveries(120, 0), 0.95) == approx(0.95, abs=0.02) and "τ = 0.95"
        ),
    ],
    "training": [
        lambda: whose_run("It keeps stepping", 0.25, rescale=True),
        lambda: whose_run("It diverges", 1.4, rescale=False),
        lambda: curve("huber", delta=0.1)[0] < 0.1 and "The training",
    ],
    "landscape": [
        lambda: ending(walk("absolute", 0, (1.0, 3), 0.6)),
        lambda: ending(walk("squared", 3, (-5.0, 2), 0.2)),
        lambda: ending(walk("squared", 0, (1.0, 2), 0.05)),
        lambda: is_stranded() and "No",
    ],
    "classification": [
        lambda: -np.log(0.9999) < 0.001 and "Nearly nothing",
        lambda: -np.log(0.0001),
        lambda: np.log(0.01) / np.log(0.001) < 0.9 < (0.99 / 0.999) ** 2 and "Only cross",
        lambda: least_of(lambda p: stats.entropy([0.7, 0.3], [p, 1 - p]), 0.01, 0.99),
        lambda: f"It is least at {least_of(lambda p: 0.7 * (1 - p) ** 2 + 0.3 * p**2, 0, 1):.1f}",
        lambda: 100 * np.mean((np.arange(10) < 7) == (0.99 > 0.5)),
        lambda: race(0, 400) == (True, True) and "Both",
        lambda: race(1, 400) == (True, False) and "Only",
        lambda: race(1, 5000)[1] and "It escapes",
        most_turned,
        lambda: rare_crosses_found() < 3 and "No",
        lambda: focal_report() < 0.8 and "Less",
    ],
    "softmax": [
        lambda: special.softmax([7, 6, 5])[0] == approx(0.665, abs=1e-3) and "It stays",
        lambda: -special.log_softmax([0, 0, 0])[0] == approx(np.log(3)) and "ln 3",
        lambda: -1 < slope(lambda z: -special.log_softmax([z, 1, 0])[0], -4) < -0.9 and "With near",
        lambda: abs(pushed(lambda z: z, 0.1)[1]) < 1e-6 and "At rest",
        lambda: 0.5 < pushed(special.softmax, 0)[0] < 0.6 and "Stuck",
    ],
    "rare-class": [
        lambda: 100 * np.mean(np.arange(20) > 0),
        lambda: f"Above 1 in {1 / of_everyone(1).predict_proba([[cheapest_cut(19)]])[0, 1]:.0f}",
        lambda: of_everyone(19).predict_proba([[1]])[0, 1] == approx(0.5) and "Also",
        lambda: f"About {weighted_output():.0%}",
    ],
    "your-loss": [lambda: fourth_power_distance() > curve("squared")[0] and "Pull it further"],
    "your-data": [
        keeps_the_slope,
        lambda: far_point_slope(lambda r: np.hypot(r, 0.34)) < 1 and "No",
    ],
}
STEPS = [(name, task) for name in LESSONS for task in tasks(SCENES[name].topics) if task.step]


def guide_after(name, *actions):
    (frame,) = render(SCENES[name], [Request({}, actions)])
    return frame["guide"]


def answering(task, answer):
    number = dict(parse_qsl(task.link))["task"]
    return ["preset", task.link], ["set", "answer", f"{number}:{answer}"]


def asked(name):
    return [
        task
        for task in tasks(SCENES[name].topics)
        if task.step and isinstance(task.step.prediction, Choose | Estimate)
    ]


def right_and_wrong(name, task):
    expected = ANSWERS[name][asked(name).index(task)]()
    if isinstance(task.step.prediction, Estimate):
        return f"{expected:.4g}", [f"{2 * expected + 7:.4g}"]
    options = task.step.prediction.options
    (right,) = (each for each in options if each.startswith(expected))
    return right, [each for each in options if each != right]


@pytest.mark.parametrize("name", LESSONS)
def test_each_step_is_marked_as_an_independent_computation_marks_it(name):
    assert len(asked(name)) == len(ANSWERS[name])
    for task in asked(name):
        right, wrong = right_and_wrong(name, task)
        for answer in right, *wrong:
            verdict = guide_after(name, *answering(task, answer))["verdict"]
            assert verdict["is_right"] == (answer == right), (task.link, verdict)
            assert right in verdict["text"]


@pytest.mark.parametrize(("name", "task"), STEPS, ids=[f"{n}?{task.link}" for n, task in STEPS])
def test_a_step_goes_from_predicting_through_doing_to_seeing(name, task):
    step, actions = task.step, [["preset", task.link]]
    if step.prediction:
        opened = guide_after(name, *actions)
        assert opened["stage"] == "predict" and not {"why", "verdict", "show"} & opened.keys()
        assert step.change or step.is_hidden, "with nothing to do, the picture is the answer"
        answers = {"choice": opened["prediction"].get("options"), "number": ["1"], "line": ["0 1"]}
        actions = answering(task, answers[opened["prediction"]["kind"]][0])
    answered = guide_after(name, *actions)
    assert answered["stage"] == ("do" if step.change else "see")
    by_hand = [["set", key, text] for key, text in parse_qsl(step.change)]
    for doing in by_hand, [["preset", answered["show"]]]:
        assert guide_after(name, *actions, *doing)["stage"] == "see"


@pytest.mark.parametrize(
    ("name", "index", "answer", "key", "stages"),
    [
        ("huber", 0, "MSE's", "spikes", {"2": "do", "3": "near", "4": "see", "9": "near"}),
        ("best-guess", 1, "1", "guess", {"160": "do", "90": "do", "72.3333": "near", "60": "near"}),
        ("classification", 2, "Both", "report", {"0.001": "do", "0.0003": "do", "0.02": "near"}),
    ],
)
def test_a_slider_is_near_its_goal_just_short_of_it_or_beyond(name, index, answer, key, stages):
    answered = answering(tasks(SCENES[name].topics)[index], answer)
    assert {
        at: guide_after(name, *answered, ["slide", key, at])["stage"] for at in stages
    } == stages


@pytest.mark.parametrize(
    "other", [["set", "data", "sine"], ["slide", "noise", "2"], ["press", "Suggest δ"]]
)
def test_no_outcome_is_claimed_of_a_view_that_she_has_changed(other):
    task = tasks(SCENES["huber"].topics)[0]
    guide = guide_after("huber", *answering(task, "MSE's"), other, ["slide", "spikes", "4"])
    assert guide["has_strayed"] and guide["stage"] == "do"


@pytest.mark.parametrize("answer", ["1:", "1:many", "1:nan", "1:inf", "2:100", "100"])
def test_what_is_no_answer_to_this_step_leaves_it_asking(answer):
    link = tasks(SCENES["penalties"].topics)[0].link
    assert (
        guide_after("penalties", ["preset", link], ["set", "answer", answer])["stage"] == "predict"
    )


def test_huber_beats_mae_on_about_two_noisy_samples_in_three():
    facts = [SCENES["huber"].at(f"noise=0.8&seed={seed}").facts for seed in range(300)]
    assert np.mean([each["huber"] < each["absolute"] for each in facts]) == approx(2 / 3, abs=0.05)


@pytest.mark.parametrize(("name", "label"), [("squared", "MSE"), ("absolute", "MAE")])
def test_her_line_is_told_its_nearest_fit(name, label):
    task, data = tasks(SCENES["your-data"].topics)[0], built_in("crime")
    best = np.polynomial.Polynomial.fit(data.x, fitted(name, data.x, data.y, 1, {}), 1)
    plot = SCENES["your-data"].at(task.step.link).plots["fit"]
    left, right = (plot.y.place(best(plot.x.share(each)) + 0.2) for each in (0.15, 0.85))
    verdict = guide_after("your-data", *answering(task, f"{left} {right}"))["verdict"]
    assert verdict["text"].endswith(f"fit of {label}.")


def test_the_route_leads_through_every_topic_to_the_summary():
    assert all(3 <= len(place.topic.steps) <= 5 for place in PLACES)
    assert len({place.name for place in PLACES}) == len(PLACES) == sum(map(len, ROUTE.values()))
    for places in ROUTE.values():
        addresses = [onward()[place.name][1] for place in places]
        assert addresses == [*(place.address for place in places[1:]), SUMMARY.path]
