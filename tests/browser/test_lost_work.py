"""Undo, Back and slow files lose nothing, and no input leaves a page stuck."""

import json

import pytest
from playwright.sync_api import expect

from lossviz.lessons import SCENES
from tests.browser.actions import choose, click, hold, link, notice, sentence, shows
from tests.browser.test_uploads import EUROPEAN, token, upload
from tests.harness import settle, slider, visit
from tests.test_server import fetch

EDITED = {"delta": "5", "edits": "3_0.5_80"}


@pytest.mark.parametrize("button", ["Reset", "Try this, step by step"])
def test_undo_brings_back_what_reset_or_a_step_took(server, page, button):
    visit(page, f"{server.url}/?delta=5&edits=3_0.5_80")
    click(page, button)
    assert "edits" not in link(page)
    page.reload()
    click(page, "Undo")
    assert link(page) == EDITED


def test_undo_goes_back_through_other_data_and_leaves_sliders_alone(server, page):
    visit(page, f"{server.url}/?delta=5&edits=3_0.5_80")
    click(page, "Add point")
    choose(page, "Sine")
    click(page, "Undo")
    slider(page, "spikes").press("End")
    click(page, "Undo")
    assert link(page) == {**EDITED, "spikes": "35"}


def test_undo_waits_for_the_step_that_it_takes_back_on_a_page_with_no_points(server, page):
    visit(page, f"{server.url}/your-loss?formula=|r|")
    page.locator(".lv-side button").evaluate_all("""(all) => {
        for (const name of ["Reset", "Undo"]) all.find((each) => each.textContent == name).click();
    }""")
    assert link(page) == {"formula": "|r|"}


def test_back_never_takes_her_file_or_her_edits_away(server, page):
    visit(page, f"{server.url}/your-data?data=engel")
    upload(page, EUROPEAN)
    click(page, "Add point")
    click(page, "Try this, step by step")
    page.go_back()
    expect(sentence(page)).to_contain_text("all 4 points")
    page.go_back()
    expect(sentence(page)).to_contain_text("all 235 points")
    page.reload()
    choose(page, "Yours")
    click(page, "Link with my data")
    assert "points" in link(page)
    page.go_back()
    assert link(page) == {}
    expect(sentence(page)).to_contain_text("all 4 points")


def test_the_file_chosen_last_wins(server, page):
    visit(page, f"{server.url}/your-data")
    held = []
    page.route("**/upload", lambda route: held.append(route), times=1)
    upload(page, b"a,b\n" + b"1,2\n2,3\n" * 50, "large.csv")
    upload(page, EUROPEAN, "small.csv")
    with page.expect_request(lambda request: b"large" not in (request.post_data_buffer or b"")):
        held[0].continue_()  # Once it has been read, it is withdrawn.
    page.reload()
    expect(sentence(page)).to_contain_text("all 3 points")
    expect(page.locator(".lv-source")).to_contain_text("small.csv")


def test_a_link_with_her_data_outlasts_the_file(server, page):
    visit(page, f"{server.url}/your-data")
    upload(page, EUROPEAN)
    click(page, "Link with my data")
    fetch(server, "/lossviz/upload", json.dumps({"replaces": token(page)}))
    page.reload()
    expect(sentence(page)).to_contain_text("all 3 points")
    assert "points" in link(page)


def test_an_action_that_the_server_cannot_answer_is_taken_back(server, page):
    refusals = ['{"error": "It failed."}']

    def relay(socket):
        real = socket.connect_to_server()
        socket.on_message(
            lambda text: (
                socket.send(refusals.pop()) if refusals and "sine" in text else real.send(text)
            )
        )

    page.route_web_socket("**/frames/huber", relay)
    visit(page, f"{server.url}/?delta=5")
    choose(page, "Sine")
    expect(notice(page)).to_have_text("It failed.")
    expect(page.get_by_label("Thermostat", exact=True)).to_be_checked()
    choose(page, "Sine")
    assert link(page) == {"data": "sine"}


def test_a_link_says_what_it_left_out(server, page):
    visit(page, f"{server.url}/best-guess?loss=huber&delta=0&slide=99&readings={'1+' * 9000}")
    expect(notice(page)).to_contain_text("at most 50 readings")
    expect(notice(page)).to_contain_text("“delta=0”")
    expect(notice(page)).to_contain_text("no step “99”")
    assert link(page) == {"loss": "huber"}


@pytest.mark.parametrize("count", [6000, 600_000])
def test_a_huge_paste_is_refused_in_words(server, page, count):
    visit(page, f"{server.url}/best-guess")
    box = page.locator('[data-control="readings"] input')
    box.evaluate(
        """(box, count) => {
        box.hidden = true;
        box.value = "-72.5 ".repeat(count);
        box.dispatchEvent(new Event("change"));
    }""",
        count,
    )
    expect(notice(page)).to_contain_text("at most 50 readings")
    choose(page, "Huber")
    shows(page, SCENES["best-guess"], "loss=huber")


@pytest.mark.parametrize("choice", ["Wide", "Skewed"])
def test_a_slider_that_gets_other_stops_still_moves(server, page, choice):
    errors = []
    page.on("websocket", lambda socket: socket.on("framereceived", errors.append))
    visit(page, f"{server.url}/best-guess?view=close")
    slider(page, "guess").hover()
    # It is aimed at again before any frame for its old stops has come.
    page.get_by_label(choice, exact=True).evaluate("""(box) => {
        const place = document.querySelector(".lv-side .lv-inputs");
        new MutationObserver(() => place.querySelector(".lv-lead").aim())
            .observe(place, { childList: true });
        box.click();
    }""")
    settle(page)
    move = hold(page, "guess")
    for share in 0.59, 0.92:
        move(share)
    page.mouse.up()
    assert link(page)["guess"] == slider(page, "guess").get_attribute("aria-valuetext")
    assert not [each for each in errors if str(each).startswith('{"error"')]
