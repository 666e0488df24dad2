import importlib
import os
import subprocess
import sys
import zipfile

import pytest
from hypothesis import settings

from lossviz.hosts.site import packages
from tests import harness

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def require(found, advice):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)


def require_module(name, advice):
    try:
        return importlib.import_module(name)
    except ImportError, OSError:  # The second is for a system library that it loads.
        require(False, advice)


@pytest.fixture(scope="session")
def server():
    with harness.serving() as process:
        yield process


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder outside the checkout, which holds what the wheel installs."""
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "build", "-w", "-n", "-o", folder, harness.ROOT]
    subprocess.run(command, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "packages")
    return folder / "packages"


@pytest.fixture(scope="session")
def build_site(installed):
    try:
        packages.node_program("node")
        packages.borrowed()
    except packages.UnavailableError as error:
        require(False, f"The site needs Node.js, and at first the network: {error}")
    environment = {**os.environ, "PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": "1"}

    def build(*arguments):
        command = [sys.executable, "-m", "lossviz", "site", *arguments]
        done = subprocess.run(command, cwd=installed.parent, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")

    return build


@pytest.fixture(scope="session")
def site(build_site, tmp_path_factory):
    """The static site, under a path of its host."""
    root = tmp_path_factory.mktemp("host")
    build_site(folder := root / "course" / "losses")
    with harness.hosting(root) as host:
        host.url, host.folder = f"{host.url}/course/losses", folder
        yield host


@pytest.fixture(scope="session")
def browser():
    require(
        harness.find_browser(), "Install Chromium or Chrome, or set LOSSVIZ_BROWSER to its path"
    )
    with harness.chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Each page is a separate visitor. A script error in any of them fails the test."""
    pages, errors = [], []

    def make(**options):
        pages.append(browser.new_page(**{"viewport": harness.LAPTOP, **options}))
        pages[-1].on("pageerror", lambda error: errors.append(error))
        return pages[-1]

    yield make
    for page in pages:
        page.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()
