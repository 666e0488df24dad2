"""Every width, a phone, the keyboard and both themes."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import PHONE, link, on_screen, picture, touch
from tests.harness import settle, track, visit
from tests.lessons import PAGES

ADDRESSES = [
    *PAGES,
    "/classification?part=race",
    "/classification?part=margins&losses=hinge,logistic,focal",
    "/your-loss?by=hand&challenge=huber",
    "/your-data?losses=squared,absolute,huber,pinball,logcosh,expectile,tukey,barron&line=1&pulls=1",
]

# Text that reaches past the screen, its card or column, or anything else that would clip it.
CUT_OFF = """(screen) => {
    const cut = [], texts = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        const parent = text.parentElement, range = new Range();
        range.selectNode(text);
        const box = range.getBoundingClientRect();
        if (!box.width || !parent.checkVisibility({ visibilityProperty: true })) continue;
        const frames = [".lv-readout", ".lv-plot", ".lv-side", "button", ".lv-screen", "body"];
        for (const name of frames) {
            const frame = parent.closest(name)?.getBoundingClientRect();
            if (!frame) continue;
            const sideways = box.left < frame.left - 1 || box.right > frame.right + 1;
            const scrolls = ["body", ".lv-side"].includes(name) || parent.closest(".lv-side");
            const upright = box.top < frame.top - 3 || box.bottom > frame.bottom + 3;
            const grows = name == ".lv-screen" && !parent.closest(".lv-sentence");
            if (sideways || (upright && !scrolls && !grows)) cut.push([text.data, name]);
        }
    }
    return cut;
}"""
# Pairs of texts whose letters meet. A line's box is taller than its letters.
OVERLAPPING = """(screen) => {
    const boxes = [], texts = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        const range = new Range();
        range.selectNode(text);
        if (!text.parentElement.checkVisibility({ visibilityProperty: true })) continue;
        for (const { left, right, top, height } of range.getClientRects()) {
            boxes.push({ text, left, right, top: top + height / 5, bottom: top + 0.8 * height });
        }
    }
    const meet = (a, b) =>
        a.left + 1 < b.right && b.left + 1 < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes.flatMap((a, i) => boxes.slice(0, i).filter((b) => a.text != b.text && meet(a, b))
        .map((b) => [a.text.data, b.text.data]));
}"""


@pytest.mark.parametrize("address", ADDRESSES)
def test_nothing_is_cut_off_at_any_width(server, page, address):
    visit(page, server.url + address)
    for width, height in (360, 740), (600, 900), (768, 1024), (870, 700), (1024, 768), (1920, 1080):
        page.set_viewport_size({"width": width, "height": height})
        settle(page)
        screen = page.locator(".lv-screen")
        assert not screen.evaluate(CUT_OFF) + screen.evaluate(OVERLAPPING), width
        assert on_screen(page, ".lv-main") and page.locator("h1").bounding_box()["y"] >= 56


@pytest.mark.parametrize("address", ADDRESSES)
def test_on_a_phone_every_control_is_used_with_the_main_plot_in_view(server, new_page, address):
    visit(page := new_page(**PHONE), server.url + address)
    page.locator(".lv-screen details").evaluate_all("all => all.forEach(each => each.open = true)")
    hidden = page.locator(".lv-screen").evaluate("""screen =>
        [...screen.querySelectorAll("input, button, select")].filter((control) => {
            if (!control.checkVisibility() || control.closest(".lv-figure")) return false;
            control.scrollIntoView({ block: "end" });
            const plot = screen.querySelector(".lv-main").getBoundingClientRect();
            const { x, y, width, height } = control.getBoundingClientRect();
            const onTop = document.elementFromPoint(x + width / 2, y + height / 2);
            return plot.top < 59 || plot.bottom > y || !control.contains(onTop);
        }).map((control) => control.outerHTML)""")
    assert not hidden
    key = page.locator(".lv-side .lv-slider-control").last.get_attribute("data-control")
    before, (left, right, y, thumb) = picture(page), track(page, key)
    touch(page, (thumb, y), ((left + right) / 2, y), (right - 30, y), lift=False)
    assert picture(page) != before and on_screen(page, ".lv-main")


def test_on_a_phone_scrolling_over_a_slider_and_closing_the_menu_change_nothing(server, new_page):
    visit(page := new_page(**PHONE), server.url)
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    left, _, y, _ = track(page, "delta")
    touch(page, *((left + 20, y - 15 * step) for step in range(8)))
    page.get_by_role("button", name="Lessons").tap()
    page.keyboard.press("Escape")
    expect(page.get_by_role("menuitem")).to_have_count(0)
    assert link(page) == {} and not downloads


def test_on_a_phone_the_menu_has_a_label_and_closes_on_a_choice(server, new_page):
    visit(page := new_page(**PHONE), server.url)
    page.get_by_role("button", name="Lessons").tap()
    page.get_by_role("menuitem", name="Quantile loss").tap()
    expect(page.locator("h1")).to_have_text("Quantile loss")
    expect(page.get_by_role("menuitem")).to_have_count(0)


def test_the_keyboard_reaches_everything_in_order_with_a_ring(server, page):
    visit(page, server.url)
    page.locator(".lv-lead input").focus()
    page.keyboard.press("Shift+Tab")
    places = []
    while "lv-details" not in places:
        page.keyboard.press("Tab")
        place, outline = page.evaluate("""() => {
            const node = document.activeElement;
            const shown = node.matches(".lv-pills input") ? node.nextSibling : node;
            const parts = ["lv-side", "lv-readouts", "lv-grid", "lv-bar"];
            const { outlineStyle, outlineWidth } = getComputedStyle(shown);
            const place = [...parts, "lv-details"].find((part) => node.closest(`.${part}`));
            return [place, `${outlineStyle} ${outlineWidth}`];
        }""")
        assert outline == "solid 2px"
        places += [place] * (place not in places[-1:])
    assert [each for each in places if each != "lv-readouts"] == [
        "lv-side",
        "lv-grid",
        "lv-bar",
        "lv-details",
    ]


def test_the_colours_follow_a_change_of_theme(server, page):
    visit(page, server.url)
    curve, thumb = page.locator(".lv-main .lv-marks .line.huber"), page.locator(".lv-lead input")
    for scheme, colour in ("light", "rgb(0, 99, 166)"), ("dark", "rgb(86, 180, 233)"):
        page.emulate_media(color_scheme=scheme)
        expect(curve).to_have_css("stroke", colour)
        expect(thumb).to_have_css("accent-color", colour)
