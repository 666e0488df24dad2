import pytest
from playwright.sync_api import expect

from lossviz import datasets
from lossviz.scenes.huber import HUBER
from lossviz.scenes.points import read_edits
from tests.browser.actions import click, link, picture, shows
from tests.harness import data_spot, settle, spot, visit
from tests.lessons import PAGES

DATA, PLOT = datasets.thermostat(), HUBER.at().plots["fit"]


def edits(page):
    return read_edits(link(page).get("edits", ""))


def test_drag_add_remove_and_undo_with_the_mouse(server, page):
    visit(page, server.url)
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

    page.mouse.dblclick(*data_spot(page, PLOT, 0.1, 75))
    assert edits(page)[60] == pytest.approx((0.1, 75), abs=0.05)
    page.mouse.click(*data_spot(page, PLOT, DATA.x[59], DATA.y[59]))
    click(page, "Remove point")
    assert edits(page)[59] is None
    edited, address = picture(page), page.url
    for _ in range(3):
        click(page, "Undo")
    assert link(page) == {} and picture(page) == untouched
    visit(page, address)
    assert picture(page) == edited
    click(page, "Reset")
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


def test_a_finger_drags_a_point(server, new_page):
    page = new_page(viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True)
    visit(page, server.url)
    finger = page.context.new_cdp_session(page)
    for kind, height in ("touchStart", DATA.y[0]), ("touchMove", 75), ("touchMove", 78):
        x, y = data_spot(page, PLOT, 0, height)
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert edits(page) == {0: pytest.approx((0, 78), abs=0.1)}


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
    expect(page.locator(".st-key-main .lv-sentence")).to_contain_text("needs 2 distinct x")
    settle(page)
    expect(page.locator(".stException")).to_have_count(0)
    click(page, "Undo")
    expect(page.locator(".st-key-main .lv-sentence")).to_contain_text("from the truth")
