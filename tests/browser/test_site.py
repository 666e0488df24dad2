"""The static site, built by an installed wheel and served under a path by the plainest host."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lossviz.lessons.huber.picture import HUBER
from tests.browser.actions import PHONE, click, hold, link, on_screen, save, sentence, shows
from tests.browser.test_screens import CUT_OFF, OVERLAPPING
from tests.browser.test_uploads import EUROPEAN, equations, upload
from tests.harness import settle, show_more, slider, visit
from tests.lessons import PAGES, views
from tests.test_links import CARDS, OLD_DEFAULTS
from tests.test_tables import saved, workbook

CARD_TEXTS = "cards => cards.map(card => card.parts.map(part => part.textContent))"


def held_python(page):
    """Python does not load until the function that this gives is called."""
    page.route("**/worker.js", lambda route: None)
    return lambda: page.unroute("**/worker.js")  # What was held then goes on.


def go(page, lesson):
    page.get_by_text(lesson.group, exact=True).click()
    page.get_by_role("link", name=lesson.title, exact=True).click()
    shows(page, lesson.scene, lesson.scene.opening)
    show_more(page)


def test_every_page_and_link_has_the_apps_numbers_with_one_python_and_no_other_host(site, page):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    visit(page, f"{site.url}/")
    for path, lesson in PAGES.items():
        go(page, lesson)
        expect(page.locator(".formulas .katex").first).to_be_visible()
        queries = views(lesson.scene)
        addresses = (OLD_DEFAULTS.get(each, each).partition("?") for each in CARDS)
        for query in queries + [query for at, _, query in addresses if at == path]:
            page.evaluate(
                """query => {
                history.pushState(null, "", `?${query}`);
                dispatchEvent(new PopStateEvent("popstate"));
            }""",
                query,
            )
            expected = [list(each[:3]) for each in lesson.scene.at(query).readouts]
            page.wait_for_function(
                f"""wanted => JSON.stringify(wanted) == JSON.stringify(({CARD_TEXTS})(
                    [...document.querySelectorAll(".lv-screen .lv-readout")]))""",
                arg=expected,
            )
            shows(page, lesson.scene, query)
    assert len(page.workers) == 1 and not page.locator(".katex-error").count()
    hosts = {urlsplit(url).netloc for url in asked if not url.startswith(("blob:", "data:"))}
    assert hosts == {f"127.0.0.1:{site.port}"}


def test_the_main_slider_works_before_python_and_no_other_input_is_lost(site, page):
    release = held_python(page)
    page.goto(f"{site.url}/")
    shows(page, HUBER, "")
    for share, query in (1.02, "delta=50"), (-0.02, "delta=0.5"):
        hold(page, "delta")(share)
        shows(page, HUBER, query)
        page.mouse.up()
    slider(page, "spikes").press("End")
    page.get_by_label("Close-up").click()
    expect(page.locator("#loading")).to_have_text("Loading Python…")
    release()
    shows(page, HUBER, "delta=0.5&spikes=35")
    assert link(page) == {"delta": "0.5", "spikes": "35", "view": "close"}


def test_it_is_small(site):
    assert sum(each.stat().st_size for each in site.folder.rglob("*")) < 15e6


def test_a_deep_link_its_words_and_back(site, page):
    lesson = PAGES["/training"]
    visit(page, f"{site.url}/training?delta=5&epoch=0")
    expect(page.locator(".words")).to_contain_text("With δ = 5:")
    page.get_by_role("button", name="Play").click()
    expect(slider(page, "epoch")).not_to_have_value("0")
    page.get_by_role("link", name="even Huber overshoots").click()
    shows(page, lesson.scene, "rescale=1&lr=2.5")
    go(page, PAGES["/landscape"])
    page.get_by_label("Show it in 3-D").check()
    expect(page.locator("[data-figure=surface] canvas").first).to_be_visible(timeout=20_000)
    page.evaluate("history.go(-2)")
    shows(page, lesson.scene, "rescale=1&lr=2.5")
    found = Axe().run(page).response["violations"]
    assert not [each["id"] for each in found if each["impact"] in ("serious", "critical")]


def test_a_file_never_leaves_the_browser_outlasts_a_reload_and_is_exported(site, page, tmp_path):
    methods = set()
    page.context.on("request", lambda request: methods.add(request.method))
    visit(page, f"{site.url}/your-data/")
    upload(page, saved(workbook(One=[["a", "b"], [1, 2], [2, 4]])), "data.xlsx")
    expect(sentence(page)).to_contain_text("all 2 points", timeout=20_000)
    upload(page, EUROPEAN)
    page.reload()
    expect(sentence(page)).to_contain_text("all 3 points", timeout=30_000)
    expect(equations(page)).to_contain_text("Hubery = 19.5 + 1 * x")
    assert "Temp °C" in save(page, "Data and fits as CSV", tmp_path).read_text("utf-8")
    slides = save(page, "Save for slides", tmp_path)
    click(page, "Clear my data")
    assert methods == {"GET"} and not page.evaluate("""() => new Promise((resolve) => {
        indexedDB.open("lossviz").onsuccess = ({ target }) => {
            const count = target.result.transaction("uploads").objectStore("uploads").count();
            count.onsuccess = () => resolve(count.result);
        };
    })""")
    page.goto(slides.as_uri())
    expect(sentence(page)).to_contain_text("all 3 points")


@pytest.mark.parametrize("reloads_first", [False, True])
def test_the_file_before_a_question_outlasts_a_reload(site, page, reloads_first):
    visit(page, f"{site.url}/your-data/")
    upload(page, b"p,q\n1,2\n2,3\n", "first.csv")
    expect(sentence(page)).to_contain_text("all 2 points", timeout=20_000)
    upload(page, EUROPEAN)
    expect(sentence(page)).to_contain_text("all 3 points")
    upload(page, b"day,n\n03/04/2025,1\n", "days.csv")
    if reloads_first:
        page.reload()
    expect(page.locator(".lv-source")).to_contain_text("days.csv", timeout=30_000)
    click(page, "Clear my data")
    page.reload()
    expect(sentence(page)).to_contain_text("all 3 points", timeout=30_000)


def test_embedded_in_a_course_page(site, page, tmp_path):
    course = tmp_path / "course.html"
    address = f"{site.url}/index.html?present=1&embed=true&spikes=8"
    course.write_text(f'<iframe src="{address}" width=900 height=650></iframe>')
    page.goto(course.as_uri())
    slider(frame := page.frame_locator("iframe"), "delta").press("End")
    shows(frame, HUBER, "delta=50&spikes=8")


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_nothing_is_cut_off(site, new_page, screen):
    visit(page := new_page(**screen), f"{site.url}/")
    for lesson in PAGES.values():
        go(page, lesson)
        settle(page)
        panel = page.locator(".lv-screen")
        assert not panel.evaluate(CUT_OFF) + panel.evaluate(OVERLAPPING), lesson.title
        assert on_screen(page, ".lv-main" if screen else ".lv-screen")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), lesson.title
