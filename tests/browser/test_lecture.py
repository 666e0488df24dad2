import pytest
from playwright.sync_api import expect

from lossviz.lessons import SCENES
from lossviz.lessons.lecture import BUILT_IN, read_lecture
from tests.browser.actions import click, link, save, shows
from tests.browser.test_screens import CUT_OFF, OVERLAPPING
from tests.harness import serving, slider, visit

STEPS = read_lecture(BUILT_IN)


def step(page):
    return page.locator(".lv-lecture.lv-presenting").last


def arrive(page, wanted):
    shows(step(page), SCENES[wanted.scene], wanted.link)
    step(page).locator(".lv-axes text").first.wait_for()


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768), (1920, 1080), (390, 844)], ids=str)
def test_page_down_alone_walks_a_legible_lecture(server, new_page, size):
    visit(page := new_page(viewport={"width": size[0], "height": size[1]}), server.url)
    click(page, "Present")
    for each in STEPS:
        arrive(page, each)
        answers = step(page).locator(
            ".lv-sentence, .lv-readout, .lv-marks .line:not(.guide, .axis, .given)"
        )
        if each.question:
            expect(step(page).locator("h2")).to_have_text(each.question)
            assert not answers.filter(visible=True).count()
            page.keyboard.press("PageDown")
        expect(step(page).locator("h2")).to_have_text(each.caption)
        expect(answers.first).to_be_visible()
        page.wait_for_timeout(100)
        screen = step(page).locator(".lv-screen")
        assert not screen.evaluate(CUT_OFF) + screen.evaluate(OVERLAPPING), each.link
        shown = (
            step(page)
            .locator("[data-control]")
            .evaluate_all("all => all.map(c => c.dataset.control)")
        )
        assert set(shown) == set(each.controls) if each.controls else 1 <= len(shown) <= 2
        page.keyboard.press("PageDown")
    arrive(page, STEPS[-1])


def test_the_clicker_works_whatever_has_the_focus_and_a_reload_keeps_the_step(server, page):
    page.goto(f"{server.url}/training?lr=1&slide=7")
    arrive(page, STEPS[6])
    slider(step(page), "delta").press("ArrowUp")
    expect(slider(step(page), "delta")).to_have_attribute("aria-valuetext", "5")
    for key in "ArrowRight", "PageDown":
        page.keyboard.press(key)
    arrive(page, STEPS[7])
    step(page).locator(".lv-main .lv-plot").press("PageUp")
    arrive(page, STEPS[6])
    expect(step(page).locator("h2")).to_have_text(STEPS[6].caption)
    page.reload()
    arrive(page, STEPS[6])
    page.keyboard.press("Escape")
    assert link(page) == {"lr": "1"}
    shows(page, SCENES["training"], "lr=1")


def test_a_presented_view_leads_into_the_lecture_and_back(server, page):
    visit(page, f"{server.url}/quantiles?present=1&tau=0.3")
    page.keyboard.press("PageDown")
    arrive(page, next(each for each in STEPS if each.scene == "quantiles"))
    step(page).get_by_role("button", name="Exit").click()
    assert link(page) == {"present": "1", "tau": "0.3"}


def test_one_key_hides_and_reveals_any_view(server, page):
    visit(page, f"{server.url}/best-guess")
    for count in 0, 5:
        page.keyboard.press("h")
        expect(page.locator(".lv-readout:visible")).to_have_count(count)
    page.get_by_label("Readings", exact=True).press("h")
    expect(page.locator(".lv-readout:visible")).to_have_count(5)


def test_a_teachers_own_text_stays_text(page, tmp_path):
    words = "<img src=/marker> **$x$** </script>"
    (file := tmp_path / "own.toml").write_text(f'[[step]]\nlink = "/?delta=5"\ncaption = "{words}"')
    with serving("--lecture", str(file)) as server:
        visit(page, f"{server.url}/training")
        click(page, "Present")
        expect(step(page).locator("h2")).to_have_text(words)
        shows(step(page), SCENES["huber"], "delta=5")


def test_slides_keep_every_slider_and_play(server, new_page, tmp_path):
    visit(page := new_page(), f"{server.url}/training?lr=0.25")
    (deck := new_page(offline=True)).goto(save(page, "Save for slides", tmp_path).as_uri())
    for key, query in (
        ("lr", "lr=3"),
        ("delta", "lr=0.25&delta=100"),
        ("spikes", "lr=0.25&spikes=35"),
    ):
        slider(deck, key).press("End")
        expect(slider(deck, "lr")).to_have_attribute(
            "aria-valuetext", "3" if key == "lr" else "0.25"
        )
        shows(deck, SCENES["training"], query)
    deck.get_by_role("button", name="Play").click()
    expect(deck.locator(".lv-sentence")).to_contain_text("At epoch 1")
    deck.get_by_role("button", name="Reset").click()
    shows(deck, SCENES["training"], "lr=0.25")


def test_slides_leave_the_clicker_to_their_deck(server, new_page, tmp_path):
    visit(page := new_page(), server.url)
    file = save(page, "Save for slides", tmp_path)
    (
        tmp_path / "deck.html"
    ).write_text(f"""<iframe src="{file.name}" width=1200 height=700></iframe>
        <script>heard = []; onkeydown = (event) => heard.push(event.key);
        onmessage = (event) => heard.push(JSON.parse(event.data).method)</script>""")
    (deck := new_page()).goto((tmp_path / "deck.html").as_uri())
    inside = deck.frame_locator("iframe")
    slider(inside, "delta").click()
    deck.wait_for_timeout(200)
    touched = slider(inside, "delta").input_value()
    deck.keyboard.press("PageDown")
    slider(inside, "delta").press("PageUp")
    deck.wait_for_function("heard.length == 2")
    assert deck.evaluate("heard") == ["PageDown", "prev"]
    assert slider(inside, "delta").input_value() == touched
