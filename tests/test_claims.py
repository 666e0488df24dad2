"""Every claim of each lesson's sentence, at random settings, against NumPy and SciPy."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, special, stats

import lossviz
from lossviz import datasets
from lossviz.lessons.classification import margins
from lossviz.lessons.noise.model import sample as noisy_line
from lossviz.lessons.your_data.controls import source
from tests.claims import (
    NUMBER,
    check,
    fitted,
    loss_and_pull,
    mean_loss,
    random_frames,
    read,
    rms,
    says,
)
from tests.lessons import frame_at

NAMES = {"MSE": "squared", "MAE": "absolute", "Quantile": "pinball"}
NAMES |= {"Huber": "huber", "Tukey": "tukey"}
LABELS = {name: label for label, name in NAMES.items()}
CONVEX = ["squared", "absolute", "huber", "pinball"]


def one_of(names):
    return lambda generator: str(generator.choice(names))


def some_of(names):
    return lambda generator: [name for name in names if generator.random() < 0.6] or names[:1]


def test_penalties():
    for s, frame in random_frames("penalties", 150, losses=some_of([*CONVEX, "tukey"])):
        error, sentence = s["error"], frame.sentence
        if error == 0:
            check("Forecast #°, outcome #°: that costs nothing under any loss.", sentence, 25, 25)
            continue
        if ":" in sentence:
            story, sentence = sentence.split(": ")
            check("Forecast #°, outcome #°", story, 25, 25 - error)
        side = "low" if error < 0 else "high"
        check("#° too @, which costs @.", sentence, abs(error), side, ...)
        prices = re.findall(NUMBER + r"× a 1° miss under (\w+) loss", sentence)
        assert len(prices) == min(2, len(s["losses"]))
        for ratio, label in prices:
            costs = loss_and_pull(NAMES[label], np.array([error, np.sign(error)]), s)[0]
            assert says(ratio, costs[0] / costs[1])


def random_readings(generator):
    """Often an even count, repeats, or a large number whose last digits matter."""
    values = generator.choice([0, 70, 1013]) + generator.integers(-30, 30, generator.integers(1, 9))
    return " ".join(f"{each:g}" for each in values + generator.integers(0, 3, len(values)) / 10)


def test_best_guess():
    fixed = {"data": "readings", "readings": random_readings, "loss": one_of([*CONVEX, "tukey"])}
    for s, frame in random_frames("best-guess", 200, **fixed):
        y, name = np.array(s["readings"].split(), dtype=float), s["loss"]

        def height(guess, s=s, y=y):
            return mean_loss(s["loss"], np.subtract.outer(guess, y), s)

        least = height(np.append(np.linspace(y.min(), y.max(), 20_001), y)).min()
        best = frame.facts[name]
        assert height(best) <= least + 1e-9
        assert says(frame.readouts[0].value, y.mean()) and says(
            frame.readouts[1].value, np.median(y)
        )
        first, *others = re.split(r"(?<=\.) ", frame.sentence)
        assert ("found" in first) == (name == "tukey")
        assert says(re.search(NUMBER + r"\.$", first)[1], best)
        pulls = loss_and_pull(name, s["guess"] - y, s)[1]
        if first.startswith("No guess"):
            assert height(s["guess"]) <= least + 1e-5 * (1 + abs(best))
        elif "nothing pulls" in first:
            assert not pulls.any() and height(s["guess"]) > least
        elif s["guess"] not in y:
            up, down = -pulls[pulls < 0].sum(), pulls[pulls > 0].sum()
            check("At # the points pull up by # and down by #: @", first, s["guess"], up, down, ...)
            assert height(s["guess"]) > least
        for sentence in others:
            ends = read("Every guess from # to # is just as good.", sentence)
            rival = read("Another minimum, at #, ties with it.", sentence)
            places = np.array(
                [float(each.replace("−", "-").replace(",", "")) for each in ends or rival or []]
            )
            assert places.size or sentence.startswith("A point exactly at the guess")
            assert height(places) == approx(np.full(len(places), least), abs=1e-3 * (1 + abs(best)))
            if ends:
                assert best == approx(places.mean(), abs=1e-3 * (1 + abs(best)))
        is_flat = max(height(np.array([best - 1e-3, best + 1e-3]))) < height(best) + 1e-12
        assert is_flat <= ("just as good" in frame.sentence)


def test_huber():
    rarely_off = {"joined": lambda g: g.random() < 0.9, "real": lambda g: g.random() < 0.2}
    for s, frame in random_frames("huber", 80, **rarely_off):
        name = s["data"].replace("line", "ramp")
        data = getattr(datasets, name)(s["spikes"], s["size"], s["noise"], s["seed"])
        degree, sentence = 1 if name in ("ramp", "trend") else 3, frame.sentence.replace("°", "")
        y, truth = int(s["units"]) * data.y, int(s["units"]) * data.truth(data.x)
        huber, squared = (fitted(each, data.x, y, degree, s) for each in ("huber", "squared"))
        # With few points inside the band, many curves tie. The page's must cost what SciPy's does.
        shown = lossviz.fit(data.x, y, lossviz.Huber(s["delta"]), degree).predict(data.x)
        costs = [special.huber(s["delta"], curve - y).sum() for curve in (shown, huber)]
        assert costs[0] == approx(costs[1], rel=1e-9)
        huber = shown
        off, squared_off = rms(huber - truth), rms(squared - truth)
        clipped = (np.abs(huber - y) > s["delta"]).sum()
        extra = 100 * (rms(huber - y) ** 2 / max(rms(squared - y) ** 2, 1e-30) - 1)
        is_far = np.abs(y - truth) > (4 * s["noise"] + 1e-6) * int(s["units"])
        followed = (is_far & (np.abs(huber - y) < np.abs(y - truth) / 2)).sum()
        claims = {
            "Without its − δ/2 the line starts # above the parabola's end, so the penalty jumps "
            "at δ. The fit shown is still true Huber's.": (not s["joined"], s["delta"] ** 2 / 2),
            "Every residual is within δ = #, so Huber is MSE here: the two curves "
            "coincide, # from the truth.": (clipped == 0, s["delta"], squared_off),
            "If every reading is real and a miss costs ½r², Huber all but ties with MSE.": (
                extra < 0.05,
            ),
            "If every reading is real and a miss costs ½r², capping the far ones is a mistake: on "
            "these readings Huber's average cost is #% higher than MSE's.": (extra > 0, extra),
            "Huber has broken down, # from the truth: its curve goes more than halfway to # of "
            "the # outliers.": (True, off, followed, is_far.sum()),
            "With δ = #, Huber caps the pull of # @ outside the ±δ band: its curve is # from "
            "the true one, and MSE's is #.": (True, s["delta"], clipped, ..., off, squared_off),
        }
        (template,) = (each for each in claims if read(each, sentence))
        is_so, *values = claims[template]
        assert is_so
        check(template, sentence, *values)


def noise_variances(kind, share, delta):
    """n times the variance of the mean, the median and Huber's estimate."""
    parts = {
        "normal": [(1, stats.norm())],
        "contaminated": [(1 - share, stats.norm()), (share, stats.norm(0, 3))],
        "laplace": [(1, stats.laplace())],
        "heavy": [(1, stats.t(3))],
        "cauchy": [(1, stats.t(1))],
    }[kind]
    r = np.linspace(0, delta, 2001)
    density = sum(weight * each.pdf(r) for weight, each in parts)
    within = sum(weight * (1 - 2 * each.sf(delta)) for weight, each in parts)
    pull = 2 * integrate.simpson(r**2 * density, x=r) + delta**2 * (1 - within)
    variance = np.inf if kind == "cauchy" else sum(weight * each.var() for weight, each in parts)
    return {
        "the mean": variance,
        "the median": 1 / (2 * density[0]) ** 2,
        "Huber's estimate": pull / within**2,
    }


