"""A class, through its socket: who may do what, the limits, and the results."""

import csv
import gzip
import io
import json
from base64 import b64decode
from contextlib import ExitStack
from http.client import HTTPConnection
from itertools import count

import numpy as np
import pytest
from pytest import approx
from websockets.sync.client import connect

from lossviz import datasets
from lossviz.hosts.site import build
from lossviz.hosts.streamlit.classroom import classes, phone, rooms
from lossviz.hosts.streamlit.classroom.export import answers_csv
from lossviz.hosts.streamlit.classroom.results import results
from lossviz.lectures.essentials import essentials
from lossviz.lectures.programme import programme
from lossviz.lectures.reading import read_lecture
from lossviz.lectures.slide import Slide
from lossviz.scene.polls import ChoicePoll, NumberPoll
from tests.claims import fitted
from tests.harness import serving
from tests.test_server import fetch

SLIDES = essentials().slides
NUMBER, CHOICE, LINE = 1, 2, 5
SECRET = "0123456789abcdef" * 2
CODES = count(100_000)


class Member:
    def __init__(self, connection, greeting):
        self.connection, self.heard = connection, []
        self.send(**greeting)

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def until(self, key, holds=lambda _: True):
        while True:
            self.heard.append(self.connection.recv(timeout=20))
            message = json.loads(self.heard[-1])
            if key in message and holds(message[key]):
                return message

    def show(self, index, stage, link=None):
        self.send(show=["essentials", index, stage], link=link)

    def sees(self, index, stage):
        return self.until("view", lambda v: (v.get("number"), v.get("stage")) == (index + 1, stage))

    def answer(self, text, number=1):
        self.send(answer=text, round=number)
        self.until("received")


@pytest.fixture(scope="module")
def shared():
    with serving("--share", "--host", "127.0.0.1") as server:
        yield server


@pytest.fixture
def enter(shared):
    code = next(CODES)
    with ExitStack() as stack:

        def enter(server=shared, **greeting):
            address = f"ws://127.0.0.1:{server.port}/lossviz/class/{code}"
            return Member(stack.enter_context(connect(address, proxy=None)), greeting)

        yield enter


@pytest.fixture
def teacher(enter, shared):
    teacher = enter(teacher=SECRET, page=f"{shared.url}/")
    teacher.until("run")
    yield teacher
    teacher.send(end=True)
    teacher.until("gone")


def test_a_students_socket_can_do_nothing_of_the_teachers(enter, teacher):
    teacher.show(NUMBER, "ask")
    ada, bob = enter(student="a"), enter(student="b", teacher="", page="")
    for each in ada, bob:
        each.sees(NUMBER, "ask")
    bob.answer("4321")
    for message in (
        {"show": ["essentials", NUMBER, "truth"], "link": None},
        {"save": True},
        {"end": True},
        {"teacher": SECRET, "page": ""},
    ):
        ada.send(**message)
        assert ada.until("problem")["problem"] == "A student can only answer."
    for secret in "f" * 32, "", "é":
        assert enter(teacher=secret, page="").until("gone")
        assert enter(teacher=secret, page="", run="any").until("gone")
    ada.answer("7")  # So it is still open.
    assert not any(word in "".join(ada.heard) for word in ("4321", SECRET, "csv", "results"))
    teacher.until("status", lambda status: status.get("answered") == 2)
    assert "4321" not in "".join(teacher.heard), "until she moves on, she too sees only the count"


@pytest.mark.parametrize("index", [i for i, slide in enumerate(SLIDES) if slide.poll])
def test_a_phone_gets_nothing_of_the_answer_before_the_reveal(enter, teacher, index):
    slide, student = SLIDES[index], enter(student="a")
    for stage in "ask", "answers":
        teacher.show(index, stage, link=slide.end)
        message = student.sees(index, stage)
        assert not {"caption", "play", "marking", "notes"} & message["view"].keys()
        assert message["view"]["poll"].keys() <= {"kind", "options", "unit", "handles"}
        assert message["own"] == {}
        styles = [mark["style"] for mark in message["view"]["figure"]["marks"].values()]
        assert not slide.is_hidden or all("given" in style for style in styles)
    teacher.show(index, "truth")
    revealed = student.sees(index, "truth")["view"]
    assert revealed["caption"] == slide.caption and revealed["figure"] != message["view"]["figure"]


def test_a_hidden_plot_is_the_same_whatever_its_answer():
    first, second = (phone.picture("huber", f"delta={delta}", True, False) for delta in (0.1, 50))
    assert first == second


