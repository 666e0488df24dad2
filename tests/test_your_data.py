"""The your-data page: whose work is kept, what is asked, and how fits are compared."""

from urllib.parse import parse_qsl

import numpy as np
import pytest
from pytest import approx

from lossviz import Tukey, datasets, fit
from lossviz.lessons import SCENES
from lossviz.lessons.your_data import uploads
from lossviz.lessons.your_data.controls import source
from lossviz.lessons.your_data.validation import Folds, verdict
from lossviz.scene.stream import Request, render
from tests.test_tables import saved, workbook
from tests.test_uploads import own

SCENE = SCENES["your-data"]
CELLS = b"a,b,c\n" + b"".join(b"%d,%d,%d\n" % (i, i * i % 7, i % 4) for i in range(12))
WORK = {"degree": "2", "delta": "5", "line": "1", "edits": "3_4_5"}


def after(settings, *actions, scene=SCENE):
    return render(scene, [Request(settings, [list(each) for each in actions])])[0]


def uploaded(content, replaces=""):
    return "set", "upload", uploads.store("mine.csv", content, replaces)


@pytest.fixture
def worked():
    changes = [("set", key, text) for key, text in {"y": "c", **WORK}.items()]
    return after({}, uploaded(CELLS), *changes)["state"]


@pytest.mark.parametrize(
    ("away", "back"),
    [
        (("set", "data", "engel"), ("set", "data", "own")),
        (("preset", "data=leverage&losses=tukey"), ("set", "data", "own")),
        (("address", "data=engel"), ("address", "")),
        (("set", "y", "b"), ("set", "y", "c")),
        (("set", "header_row", "2"), ("set", "header_row", "")),
    ],
)
def test_her_work_waits_while_she_looks_elsewhere(worked, away, back):
    elsewhere = after(worked, away)
    assert "edits" not in elsewhere["state"] and "upload" not in elsewhere["link"]
    returned = after(elsewhere["state"], back)
    if away[1] == "header_row":  # The columns had other names, so she chooses hers again.
        returned = after(returned["state"], ("set", "y", "c"))
    assert returned["state"].items() >= {"y": "c", **WORK}.items() and returned["link"] == ""


def test_withdrawing_an_ambiguous_file_brings_back_her_own(worked):
    asked = after(worked, uploaded(b"day,n\n03/04/2025,1\n", worked["upload"]))
    assert asked["error"]["key"] == "date_order"
    back = after(asked["state"], ("set", "upload", uploads.withdraw(asked["state"]["upload"])))
    assert back["state"].items() >= {"upload": worked["upload"], "y": "c", **WORK}.items()


def test_a_file_that_is_plotted_replaces_the_last_and_clearing_leaves_no_trace(worked):
    state = after(worked, uploaded(b"p,q\n1,2\n2,3\n", worked["upload"]))["state"]
    assert not uploads.find(worked["upload"])
    assert after(state, ("set", "upload", uploads.withdraw(state["upload"])))["state"] == {}


def test_an_answer_is_shown_and_can_be_changed():
    state = after({}, uploaded(b"day,n\n03/04/2025,1\n04/04/2025,3\n"))["state"]
    for order, label, days in ("dmy", "Day first", 1), ("mdy", "Month first", 31):
        state = after(state, ("set", "date_order", order))["state"]
        assert SCENES["your-data-reading"].draw(SCENE.read(state)).readouts[2].value == label
        assert np.ptp(source(SCENE.read(state)).x) == days * 86400


@pytest.mark.parametrize(
    ("content", "doubt"),
    [
        (b"x,y\n1,<0.5\n2,<0.5\n3,0.7\n", "“y” is not on offer"),
        (b"site,n\nBern,7\nChur,8\n", "“site” is not on offer"),
        (b"1 120\n2 135\n", "1 120 could be read in more than one way"),
        (b"a,1999\nb,2500\nc,1700\n", "Row 1 (a, 1999)"),
        (b"x y\n1 5 7\n2 6 8\n", "no name"),
    ],
)
def test_nothing_is_plotted_on_a_guess_and_each_answer_leads_to_a_plot(content, doubt):
    asked = after({}, uploaded(content))
    assert doubt in asked["error"]["text"] and "figures" not in asked
    for text, _ in asked["error"]["options"]:
        frame = after(asked["state"], ("set", asked["error"]["key"], text))
        assert "figures" in frame or frame["error"]["key"] == "agreed"


def test_a_hidden_sheet_is_offered():
    book = workbook(Cover=[["Hello"]], Lookup=[["x", "y"], [1, 2], [3, 4]])
    book["Lookup"].sheet_state = "veryHidden"
    asked = after({}, uploaded(saved(book)))
    assert "all 2 points" in after(asked["state"], ("set", "sheet", "Lookup"))["sentence"]


def test_the_preview_accounts_for_rows_and_columns():
    state = after({}, uploaded(b"Trip\nsite;x;y\na;1;2,5\nb;2;oops\nc;3;4\nTotal;6;6,5\n"))["state"]
    frame = SCENES["your-data-reading"].draw(SCENE.read(state))
    rows, columns = frame.listings
    assert [card.value for card in frame.readouts] == ["Semicolon", "Comma", "–", "2", "5"]
    assert [row[1] for row in rows.rows] == [
        *("skipped: above the table", "header", "data"),
        *("skipped: no number in “y”", "data", "skipped: a summary"),
    ]
    assert columns.rows == [("site", "it holds text")]