def test_noise():
    for s, frame in random_frames("noise", 40):
        share = s["share"] / 100 if s["noise"] == "contaminated" else 0
        belief, contest = frame.sentence.split(" In theory, ")
        variances = noise_variances(s["noise"], share, s["delta"])
        winner, *tied = re.findall("|".join(variances), contest)
        assert variances[winner] <= min(variances.values()) + 1e-9
        assert {winner, *tied} == {
            n for n, v in variances.items() if v <= 1.005 * variances[winner]
        }
        if s["loss"] == "tukey":
            assert belief.endswith("it is no density.")
            continue
        points = noisy_line(s["noise"], share, s["seed"])
        far = (np.abs(fitted(s["loss"], points.x, points.y, 1, s) - points.y) > 3).sum()

        def area(start, s=s):
            return integrate.quad(
                lambda r: np.exp(-loss_and_pull(s["loss"], r, s)[0]), start, np.inf
            )[0]

        expected = round(300 * area(3) / area(0))
        template = "@ loss expects @ of these 300 residuals beyond ±3, and there @ #."
        check(template, belief, ..., f"about {expected}" if expected else "none", ..., far)


@pytest.mark.parametrize("delta", [3, 5, 8, 10])
def test_on_normal_noise_nothing_beats_the_mean(delta):
    sentence = frame_at(f"/noise?noise=normal&delta={delta}").sentence
    assert "the mean varies least, all but tied with Huber's estimate" in sentence


