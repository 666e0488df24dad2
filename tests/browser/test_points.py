import pytest
from playwright.sync_api import expect

from lossviz import datasets
from lossviz.lessons.huber.picture import HUBER
from lossviz.scene.edits import read_edits
from tests.browser.actions import (
    PHONE,
    choose,
    click,
    link,
    notice,
    picture,
    sentence,
    shows,
    touch,
)
from tests.harness import data_spot, settle, spot, visit
from tests.lessons import PAGES

CLOSE = "/?view=close"
DATA, PLOT = datasets.thermostat(), HUBER.at("view=close").plots["fit"]


def edits(page):
    return read_edits(link(page).get("edits", ""))


def test_drag_add_remove_and_undo_with_the_mouse(server, page):
    visit(page, server.url + CLOSE)
    untouched = picture(page)
    page.mouse.move(*data_spot(page, PLOT, DATA.x[0], DATA.y[0]))
    for figure, words in ("fit", "residual"), ("penalty", "penalty"), ("gradient", "gradient"):
        expect(page.locator(f"[data-figure={figure}] text.focus")).to_contain_text(words)
    curve = page.locator("[data-figure=fit] .lv-marks .line.squared")
    before = curve.get_attribute("d")
    page.mouse.down()
    page.mouse.move(*data_spot(page, PLOT, 0.5, 78), steps=5)
    expect(curve).not_to_have_attribute("d", before)
    page.mouse.up()
    assert edits(page) == {0: pytest.approx((0.5, 78), abs=0.05)}

    page.mouse.dblclick(*data_spot(page, PLOT, 0.1, 77))
    assert edits(page)[60] == pytest.approx((0.1, 77), abs=0.05)
    page.mouse.click(*data_spot(page, PLOT, DATA.x[59], DATA.y[59]))
    click(page, "Remove point")
    assert edits(page)[59] is None
    edited, address = picture(page), page.url
    for _ in range(3):
        click(page, "Undo")
    assert link(page) == {"view": "close"} and picture(page) == untouched
    visit(page, address)
    assert picture(page) == edited
    click(page, "Reset")
    choose(page, "Close-up")
    assert picture(page) == untouched


@pytest.mark.parametrize("path", ["/", "/quantiles", "/your-data"])
def test_keyboard(server, page, path):
    visit(page, server.url + path)
    page.locator("[data-figure=fit] .lv-plot").focus()
    for key in "PageDown", "PageDown", "Shift+ArrowUp", "ArrowUp", "ArrowRight":
        page.keyboard.press(key)
    plot = PAGES[path].scene.at().plots["fit"]
    points = [p for m in plot.marks if m.ids is not None for p in zip(m.x, m.y, m.ids, strict=True)]
    x, y, second = sorted(points)[1]
    moved = edits(page)[second]
    assert plot.x.place(moved[0]) - plot.x.place(x) == pytest.approx(0.01, abs=0.002)
    assert plot.y.place(moved[1]) - plot.y.place(y) == pytest.approx(0.11, abs=0.002)
    page.keyboard.press("Delete")
    page.keyboard.press("Enter")
    assert [place is None for place in edits(page).values()] == [True, False]
    shows(page, PAGES[path].scene, page.url.split("?")[1])


def test_undo_after_back_and_forward_undoes_the_last_thing_done(server, page):
    visit(page, server.url + CLOSE)
    click(page, "Add point")
    added = edits(page)
    page.mouse.move(*spot(page, "fit", 0.5, 0.5))
    page.mouse.down()
    page.mouse.move(*spot(page, "fit", 0.7, 0.7), steps=5)
    page.mouse.up()
    moved = edits(page)
    page.go_back()
    assert edits(page) == added != moved
    page.go_forward()
    assert edits(page) == moved
    click(page, "Undo")
    assert edits(page) == added


def test_a_stale_choice_and_a_click_outside_the_axes_do_nothing(server, page):
    visit(page, server.url + CLOSE)
    page.mouse.click(*data_spot(page, PLOT, DATA.x[47], DATA.y[47]))
    expect(page.locator(".lv-ring")).to_be_visible()
    choose(page, "Line")
    click(page, "Remove point")
    page.mouse.dblclick(*spot(page, "fit", -0.05, 0.5))
    assert link(page) == {"data": "line", "view": "close"}


def test_a_pinned_spike_rises_by_mouse_and_by_key(server, page):
    visit(page, f"{server.url}/?view=close")
    x, y = spot(page, "fit", float(PLOT.x.place(DATA.x[56])), 1)
    page.mouse.move(x, y + 3)
    page.mouse.down()
    page.mouse.move(x, y - 40, steps=5)
    page.mouse.up()
    dragged = edits(page)[56][1]
    page.keyboard.press("ArrowUp")
    assert 120 < dragged < edits(page)[56][1] < 125


def test_a_swipe_scrolls_and_only_a_tapped_point_follows_a_finger(server, new_page):
    visit(page := new_page(**PHONE), server.url + CLOSE)
    x, y = data_spot(page, PLOT, DATA.x[0], DATA.y[0])
    top = page.locator("h1").bounding_box()["y"]
    touch(page, *((x, y - 15 * step) for step in range(8)))
    assert link(page) == {"view": "close"} and page.locator("h1").bounding_box()["y"] < top - 30
    page.wait_for_timeout(500)
    touch(page, start := data_spot(page, PLOT, DATA.x[0], DATA.y[0]))
    touch(page, start, spot(page, "fit", 0.2, 0.5), spot(page, "fit", 0.5, 0.8))
    ((x, y),) = edits(page).values()
    assert (PLOT.x.place(x), PLOT.y.place(y)) == pytest.approx((0.5, 0.8), abs=0.02)


def test_your_line(server, page):
    visit(page, f"{server.url}/your-data?data=engel&losses=absolute&line=1")
    score = page.locator(".lv-readout.yours b")
    flat = float(score.text_content())
    page.mouse.move(*spot(page, "fit", 0.2, 0.5))
    page.mouse.down()
    page.mouse.move(*spot(page, "fit", 0.1, 0.2), steps=5)
    page.mouse.up()
    settle(page)
    assert float(score.text_content()) < flat / 2


def test_removing_too_many_points_says_so_and_can_be_undone(server, page):
    visit(page, f"{server.url}/?data=ramp&edits={'~'.join(map(str, range(10)))}")
    page.locator("[data-figure=fit] .lv-plot").press("PageDown")
    page.keyboard.press("Delete")
    expect(notice(page)).to_contain_text("needs 2 distinct x")
    settle(page)
    expect(page.locator(".stException")).to_have_count(0)
    click(page, "Undo")
    expect(sentence(page)).to_contain_text("from the truth")
