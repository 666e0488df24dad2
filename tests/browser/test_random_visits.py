"""Seeded sequences of a visitor's actions on every page, most with no pause between them.

LOSSVIZ_SEEDS sets how many sequences each page gets, and LOSSVIZ_FIRST_SEED where they start.
"""

import os
import random

import pytest
from playwright.sync_api import expect

from lossviz.scene.stream import Request, render
from tests.harness import BUSY, settle, visit
from tests.lessons import PAGES
from tests.test_random_actions import ANY_TEXT, FILES, TYPED

FIRST_SEED = int(os.environ.get("LOSSVIZ_FIRST_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("LOSSVIZ_SEEDS", "1")))
ROUNDS, BURST = 4, 5  # The page is checked after each burst of actions.

# Controls come and go as frames arrive, so one is found and placed in a single step.
PLACE = """([selector, share]) => {
    const all = [...document.querySelectorAll(selector)].filter(
        (node) => node.checkVisibility({ visibilityProperty: true }));
    const node = all[Math.floor(share * all.length)];
    node?.scrollIntoView({ block: "center" });
    const key = node?.closest("[data-control]")?.dataset.control;
    const name = key ?? node?.textContent.slice(0, 20);
    return node && { ...node.getBoundingClientRect().toJSON(), name };
}"""
SELECT = """([first, second]) => {
    const all = document.querySelectorAll(".lv-menu select");
    const menu = all[Math.floor(first * all.length)];
    if (!menu) return null;
    menu.selectedIndex = Math.floor(second * menu.length);
    menu.dispatchEvent(new Event("change"));
    return `${menu.ariaLabel}=${menu.value}`;
}"""
INPUTS = """() => Object.fromEntries(
    [...document.querySelectorAll(".lv-screen [data-control]")].flatMap((root) => {
        const range = root.querySelector("[type=range]");
        const chosen = root.querySelector("[type=radio]:checked, select");
        const box = root.querySelector(".lv-switch input");
        const text = range?.ariaValueText ?? chosen?.value ?? (box && String(+box.checked));
        return typeof text === "string" ? [[root.dataset.control, text]] : [];
    }))"""


class Visitor:
    def __init__(self, page, scene, seed):
        self.page, self.scene, self.random = page, scene, random.Random(f"{scene.name} {seed}")
        self.story, self.file = [], None

    def find(self, selector):
        return self.page.evaluate(PLACE, [selector, self.random.random()])

    def spot(self, box, margin=0.0):
        across, up = (self.random.uniform(-margin, 1 + margin) for _ in "xy")
        return box["x"] + across * box["width"], box["y"] + up * box["height"]

    def click(self, selector):
        if box := self.find(selector):
            self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            return box["name"]
        return None

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def choose(self):
        return self.click(".lv-pills label, .lv-switch, button.lv-readout, .lv-notice button")

    def select(self):
        return self.page.evaluate(SELECT, [self.random.random(), self.random.random()])

    def press(self):
        sides = ".lv-side > .lv-buttons:not(.lv-tools) > button, .lv-button-control button"
        return self.click(f"{sides}, .lv-bar button")

    def step(self):
        return self.click(".lv-guide button")

    def reset(self):
        self.page.get_by_role("button", name="Reset", exact=True).dispatch_event("click")

    def undo(self):
        self.page.locator("button:text-is('Undo')").first.dispatch_event("click")

    def slide(self):
        if box := self.find(".lv-screen [type=range]"):
            self.drag(self.spot(box), self.spot(box, 0.1))
            return box["name"]
        return None

    def move_a_point(self):
        if plot := self.find(".lv-screen .lv-plot[tabindex]"):
            self.page.mouse.click(*self.spot(plot))
            self.page.keyboard.press(self.random.choice(["]", "["]))
            key = self.random.choice(["Shift+ArrowUp", "ArrowLeft", "Delete", "Enter"])
            self.page.keyboard.press(key)
            if ring := self.find(".lv-ring"):
                self.drag((ring["x"] + 24, ring["y"] + 24), self.spot(plot, 0.05))

    def type(self):
        key = self.click(".lv-typed input")
        if key:
            self.page.keyboard.press("Control+a")
            self.page.keyboard.insert_text(self.random.choice(TYPED.get(key, ANY_TEXT)) or " ")
            self.page.keyboard.press("Enter")
        return key

    def back(self):
        if self.page.evaluate("navigation.canGoBack"):
            self.travel(self.page.go_back)

    def forward(self):
        self.travel(self.page.go_forward)

    def reload(self):
        self.travel(self.page.reload)

    def travel(self, go):
        if self.file:  # Leaving the page would cut short a file that is still on its way.
            self.check()
        go()
        self.page.wait_for_selector(".lv-control")

    def upload(self):
        self.file = self.random.choice(list(FILES))
        chosen = {"name": self.file, "mimeType": "", "buffer": FILES[self.file]}
        self.page.locator("input[type=file]").set_input_files(chosen)
        return self.file

    def act(self):
        actions = [self.choose, self.slide, self.move_a_point, self.press] * 3
        actions += [self.select, self.type, self.step, self.undo, self.back] * 2
        actions += [self.reset, self.forward, self.reload]
        if self.scene.name == "your-data":
            actions = [*actions, *[self.upload, self.select] * 3] if self.file else [self.upload]
        action = self.random.choice(actions)
        self.story.append((action.__name__, action()))

    def check(self):
        page = self.page
        for button in page.locator(".lv-play", has_text="Pause").element_handles():
            button.evaluate("button => button.textContent === 'Pause' && button.click()")
        if self.file:
            expect(page.locator(".lv-source")).to_contain_text(self.file)
        page.mouse.move(0, 0)
        settle(page)
        expect(page.locator(f"{BUSY}, .stException")).to_have_count(0)
        assert "no longer in memory" not in page.locator(".lv-screen").text_content()
        settings = page.evaluate(f"history.state['lossviz {self.scene.name}'].settings")
        if "upload" not in settings:  # A file is in the server's memory alone.
            self.compare(settings)

    def compare(self, settings):
        """The address, the controls and the picture must all show these settings."""
        (frame,) = render(self.scene, [Request(settings)])
        assert self.page.url.partition("?")[2] == frame["link"]
        for key, text in self.page.evaluate(INPUTS).items():
            assert text == frame["values"][key].get("label", frame["values"][key]["text"]), key
        if "error" not in frame:
            sentence = self.scene.finished(self.scene.read(settings)).sentence
            expect(self.page.locator(".lv-screen .lv-sentence")).to_have_text(sentence)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("path", PAGES)
def test_no_sequence_of_actions_breaks_a_page_or_loses_an_upload(server, page, path, seed):
    errors = []
    # Streamlit looks for its own server below a page's path first, and is told 404.
    probes = [f"{server.url}{path}/_stcore/{name}" for name in ("health", "host-config")]

    def hear(message):
        if message.type == "error" and message.location["url"] not in probes:
            errors.append(message.text)

    page.on("console", hear)
    visitor = Visitor(page, PAGES[path].scene, seed)
    visit(page, server.url + path)
    try:
        for _ in range(ROUNDS):
            for _ in range(BURST):
                visitor.act()
            visitor.check()
            assert not errors
    finally:
        print(*visitor.story, sep="\n")
