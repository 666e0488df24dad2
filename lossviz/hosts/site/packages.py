"""What the site borrows from others: fetched with npm and pip, checked, and cached."""

import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
import zipfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

BROWSER = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:"]
BROWSER += ["--no-deps"]
IS_NOTICE = re.compile(r"licen[cs]e|copying", re.I).search

NO_NODE = """the build needs node and npm, which both come with Node.js 26 or later.
Get it from https://nodejs.org, or with one of these, and then open a new terminal:
  winget install OpenJS.NodeJS  (Windows)
  brew install node             (macOS)"""
NO_PIP = """the build needs pip, and this Python cannot make one. Add it with one of these:
  uv pip install pip
  sudo apt install python3-venv  (Debian, Ubuntu)"""

Files = dict[str, bytes]


class UnavailableError(ValueError):
    """A program or the network is missing."""


class Package(NamedTuple):
    client: str
    name: str
    version: str
    sha256: str


PYODIDE = Package(
    "npm", "pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
)
KATEX = Package(
    "npm", "katex", "0.19.15", "5b7a8345e5065ad8b932bfffeb364b4042bbcc71a2a8fa54dbdfd8786247a04a"
)
WHEELS = (
    Package(
        "pip", "numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
    ),
    Package(
        "pip",
        "contourpy",
        "1.4.0",
        "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
    ),
    Package(
        "pip",
        "python-calamine",
        "0.12.0",
        "5ecb19e9637f41008c670023bf54615478f03dc78a356f096ed91fca21ddb603",
    ),
    Package(
        "pip",
        "beautifulsoup4",
        "4.15.0",
        "d6f88de62e1d4e38ecb1077eb9724cd0eff29d2a08ca16a401e9b9e93f117cf9",
    ),
    Package(
        "pip",
        "soupsieve",
        "4.2",
        "23d38ca16ddcbfaceb642cd3be6de70c312b613f2601688866d67d6d073f45fb",
    ),
    Package(
        "pip",
        "typing-extensions",
        "4.16.0",
        "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
    ),
)


def _cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lossviz"


def borrowed() -> dict[Package, Files]:
    return {each: _unpacked(each) for each in (PYODIDE, KATEX, *WHEELS)}


def _unpacked(package: Package) -> Files:
    archive = io.BytesIO(_archive(package))
    if package.client == "pip":
        with zipfile.ZipFile(archive) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}
    with tarfile.open(fileobj=archive) as tar:
        files = ((each.name, tar.extractfile(each)) for each in tar if each.isfile())
        return {name.removeprefix("package/"): file.read() for name, file in files if file}


def _archive(package: Package) -> bytes:
    path = _cache_folder() / f"{package.name}-{package.version}"
    if path.is_file() and _is_intact(package, content := path.read_bytes()):
        return content
    print(f"Fetching {package.name} {package.version} with {package.client}…", flush=True)
    if not _is_intact(package, content := _fetch(package)):
        raise ValueError(f"{package.name} {package.version} does not have the expected checksum")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return content


def _is_intact(package: Package, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == package.sha256


def _fetch(package: Package) -> bytes:
    client, name, version, _ = package
    if client == "pip":
        command = [_python_with_pip(), "-m", "pip", "download", *BROWSER, f"{name}=={version}"]
    else:
        command = [node_program("npm"), "pack", "--ignore-scripts", f"{name}@{version}"]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            said = "\n".join(done.stderr.strip().splitlines()[-4:])
            raise UnavailableError(f"{client} could not fetch {name} {version}. It said:\n{said}")
        return next(Path(folder).iterdir()).read_bytes()


def node_program(name: str) -> str:
    program = shutil.which(name)
    if not program:
        raise UnavailableError(NO_NODE)
    return program


@cache
def _python_with_pip() -> str:
    """uv and pipx make environments with no pip, so one is made that has it."""
    if find_spec("pip"):
        return sys.executable
    folder = _cache_folder() / "pip"
    builder = venv.EnvBuilder(with_pip=True, symlinks=os.name != "nt")
    try:
        builder.create(folder)
    except subprocess.CalledProcessError, SystemExit:  # Debian's venv exits.
        raise UnavailableError(NO_PIP) from None
    return builder.ensure_directories(folder).env_exe


def notices(package: Package, files: Files) -> str:
    texts = (text.decode(errors="replace") for name, text in files.items() if _is_notice(name))
    return "\n\n".join([f"======== {package.name} {package.version} ========", *texts])


def _is_notice(name: str) -> bool:
    return bool(IS_NOTICE(name)) and not name.endswith((".py", ".pyi"))