def test_quantiles():
    for s, frame in random_frames("quantiles", 60):
        data = getattr(datasets, s["data"])(
            *[] if s["data"] == "engel" else [s["count"], s["seed"]]
        )
        tau = s["tau"] if s["by"] == "tau" else s["low"] / (s["low"] + s["high"])
        counts, _, fan = frame.sentence.rstrip(".").partition("; ")
        template = (
            "A prediction too low costs # and too high #, so τ = #: the cheapest curve has # @ "
            "below it, # on it and # above"
        )
        low, high, _, below, _, on, above = read(template, counts)
        assert float(low) / float(high) == approx(tau / (1 - tau), rel=6e-3)
        misses = fitted("pinball", data.x, data.y, s["degree"], {"tau": tau}) - data.y
        sides = np.sign(misses.round(5))
        if s["degree"] == 0:  # Constants may tie, so only the quantile's definition is sure.
            assert int(below) - 1e-9 <= tau * len(sides) <= int(below) + int(on) + 1e-9
            assert int(below) + int(on) + int(above) == len(sides)
        else:
            check(
                template,
                counts,
                ...,
                ...,
                tau,
                sum(sides > 0),
                ...,
                sum(sides == 0),
                sum(sides < 0),
            )
        if s["fan"]:
            check("neighbours in the fan cross # @", fan, crossings(data, s["degree"]), ...)


def crossings(data, degree):
    x = np.linspace(data.x.min(), data.x.max(), 100_001)
    fan = [
        fitted("pinball", data.x, data.y, degree, {"tau": t}) for t in (0.1, 0.25, 0.5, 0.75, 0.9)
    ]
    curves = np.array([np.polynomial.Chebyshev.fit(data.x, each, degree)(x) for each in fan])
    return sum(np.diff(gap[np.abs(gap) > 1e-6] > 0).sum() for gap in np.diff(curves, axis=0))


@pytest.mark.parametrize("at", [400, 1000, 2400])
def test_the_slice_of_real_data_agrees_with_the_curves(at):
    data, sliced = datasets.engel(), frame_at(f"/quantiles?data=engel&at={at}").facts["slice"]
    for name in "squared", "absolute", "pinball":
        line = np.polyfit(data.x, fitted(name, data.x, data.y, 1, {"tau": 0.75}), 1)
        assert sliced[name] == approx(np.polyval(line, at))


def test_a_confident_mistake():
    for s, frame in random_frames("classification", 60, part="mistake"):
        p = s["report"]
        template = "The model gave #% to what then happened. Cross-entropy charges #, and MSE #."
        sentence = frame.sentence.replace("under 0.00001", "0")
        squared = (1 - p) ** 2 if (1 - p) ** 2 >= 1e-5 else 0
        check(template, sentence, 100 * p, -np.log(p), squared, slack=1e-12)
        pulls = frame.facts["entropy_gradient"], frame.facts["squared_gradient"]
        assert pulls == approx((p - 1, -p * (1 - p) ** 2))


def test_entropy_and_kl():
    for s, frame in random_frames("classification", 60, part="scores"):
        p, q = s["truth"], s["report"]
        template = (
            "Even the truth, #, has an expected penalty of #: the entropy. "
            "Reporting # adds # to that: the KL divergence."
        )
        entropy, kl = stats.entropy([p, 1 - p]), stats.entropy([p, 1 - p], [q, 1 - q])
        check(template, frame.sentence, p, entropy, q, kl, slack=1e-11)


def test_the_race():
    points, labels = datasets.moons()
    features = np.column_stack([np.ones(len(labels)), points])

    def accuracy(weights):
        return 100 * np.mean((1 + np.sign(features @ weights) * (2 * labels - 1)) / 2)

    for s, frame in random_frames("classification", 12, part="race"):
        start, ends = s["start"] * np.array([0, -8, 8]), []
        for is_squared in False, True:
            weights = start
            for _ in range(s["step"]):
                p = special.expit(features @ weights)
                pulls = (p - labels) * (p * (1 - p) if is_squared else 1)
                weights = weights - s["lr"] * pulls @ features / len(labels)
            ends.append(accuracy(weights))
        template = (
            "Both models start #% right. After # @, cross-entropy's is #% right and MSE's is #%."
        )
        check(template, frame.sentence, accuracy(start), s["step"], ..., *ends)


MARGIN_LOSSES = {
    "logistic": lambda m: np.logaddexp(0, -m),
    "exponential": lambda m: np.exp(-m),
    "squared": lambda m: (1 - m) ** 2,
}


def boundary(name, points, labels):
    def cost(w):
        return MARGIN_LOSSES[name](labels * (w[0] + points @ w[1:])).mean() + w[1:] @ w[1:] / 200

    return optimize.minimize(cost, np.zeros(3), tol=1e-12).x


