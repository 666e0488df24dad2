import pytest
from playwright.sync_api import expect

from lossviz.lectures.programme import programme
from lossviz.lessons import SCENES
from tests.browser.actions import click, hold, link, present, save, shows
from tests.browser.test_screens import CUT_OFF, OVERLAPPING
from tests.harness import serving, settle, slider, visit

LECTURES = programme()
STEPS = LECTURES["hour"].slides


def step(page):
    return page.locator(".lv-slide")


def arrive(page, wanted, link=None):
    expect(step(page).locator("h2")).to_have_text(wanted.question or wanted.caption)
    if wanted.scene:
        shows(step(page), SCENES[wanted.scene], link or wanted.link)
        step(page).locator(".lv-marks path").first.wait_for(state="attached")


@pytest.mark.parametrize("name", LECTURES)
@pytest.mark.parametrize("size", [(1024, 768), (1366, 768), (1920, 1080), (390, 844)], ids=str)
def test_page_down_alone_walks_a_legible_lecture(server, new_page, size, name):
    page = new_page(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")
    visit(page, server.url)
    present(page, LECTURES[name].title)
    answers = step(page).locator(".lv-readout, .lv-marks .line:not(.guide, .axis, .given)")
    for each in LECTURES[name].slides:
        arrive(page, each)
        if each.is_hidden:
            assert not answers.filter(visible=True).count()
        if each.question:
            expect(step(page).locator(".lv-caption")).to_be_hidden()
        if "ask" in each.stages:
            page.keyboard.press("PageDown")
            arrive(page, each, each.end)
        expect(step(page).get_by_text(each.caption, exact=True)).to_be_visible()
        if each.scene:
            expect(answers.first).to_be_visible()
            expect(step(page).locator(".lv-figure")).to_have_count(1)
        page.wait_for_timeout(100)
        assert not step(page).evaluate(CUT_OFF) + step(page).evaluate(OVERLAPPING), each.link
        shown = step(page).locator("[data-control]")
        keys = shown.evaluate_all("all => all.map(control => control.dataset.control)")
        assert set(keys) == set(each.controls)
        page.keyboard.press("PageDown")
    arrive(page, each, each.end)


@pytest.mark.parametrize("host", ["server", "site"])
def test_with_no_class_one_person_answers(request, page, host):
    url, slides = request.getfixturevalue(host).url, LECTURES["essentials"].slides
    visit(page, f"{url}/?lecture=essentials&slide=2")
    verdict = step(page).locator(".lv-verdict")
    for typed, said in (
        ("ten", "Type one number"),
        ("10,5", "You said 10.5×, but the answer is 100×"),
    ):
        page.get_by_label("Your prediction").fill(typed)
        page.keyboard.press("Enter")
        expect(verdict).to_contain_text(said)
    arrive(page, slides[1], slides[1].end)  # The slider has been played.
    page.keyboard.press("PageDown")
    click(page, "Only MSE's")
    expect(verdict).to_have_text("Right: “Only MSE's”.")
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(verdict).to_have_text("The answer is “About 260”.")
    for _ in range(3):
        page.keyboard.press("PageDown")
    for _ in range(3):
        page.get_by_label("Right end of your line").press("Shift+ArrowDown")
    click(page, "This is my line")
    expect(verdict).to_have_text("Your line is nearest to the fit of MAE.")
    click(page, "Start a class")
    expect(step(page).get_by_role("alert").last).to_contain_text("lossviz --share")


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
    page.reload()
    arrive(page, STEPS[6])
    expect(step(page).locator(".lv-caption")).to_be_visible()
    page.keyboard.press("Escape")
    assert link(page) == {"lr": "1"}
    shows(page, SCENES["training"], "lr=1")


def test_a_clickers_other_keys_and_coming_back(server, page):
    page.goto(f"{server.url}/?slide=4")
    arrive(page, STEPS[3])
    slider(step(page), "skew").click()
    settle(page)
    for key, index in ("ArrowDown", 4), ("Space", 5), ("ArrowUp", 4), ("F5", 4):
        page.keyboard.press(key)
        arrive(page, STEPS[index])
    for blank, back in ("b", "b"), (".", "PageDown"):
        page.keyboard.press(blank)
        expect(page.locator(".lv-blank")).to_be_visible()
        page.keyboard.press(back)
        expect(page.locator(".lv-blank")).to_have_count(0)
    for come_back in lambda: page.keyboard.press("F5"), lambda: present(page, button="Carry on"):
        page.keyboard.press("Escape")
        expect(step(page)).to_have_count(0)
        come_back()
        arrive(page, STEPS[4])


def test_the_address_holds_a_drag(server, new_page):
    (page := new_page()).goto(f"{server.url}/?slide=8")
    arrive(page, STEPS[7])
    hold(page, "spikes", within=step(page))(1)
    page.mouse.up()
    page.wait_for_url("**/*moved*")
    (other := new_page()).goto(page.url)
    arrive(other, STEPS[7], f"{STEPS[7].link}&spikes=35")


def test_a_presented_view_leads_into_the_lecture_and_back(server, page):
    visit(page, f"{server.url}/quantiles?present=1&tau=0.3")
    page.keyboard.press("PageDown")
    page.get_by_role("button", name="Start", exact=True).wait_for()
    page.keyboard.press("PageDown")
    arrive(page, next(each for each in LECTURES["essentials"].slides if each.scene == "quantiles"))
    step(page).get_by_role("button", name="Exit").click()
    assert link(page) == {"present": "1", "tau": "0.3"}


def test_saving_the_file_updates_the_lecture_and_a_mistake_leaves_it_running(page, tmp_path):
    first = '[[step]]\ndata = "mine.csv"\ncaption = "Mine"\nnotes = "Breathe."\n'
    (file := tmp_path / "own.toml").write_text(f"format = 2\n{first}")
    (data := tmp_path / "mine.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    with serving("--lecture", str(file)) as server:
        visit(page, f"{server.url}/training?lr=1")
        page.locator(".lv-save").evaluate("menu => menu.open = true")
        click(page, "Copy as a step")
        copied = page.locator(".lv-dialog pre").inner_text()
        page.goto(f"{server.url}/?slide=1")
        with page.expect_popup() as notes:
            step(page).get_by_role("button", name="Notes").click()
        expect(notes.value.get_by_text("Breathe.")).to_be_visible()
        assert "Breathe" not in page.content()
        data.write_text("x,y\n1,2\n2,3\n3,5\n4,4\n")
        expect(step(page)).to_contain_text("all 4 points")
        file.write_text(f"format = 2\n{copied}\n{first}")
        expect(step(page)).to_contain_text("2 / 2")
        file.write_text("format = 2\n[[step]]\ncaption = oops")
        expect(step(page).get_by_role("alert").last).to_contain_text("own.toml, step 1: on line 3")
        notes.value.keyboard.press("PageUp")
        shows(step(page), SCENES["training"], "lr=1")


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
        present(page)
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
