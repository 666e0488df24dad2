"""Behind a name or a proxy the app works, or its page names a setting that then makes it work."""

import re
import socket
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.actions import click, sentence
from tests.browser.test_faults import nginx
from tests.browser.test_uploads import EUROPEAN, upload
from tests.harness import LAPTOP, QUIET, ROOT, find_browser, free_port, serving, visit

PREFIX = "/user/ada/proxy/8501/"  # As JupyterHub's proxy has it, and strips it.
SOCKETS = """proxy_http_version 1.1;
    proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"""


@pytest.fixture
def page(browser):
    """In a browser that finds every name on this machine."""
    flags = [*QUIET, "--no-proxy-server", "--host-resolver-rules=MAP * 127.0.0.1"]
    launched = browser.browser_type.launch(executable_path=find_browser(), args=flags)
    yield launched.new_page(viewport=LAPTOP)
    launched.close()


@contextmanager
def proxied(folder, port, rules):
    """The address of a proxy in front of this port."""
    location = f"location {PREFIX} {{ proxy_pass http://127.0.0.1:{port}/; {rules} }}"
    location += f"location = {PREFIX[:-1]} {{ proxy_pass http://127.0.0.1:{port}/; {rules} }}"
    with nginx(folder, f"server {{ listen 80; {location} }}", free_port()) as proxy:
        yield f"http://hub.example:{proxy.port}{PREFIX}"


@pytest.mark.parametrize(
    ("host", "setting"),
    [
        ("$http_host", "allowedHosts"),
        ("$proxy_host", "corsAllowedOrigins"),
        ("localhost", "corsAllowedOrigins"),
    ],
)
def test_the_setting_that_the_page_names_is_all_that_a_proxy_needs(page, tmp_path, host, setting):
    port = free_port()
    with proxied(tmp_path, port, f"{SOCKETS} proxy_set_header Host {host};") as address:
        with serving(port=port):
            page.goto(f"{address}your-data")
            advice = page.get_by_text(f"{setting} = ").inner_text()
        (tmp_path / ".streamlit").mkdir()
        lines = re.search(r"\[server\]\n.*", advice)[0]
        (tmp_path / ".streamlit" / "config.toml").write_text(lines)
        with serving(port=port, cwd=tmp_path, PYTHONPATH=str(ROOT)):
            visit(page, f"{address}your-data")
            upload(page, EUROPEAN)
            expect(sentence(page)).to_contain_text("all 3 points")
            expect(page.locator("body > pre")).to_have_count(0)


def test_a_proxy_that_drops_sockets_is_named_as_the_cause(server, page, tmp_path):
    with proxied(tmp_path, server.port, "") as address:
        page.goto(address.replace("hub.example", "127.0.0.1"))
        # With its Host rewritten too, that is the first thing to mend.
        expect(page.get_by_role("alert").last).to_contain_text("corsAllowedOrigins")
    with proxied(tmp_path, server.port, "proxy_set_header Host $http_host;") as address:
        page.goto(address.replace("hub.example", "127.0.0.1"))
        expect(page.get_by_text("lossviz needs WebSockets")).to_be_visible()


def test_a_proxys_path_works_without_its_last_slash(server, page, tmp_path):
    with proxied(tmp_path, server.port, f"{SOCKETS} proxy_set_header Host $http_host;") as address:
        visit(page, address.replace("hub.example", "127.0.0.1").rstrip("/") + "?delta=5")
        expect(sentence(page)).to_contain_text("δ = 5")


def test_the_machines_own_name_needs_no_setting(server, page):
    name = socket.gethostname().partition(".")[0]
    visit(page, f"http://{name}.local:{server.port}/")
    expect(sentence(page)).to_contain_text("δ")


def test_behind_a_proxy_the_class_is_invited_through_it(page, tmp_path):
    options = "--share", "--host", "127.0.0.1"
    with (
        serving(*options, STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS="http://hub.example") as server,
        proxied(tmp_path, server.port, SOCKETS) as address,
    ):
        visit(page, f"{address}training?lr=1")
        click(page, "Invite the class")
        expect(page.get_by_text(f"{address}training?lr=1")).to_be_visible()
