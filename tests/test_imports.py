"""The shape of the code base: see docs/architecture.md."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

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
LAYERS += ["lectures", "web", "hosts"]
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
        elif place[0] not in ("tables", "lectures", "hosts"):
            assert name[0] in {*sys.stdlib_module_names, "numpy", "contourpy"}, (
                "it must run in a browser"
            )


def package_name(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


@pytest.mark.parametrize(
    ("folder", "extras"),
    [("pages", []), ("lossviz", []), ("tests", ["notebook", "test"]), ("docs", ["test"])],
)
def test_whatever_is_imported_is_declared(folder, extras):
    """A package that merely comes with another can vanish in that one's next release."""
    required = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    providers = packages_distributions()
    ours = {"lossviz", "tests", "benchmarks", "docs", *sys.stdlib_module_names}
    for path in [ROOT / "app.py", *(ROOT / folder).rglob("*.py")]:
        chosen = ["notebook"] if PACKAGE / "hosts" / "notebook" in path.parents else extras
        optional = [each for extra in chosen for each in project["optional-dependencies"][extra]]
        declared = set(map(package_name, required + optional))
        for module in {name[0] for name in imports(path)} - ours:
            packages = set(map(package_name, providers.get(module, [module])))
            assert packages & declared, f"{path.relative_to(ROOT)} imports {module}"


def test_nothing_touches_streamlits_own_markup():
    for path in [*PACKAGE.rglob("*.js"), *PACKAGE.rglob("*.css")]:
        assert not re.search(r"data-testid|\.st[A-Z]|data-baseweb|emotion", path.read_text("utf-8"))


def test_the_styles_use_nothing_that_safari_16_lacks():
    styles = re.sub(r"/\*.*?\*/", "", web.styles(), flags=re.DOTALL)
    assert not re.search(r"light-dark\(|color-mix\(|\bfrom var|&", styles)
