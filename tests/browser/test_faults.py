import re
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from lossviz import datasets
from lossviz.lessons.huber.picture import HUBER
from tests.browser.actions import click, hold, link, notice, picture, record, sentence, shows
from tests.browser.test_uploads import EUROPEAN, upload
from tests.conftest import require
from tests.harness import ROOT, data_spot, free_port, running, serving, settle, slider, spot, visit
from tests.network import relayed


def test_the_whole_slider_is_at_hand_and_a_silent_line_is_reported(server, page):
    with relayed(server.port) as relay:
        visit(page, f"{relay.url}/?seed=41")
        page.wait_for_timeout(1500)
        relay.is_cut = True
        for key, delta in ("End", 50), ("Home", 0.5):
            slider(page, "delta").press(key)
            shows(page, HUBER, f"seed=41&delta={delta}")
        slider(page, "spikes").press("ArrowRight")
        expect(page.locator(".lv-stage")).to_have_attribute("aria-busy", "true")
        expect(notice(page)).to_contain_text("cannot be reached", timeout=10_000)
        relay.is_cut = False
        shows(page, HUBER, "seed=41&delta=0.5&spikes=5")
        expect(notice(page)).to_be_hidden()


def test_a_slow_network_keeps_drags_in_order_and_loses_nothing(server, page):
    with relayed(server.port, round_trip=0.1) as relay:
        visit(page, f"{relay.url}/?delta=0.5&size=150")
        click(page, "New sample")
        record(page)
        for share in 0.3, 0.6, 0.8:  # Each drag begins before the last release has been answered.
            hold(page, "delta")(share, 20)
            page.mouse.up()
        thumb = slider(page, "delta").get_attribute("aria-valuetext")
        assert link(page)["delta"] == thumb
        shows(page, HUBER, page.url.split("?")[1])
        deltas = [
            float(re.search(r"δ = ([\d.]*\d)", each)[1]) for each in page.evaluate("sentences")
        ]
        assert deltas == sorted(deltas) and len(set(deltas)) > 5


def test_a_point_moves_at_once_and_its_frames_do_not_wait_for_each_other(server, page):
    data = datasets.thermostat()
    with relayed(server.port) as relay:
        visit(page, relay.url)
        start = data_spot(page, HUBER.at().plots["fit"], data.x[0], data.y[0])
        target = spot(page, "fit", 0.5, 0.8)
        relay.delay = 1
        # The curve is watched, since on a busy machine the sentence follows less often.
        page.locator(".lv-main .line.squared").evaluate("""curve => {
            window.redraws = 0;
            new MutationObserver(() => redraws++).observe(curve, { attributeFilter: ["d"] });
        }""")
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*target, steps=20)
        ring = page.locator(".lv-ring").bounding_box()
        assert (ring["x"] + 24, ring["y"] + 24) == pytest.approx(target, abs=2)
        assert page.evaluate("redraws") == 0
        page.wait_for_function("redraws > 5", timeout=5000)  # One by one, that takes 12 s.


def test_a_restart_in_mid_drag_is_reported_and_loses_nothing(page):
    with serving() as first:
        visit(page, f"{first.url}/?data=sine&spikes=8&edits=3__2")
        move = hold(page, "spikes")
    expect(notice(page)).to_contain_text("cannot be reached")
    move(1)
    page.mouse.up()
    with serving(port=first.port):
        shows(page, HUBER, "data=sine&spikes=20&edits=3__2")
        expect(notice(page)).to_be_hidden()
        assert link(page) == {"data": "sine", "spikes": "20", "edits": "3__2"}


def nginx(folder, site, port):
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    require(program, "Install nginx")
    temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; events {} http {"
        + "".join(f"{name}_temp_path {name};" for name in temporary)
        + "log_format to $upstream_addr; access_log backends to;"
        + site.replace("listen 80", f"listen 127.0.0.1:{port}")
        + "}"
    )
    return running([program, "-p", folder, "-c", "nginx.conf", "-e", "errors"], port)


def test_under_a_path_that_streamlit_is_not_told_of(server, page, tmp_path):
    site = f"""server {{ listen 80; location /~/+/ {{
        proxy_pass {server.url}/; proxy_http_version 1.1; proxy_set_header Host $http_host;
        proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade; }} }}"""
    with nginx(tmp_path, site, free_port()) as proxy:
        for path in "", "quantiles":
            visit(page, f"{proxy.url}/~/+/{path}")
            before = picture(page)
            page.locator(".lv-lead input").press("End")
            assert link(page) and picture(page) != before and f"/~/+/{path}?" in page.url


def test_two_processes_under_a_prefix_behind_the_documented_nginx(new_page, tmp_path):
    site = re.search("```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)[1]
    with ExitStack() as stack:
        for documented in 8501, 8502:
            backend = stack.enter_context(serving("--prefix", "stats"))
            site = site.replace(f":{documented}", f":{backend.port}")
        proxy = stack.enter_context(nginx(tmp_path, site, free_port()))
        for _ in range(20):
            visit(page := new_page(), f"{proxy.url}/stats/your-data")
            upload(page, EUROPEAN)
            before = picture(page)
            hold(page, "tau")(0)
            settle(page)
            assert picture(page) != before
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
