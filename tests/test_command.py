import socket
import subprocess
import sys
import tomllib
import zipfile
from types import SimpleNamespace

import psutil
import pytest
from streamlit.web import cli as streamlit_cli

from lossviz import __version__, cli
from tests.harness import ROOT, free_port, running, visit


@pytest.fixture
def flags(monkeypatch):
    """What the command would hand to Streamlit."""
    given = []
    monkeypatch.setattr(streamlit_cli, "main", given.extend)
    return given


def interfaces(monkeypatch, **addresses):
    listed = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(listed, SimpleNamespace(isup=True))
    )


@pytest.mark.parametrize(("flag", "text"), [("--version", __version__), ("--help", "--no-browser")])
def test_help_and_version(capsys, flag, text):
    with pytest.raises(SystemExit, match="0"):
        cli.main([flag])
    assert text in capsys.readouterr().out


def test_private_and_quiet_by_default(flags):
    cli.main([])
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert "--server.address=127.0.0.1" in flags and config["server"]["address"] == "127.0.0.1"
    assert not config["browser"]["gatherUsageStats"] and not config["server"]["showEmailPrompt"]
    assert config["client"]["showErrorDetails"] == "none"


def test_share_finds_the_real_network_and_says_who_can_connect(flags, monkeypatch, capsys):
    interfaces(monkeypatch, lo="127.0.0.1", docker0="172.17.0.1", wlan0="192.168.1.20")
    monkeypatch.setattr(cli, "free_port", lambda host, port: 8501)
    cli.main(["--share"])
    assert {"--server.address=0.0.0.0", "--browser.serverAddress=192.168.1.20"} <= set(flags)
    said = capsys.readouterr().out
    assert "http://192.168.1.20:8501/" in said and "Anyone who can reach" in said and "█" in said


def test_clear_refusals(flags, monkeypatch, capsys):
    interfaces(monkeypatch, lo="127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = ["--port", str(taken.getsockname()[1])]
        for arguments, cause in (["--share"], "on no network"), (busy, "cannot listen"):
            with pytest.raises(SystemExit, match="2"):
                cli.main(arguments)
            assert cause in capsys.readouterr().err


def test_the_wheel_holds_the_app_and_serves_it_from_any_folder(tmp_path, page):
    subprocess.run([sys.executable, "-m", "build", "-w", "-n", "-o", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info" not in name}
        wheel.extractall(tmp_path / "site")

    def files(*patterns):
        found = (path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file())
        return {
            path.relative_to(ROOT).as_posix() for path in found if "__pycache__" not in path.parts
        }

    app = files("app.py", "pages/*", ".streamlit/config.toml")
    assert names == files("lossviz/**/*") | {f"lossviz/_app/{name}" for name in app}
    port = free_port()
    command = [sys.executable, "-m", "lossviz", "--no-browser", f"--port={port}"]
    with running(command, port, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")) as server:
        visit(page, f"{server.url}/training")
        assert page.locator("h1").evaluate("h => getComputedStyle(h).color") == "rgb(28, 36, 48)"
