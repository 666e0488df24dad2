import re
import shutil
import time
from contextlib import ExitStack

from playwright.sync_api import expect

from lossviz.scenes.huber import HUBER
from tests.browser.actions import click, hold, link, record, recorded, sentence, shows
from tests.browser.test_uploads import EUROPEAN, upload
from tests.conftest import require
from tests.harness import ROOT, free_port, running, serving, settle, visit

# Each message, in either direction, arrives 50 ms late.
DELAY = """
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (message) { setTimeout(() => send.call(this, message), 50) };
const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(handler) { set.call(this, handler && ((event) => setTimeout(() => handler(event), 50))) },
});
"""


def test_without_the_socket_a_release_redraws_and_then_it_reconnects(server, page):
    blocked = True
    page.route_web_socket(
        "**/frames/*", lambda socket: socket.close() if blocked else socket.connect_to_server()
    )
    visit(page, server.url)
    hold(page, "delta")(1)
    shows(page, HUBER, "")
    page.mouse.up()
    shows(page, HUBER, "delta=100")
    blocked = False
    hold(page, "delta")(0)
    shows(page, HUBER, "delta=0.05")


def test_a_change_made_before_the_plots_have_loaded_is_drawn(server, page):
    held = []
    page.route("**/plotly.js", lambda route: held.append(route))
    page.goto(server.url, wait_until="commit")
    page.locator(".st-key-delta input").press("End")
    assert link(page) == {"delta": "100"}
    held[0].continue_()
    settle(page)
    shows(page, HUBER, "delta=100")


def test_a_slow_network_keeps_the_drag_in_order(server, page):
    page.add_init_script(DELAY)
    visit(page, f"{server.url}/?delta=0.05")
    record(page)
    for share in 0.3, 0.6, 1:  # Each drag begins before the last release has been answered.
        hold(page, "delta")(share, 20)
        page.mouse.up()
    shows(page, HUBER, "delta=100")
    assert link(page) == {"delta": "100"}
    deltas = recorded(page, "delta")
    assert deltas == sorted(deltas) and len(set(deltas)) > 5


def test_a_restart_in_mid_drag_keeps_the_settings(page):
    with serving() as first:
        visit(page, f"{first.url}/?data=sine&spikes=8&edits=3__2")
        move = hold(page, "delta")
        move(0.6)
    move(1)
    time.sleep(1)
    with serving(port=first.port):
        expect(page.locator(".st-key-delta input")).to_be_enabled(timeout=60_000)
        page.mouse.up()
        kept = link(page)
        assert kept.items() >= {"data": "sine", "spikes": "8", "edits": "3__2"}.items()
        thumb = page.locator(".st-key-delta input").get_attribute("aria-valuetext")
        assert kept.get("delta", "0.3") == thumb
        shows(page, HUBER, page.url.split("?")[1])
        hold(page, "delta")(0)
        shows(page, HUBER, "data=sine&spikes=8&edits=3__2&delta=0.05")


def test_two_processes_under_a_prefix_behind_the_documented_nginx(new_page, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    require(nginx, "Install nginx")
    site = re.search("```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)[1]
    with ExitStack() as stack:
        port = free_port()
        site = site.replace("listen 80", f"listen 127.0.0.1:{port}")
        for documented in 8501, 8502:
            backend = stack.enter_context(serving("--prefix", "stats"))
            site = site.replace(f":{documented}", f":{backend.port}")
        folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {} http {"
            + "".join(f"{name}_temp_path {name};" for name in folders)
            + f"log_format to $upstream_addr; access_log backends to; {site} }}"
        )
        command = [nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "errors"]
        proxy = stack.enter_context(running(command, port))
        for _ in range(20):
            visit(page := new_page(), f"{proxy.url}/stats/your-data")
            upload(page, EUROPEAN)
            record(page)
            hold(page, "tau")(0)
            page.wait_for_function("requests.at(-1)?.tau === '0.01'")
            expect(sentence(page)).to_contain_text("all 3 points")
            page.close()
            if len(set((tmp_path / "backends").read_text().split())) == 2:
                return
    raise AssertionError("Every visitor went to the same process")


def test_sharing_invites_the_class_to_the_present_view(page):
    with serving("--share", "--host", "127.0.0.1") as server:
        visit(page, f"{server.url}/training?lr=1")
        click(page, "Invite the class")
        expect(page.get_by_role("img", name="QR code")).to_be_visible()
        expect(page.get_by_text(f"{server.url}/training?lr=1")).to_be_visible()
