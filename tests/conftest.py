import os

import pytest
from hypothesis import settings

from tests import harness

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def require(found, advice):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)


@pytest.fixture(scope="session")
def server():
    with harness.serving() as process:
        yield process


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