@pytest.mark.parametrize(
    ("index", "good", "bad"),
    [
        (NUMBER, "12", ["", "nan", "inf", "1e999", "1e13", "1,000", "1 2", "0" * 101, 5, None]),
        (CHOICE, "Both", ["both", "<b>Both</b>", ["Both"]]),
        (LINE, "0.5 0.25", ["0.5", "nan 0", "2 0", "0 0 0", "-1 0.5"]),
    ],
)
def test_a_malformed_answer_changes_nothing(enter, teacher, index, good, bad):
    teacher.show(index, "ask")
    student = enter(student="a")
    student.sees(index, "ask")
    student.answer(good)
    for text in (
        *(json.dumps({"answer": each, "round": 1}) for each in bad),
        "[",
        "x" * 1001,
        b"\xff",
    ):
        student.connection.send(text)
        student.until("problem")
    assert enter(student="a").sees(index, "ask")["own"] == {"answer": good}


def test_a_late_answer_counts_for_nothing_and_asking_again_starts_a_round(enter, teacher):
    ada, bob = enter(student="a"), enter(student="b")
    teacher.show(CHOICE, "ask")
    ada.sees(CHOICE, "ask")
    ada.answer("Both")
    teacher.show(CHOICE, "answers")
    ada.sees(CHOICE, "answers")
    ada.answer("Both")  # Sent again, by a phone that never heard back.
    teacher.show(CHOICE, "ask")
    assert bob.until("view", lambda view: view.get("round") == 2)["view"]["is_again"]
    bob.send(answer="Both", round=1)
    assert "closed" in bob.until("problem")["problem"]
    for each in ada, bob:
        each.answer("Only MSE's", 2)
    teacher.show(CHOICE, "truth")
    shown = teacher.until("results", lambda shown: shown["stage"] == "truth")["results"]
    assert [bar["counts"] for bar in shown["bars"]] == [[0, 2], [0, 0], [1, 0]]
    assert shown["sentence"] == "Round 1: 1 answer. 0% right.\nRound 2: 2 answers. 100% right."


def test_a_flood_is_told_to_wait_and_holds_nobody_up(enter, teacher):
    teacher.show(NUMBER, "ask")
    flooder, other = enter(student="a"), enter(student="b")
    flooder.sees(NUMBER, "ask")
    for number in range(40):
        flooder.send(answer=str(number), round=1)
    assert "30 messages in 10 seconds" in flooder.until("delay")["delay"]
    other.answer("1")


def test_without_sharing_it_says_how_and_starts_no_class(enter, server):
    assert "lossviz --share" in enter(server, teacher=SECRET, page="").until("gone")["gone"]
    assert enter(server, student="a").until("gone")["gone"] == rooms.UNKNOWN


def test_the_students_page_is_one_small_file(shared):
    page = fetch(shared, "/join", Accept="text/html", **{"Accept-Encoding": "gzip"}).read()
    assert len(page) < 30_000
    assert fetch(shared, "/join/?code=1").getheader("Location") == "../join?code=1"


def test_her_notes_reach_only_her_own_machine(tmp_path):
    file = tmp_path / "own.toml"
    file.write_text('format = 2\n[[step]]\ncaption = "Shown"\nnotes = "Private"')
    with serving("--lecture", str(file)) as server:
        assert b"Private" in fetch(server, "/lossviz/lectures").read()
        proxied = fetch(server, "/lossviz/lectures", Host="127.0.0.1:80").read()
        other = HTTPConnection("127.0.0.1", server.port, source_address=("127.0.0.2", 0))
        other.request("GET", "/lossviz/lectures")
        for text in proxied, other.getresponse().read():
            assert b"Shown" in text and b"Private" not in text
    published = gzip.decompress(build._lessons(programme(read_lecture(file)))["lessons.bin"])
    assert b"Shown" in published and b"Private" not in published


def test_limits_are_refused_in_words(monkeypatch):
    monkeypatch.setattr(rooms, "ROOMS", {})
    for code in range(100_000, 100_000 + rooms.MOST_CLASSES):
        rooms.start(str(code), SECRET)
        rooms.ROOMS[str(code)].group.admit("a")
    with pytest.raises(ValueError, match="20 classes"):
        rooms.start("200000", SECRET)
    group = rooms.ROOMS["100000"].group
    with pytest.raises(ValueError, match="1,500 students"):
        for token in count():
            group.admit(str(token))
    assert group.admit("a") == 1
    with pytest.raises(ValueError, match="100 questions"):
        for number in count():
            group.show(Slide("", str(number), NumberPoll(1)), "ask")
    group.led_at -= 3600 * rooms.IDLE_HOURS + 1
    rooms.end_idle()
    assert len(rooms.ROOMS) == rooms.MOST_CLASSES - 1
    for run, why in (rooms.RUN, "has ended"), ("another", "restarted"), (None, "No class"):
        with pytest.raises(ValueError, match=why):
            rooms.find("100000", run)


