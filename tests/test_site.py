"""Building the static site. tests/browser/test_site.py uses the result."""

import hashlib

import pytest

from lossviz.hosts import cli
from lossviz.hosts.site import folder, packages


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
