"""The manual's new loss, added to a copy of the package, where it stands first in the registry."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
from scipy.optimize import least_squares

from lossviz.scene.stream import Request, render
from tests.harness import ROOT
from tests.lessons import frame_at

BARE = ["/penalties", "/best-guess", "/your-data"]
VISIT = """
import json, sys
from lossviz.lessons import LESSONS
from lossviz.lessons.your_data import uploads
from lossviz.scene.stream import Request, render

def frame(name, **texts):
    (drawn,) = render(LESSONS[name].scene, [Request(texts)])
    assert "error" not in drawn, drawn["error"]
    settings = LESSONS[name].scene.read(texts, strict=True)
    return drawn["sentence"], LESSONS[name].source_code(settings), LESSONS[name].latex(settings)

assert "np.sqrt(1 + r**2) - 1" in frame("penalties", losses="soft")[1]
assert "Soft(r)" in frame("best-guess", loss="soft")[2][0].replace("}", "")
large = {"upload": uploads.store("a.csv", sys.stdin.buffer.read()), "losses": "soft"}
assert "Soft is fitted to 2,000" in frame("your-data", **large)[0]
lesson = LESSONS["your-data"]
script = lesson.exports["lossviz_fit.py"].make(lesson.scene.read(large))
exec(script.replace("print(", "str("), exported := {})
bare = [[card[:3] for card in LESSONS[name[1:]].scene.at().readouts] for name in sys.argv[1:]]
print(json.dumps([exported["fits"]["soft"].coefficients.tolist(), bare]))
"""


def test_a_loss_with_only_a_value_works_everywhere_and_changes_no_link(tmp_path):
    manual = (ROOT / "docs/architecture.md").read_text("utf-8")
    new_loss = re.search(r"```python\n(@register.*?)```", manual, re.DOTALL)[1]
    shutil.copytree(ROOT / "lossviz", tmp_path / "lossviz")
    module = tmp_path / "lossviz/losses/classic.py"
    source = module.read_text("utf-8")
    module.write_text(source.replace("@register", f"{new_loss}\n\n@register", 1), "utf-8")
    x = np.linspace(0, 10, 25_000).round(4)
    y = (2 * x + np.random.default_rng(0).standard_t(2, len(x))).round(4)
    file = "x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True))

    command = [sys.executable, "-c", VISIT, *BARE]
    line, cards = json.loads(subprocess.check_output(command, input=file.encode(), cwd=tmp_path))

    oracle = least_squares(lambda w: w[0] + w[1] * x - y, [0, 0], loss="soft_l1", ftol=1e-14)
    np.testing.assert_allclose(line, oracle.x, atol=1e-4)
    assert cards == [[list(card[:3]) for card in frame_at(page).readouts] for page in BARE]


def test_the_manuals_small_lesson_draws():
    manual = (ROOT / "docs/architecture.md").read_text("utf-8")
    lesson = {}
    exec(re.search(r"```python\n(from lossviz.*?)```", manual, re.DOTALL)[1], lesson)
    (frame,) = render(lesson["FAR_MISS"], [Request({"delta": "2"})])
    assert (frame["sentence"], frame["roles"]) == ("A miss of 5 costs 8.", ["main", "beside"])
