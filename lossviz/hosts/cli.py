"""The `lossviz` command. What is slow to import waits until it is needed, so --help is quick."""

import argparse
import ipaddress
import os
import re
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

import psutil

from lossviz import __version__
from lossviz.hosts.addresses import EVERY_NETWORK, is_loopback, link, qr_code

PACKAGE = Path(__file__).parent.parent
# A wheel carries the app inside the package; a checkout has it alongside.
APP = PACKAGE / "_app" / "app.py" if (PACKAGE / "_app").is_dir() else PACKAGE.parent / "app.py"
# Parts of the names that Linux, macOS and Windows give to adapters which no student can reach.
VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtual|tun|tailscale|^wg", re.I
)
WIRELESS = re.compile(r"^wl|wi-?fi|wireless|^en0$", re.I)
HOST_ONLY = "192.168.56."  # VirtualBox's network, which Windows calls just "Ethernet 2".


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("lossviz", description="Explore loss functions in a browser.")
    summary = "write the whole app as a static site, which needs no server"
    site = parser.add_subparsers(dest="command").add_parser(
        "site", help=summary, description=summary
    )
    site.add_argument("folder", type=Path, metavar="FOLDER")
    site.add_argument(
        "--lecture",
        type=Path,
        metavar="FILE",
        default=argparse.SUPPRESS,
        help="present these steps",
    )
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--share", action="store_true", help="let others on your network connect")
    parser.add_argument("--host", metavar="ADDRESS", help="listen on this address of the machine")
    parser.add_argument("--prefix", default="", metavar="PATH", help="serve under this path")
    parser.add_argument("--lecture", type=Path, metavar="FILE", help="present these steps")
    parser.add_argument(
        "--write-lecture",
        type=Path,
        metavar="FILE",
        help="save the built-in steps to edit, and stop",
    )
    parser.add_argument(
        "--short", action="store_true", help="with --write-lecture: the 25-minute one"
    )
    parser.add_argument("--version", action="version", version=f"lossviz {__version__}")
    options = parser.parse_args(arguments)
    try:
        if options.command == "site":
            from lossviz.hosts.site.build import build

            return build(options.folder, options.lecture)
        if options.write_lecture:
            return write_lecture(options.write_lecture, options.short)
        if options.lecture:
            use_lecture(options.lecture)
        # Sharing listens on every address, so that links to localhost in slides still open.
        host = options.host or ("0.0.0.0" if options.share else "127.0.0.1")
        public, *others = network_addresses() if host in EVERY_NETWORK else [host]
        port = free_port(host, options.port)
    except ValueError as error:
        parser.error(str(error))

    flags = {"server.address": host, "server.port": port, "server.baseUrlPath": options.prefix}
    if options.no_browser:
        flags["server.headless"] = "true"
    if options.share or public != host:
        # Also keeps Streamlit from asking an outside service for this machine's address.
        flags["browser.serverAddress"] = public
    if options.share or not is_loopback(host):
        announce(public, others, port, options.prefix)

    from streamlit.web import cli

    cli.main(["run", str(APP), *(f"--{name}={value}" for name, value in flags.items())])


def write_lecture(path: Path, is_short: bool) -> None:
    from lossviz.lectures.essentials import essentials
    from lossviz.lectures.programme import HOUR
    from lossviz.lectures.writing import lecture_as_file

    content = lecture_as_file(essentials()).encode() if is_short else HOUR.read_bytes()
    try:
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror}") from None
    print(f"Edit it, then run: lossviz --lecture {path}")


def use_lecture(path: Path) -> None:
    from lossviz.lectures.reading import read_lecture

    for remark in read_lecture(path).remarks:  # Better now than in front of the class.
        print(f"{remark}.")
    os.environ["LOSSVIZ_LECTURE"] = str(path.resolve())


def network_addresses() -> list[str]:
    """This machine's addresses, read from its own interfaces, with the likeliest first."""
    status = psutil.net_if_stats()
    found = []
    for name, addresses in psutil.net_if_addrs().items():
        is_up = name in status and status[name].isup
        for text in (each.address for each in addresses if each.family == socket.AF_INET):
            address = ipaddress.ip_address(text)
            if is_up and not (address.is_loopback or address.is_link_local):
                is_virtual = bool(VIRTUAL.search(name)) or text.startswith(HOST_ONLY)
                found.append((is_virtual, not WIRELESS.search(name), not address.is_private, text))
    if not found:
        raise ValueError(
            "this machine is on no network: connect it, or name an address with --host"
        )
    return [address for *_, address in sorted(found)]


def free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in range(8501, 8601) if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port), family=family) as trial:
                return int(trial.getsockname()[1])
        except (OSError, OverflowError) as error:
            problem = f"cannot listen on {host} port {port}: {error}"
    raise ValueError(problem)


def announce(host: str, others: list[str], port: int, prefix: str) -> None:
    address = link(host, port, prefix)
    who = "Only this machine" if is_loopback(host) else "Anyone who can reach this machine"
    if sys.platform == "win32":
        os.system("")  # An empty command makes Windows' older console obey colour codes.
    print(qr_code(address, has_unicode=sys.stdout.encoding.lower().startswith("utf")))
    if others:
        print(f"If that address does not work, try {' or '.join(others)} in its place.")
    print(f"lossviz is at {address}\n{who} can connect. There is no password.", flush=True)
