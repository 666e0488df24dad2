"""Lecture files. Format 1 is released: a file that opens here must open in every later release."""

import os

import pytest

from lossviz.hosts import cli
from lossviz.lessons import LESSONS
from lossviz.lessons.lecture import BUILT_IN, Step, read_lecture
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


def written(folder, text, encoding="utf-8"):
    (path := folder / "talk.toml").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_format_1(tmp_path, encoding, newline):
    assert read_lecture(written(tmp_path, FORMAT_1.replace("\n", newline), encoding)) == [
        Step("huber", "delta=5", "<b>Bold</b> δ", "Why?", ["delta", "real"]),
        Step("training", "lr=1", "", "", []),
        Step("best-guess", "", "c", "", []),
    ]


def test_the_built_in_lecture_visits_every_lesson_in_order():
    assert list(dict.fromkeys(step.scene for step in read_lecture(BUILT_IN))) == list(LESSONS)


def test_a_bare_link_is_the_view_that_a_bare_address_opens(tmp_path):
    (step,) = read_lecture(written(tmp_path, GOOD.replace('"/"', '"/classification"')))
    assert step.link == "part=mistake"


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ('link = "/trainng"\ncaption = "a"', "step 2: there is no page /trainng"),
        ('link = "/?delta=500"\ncaption = "a"', "step 2: delta: must be from 0.05 to 100"),
        ('link = "/?dleta=5"\ncaption = "a"', "step 2: dleta: no such setting"),
        ('link = "/"', "step 2: it needs a caption"),
        ('link = 3\ncaption = "a"', "step 2: it needs a link"),
        ('link = "/"\ncaptoin = "a"', "step 2: 'captoin' is not"),
        ('link = "/"\ncaption = "a"\ncontrols = ["lr"]', "step 2: controls must be .*delta"),
        (f'link = "/"\ncaption = "{"a" * 301}"', "step 2: its caption is longer than 300"),
        ('link = "/best-guess?edits=0~1~2~3~4"\ncaption = "a"', "step 2: .*no readings"),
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
        (f"format = 2\n{GOOD}", "utf-8", "newer"),
    ],
)
def test_a_file_that_is_no_lecture(tmp_path, text, encoding, cause):
    with pytest.raises(ValueError, match=cause):
        read_lecture(written(tmp_path, text, encoding))


def test_the_command_writes_a_start_and_presents_it(tmp_path, flags, monkeypatch, capsys):  # noqa: F811
    monkeypatch.setenv("LOSSVIZ_LECTURE", "")
    path = str(tmp_path / "mine.toml")
    cli.main(["--write-lecture", path])
    assert not flags and (tmp_path / "mine.toml").read_bytes() == BUILT_IN.read_bytes()
    for arguments, cause in (
        (["--write-lecture", path], "exists"),
        (["--lecture", path + "x"], "No such"),
    ):
        with pytest.raises(SystemExit, match="2"):
            cli.main(arguments)
        assert cause in capsys.readouterr().err
    cli.main(["--lecture", path])
    assert flags and os.environ["LOSSVIZ_LECTURE"] == path
