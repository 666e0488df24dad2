"""The `lossviz` command."""

import argparse
import ipaddress
import socket
from collections.abc import Sequence
from pathlib import Path

import psutil

from lossviz import __version__

PACKAGE = Path(__file__).parent
# A wheel carries the app inside the package; a checkout has it alongside.
APP = PACKAGE / "_app" / "app.py" if (PACKAGE / "_app").is_dir() else PACKAGE.parent / "app.py"
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("lossviz", description="Explore loss functions in a browser.")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--share", action="store_true", help="let others on your network connect")
    parser.add_argument("--host", metavar="ADDRESS", help="listen on this address of the machine")
    parser.add_argument("--prefix", default="", metavar="PATH", help="serve under this path")
    parser.add_argument("--version", action="version", version=f"lossviz {__version__}")
    options = parser.parse_args(arguments)
    try:
        # Sharing listens on every address, so that links to localhost in slides still open.
        host = options.host or ("0.0.0.0" if options.share else "127.0.0.1")
        public = network_address() if host in ("0.0.0.0", "::") else host
        port = free_port(host, options.port)
    except ValueError as error:
        parser.error(str(error))

    flags = {"server.address": host, "server.port": port, "server.baseUrlPath": options.prefix}
    if options.no_browser:
        flags["server.headless"] = "true"
    if options.share or public != host:
        # Also keeps Streamlit from asking an outside service for this machine's address.
        flags["browser.serverAddress"] = public
    if options.share or not _is_loopback(host):
        announce(public, port, options.prefix)

    from streamlit.web import cli  # Slow to import, and --help should not wait for it.

    cli.main(["run", str(APP), *(f"--{name}={value}" for name, value in flags.items())])


def network_address() -> str:
    """This machine's address on the local network, read from its own interfaces."""
    status = psutil.net_if_stats()
    found = [
        (name.lower().startswith(VIRTUAL), not address.is_private, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in status and status[name].isup
        if not (
            (address := ipaddress.ip_address(each.address)).is_loopback or address.is_link_local
        )
    ]
    if not found:
        raise ValueError(
            "this machine is on no network: connect it, or name an address with --host"
        )
    return min(found)[-1]


def free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in range(8501, 8601) if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port), family=family) as trial:
                return int(trial.getsockname()[1])
        except (OSError, OverflowError) as error:
            problem = f"cannot listen on {host} port {port}: {error}"
    raise ValueError(problem)


def announce(host: str, port: int, prefix: str) -> None:
    import segno

    address = f"http://{f'[{host}]' if ':' in host else host}:{port}/{prefix.strip('/')}"
    who = "Only this machine" if _is_loopback(host) else "Anyone who can reach this machine"
    segno.make(address, micro=False).terminal(compact=True)
    print(f"lossviz is at {address}\n{who} can connect. There is no password.", flush=True)


def _is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith("127.")
