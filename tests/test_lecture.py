"""Lecture files. A file that opens here must open in every later release."""

import os

import numpy as np
import pytest

from lossviz.hosts import cli
from lossviz.hosts.jobs import make_file
from lossviz.lectures.essentials import essentials
from lossviz.lectures.formulas import typeset
from lossviz.lectures.programme import HOUR
from lossviz.lectures.reading import read_lecture
from lossviz.lessons import SCENES
from lossviz.lessons.your_data import uploads
from lossviz.scene.polls import ChoicePoll, NumberPoll
from lossviz.scene.stream import Request
from tests.harness import ROOT
from tests.test_command import flags  # noqa: F401

GOOD = '[[step]]\nlink = "/"\ncaption = "δ"\n'
FORMAT_1 = """format = 1
[[step]]
link = "https://example.edu/stats/?present=1&delta=5&embed=true"
caption = "<b>Bold</b> δ"
question = "Why?"
controls = ["delta", "real"]

[[step]]
link = "http://localhost:8501/stats/training?lr=1"
caption = ""

[[step]]
link = "best-guess/"
caption = "c"
"""
FORMAT_2 = r"""format = 2
title = "Rents"

[[step]]
caption = "Costs of $5 and *more*"
text = '''
It costs $\frac{r^2}{2}$, not $5 or $6.

$$\delta$$
'''
notes = "Go slowly."

[[step]]
caption = "Most do."
question = "Do you rent?"
choices = ["Yes", "No"]

[[step]]
link = "/quantiles?omit=truth"
plot = "fit"
question = "What share will be below?"
answer = 90
within = 3
unit = "%"
then = "tau=0.9"
caption = "About τ."
do = "Drag τ."

[[step]]
data = "rents.csv"
x = "area"
y = "rent"
link = "/your-data?losses=squared,absolute"
question = "Place a line."
line = true
controls = []
caption = "One flat lifts MSE."

[[step]]
link = "https://example.edu/course/training/index.html?lr=1"
question = "Which diverges?"
choices = ["MSE", "None"]
answer = "None"
hide = false
caption = "Not yet."
"""
RENTS = "id;area;rent\n1;20;400,5\n2;30;510\n3;40;590\n4;50;720\n5;60;2000\n"


def written(folder, text, encoding="utf-8"):
    (path := folder / "talk.toml").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_format_1(tmp_path, encoding, newline):
    slides = read_lecture(written(tmp_path, FORMAT_1.replace("\n", newline), encoding)).slides
    assert [(s.scene, s.link, s.caption, s.question, s.controls, s.is_hidden) for s in slides] == [
        ("huber", "delta=5", "<b>Bold</b> δ", "Why?", ["delta", "real"], True),
        ("training", "lr=1", "", "", ["lr", "epoch"], False),
        ("best-guess", "", "c", "", ["guess"], False),
    ]


def test_format_2(tmp_path):
    (tmp_path / "rents.csv").write_text(RENTS)
    lecture = read_lecture(written(tmp_path, FORMAT_2))
    words, opinion, number, line, choice = lecture.slides
    assert (lecture.title, words.caption) == ("Rents", "Costs of $5 and *more*")
    (before, fraction, after), (delta,) = words.paragraphs
    assert (before, after, words.notes) == ("It costs ", ", not $5 or $6.", "Go slowly.")
    assert fraction[2][0][0] == "mfrac" and delta == ("mrow", {}, [("mi", {}, ["δ"])])
    assert opinion.poll == ChoicePoll(["Yes", "No"]) and not opinion.scene
    assert number.poll == NumberPoll(90, 3, "%") and number.controls == ["tau"]
    ending = SCENES["quantiles"].at(number.end)
    assert list(ending.plots) == ["fit"] and ending.facts["tau"] == 0.9
    slope, intercept = np.polyfit([20, 30, 40, 50, 60], [400.5, 510, 590, 720, 2000], 1)
    fitted = SCENES["your-data"].at(line.link).facts["squared"]
    assert fitted == pytest.approx([intercept, slope])
    assert list(line.poll.fits) == ["MSE", "MAE"] and line.controls == []
    assert (choice.scene, choice.link, choice.poll.right) == ("training", "lr=1", "None")
    assert [each.is_hidden for each in (number, line, choice)] == [False, True, False]


