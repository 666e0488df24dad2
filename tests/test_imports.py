"""The shape of the code base: see docs/architecture.md."""

import ast
import re
import sys

import pytest

from lossviz import web
from tests.harness import ROOT

LAYERS = [
    "checks",
    "display",
    "losses",
    "fitting",
    "training",
    "datasets",
    "tables",
    "scene",
    "lessons",
]
LAYERS += ["web", "hosts"]
PACKAGE = ROOT / "lossviz"
MODULES = [path for path in PACKAGE.rglob("*.py") if not path.match("lossviz/__*__.py")]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("path", MODULES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_imports_run_one_way(path):
    place = path.relative_to(PACKAGE).with_suffix("").parts
    for name in imports(path):
        if name[0] == "lossviz" and name[1] != "__version__":
            assert LAYERS.index(name[1]) <= LAYERS.index(place[0]), name
            if name[1] == place[0] == "lessons" and len(place) > 2:
                assert name[2] in (place[1], "lesson"), "a lesson stands alone"
        elif name[0] == "streamlit":
            assert place[:2] == ("hosts", "streamlit") or place == ("hosts", "cli")
            assert name[1:] in ([], ["web", "cli"]), "only Streamlit's public API and its command"
        elif place[0] not in ("tables", "hosts"):
            assert name[0] in {*sys.stdlib_module_names, "numpy", "contourpy"}, (
                "it must run in a browser"
            )


def test_nothing_touches_streamlits_own_markup():
    for path in [*PACKAGE.rglob("*.js"), *PACKAGE.rglob("*.css")]:
        assert not re.search(r"data-testid|\.st[A-Z]|data-baseweb|emotion", path.read_text("utf-8"))


def test_the_styles_use_nothing_that_safari_16_lacks():
    styles = re.sub(r"/\*.*?\*/", "", web.styles(), flags=re.DOTALL)
    assert not re.search(r"light-dark\(|color-mix\(|\bfrom var|&", styles)
