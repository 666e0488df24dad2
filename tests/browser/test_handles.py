"""The pages on which rings are dragged, and formulas typed."""

from playwright.sync_api import expect

from lossviz.lessons import SCENES
from tests.browser.actions import PHONE, choose, link, notice, picture, save, sentence, shows, touch
from tests.harness import settle, spot, visit


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=6)
    settle(page)


def test_the_map_the_line_and_the_points_move_each_other(server, page):
    visit(page, f"{server.url}/landscape")
    before = picture(page)
    page.mouse.click(*spot(page, "map", 0.5, 3.5 / 6))
    assert {key: round(float(text)) for key, text in link(page).items()} == {
        "slope": 0,
        "height": 0,
    }
    assert picture(page)["fit"] != before["fit"]
    drag(page, spot(page, "fit", 0.75, 0.5), spot(page, "fit", 0.75, 5 / 6))
    page.mouse.up()
    assert round(float(link(page)["slope"])) == 2
    before = picture(page)
    drag(page, spot(page, "fit", 3.5 / 4, 2.9 / 12), spot(page, "fit", 0.9, 0.05))
    assert picture(page)["map"][0] != before["map"][0]
    page.mouse.up()
    assert link(page)["edits"].startswith("11_")


def test_the_map_by_keyboard_and_by_finger(server, page, new_page):
    visit(page, f"{server.url}/landscape")
    for key in "ArrowLeft", "Shift+ArrowLeft":
        page.locator("[data-figure=map] .lv-plot").press(key)
    assert link(page) == {"slope": "2.3"}
    visit(phone := new_page(**PHONE), f"{server.url}/landscape")
    x, y = spot(phone, "map", 0.3, 0.3)
    touch(phone, *((x, y - 12 * step) for step in range(5)))
    assert link(phone) == {}
    phone.touchscreen.tap(*spot(phone, "map", 0.3, 0.3))
    assert float(link(phone)["slope"]) < -1


def test_plotly_is_fetched_only_for_the_surface(server, page, tmp_path):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visit(page, f"{server.url}/landscape")
    assert not any("plotly" in url for url in asked)
    choose(page, "Show it in 3-D")
    expect(page.locator("[data-figure=surface] canvas").first).to_be_visible(timeout=20_000)
    page.locator(".lv-save summary").click()
    page.get_by_label("Plot to save").select_option(label="The same map, in 3-D")
    assert save(page, "Plot as PNG", tmp_path).stat().st_size > 100_000


def test_a_formula_is_typed_mended_and_travels_in_the_link(server, page):
    visit(page, f"{server.url}/your-loss")
    box, before = page.locator('[data-control="formula"] input'), sentence(page).inner_text()
    box.fill("ln(1 + r^2")
    box.press("Enter")
    expect(notice(page)).to_contain_text("“)” is missing")
    expect(sentence(page)).to_have_text(before)
    expect(page.locator("[data-figure=fit]")).to_be_visible()
    assert box.input_value() == "ln(1 + r^2"
    box.fill("ln(1 + r^2)")
    box.press("Enter")
    assert link(page) == {"formula": "ln(1 + r^2)"}
    page.reload()
    shows(page, SCENES["your-loss"], "formula=ln(1%2Br^2)")
    page.locator(".lv-details").scroll_into_view_if_needed()
    page.context.grant_permissions(["clipboard-read"])
    page.get_by_role("button", name="Copy the PyTorch code").click()
    assert "torch.log(1 + guard(r) ** 2)" in page.evaluate("navigator.clipboard.readText()")


def test_the_gradient_is_shaped_by_hand(server, page):
    visit(page, f"{server.url}/your-loss?by=hand&challenge=spikes")
    drag(page, spot(page, "gradient", 0.5 / 9, 0.5 / 9), spot(page, "gradient", 0.5 / 9, 0.6))
    expect(page.locator(".lv-readout").last).to_contain_text("Solved")
    page.mouse.up()
    assert link(page)["pulls"].startswith("0_-3_")


def test_boundaries_follow_the_stray(server, page):
    visit(page, f"{server.url}/classification?part=margins")
    drag(page, spot(page, "fit", 5 / 13, 7.5 / 11), spot(page, "fit", 0.05, 0.95))
    expect(sentence(page)).to_contain_text("Exponential loss by 39°, and that of 0–1 loss by 0°")
