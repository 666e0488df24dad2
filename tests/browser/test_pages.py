import re
from urllib.parse import urlencode, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lossviz.lessons.huber.picture import HUBER
from tests.browser.actions import choose, click, link, on_screen, record, save, sentence, shows
from tests.harness import ROOT, navigate, slider, visit
from tests.lessons import PAGES, links_in_words
from tests.test_links import CARDS, OLD_DEFAULTS, assert_same_numbers


@pytest.mark.parametrize("path", PAGES)
def test_deep_link_the_links_in_its_words_and_no_other_host(server, page, path):
    lesson, asked = PAGES[path], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: asked.append(socket.url))
    visit(page, server.url + path)
    shows(page, lesson.scene, lesson.scene.opening)
    assert on_screen(page, ".lv-screen")
    for query in links_in_words(lesson.scene):
        page.locator(f'.st-key-words a[href="?{query}"]').click()
        shows(page, lesson.scene, query)
    expect(sentence(page)).to_be_in_viewport()
    page.get_by_text("Show the source").click()
    expect(page.locator(".st-key-source")).to_contain_text("class ")
    expect(page.locator(".stException, .katex-error")).to_have_count(0)
    hosts = {urlsplit(url).netloc for url in asked if not url.startswith(("blob:", "data:"))}
    assert hosts == {f"127.0.0.1:{server.port}"}


def test_navigation_in_lecture_order_starts_each_page_afresh(server, page):
    visit(page, f"{server.url}/?delta=5")
    slider(page, "delta").press("End")
    navigate(page, PAGES["/"])
    shows(page, HUBER, urlencode(link(page)))
    for lesson in PAGES.values():
        navigate(page, lesson)
        shows(page, lesson.scene, lesson.scene.opening)


def test_both_ends_of_every_slider(server, page):
    for path, lesson in PAGES.items():
        visit(page, server.url + path)
        for key in "Home", "End":
            for each in page.locator(".lv-side input[type=range]:visible").all():
                each.press(key)
            assert link(page)
            shows(page, lesson.scene, urlsplit(page.url).query)


def test_every_link_in_the_teachers_guide(server, page):
    guide = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    addresses = re.findall(r"\(http://localhost:8501(/(?!start).*?)\)", guide)
    assert len(addresses) >= 4
    for address in addresses:
        path, _, query = address.partition("?")
        page.goto(server.url + address)
        shows(page, PAGES[path].scene, query or PAGES[path].scene.opening)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(server, new_page, theme):
    page, serious = new_page(color_scheme=theme), []
    for address in (
        *PAGES,
        "/classification?part=race",
        "/classification?part=margins",
        "/?present=1",
        "/?task=2",
        "/penalties?error=1&losses=squared&task=1",
    ):
        visit(page, server.url + address)
        for found in Axe().run(page, context=".st-key-lesson").response["violations"]:
            if found["impact"] in ("serious", "critical"):
                serious += [(address, found["id"], node["html"]) for node in found["nodes"]]
    assert not serious


def test_links_of_format_1_show_the_numbers_that_they_showed(server, page):
    for address in CARDS:
        page.goto(server.url + OLD_DEFAULTS.get(address, address))
        page.wait_for_selector(".lv-readout")
        cards = page.locator(".lv-screen .lv-readout").evaluate_all(
            "cards => cards.map(card => card.parts.map(part => part.textContent))"
        )
        assert_same_numbers(address, {label: " ".join(rest) for label, *rest in cards})


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1024, 768)])
def test_presenting(server, new_page, width, height):
    page = new_page(viewport={"width": width, "height": height})
    visit(page, f"{server.url}/?spikes=8")
    click(page, "Present")
    slider(page, "delta").press("ArrowRight")
    assert link(page) == {"present": "1", "spikes": "8", "delta": "1.5"}
    box = page.locator(".lv-screen").bounding_box()
    assert on_screen(page, ".lv-screen") and box["width"] * box["height"] > 0.8 * width * height
    choose(page, "× 100")
    assert link(page) == {"present": "1", "spikes": "8", "delta": "1.5", "units": "100"}
    page.keyboard.press("Escape")
    assert link(page) == {"spikes": "8", "delta": "1.5", "units": "100"}
    expect(page.get_by_test_id("stTopNavSection").first).to_be_visible()


def test_embedded_in_a_course_page(server, page, tmp_path):
    course = tmp_path / "course.html"
    course.write_text(
        f'<iframe src="{server.url}/?present=1&embed=true" width=900 height=650></iframe>'
    )
    page.goto(course.as_uri())
    frame = page.frame_locator("iframe")
    slider(frame, "delta").press("End")
    shows(frame, HUBER, "delta=50")
    assert "embed=true" in page.frames[1].url


def test_reduced_motion_plays_in_few_steps(server, new_page):
    page = new_page(reduced_motion="reduce")
    visit(page, f"{server.url}/training?epoch=0")
    record(page)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("sentences.length > 0")
    assert int(slider(page, "epoch").input_value()) >= 60


def test_saved_slides_work_offline(server, new_page, tmp_path):
    page, offline = new_page(), new_page(offline=True)
    visit(page, f"{server.url}/?spikes=8")
    file = save(page, "Save for slides", tmp_path)
    asked = []
    offline.on("request", lambda request: asked.append(request.url))
    offline.goto(file.as_uri())
    slider(offline, "delta").press("End")
    expect(offline.locator(".lv-sentence")).to_have_text(HUBER.at("spikes=8&delta=50").sentence)
    expect(offline.locator("[data-figure=fit] .lv-marks .line.huber")).to_be_visible()
    assert [url for url in asked if not url.startswith("blob:")] == [file.as_uri()]  # In memory.
