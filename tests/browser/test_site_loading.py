"""The static site while Python loads: there is a picture, and no input is lost."""

import pytest
from playwright.sync_api import expect

from lossviz.lectures.programme import programme
from lossviz.lessons import LESSONS
from lossviz.lessons.huber.picture import HUBER
from lossviz.scene.encoding import encode
from lossviz.scene.guide import tasks
from lossviz.scene.stream import Request, settings_for
from tests.browser.actions import hold, link, notice, present, sentence, shows
from tests.browser.test_site import go, held_python
from tests.harness import BUSY, DRAWN, WAITING, slider
from tests.lessons import PAGES, views

CSV = {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"p,q\n1,2\n2,3\n3,5\n"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def drawn(scene, *actions):
    settings = settings_for(scene, Request({}, actions))
    return encode(scene, settings, scene.finished(settings))


def is_answered(page, frame):
    """The whole frame is the one that Python would give, and is not dimmed as a stand-in."""
    expect(sentence(page).last).to_have_text(frame["sentence"])
    expect(page.locator(WAITING)).to_have_count(0)


@pytest.mark.parametrize("path", PAGES)
def test_each_step_and_linked_view_is_drawn_as_python_would(site, page, path):
    lesson = PAGES[path]
    held_python(page)
    address = f"{site.url}{path.rstrip('/')}/"
    for query in "", *views(lesson.scene):
        page.goto(f"{address}?{query}")
        is_answered(page, drawn(lesson.scene, ["address", query]))
    page.goto(address)
    for count, task in enumerate(tasks(lesson.scene.topics[:1])):
        press(page, "Skip" if count else "Try this, step by step")
        frame = drawn(lesson.scene, ["address", ""], ["preset", task.link])
        expect(page.locator(".lv-ask")).to_have_text(frame["guide"]["ask"])
        is_answered(page, frame)
        assert page.url.partition("?")[2] == frame["link"]


@pytest.mark.parametrize("name", ["essentials", "hour"])
def test_each_step_of_a_lecture_is_drawn(site, page, name):
    held_python(page)
    page.goto(f"{site.url}/")
    present(page, programme()[name].title)
    for step in programme()[name].slides:
        expect(page.locator(".lv-step h2")).to_have_text(step.question or step.caption)
        for link_shown in [step.link, step.end][: len(step.stages)]:
            if step.scene:
                is_answered(page, drawn(LESSONS[step.scene].scene, ["preset", link_shown]))
            page.keyboard.press("PageDown")
    expect(page.locator(":modal #loading")).to_have_text("Loading Python…")


def test_the_formulas_follow_and_the_first_page_comes_back(site, page):
    held_python(page)
    page.goto(f"{site.url}/?delta=5")
    expect(page.locator(".words")).to_contain_text("With δ = 5:")
    slider(page, "delta").press("End")
    expect(page.locator(".words")).to_contain_text("With δ = 50:")
    press(page, "Present")
    expect(page.locator(":modal")).to_be_visible()
    press(page, "Exit")
    go(page, PAGES["/noise"])
    go(page, PAGES["/"])
    expect(page.locator(WAITING)).to_have_count(0)


@pytest.mark.parametrize("query", ["delta=5&spikes=8", "present=1&spikes=8", "spikes=many"])
def test_any_other_link_shows_the_nearest_picture_dimmed_until_its_own(site, page, query):
    release = held_python(page)
    page.goto(f"{site.url}/?{query}")
    expect(page.locator(f"{BUSY} {DRAWN}").first).to_be_attached()
    expect(page.locator(":modal")).to_have_count(query.count("present"))
    release()
    expect(page.locator("#loading")).to_be_empty(timeout=30_000)
    is_answered(page, drawn(HUBER, ["address", query]))


@pytest.mark.parametrize("way", ["back", "reload"])
def test_what_she_has_done_outlasts_leaving(site, page, way):
    release = held_python(page)
    page.goto(f"{site.url}/")
    page.get_by_label("Close-up").click()
    hold(page, "delta")(1.02)
    page.mouse.up()
    for key in ["ArrowRight", "ArrowLeft"] * 60 + ["End"]:  # More than a message could hold.
        slider(page, "spikes").press(key)
    if way == "back":
        go(page, PAGES["/noise"])
        page.go_back()
    else:
        page.reload()
    expect(page.locator(DRAWN).first).to_be_attached()
    release()
    assert link(page) == {"delta": "50", "spikes": "35", "view": "close"}
    shows(page, HUBER, "delta=50&spikes=35&view=close")


@pytest.mark.parametrize("way", ["back", "reload", "back once Python is here"])
def test_a_chosen_file_outlasts_leaving(site, page, way):
    release = held_python(page)
    page.goto(f"{site.url}/your-data/")
    page.locator("input[type=file]").set_input_files(CSV)
    expect(notice(page)).to_have_text("Reading mine.csv…")
    go(page, PAGES["/noise"])
    if "Python" in way:
        release()
        expect(page.locator("#loading")).to_be_empty(timeout=30_000)
    page.go_back()
    if way == "reload":
        page.reload()
    release()
    expect(sentence(page)).to_contain_text("all 3 points", timeout=30_000)


def test_what_she_is_typing_outlasts_pythons_arrival(site, page):
    release = held_python(page)
    page.goto(f"{site.url}/your-loss/?formula=r^4")
    box = page.locator("[data-control=formula] input")
    box.fill("abs(r")
    release()
    assert link(page)["formula"] == "r^4"
    expect(box).to_have_value("abs(r")


def test_the_menu_keeps_the_icon_and_the_focus_and_closes_on_escape(site, page):
    held_python(page)
    page.goto(f"{site.url}/")
    go(page, PAGES["/noise"])
    expect(page.locator("h1")).to_be_focused()
    assert page.request.get(page.locator("link[rel=icon]").evaluate("link => link.href")).ok
    for menu in page.locator("nav details").first, page.locator(".lv-save"):
        menu.locator("summary").press("Enter")
        page.keyboard.press("Tab")
        expect(menu).to_have_attribute("open", "")
        page.keyboard.press("Escape")
        expect(menu).not_to_have_attribute("open", "")
        expect(menu.locator("summary")).to_be_focused()