def test_the_manuals_example_runs(tmp_path):
    manual = (ROOT / "docs/lectures.md").read_text("utf-8")
    example = manual.partition("```toml\n")[2].partition("```")[0]
    slides = read_lecture(written(tmp_path, example)).slides
    assert [each.poll and each.poll.kind for each in slides] == [None, "choice", "line"]


def test_the_hour_keeps_the_order_that_links_count():
    counts = {"penalties": 2, "best-guess": 2, "penalties ": 1, "huber": 5, "noise": 2}
    counts |= {"quantiles": 3, "training": 3, "landscape": 2, "classification": 4}
    order = [name.strip() for name, count in counts.items() for _ in range(count)]
    assert [each.scene for each in read_lecture(HOUR).slides] == [*order, "your-loss", "your-data"]


def test_choosing_one_plot_leaves_all_of_its_marks():
    race = read_lecture(HOUR).slides[22]  # Its other plots are named as its curves are.
    (plot,) = SCENES[race.scene].at(race.end).plots.values()
    whole = SCENES[race.scene].at("part=race&step=5000").plots["accuracy"]
    assert [mark.style for mark in plot.marks] == [mark.style for mark in whole.marks]


def test_the_essentials_ask_in_all_three_ways_and_can_be_written_out(tmp_path):
    slides = essentials().slides
    assert {each.poll.kind for each in slides if each.poll} == {"choice", "number", "line"}
    cli.main(["--write-lecture", str(tmp_path / "short.toml"), "--short"])
    for built_in, read in zip(slides, read_lecture(tmp_path / "short.toml").slides, strict=True):
        ours, theirs = built_in.describe(), read.describe()
        for each in (ours, theirs) if read.scene else ():
            frame = SCENES[read.scene].at(each.pop("end"))
            each.update(key="", link=(frame.sentence, list(frame.plots)))
        assert ours == theirs


def test_a_view_is_copied_as_a_step_even_of_her_own_data(tmp_path):
    token = uploads.store("rents.csv", RENTS.encode())
    for scene, texts in (
        ("training", {"lr": "1", "present": "1"}),
        ("training", {}),
        ("your-loss", {"formula": "min(r^2, 1) + |r|"}),
        ("your-data", {"upload": token, "losses": "absolute"}),
    ):
        step = make_file(scene, "step.toml", Request(texts)).decode()
        (slide,) = read_lecture(written(tmp_path, step)).slides
        shown = SCENES[scene].finished(SCENES[scene].read(texts))
        assert SCENES[scene].at(slide.link).readouts == shown.readouts


@pytest.mark.parametrize("link", ["/trainig/", "https://example.edu/trainig/", "", "/?slide=17"])
def test_a_doubtful_link_is_remarked_on_in_format_1_and_refused_in_2(tmp_path, link):
    step = GOOD.replace('"/"', f'"{link}"')
    _, (slide,), (remark,) = read_lecture(written(tmp_path, step))
    assert slide.scene == "huber" and remark.startswith("talk.toml, step 1: ")
    with pytest.raises(ValueError, match="step 1"):
        read_lecture(written(tmp_path, f"format = 2\n{step}"))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('choices = ["a", "b"]', "needs its question"),
        ('question = "q"\nchoices = ["a", "a"]', "all different"),
        ('question = "q"\nchoices = ["a", "b"]\nanswer = "c"', "none of its choices"),
        ('question = "q"\nanswer = "12"', "must be a number"),
        ('question = "q"\nanswer = nan', "must be a number"),
        ('question = "q"\nline = true', "needs its link"),
        ('question = "q"\nline = true\nlink = "/penalties"', "a plot of points"),
        ('link = "/"\nplot = "fits"', "only fit, penalty and gradient"),
        ('link = "/"\nthen = "delta=500"', "delta: must be from"),
        ('link = "/"\nthen = "drag it"', "like the end of a link"),
        ('data = "gone.csv"', "gone.csv: No such file"),
        ('data = "long.csv"', "up to 300 points"),
        (r'text = "$\frac{1}{2}$"', "a backslash is lost"),
        (r'text = "$\delta$"', "a backslash is lost"),
        (r"text = '$\dleta$'", "dleta is unknown"),
        (r"text = '$\frac{1}$'", "is missing"),
        ('caption = "again"', "given twice"),
        ('do = "never closed', "closing quote"),
        ("do = “curly”", "straight quotes"),
    ],
)
def test_a_mistake_of_format_2_is_put_into_words(tmp_path, lines, cause):
    (tmp_path / "long.csv").write_text("".join(f"{i},{i * i % 17}\n" for i in range(301)))
    with pytest.raises(ValueError, match=f"talk.toml, step 1: .*{cause}"):
        read_lecture(written(tmp_path, f'format = 2\n[[step]]\ncaption = "c"\n{lines}\n'))


