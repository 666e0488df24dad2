"""A formula's reading, the question that an ambiguous one raises, and text that is refused."""

import pytest
from playwright.sync_api import expect

from lossviz.lessons import SCENES
from tests.browser.actions import PHONE, choose, click, link, notice, shows
from tests.harness import settle, slider, visit


def box(page, key="formula"):
    return page.locator(f'[data-control="{key}"] input')


def enter(page, text, key="formula"):
    box(page, key).fill(text)
    box(page, key).press("Enter")
    settle(page)


def test_the_reading_is_typeset_beside_the_box_even_when_presenting(server, page):
    visit(page, f"{server.url}/your-loss")
    enter(page, "r^2/(2k)")
    fraction = page.locator('[data-control="formula"] math mfrac')
    click(page, "Present")
    expect(fraction).to_be_visible()
    above, below = (part.bounding_box() for part in fraction.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]


def test_a_link_asks_about_each_ambiguity_in_turn(server, page):
    page.goto(f"{server.url}/your-loss?formula=r^2/2k%2B|r|^1/2")
    options = notice(page).get_by_role("button")
    expect(notice(page)).to_contain_text("“r^2/2k” can be read in more than one way")
    expect(options.locator("math")).to_have_count(2)
    expect(page.locator(".lv-reading")).to_be_hidden()
    options.last.click()
    expect(notice(page)).to_contain_text("“|r|^1/2” can be read")
    options.last.click()
    shows(page, SCENES["your-loss"], "formula=r^2/(2k)%2B|r|^0.5")
    expect(box(page)).to_have_value("r^2/(2k)+|r|^(1/2)")
    assert link(page) == {"formula": "r^2/(2k)+|r|^(1/2)"}


def test_a_long_reading_wraps(server, page):
    visit(page, f"{server.url}/your-loss")
    for text in "r^2 + " * 12 + "|r|", "c^2/6 (1 - (1 - (r/c)^2)^3) if |r| < c else c^2/6":
        enter(page, text)
        assert page.locator(".lv-reading > div").evaluate("n => n.scrollWidth <= n.clientWidth")


def test_on_a_phone_the_question_comes_into_view(server, new_page):
    visit(page := new_page(**PHONE), f"{server.url}/your-loss")
    page.get_by_role("button", name="Present").scroll_into_view_if_needed()
    enter(page, "r^2/2k")
    expect(notice(page)).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_reading_comes_into_view(server, new_page):
    visit(page := new_page(**PHONE), f"{server.url}/your-loss")
    box(page).evaluate("box => box.scrollIntoView({ block: 'end' })")
    enter(page, "r^2/2 if |r| < k else k(|r| - k/2)")
    expect(page.locator(".lv-reading math")).to_be_in_viewport(ratio=1)
    expect(box(page)).to_be_in_viewport(ratio=1)


def test_an_answer_that_is_refused_leaves_the_question(server, page):
    visit(page, f"{server.url}/your-loss")
    enter(page, "1 - e^-k|r|")
    notice(page).get_by_role("button").first.click()
    expect(notice(page)).to_contain_text("no minimum")
    notice(page).get_by_role("button").last.click()
    expect(box(page)).to_have_value("1 - e^(-k|r|)")


AFTERWARDS = {
    "Reset": lambda page: click(page, "Reset"),
    "a step": lambda page: click(page, "Try this, step by step"),
    "Back": lambda page: page.go_back(),
    "a slider": lambda page: slider(page, "lr").press("ArrowLeft"),
}


@pytest.mark.parametrize("action", AFTERWARDS)
def test_refused_text_stays_only_until_the_next_thing_is_done(server, page, action):
    visit(page, f"{server.url}/your-loss")
    slider(page, "k").press("ArrowLeft")
    settle(page)
    enter(page, "r^(2")
    expect(box(page)).to_have_value("r^(2")
    expect(page.locator(".lv-reading")).to_contain_text("Still using")
    AFTERWARDS[action](page)
    expect(box(page)).to_have_value("|r|^k")
    expect(page.locator(".lv-reading")).to_contain_text("Read as")


def test_refused_readings_go_too(server, page):
    visit(page, f"{server.url}/best-guess")
    before = box(page, "readings").input_value()
    enter(page, "1 two 3", "readings")
    expect(box(page, "readings")).to_have_value("1 two 3")
    choose(page, "MAE")
    expect(box(page, "readings")).to_have_value(before)