def test_margins():
    anywhere = {"x": lambda g: g.uniform(-9, 4), "y": lambda g: g.uniform(-4, 7)}
    losses = some_of(list(MARGIN_LOSSES))
    for s, frame in random_frames("classification", 40, part="margins", losses=losses, **anywhere):
        clean, with_stray = margins.data(s["crosses"]), margins.data(s["crosses"], (s["x"], s["y"]))
        turning, _, undivided = frame.sentence.partition("For ")
        for name, card in zip(s["losses"], frame.readouts, strict=True):
            before, after = boundary(name, *clean), boundary(name, *with_stray)
            sides = [set(w[0] + clean[0] @ w[1:] > 0) for w in (before, after)]
            if sides != [{True, False}] * 2:
                assert card.label in undivided and "°" not in card.value
                continue
            turn = abs(np.angle(complex(*after[1:]) / complex(*before[1:]), deg=True))
            check("turns #°", card.value, turn, slack=1e-3)
            if told := re.search(card.label + r"\D* loss by (\d+)°", turning):
                assert says(told[1], turn, slack=1e-3)
            assert card.label not in undivided


def test_there_is_no_angle_without_a_boundary():
    frame = frame_at("/classification?part=margins&crosses=5&x=-9&y=0")
    blind = [card for card in frame.readouts if card.note.startswith("finds 0 ")]
    assert blind and all(card.value == "all one class" for card in blind)


def test_your_data():
    fixed = {"losses": some_of(CONVEX), "degree": lambda g: int(g.integers(1, 4)), "line": False}
    data = one_of(["thermostat", "leverage", "engel", "crime"])
    for s, frame in random_frames("your-data", 25, data=data, **fixed):
        folds, costs = source(s).folds(s["degree"], ""), {}
        for name in s["losses"]:
            misses = np.zeros(len(folds.y))
            for unseen in folds.unseen:
                x, y = folds.x[~unseen], folds.y[~unseen]
                curve = np.polynomial.Chebyshev.fit(
                    x, fitted(name, x, y, s["degree"], s), s["degree"]
                )
                misses[unseen] = curve(folds.x[unseen]) - folds.y[unseen]
            too_low = s["ratio"] if s["cost"] == "sides" else 1
            sizes = np.where(misses < 0, -too_low * misses, misses)
            costs[LABELS[name]] = misses**2 if s["cost"] == "square" else sizes
        count, verdict = frame.sentence.split(". ", 1)
        check("Each curve is fitted to all # points", count, len(folds.y))
        best, *others = sorted(costs, key=lambda name: costs[name].mean())
        tied = [name for name in others if costs[name].mean() <= 1.001 * costs[best].mean()]
        if not others:
            template = "On points that it has not seen, @ costs # ± #."
            check(template, verdict, best, costs[best].mean(), stats.sem(costs[best]))
        elif tied:
            (names,) = read("On points that they have not seen, @ cost all but the same.", verdict)
            assert set(re.split(", | and ", names)) == {best, *tied}
        else:
            # With a huge δ, Huber and MSE are one fit, and either may be named as the second.
            second = verdict.split("it beats ")[1].split()[0]
            assert costs[second].mean() == approx(costs[others[0]].mean(), rel=1e-9)
            lead = costs[others[0]] - costs[best]
            is_sure = lead.mean() > 2 * stats.sem(lead)
            sureness = "more than chance explains" if is_sure else "which may be chance"
            template = (
                "On points that they have not seen, @ costs least. Point for point, it beats @ "
                "by # ± #, @."
            )
            check(template, verdict, best, second, lead.mean(), stats.sem(lead), sureness)


def test_numbers_carry_the_digits_that_tell_them_apart():
    cards = frame_at("/best-guess?readings=1013.2+1013.4+1013.7").readouts
    assert [card.value for card in cards[:2]] == ["1,013.43", "1,013.4"]


@pytest.mark.parametrize(
    "link",
    [
        "/?data=ramp&noise=0&real=1",
        "/?noise=0&spikes=0",
        "/best-guess?readings=0.1+0.2+-0.3",
        "/training?rescale=1&lr=1&spikes=0",
        "/landscape?loss=squared&edits=2~3~4~5~6~7~8~9~10~11&lr=0.5&step=200",
        "/your-data?data=linked&points=1_0.1~2_0.2~3_0.3~4_0.4~5_0.5~6_0.6~7_0.7",
    ],
)
def test_rounding_noise_is_shown_as_zero(link):
    frame = frame_at(link)
    words = " ".join([frame.sentence, *(f"{card.value} {card.note}" for card in frame.readouts)])
    assert not re.search(r"\de−\d", words)
