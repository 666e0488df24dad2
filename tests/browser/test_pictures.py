import io

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from lossviz.lessons import SCENES
from tests.browser.actions import link, notice, save, sentence, shows
from tests.conftest import require_module
from tests.harness import settle, spot, visit
from tests.lessons import PAGES


def blurred(picture, size):
    small = Image.open(io.BytesIO(picture)).convert("RGB").resize(size, Image.Resampling.BOX)
    return np.asarray(small.filter(ImageFilter.GaussianBlur(2)), dtype=float)


@pytest.mark.parametrize("address", [*PAGES, "/classification?part=race"])
def test_every_plot_saves_as_other_programs_draw_it(server, new_page, tmp_path, address):
    cairosvg = require_module("cairosvg", "Install the Cairo library, libcairo2")
    page = new_page(color_scheme="dark" if len(address) % 2 else "light")
    visit(page, server.url + address)
    page.locator(".lv-save summary").click()
    for index, figure in enumerate(page.locator(".lv-screen .lv-figure").all()):
        page.get_by_label("Plot to save").select_option(index=index)
        svg, png = (save(page, f"Plot as {kind}", tmp_path).read_bytes() for kind in ("SVG", "PNG"))
        size = (160, 120)
        seen = blurred(figure.screenshot(), size)
        blank = np.abs(seen - np.median(seen, axis=(0, 1))).mean()
        for copy in png, cairosvg.svg2png(svg):
            assert np.abs(blurred(copy, size) - seen).mean() < 0.4 * blank


# Labels that a line runs through.
STRUCK = """() => [...document.querySelectorAll(".lv-screen .lv-overlay text")].filter((label) => {
    const { x: left, y: top, width, height } = label.getBBox();
    const { e, f } = label.transform.baseVal.consolidate()?.matrix ?? { e: 0, f: 0 };
    const [x, y] = [left + e, top + f];
    const under = (point) => point.x > x && point.x < x + width
        && point.y > y + height / 4 && point.y < y + (3 * height) / 4;
    return [...label.closest(".lv-overlay").querySelectorAll("path:not(.area)")].some((path) =>
        Array.from({ length: 300 }, (_, i) => i / 300).some((share) => path.getTotalLength()
            && under(path.getPointAtLength(share * path.getTotalLength()))));
}).map((label) => label.textContent)"""


@pytest.mark.parametrize(
    "address",
    [
        "/quantiles?data=engel&fan=1",
        "/classification?report=0.0001",
        "/classification?part=mistake&report=0.0001",
    ],
)
def test_labels_are_clear_of_curves_and_points(server, page, address):
    visit(page, server.url + address)
    assert page.locator(".lv-overlay text:not(:empty)").count() >= 4
    assert not page.evaluate(STRUCK)


def test_a_card_hides_its_curve(server, page):
    visit(page, server.url)
    for count, query in (0, {"hide": "squared"}), (3, {}):
        page.locator(".lv-readout.squared").click()
        expect(page.locator(".lv-screen .lv-marks .line.squared")).to_have_count(count)
        assert link(page) == query


def test_the_guess_is_dragged_onto_the_mean_and_readings_are_typed(server, page):
    visit(page, f"{server.url}/best-guess")
    page.mouse.move(*spot(page, "pulls", 72 / 330, 0.9))
    page.mouse.down()
    page.mouse.move(*spot(page, "pulls", 256 / 330, 0.7), steps=5)
    page.mouse.up()
    assert link(page) == {"guess": "257.6"}
    expect(sentence(page)).to_contain_text("it is the mean, 257.6")
    box = page.get_by_label("Readings", exact=True)
    for text in "1 2 x", "1 2 6":
        box.fill(text)
        box.press("Enter")
        settle(page)
        assert notice(page).is_visible() == ("x" in text) and box.input_value() == text
    page.reload()
    shows(page, SCENES["best-guess"], "readings=1+2+6&guess=6.75")  # The end of its slider.


def test_the_slice_is_dragged_along_x(server, page):
    visit(page, f"{server.url}/quantiles")
    page.mouse.move(*spot(page, "fit", 110 / 245, 1))
    page.mouse.down()
    page.mouse.move(*spot(page, "fit", 170 / 245, 0.8), steps=5)
    page.mouse.up()
    assert link(page) == {"at": "200"}
