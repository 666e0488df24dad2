"""A teacher and her class's phones."""

import csv
import re
from collections import Counter
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lossviz.lessons import SCENES
from tests.browser.actions import PHONE, hold, present, shows, touch
from tests.browser.test_faults import nginx
from tests.browser.test_screens import CUT_OFF, OVERLAPPING
from tests.harness import QUIET, ROOT, arrive, find_browser, free_port, serving, spot, stop
from tests.network import relayed
from tests.test_class import CHOICE, LINE, NUMBER, SLIDES, nearest_fits

SHARE = "--share", "--host", "127.0.0.1"


class Teacher:
    def __init__(self, page, url):
        self.page, self.screen = page, page.locator(".lv-slide")
        page.emulate_media(reduced_motion="reduce")
        arrive(page, url)
        present(page, button="Start a class")
        large = page.locator(".lv-invitation")
        expect(large.get_by_role("img")).to_be_visible()
        self.code = large.locator("b").inner_text()
        self.address = f"http://{large.locator('.lv-address').inner_text()}"
        self.click()

    def click(self, times=1, key="PageDown"):
        for _ in range(times):
            self.page.keyboard.press(key)

    def sees(self, text):
        expect(self.screen).to_contain_text(text, timeout=20_000)

    def bars(self):
        rows = [each.split("\n") for each in self.screen.locator(".lv-option").all_inner_texts()]
        return {label: votes for label, *votes in rows}

    def is_legible(self):
        self.page.wait_for_timeout(200)
        assert not self.screen.evaluate(CUT_OFF) + self.screen.evaluate(OVERLAPPING)


class Phone:
    def __init__(self, page, address, code):
        self.page = page
        page.goto(address)
        page.get_by_label("The code on the screen").fill(code)
        page.get_by_role("button", name="Join").tap()

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text, timeout=20_000)

    def tap(self, name):
        self.page.get_by_role("button", name=name, exact=True).tap()

    def says(self, slide, answer):
        self.sees(slide.question)
        if slide.poll.kind == "number":
            self.page.get_by_label("Your prediction").fill(answer)
        self.tap(answer if slide.poll.kind == "choice" else "Predict")
        self.sees(f"✓ Received: {answer}.")

    def places(self, heights):
        self.page.get_by_label("Left end").wait_for()
        for across, height in zip((0.15, 0.85), heights, strict=True):
            touch(
                self.page, *(spot(self.page, "fit", across, up) for up in (0.5, height)), wait=False
            )


def test_a_whole_lecture_with_three_phones(new_page, tmp_path):
    with serving(*SHARE) as server, relayed(server.port) as wifi:
        teacher = Teacher(new_page(), server.url)
        assert teacher.address == f"{server.url}/join"
        ada = Phone(new_page(**PHONE), teacher.address, teacher.code)
        bob = Phone(new_page(**PHONE), f"{wifi.url}/join", teacher.code)
        teacher.sees("2 joined")

        teacher.click()
        ada.says(SLIDES[NUMBER], "10")
        ada.says(SLIDES[NUMBER], "100")
        ada.page.reload()
        ada.sees("✓ Received: 100.")
        bob.sees(SLIDES[NUMBER].question)
        wifi.is_cut = True  # As a phone that sleeps: nothing is closed, and nothing passes.
        bob.page.get_by_label("Your prediction").fill("20")
        bob.tap("Predict")
        bob.sees("The connection is lost")
        wifi.is_cut = False
        bob.sees("✓ Received: 20.")
        late = Phone(new_page(**PHONE), teacher.address, teacher.code)
        late.says(SLIDES[NUMBER], "50")
        teacher.page.reload()
        teacher.sees("3 answered")
        expect(teacher.screen.locator('[data-figure="answers"]')).to_have_count(0)
        teacher.click()
        teacher.sees("3 answers, with a median of 50×.")
        expect(ada.page.get_by_label("Your prediction")).to_be_hidden()
        teacher.click()
        teacher.sees("33% right")
        teacher.is_legible()
        ada.sees("Right: 100×.")
        bob.sees("You said 20×, but the answer is 100×.")

        phones = ada, bob, late
        for answers in ("Both", "Both", "Only MSE's"), ("Only MSE's", "Only MAE's", "Only MSE's"):
            teacher.click(key="PageDown" if answers[0] == "Both" else "PageUp")
            for phone, answer in zip(phones, answers, strict=True):
                phone.says(SLIDES[CHOICE], answer)
            teacher.click()
            late.sees("Closed")
        teacher.click()
        teacher.sees("Round 2: 3 answers. 67% right.")
        assert teacher.bars() == {
            "✓ Only MSE's": ["1 before", "2 now"],
            "Only MAE's": ["0 before", "1 now"],
            "Both": ["2 before", "0 now"],
        }

        teacher.click(3, "PageUp")  # A look back at the step before does not ask this again.
        teacher.sees("33% right")
        teacher.click()
        teacher.sees("Round 2: 3 answers.")
        teacher.click()

        for index, slide in list(enumerate(SLIDES))[CHOICE + 1 :]:
            teacher.click()
            if index == LINE:
                nearest = lines_are_placed(teacher, phones)
            elif slide.poll:
                ada.says(slide, slide.poll.describe().get("options", ["1"])[0])
                teacher.click(2)
                teacher.sees("1 answer")
            for each in teacher, *phones:
                each.sees(slide.caption)
            teacher.is_legible()

        teacher.page.locator(".lv-corner").click()
        with teacher.page.expect_download() as download:
            teacher.page.get_by_role("button", name="Save the answers").click()
        rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
        assert len(rows) == 3 + 6 + 3 + 6
        assert [row["answer"] for row in rows[:3]] == ["100.0", "20.0", "50.0"]
        assert [row["nearest fit"] for row in rows if row["slope"]] == nearest
        teacher.page.on("dialog", lambda dialog: dialog.accept())
        teacher.page.get_by_role("button", name="End the class").click()
        ada.sees("The class has ended")
        expect(teacher.page.locator(".lv-corner")).to_be_hidden()


