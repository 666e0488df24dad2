import io
import os
import queue
import re
import socket
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import psutil
import pytest
import segno
from streamlit.web import cli as streamlit_cli

from lossviz import __version__
from lossviz.hosts import cli
from lossviz.hosts.streamlit import browser
from tests.harness import ROOT, free_port, running
from tests.test_server import answers, fetch, wish
from tests.test_server import socket as frame_socket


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


def as_displayed(text, ink, paper):
    """The code that a terminal with these colours shows, as rows of 1 for black and 0 for white."""
    rows = []
    for line in text.splitlines():
        if not line.startswith("\x1b"):
            continue
        colours = {"38": ink, "48": paper}
        above, below = [], []
        for layer, colour, character in re.findall(r"\x1b\[(\d8);5;(\d+)m|\x1b\[0m|(.)", line):
            if layer:
                colours[layer] = {"16": 1, "231": 0}[colour]
            elif character:
                above.append(colours["38" if character in "▀█" else "48"])
                below.append(colours["38" if character in "▄█" else "48"])
        rows += [above, below]
    return rows


@pytest.mark.parametrize(("ink", "paper"), [(1, 0), (0, 1)], ids=["light", "dark"])
@pytest.mark.parametrize(("encoding", "scale"), [("utf-8", 1), ("cp1252", 2)])
def test_the_qr_code_is_black_on_white_in_any_terminal(
    flags, monkeypatch, ink, paper, encoding, scale
):
    monkeypatch.setattr(cli, "free_port", lambda host, port: 8501)
    monkeypatch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), encoding))
    cli.main(["--share", "--host", "127.0.0.1", "--prefix", "stats"])
    shown = as_displayed(output.buffer.getvalue().decode(encoding), ink, paper)
    code = segno.make("http://127.0.0.1:8501/stats/", micro=False)
    wanted = [list(row) for row in code.matrix_iter(scale=scale)]
    assert shown[: len(wanted)] == wanted


# Python loads this as it starts, and then notes each link instead of opening it.
NOTE_LINKS = """
import pathlib, webbrowser

def note(link):
    with pathlib.Path(__file__).with_name("opened").open("a") as file:
        print(link, file=file)

webbrowser.open = note
"""
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere there is a display")


@pytest.mark.parametrize(
    ("command", "display", "paths"),
    [
        ("streamlit run app.py --server.port", ":0", ["/"]),
        ("lossviz --port", ":0", ["/"]),
        ("lossviz --no-browser --port", ":0", []),
        pytest.param("streamlit run app.py --server.port", "", [], marks=only_linux),
        pytest.param("lossviz --port", "", [], marks=only_linux),
    ],
)
def test_the_browser_opens_once_on_a_desktop(tmp_path, command, display, paths):
    (tmp_path / "sitecustomize.py").write_text(NOTE_LINKS)
    opened = tmp_path / "opened"
    opened.touch()
    port = free_port()
    arguments = [sys.executable, "-m", *command.split(), str(port)]
    desktop = {"DISPLAY": display, "WAYLAND_DISPLAY": "", "HOME": str(tmp_path)}
    with running(arguments, port, PYTHONPATH=str(tmp_path), **desktop) as server:
        for _ in range(2):  # By then the workers have started, and they must not open one.
            assert fetch(server, "/").status == 200
            with frame_socket(server) as connection:
                connection.send(wish())
                next(answers(connection))
        assert opened.read_text().split() == [server.url + path for path in paths]


@pytest.mark.parametrize(
    ("options", "link"),
    [
        ({"server.address": "0.0.0.0"}, "http://127.0.0.1:8507/"),
        ({"server.address": "::1"}, "http://[::1]:8507/"),
        ({"server.baseUrlPath": "/stats"}, "http://127.0.0.1:8507/stats/"),
        ({"server.sslCertFile": "mine.pem"}, "https://127.0.0.1:8507/"),
    ],
)
def test_the_browser_is_sent_to_where_the_server_listens(monkeypatch, options, link):
    usual = {"server.port": 8507, "server.baseUrlPath": ""}
    monkeypatch.setattr(browser.st, "get_option", (usual | options).get)
    opened = queue.Queue()
    monkeypatch.setattr(browser.webbrowser, "open", opened.put)
    browser.open_unless_headless()
    assert opened.get(timeout=20) == link


def test_the_readme_gives_its_commands_for_windows_powershell_too():
    readme = (ROOT / "README.md").read_text("utf-8")
    usual = re.findall(r"^(pip install .*) && (.*)$", readme, re.MULTILINE)
    windows = re.search(r"```powershell\n(.*?)```", readme, re.DOTALL)[1]
    assert len(usual) == 2
    assert windows.splitlines() == [f"py -m {a}; if ($?) {{ py -m {b} }}" for a, b in usual]


@pytest.mark.parametrize("is_ci", [False, True])
def test_with_nothing_else_installed_tests_skip_and_say_why_except_in_ci(tmp_path, is_ci):
    (tmp_path / "cairosvg.py").write_text("raise OSError('no library called cairo was found')")
    (tmp_path / "torch.py").write_text("raise ImportError")
    bare = {"PATH": str(tmp_path), "PYTHONPATH": str(tmp_path), "LOSSVIZ_BROWSER": ""}
    environment = {**os.environ, **bare, "CI": "true" if is_ci else ""}
    # Every file is collected, and one test of each need is run.
    chosen = "two_processes_under_a_prefix or (test_other_browsers and firefox) or (torch and 32)"
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-k", chosen]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True)
    said = done.stdout.decode(errors="replace")
    assert done.returncode == (1 if is_ci else 0), said
    assert ("skipped" in said.splitlines()[-1]) != is_ci
    for advice in "Install Chromium", "Install Firefox", "Install PyTorch":
        assert advice in said