def test_a_formula_holds_no_link_and_no_style():
    typeset_text = repr(typeset(r"$\href{javascript:x}{y} \style{position:fixed}{x}$"))
    assert "javascript" not in typeset_text and "fixed" not in typeset_text


def test_a_bare_link_is_the_view_that_a_bare_address_opens(tmp_path):
    (step,) = read_lecture(written(tmp_path, GOOD.replace('"/"', '"/classification"'))).slides
    assert step.link == "part=mistake"


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ('link = "/trainng"\ncaption = "a"', "step 2: there is no page /trainng"),
        ('link = "/?delta=500"\ncaption = "a"', "step 2: delta: must be from 0.05 to 100"),
        ('link = "/?dleta=5"\ncaption = "a"', "step 2: dleta: no such setting"),
        ('link = "/"', "step 2: it needs a caption"),
        ('link = 3\ncaption = "a"', "step 2: its link must be words"),
        ('link = "/"\ncaptoin = "a"', "step 2: “captoin” is none"),
        ('link = "/"\ncaption = "a"\ncontrols = ["lr"]', "step 2: controls must be .*delta"),
        (f'link = "/"\ncaption = "{"a" * 301}"', "step 2: its caption is longer than 300"),
        ('link = "/best-guess?edits=0~1~2~3~4"\ncaption = "a"', "step 2: .*no readings"),
        ('link = "/"\ncaption = "a"\nnotes = "b"', "step 2: to use notes, .*format = 2"),
        ('link = /\ncaption = "a"', "step 2: .*line 5"),
    ],
)
def test_a_mistake_names_its_step_and_its_cause(tmp_path, second, cause):
    with pytest.raises(ValueError, match=f"talk.toml, {cause}"):
        read_lecture(written(tmp_path, f"{GOOD}[[step]]\n{second}"))


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("", "utf-8", "only steps"),
        (GOOD, "utf-16", "UTF-8"),
        (f"format = 3\n{GOOD}", "utf-8", "newer"),
    ],
)
def test_a_file_that_is_no_lecture(tmp_path, text, encoding, cause):
    with pytest.raises(ValueError, match=cause):
        read_lecture(written(tmp_path, text, encoding))


def test_the_command_writes_a_start_and_presents_it(tmp_path, flags, monkeypatch, capsys):  # noqa: F811
    monkeypatch.setenv("LOSSVIZ_LECTURE", "")
    path = str(tmp_path / "mine.toml")
    cli.main(["--write-lecture", path])
    assert not flags and (tmp_path / "mine.toml").read_bytes() == HOUR.read_bytes()
    for arguments, cause in (
        (["--write-lecture", path], "exists"),
        (["--lecture", path + "x"], "No such"),
    ):
        with pytest.raises(SystemExit, match="2"):
            cli.main(arguments)
        assert cause in capsys.readouterr().err
    cli.main(["--lecture", path])
    assert flags and os.environ["LOSSVIZ_LECTURE"] == path