def lines_are_placed(teacher, phones):
    lines = (0.5, 0.22), (0.51, 0.21), (0.46, 0.38)
    for phone, heights in zip(phones, lines, strict=True):
        phone.sees(SLIDES[LINE].question)
        if phone is not phones[0]:
            phone.places(heights)
        phone.tap("This is my line")
        phone.sees("✓ Received: your line")
    phones[0].places(lines[0])  # Once she has answered, moving it is enough.
    phones[0].sees("✓ Received: your line")
    teacher.click()
    expect(teacher.screen.locator(".lv-bundle line")).to_have_count(3)
    expect(teacher.screen.locator(".line.squared").first).to_be_hidden()
    teacher.click()
    nearest = [label for label, *_ in nearest_fits(lines)]
    teacher.sees("67% are nearest to the fit of MAE")
    assert teacher.bars() == {
        f"Nearest to {label}": [str(Counter(nearest)[label])] for label in ("MSE", "MAE", "Huber")
    }
    for phone, label in zip(phones, nearest, strict=True):
        phone.sees(f"nearest to the fit of {label}")
    hold(teacher.page, "delta", within=teacher.screen)(1)
    teacher.page.mouse.up()
    play = phones[0].page.get_by_role("link", name="Play with this view")
    expect(play).to_have_attribute("href", "./?data=trend&delta=9.6")
    with phones[0].page.expect_popup() as opened:
        play.tap()
    shows(opened.value, SCENES["huber"], "data=trend&delta=9.6")
    opened.value.close()
    return nearest


def test_after_a_restart_both_sides_say_so(new_page):
    port = free_port()
    with serving(*SHARE, port=port) as server:
        teacher = Teacher(new_page(), server.url)
        phone = Phone(new_page(**PHONE), teacher.address, teacher.code)
        teacher.sees("1 joined")
        stop(server)
        phone.sees("The connection is lost")
    with serving(*SHARE, port=port):
        for each in teacher, phone:
            each.sees("The server was restarted")
        expect(teacher.page.get_by_role("button", name="Start a class")).to_be_visible()


def test_starting_a_class_gives_a_new_one_though_the_last_was_never_ended(browser):
    port, codes = free_port(), set()
    with browser.new_context() as hers:
        for _ in range(2):
            with serving(*SHARE, port=port) as server:
                (page := hers.new_page()).on("dialog", lambda dialog: dialog.accept())
                codes.add(Teacher(page, server.url).code)
                page.close()
    assert len(codes) == 2


def test_a_tab_that_looks_ahead_does_not_move_the_class_and_a_new_one_can_carry_on(browser, page):
    with serving(*SHARE) as server, browser.new_context() as hers:
        teacher = Teacher(hers.new_page(), server.url)
        page.goto(f"{teacher.address}?code={teacher.code}")
        teacher.click()
        expect(page.get_by_text("Step 2 of")).to_be_visible()
        arrive(tab := hers.new_page(), f"{server.url}/?lecture=essentials&slide=6")
        expect(tab.get_by_role("button", name="This is my line")).to_be_visible()
        expect(page.get_by_text("Step 2 of")).to_be_visible()
        arrive(tab := hers.new_page(), server.url)
        present(tab, "The whole course")
        expect(tab.get_by_role("button", name="Start a class")).to_be_visible()
        expect(page.get_by_text("Step 2 of 12")).to_be_visible()
        teacher.page.close()
        arrive(tab := hers.new_page(), server.url)
        present(tab, "Carry on from step 2, with your class", "Carry on")
        expect(tab.locator(".lv-corner")).to_contain_text("1 joined")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_both_screens_pass_axe(new_page, theme):
    with serving(*SHARE) as server:
        teacher = Teacher(new_page(color_scheme=theme), server.url)
        phone = Phone(new_page(color_scheme=theme, **PHONE), teacher.address, teacher.code)
        teacher.click(4)
        phone.says(SLIDES[CHOICE], "Both")
        teacher.click(2)
        phone.sees("but the answer is")
        for page, part in (teacher.page, ".lv-slide"), (phone.page, "main"):
            found = Axe().run(page, context=part).response["violations"]
            assert not [each for each in found if each["impact"] in ("serious", "critical")]


def test_over_plain_http_under_a_prefix_behind_the_documented_nginx(browser, tmp_path):
    site = re.search("```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)[1]
    flags = [*QUIET, "--no-proxy-server", "--host-resolver-rules=MAP * 127.0.0.1"]
    with ExitStack() as stack:
        for documented in 8501, 8502:
            server = serving("--prefix", "stats", STREAMLIT_SERVER_ALLOWED_HOSTS="example.edu")
            site = site.replace(f":{documented}", f":{stack.enter_context(server).port}")
        url = f"http://example.edu:{stack.enter_context(nginx(tmp_path, site, free_port())).port}"
        local = browser.browser_type.launch(executable_path=find_browser(), args=flags)
        stack.callback(local.close)
        teacher = Teacher(local.new_page(), f"{url}/stats/")
        assert teacher.address == f"{url}/stats/join"
        assert not teacher.page.evaluate("isSecureContext")
        teacher.click()
        for number in range(10):  # Their cookies would send about half to the other server.
            phone = Phone(local.new_page(**PHONE), teacher.address, teacher.code)
            phone.says(SLIDES[NUMBER], str(number))
            phone.page.close()
        teacher.sees("10 answered")