def nearest_fits(lines):
    """For lines given by their heights, as shares of the axis, at 15% and 85% of its width."""
    data, grid = datasets.trend(), np.linspace(0, 10, 2001)
    fits = {
        label: np.polyval(
            np.polyfit(data.x, fitted(name, data.x, data.y, 1, {"delta": 5}), 1), grid
        )
        for label, name in {"MSE": "squared", "MAE": "absolute", "Huber": "huber"}.items()
    }
    found = []
    for heights in lines:
        hers = np.polyfit(-0.3 + 10.6 * np.array([0.15, 0.85]), 18 * np.array(heights), 1)
        gaps = {label: np.mean((np.polyval(hers, grid) - fit) ** 2) for label, fit in fits.items()}
        found.append((min(gaps, key=gaps.get), *hers))
    return found


def test_nearest_fits_and_their_csv_match_an_independent_computation():
    lines = np.random.default_rng(0).normal([0.5, 0.3], 0.05, (200, 2)).round(3)
    group = classes.Class(SECRET)
    group.show(SLIDES[LINE], "ask")
    for student, (left, right) in enumerate(lines):
        group.answer(student, 1, f"{left} {right}")
    rows = list(csv.DictReader(io.StringIO(answers_csv(group.rounds))))
    labels, slopes, intercepts = zip(*nearest_fits(lines), strict=True)
    assert tuple(row["nearest fit"] for row in rows) == labels
    assert [float(row["slope"]) for row in rows] == approx(slopes)
    assert [float(row["intercept"]) for row in rows] == approx(intercepts)
    bars = results(SLIDES[LINE].poll, [list(group.rounds[0].answers.values())], True)["bars"]
    assert [bar["counts"] for bar in bars] == [[labels.count(n)] for n in ("MSE", "MAE", "Huber")]


def test_answers_follow_a_mended_question_and_no_other():
    def asking(question, text="", right="a"):
        return Slide("", question, ChoicePoll(["a", "b"], right), text=text)

    first, mended = asking("Which los is this?", "r²"), asking("Which loss is this?", "r²")
    twin, unrelated = asking("Which loss is this?", "|r|", "b"), asking("Do you rent?")
    group = classes.Class(SECRET)
    group.show(first, "ask")
    group.answer(1, 1, "a")
    for slide, lecture, count_of_rounds in (
        (mended, [mended, twin], 1),
        (twin, [mended, twin], 0),
        (mended, [mended, twin], 1),
        (unrelated, [unrelated], 0),
    ):
        group.follow_rewording(slide, lecture)
        group.show(slide, "ask")
        assert len(group.answered_rounds(slide)) == count_of_rounds


def test_a_teachers_words_stay_text_in_a_spreadsheet():
    group = classes.Class(SECRET)
    group.show(Slide("", "=1+1", ChoicePoll(["@a", "b"])), "ask")
    group.answer(1, 1, "@a")
    assert answers_csv(group.rounds).splitlines()[1] == "'=1+1,1,1,'@a,,,,"


@pytest.mark.parametrize("sane", [["70"], ["70", "72", "75"], ["0", "0", "0", "1"]])
def test_an_absurd_number_cannot_spoil_the_strip(sane):
    def strip(answers):
        return results(NumberPoll(72), [answers], is_revealed=True)["strip"]

    spoilt = strip([*sane, "1e12"])
    assert spoilt["axes"] == strip(sane)["axes"]
    (pins,) = (mark for mark in spoilt["marks"].values() if mark["kind"] == "pins")
    assert len(b64decode(pins["x"])) == 2


def test_the_answers_are_drawn_alike_whatever_is_right():
    for first, second, answers in (
        (NumberPoll(1), NumberPoll(1000), ["3", "4"]),
        (ChoicePoll(["a", "b"], "a"), ChoicePoll(["a", "b"], "b"), ["a"]),
    ):
        assert results(first, [answers], False) == results(second, [answers], False)
