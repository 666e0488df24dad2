"""Seeded sequences of actions on every page: each must give a frame, and a link that reopens it.

LOSSVIZ_SEEDS sets how many sequences each page gets.
"""

import json
import os
import random
from urllib.parse import parse_qsl, urlencode

import pytest

from lossviz.lessons import LESSONS
from lossviz.lessons.your_data import uploads
from lossviz.scene.stream import Request, render
from tests.test_tables import saved, workbook

SEEDS = int(os.environ.get("LOSSVIZ_SEEDS", "3"))
ROWS = [(i, i * i % 7 + 0.5, i % 4) for i in range(14)]
FILES = {
    "plain.csv": ("a,b,c\n" + "\n".join(f"{a},{b},{c}" for a, b, c in ROWS)).encode(),
    "commas.csv": b"t;v\n1;1,250\n2;2,500\n3;2,750\n4;4,125\n5;-9999\n",
    "days.csv": b"day,n\n03/04/2025,1\n04/04/2025,3\n05/04/2025,2\n",
    "two.csv": b"p,q\n1,2\n2,3\n",
    "book.xlsx": saved(workbook(One=[["a", "b", "c"], *ROWS], Two=[["p", "q"], [5, 1], [7, 2]])),
}
TYPED = {
    "readings": ["1 2 3", "5", "0 0 0", "-4 1e3", "0.000001 999999999", "7 7 7 8", "1 " * 9000],
    "formula": ["r^2", "|r|^k", "ln(1 + r^2", "min(r^2, 1)", "exp(r^2)", "r", "r+" * 9000],
}
ANY_TEXT = ["", "1", "2", "3", "9", "-1", "words", "9" * 17_000]
BAD_LINKS = ["delta=1e9", "edits=1_2", "nope=1&data=nope", "seed=-1", "losses=", "lr=nan"]


def texts_for(control, generator):
    if "stops" in control:
        stops = control["stops"].split()
        return [stops[0], stops[-1], *generator.choices(stops, k=2)]
    names = [name for name, _ in control.get("options", [])]
    if control["kind"] == "several":
        return [",".join(generator.sample(names, generator.randint(1, 3)))]
    if control["kind"] == "typed":
        return TYPED.get(control["key"], ANY_TEXT)
    return names or (["1"] if control["kind"] == "button" else ["0", "1"])


def any_gesture(frame, generator):
    marks = [mark for plot in frame.get("figures", {}).values() for mark in plot["marks"].values()]
    ids = generator.choice([mark["ids"] for mark in marks if mark["ids"]] or [[0]])
    verb = generator.choice(["move", "move", "nudge", *["add", "remove"] * frame["editable"]])
    low, high = (-0.1, 0.1) if verb == "nudge" else (-0.3, 1.3)
    place = [round(generator.uniform(low, high), 4) for _ in "xy"]
    return ["gesture", verb, generator.choice(ids), *place]


def any_action(frame, visited, generator):
    kind = generator.choice(["set"] * 6 + ["gesture"] * 4 + ["view"] * 2)
    if frame.get("error", {}).get("options") and kind != "view":
        return ["set", frame["error"]["key"], generator.choice(frame["error"]["options"])[0]]
    if kind == "gesture" and "chosen" in frame["values"] and "figures" in frame:
        return any_gesture(frame, generator)
    if kind == "view":
        earlier = generator.choice(visited)
        return generator.choice(
            [
                ["reset"],
                ["address", earlier["link"]],
                ["address", f"{earlier['link']}&{generator.choice(BAD_LINKS)}"],
                ["preset", frame["guide"].get("next", "")],
                *(["press", label] for label in frame["buttons"][:1]),
            ]
        )
    control = generator.choice(frame["controls"])
    if control["kind"] == "file":
        name = generator.choice(list(FILES))
        return ["set", "upload", uploads.store(name, FILES[name], frame["state"].get("upload", ""))]
    return ["set", control["key"], generator.choice(texts_for(control, generator))]


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("name", LESSONS)
def test_any_sequence_of_actions_gives_frames_and_links(name, seed, caplog):
    lesson, generator = LESSONS[name], random.Random(seed)
    scene = lesson.scene
    visited = render(scene, [Request({}, [["address", ""]])])
    for _ in range(40):
        before = visited[-1]
        action = any_action(before, visited, generator)
        if name == "your-data" and len(visited) == 2:
            action = ["set", "upload", uploads.store("plain.csv", FILES["plain.csv"])]
        request = Request(before["state"], [action])
        story = f"{urlencode(before['state']):.600}, then {action!r:.200}"
        (frame,) = render(scene, [request])
        visited.append(frame)
        json.dumps(frame, allow_nan=False)
        if lesson.details and generator.random() < 0.2:
            render(generator.choice(lesson.details).scene, [request])
        assert not caplog.records, story

        # The panel keeps only the state, and the host's words are made from it.
        settings = scene.read(frame["state"], strict=True)
        assert scene.write(settings) == frame["state"], story
        lesson.latex(settings)
        if action[1:2] != ["upload"]:
            assert frame["state"].get("upload") == before["state"].get("upload"), story
        if "figures" in frame and (frame["link"] or "upload" not in frame["state"]):
            opened = scene.after(scene.read({}), ["address", frame["link"]])
            assert not opened["notice"], story
            assert (
                dict(parse_qsl(scene.link(opened))).keys() <= dict(parse_qsl(frame["link"])).keys()
            )
