"""Building the static site. tests/browser/test_site.py uses the result."""

import hashlib
import os
import re
import subprocess
import sys
import venv
import zipfile

import pytest

from lossviz.hosts import cli
from lossviz.hosts.site import folder, packages, pages
from lossviz.lessons import LESSONS
from tests.conftest import require_module
from tests.harness import ROOT


def contents(root):
    found = (path for path in root.rglob("*") if path.name != folder.MANIFEST)
    return {p.relative_to(root).as_posix(): p.is_file() and p.read_bytes() for p in found}


def test_a_rebuild_replaces_its_own_files_and_leaves_the_teachers(tmp_path):
    folder.write(tmp_path, {"index.html": b"1", "old/deep/a.js": b"1"})
    (tmp_path / "CNAME").write_bytes(b"mine")
    folder.write(tmp_path, {"index.html": b"2"})
    assert contents(tmp_path) == {"index.html": b"2", "CNAME": b"mine"}
    with pytest.raises(ValueError, match="CNAME was not written by lossviz"):
        folder.write(tmp_path, {"index.html": b"3", "CNAME": b""})
    assert contents(tmp_path) == {"index.html": b"2", "CNAME": b"mine"}


def test_a_damaged_list_deletes_nothing_outside(tmp_path):
    folder.write(tmp_path / "site", {"index.html": b"1"})
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "site" / folder.MANIFEST).write_text("index.html\n../notes")
    with pytest.raises(ValueError, match="not written by lossviz"):
        folder.write(tmp_path / "site", {})
    assert (tmp_path / "notes").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["."], "holds other files"),
        (["talk.toml"], "is a file"),
        (["new", "--lecture", "talk.toml"], "talk.toml: it must hold only steps"),
        (["new"], "Get it from https://nodejs.org"),
    ],
)
def test_what_stands_in_the_way_is_named_and_nothing_is_written(
    tmp_path, monkeypatch, capsys, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "talk.toml").write_bytes(b"")
    with pytest.raises(SystemExit, match="2"):
        cli.main(["site", *arguments])
    assert cause in capsys.readouterr().err and contents(tmp_path) == {"talk.toml": b""}


def test_a_fit_that_comes_in_steps_is_finished_by_the_build():
    views = pages.page(LESSONS["your-data"], [])["views"]
    assert any("tukey" in view["link"].get("losses", "") for view in views)
    assert not any(view["patch"].get("resume") for view in views)


def test_a_package_is_checked_and_fetched_once(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    package, served = (
        packages.Package("pip", "a", "1", hashlib.sha256(b"good").hexdigest()),
        [b"good", b"bad"],
    )
    monkeypatch.setattr(packages, "_fetch", lambda _: served.pop())
    with pytest.raises(ValueError, match="checksum"):
        packages._archive(package)
    assert [packages._archive(package) for _ in range(2)] == [b"good", b"good"]


def test_wheels_are_fetched_by_a_python_that_has_no_pip(tmp_path):
    """As uv and pipx make one. The wheel comes from a folder, so this needs no network."""
    require_module("ensurepip", "Install python3-venv")
    with zipfile.ZipFile(file := tmp_path / "tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any")
    builder = venv.EnvBuilder(with_pip=False)
    builder.create(tmp_path / "bare")
    python = builder.ensure_directories(tmp_path / "bare").env_exe
    script = f"""if True:
        import importlib.util, runpy
        assert not importlib.util.find_spec("pip")
        packages = runpy.run_path({packages.__file__!r})
        sha256 = {hashlib.sha256(file.read_bytes()).hexdigest()!r}
        packages["_archive"](packages["Package"]("pip", "tiny", "1", sha256))"""
    settings = {"XDG_CACHE_HOME": str(tmp_path), "PYTHONPATH": ""}
    settings |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": tmp_path.as_uri()}
    subprocess.run([python, "-c", script], check=True, env={**os.environ, **settings})
    assert (tmp_path / "lossviz" / "tiny-1").read_bytes() == file.read_bytes()


@pytest.mark.parametrize(("ci", "outcome"), [("", "1 skipped"), ("true", "1 error")])
def test_without_node_the_sites_tests_skip_except_in_ci(ci, outcome):
    test = "tests/browser/test_site.py::test_it_is_small"
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", test]
    settings = {**os.environ, "PATH": "", "CI": ci}
    said = subprocess.run(command, cwd=ROOT, env=settings, capture_output=True, text=True).stdout
    assert outcome in said and "needs Node.js" in said


def test_a_failed_fetch_is_told_from_a_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(packages.UnavailableError, match="pip could not fetch tiny 1"):
        packages._archive(packages.Package("pip", "tiny", "1", ""))


def test_the_workflow_uses_no_action_older_than_those_of_late_2026():
    used = re.findall(r"actions/([\w-]+)@v(\d+)", (ROOT / "docs/pages.yml").read_text("utf-8"))
    oldest = {"checkout": 7, "setup-python": 7, "upload-pages-artifact": 5, "deploy-pages": 5}
    oldest["setup-node"] = 7
    assert used and all(int(version) >= oldest[name] for name, version in used)