def test_a_link_holds_her_data_only_on_request(worked):
    shared, mine = after(worked, ("set", "share", "1")), after(worked)
    opened = after({}, ("address", shared["link"]))
    assert opened["readouts"] == mine["readouts"] and "has the data" in opened["notice"]
    assert worked["upload"] not in shared["link"] and mine["link"] == ""
    assert "points" not in after(shared["state"], ("set", "data", "engel"))["link"]
    refused = after(own(np.arange(301), np.zeros(301)), ("set", "share", "1"))
    assert "up to 300 points" in refused["values"]["notice"]["text"] and refused["link"] == ""


def test_many_digits_still_fit_in_a_link_and_a_cut_one_shows_no_other_data():
    x, y = np.random.default_rng(0).normal(size=(2, 300))
    link = after(own(x, y), ("set", "share", "1"))["link"]
    assert len(link) < 8000 and source(SCENE.read(dict(parse_qsl(link)))).y == approx(y, abs=1e-6)
    assert "cut short" in after({}, ("address", "data=linked&points=1_2~3"))["error"]["text"]


@pytest.mark.parametrize(
    ("query", "cost"),
    [("", np.abs), ("cost=square", np.square), ("cost=sides", lambda r: np.maximum(r, -3 * r))],
)
def test_the_cards_give_the_cost_on_unseen_points(query, cost):
    data = datasets.crime()
    parts, misses = Folds(data.x, data.y, 1).unseen, np.empty(51)
    assert np.sum(parts, axis=0).tolist() == [1] * 51
    for unseen in parts:
        line = np.polyfit(data.x[~unseen], data.y[~unseen], 1)
        misses[unseen] = np.polyval(line, data.x[unseen]) - data.y[unseen]
    mean, error = map(float, SCENE.at(f"data=crime&{query}").readouts[0].value.split(" ± "))
    assert mean == approx(cost(misses).mean(), rel=0.005)
    assert error == approx(cost(misses).std(ddof=1) / 51**0.5, rel=0.05)


@pytest.mark.parametrize(
    ("cost", "winner"), [("size", "huber"), ("square", "squared"), ("sides", "pinball")]
)
def test_the_stated_cost_decides_which_loss_wins(cost, winner):
    data = datasets.deliveries(2000)
    costs = SCENE.draw(SCENE.read(own(data.x, data.y) | {"cost": cost})).facts["costs"]
    assert min(costs, key=costs.get) == winner


def test_a_lead_within_the_noise_is_called_so():
    base, noise = np.random.default_rng(0).uniform(5, 6, (2, 100))
    assert "may be chance" in verdict({"A": base, "B": base + noise - noise.mean() + 0.01})
    assert "more than chance" in verdict({"A": base, "B": base + noise / 10})


def test_the_sweep_comes_in_steps_and_finds_the_true_degree(monkeypatch):
    monkeypatch.setattr("lossviz.lessons.your_data.sweeps.TURN", 0)
    x = np.linspace(-1, 1, 60)
    y = 5 * x**2 + np.random.default_rng(0).normal(0, 0.2, 60)
    scene, shares = SCENES["your-data-sweeps"], []
    settings = scene.read(own(x, y) | {"losses": "squared"})
    while (frame := scene.draw(settings)).resume:
        settings["resume"] = frame.resume
        shares.append(frame.progress)
    assert shares == sorted(set(shares)) and len(shares) > 10
    assert frame.sentence.endswith("the shading, is 2.")


def test_the_finished_frame_tests_tukey_on_points_that_it_never_saw():
    data, misses = source(SCENE.read({"data": "leverage"})), np.empty(13)
    for unseen in Folds(data.x, data.y, 1).unseen:
        line = fit(data.x[~unseen], data.y[~unseen], Tukey(1), 1)
        misses[unseen] = line.predict(data.x[unseen]) - data.y[unseen]
    costs = SCENE.at("data=leverage&losses=tukey&c=1").facts["costs"]
    assert costs["tukey"] == approx(np.abs(misses).mean())


def test_on_many_rows_tukey_is_rough_at_first_and_then_exact():
    x, noise = np.random.default_rng(0).standard_t(3, (2, 30_000))
    settings = SCENE.read(own(x, x + noise) | {"losses": "tukey", "c": "3"})
    rough = SCENE.draw(settings)
    assert "For now Tukey" in rough.sentence
    exact = SCENE.draw(settings | {"resume": rough.resume})
    curve = exact.plots["fit"].marks[-2]
    assert curve.y == approx(fit(x, x + noise, Tukey(3), 1).predict(curve.x)) and not exact.resume


@pytest.mark.parametrize(("judge", "kind"), [("squared", "squares"), ("absolute", "segments")])
def test_matching_by_hand_hides_the_optimum_until_asked(judge, kind):
    start = {"data": "engel", "losses": "squared,absolute", "judge": judge}
    hidden = after(start, ("set", "line", "1"))
    marks = hidden["figures"]["fit"]["marks"].values()
    assert [m["style"] for m in marks if m["kind"] == "line"] == ["yours"]
    assert kind in [m["kind"] for m in marks] and "best" not in str(hidden["readouts"])
    assert not SCENES["your-data-listings"].draw(SCENE.read(hidden["state"])).listings
    assert "best line" in str(after(hidden["state"], ("set", "optimum", "1"))["readouts"])
