import io
import socket
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import psutil
import pytest
from streamlit.web import cli as streamlit_cli

from lossviz import __version__
from lossviz.hosts import cli
from tests.harness import ROOT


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
    assert "--server.address=127.0.0.1" in flags
    # What Streamlit itself makes of our file, since it ignores an option that it does not know.
    shown = subprocess.run(
        [sys.executable, "-m", "streamlit", "config", "show"], cwd=ROOT, capture_output=True
    )
    config = tomllib.loads("[global]" + shown.stdout.decode().partition("[global]")[2])
    assert config["server"]["address"] == "127.0.0.1" and not shown.stderr
    assert not config["browser"]["gatherUsageStats"] and not config["server"]["showEmailPrompt"]
    assert config["client"]["showErrorDetails"] == "none"


@pytest.mark.parametrize(
    ("real", "virtual", "address"),
    [
        ("Wi-Fi", "Ethernet 2", "192.168.56.1"),
        ("Ethernet", "VMware Network Adapter VMnet8", "10.0.0.1"),
        ("Ethernet", "VirtualBox Host-Only Network", "10.0.0.1"),
        ("en1", "bridge100", "10.211.55.2"),
    ],
)
def test_share_passes_over_virtual_adapters_in_any_encoding(
    flags, monkeypatch, real, virtual, address
):
    interfaces(monkeypatch, **{virtual: address, real: "192.168.86.20"})
    monkeypatch.setattr(cli, "free_port", lambda host, port: 8501)
    monkeypatch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    cli.main(["--share"])
    said = output.buffer.getvalue().decode("cp1252")
    assert "at http://192.168.86.20:8501/" in said and f"try {address}" in said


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
