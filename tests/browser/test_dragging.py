import re
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from lossviz import web
from lossviz.lessons.huber.picture import HUBER
from lossviz.scene.guide import first_link
from tests.browser.actions import choose, click, hold, link, picture, record, save, sentence, shows
from tests.harness import ROOT, navigate, settle, slider, visit
from tests.lessons import PAGES


def epochs(page):
    found = (re.search(r"At epoch ([\d,]+)", each)[1] for each in page.evaluate("sentences"))
    return [int(each.replace(",", "")) for each in found]


def test_all_three_plots_move_under_the_finger_and_stay_put_on_release(server, page):
    visit(page, server.url)
    before = picture(page)
    record(page)
    hold(page, "delta")(9 / 99, 60)  # Long enough for words on a busy machine.
    shows(page, HUBER, "delta=5")
    held = picture(page)
    assert link(page) == {}
    assert all(held[name] != before[name] for name in ("fit", "penalty", "gradient"))
    assert len(set(page.evaluate("sentences"))) > 3

    page.evaluate("""() => {
        window.changes = [];
        const watch = (list) => changes.push(...list.map((each) => each.target.outerHTML));
        const all = { subtree: true, childList: true, attributes: true, characterData: true };
        const plots = document.querySelector(".lv-screen .lv-grid");
        new MutationObserver(watch).observe(plots, all);
        (function look() {
            for (let node = plots.querySelector(".lv-plot"); node; node = node.parentElement) {
                if (getComputedStyle(node).opacity < 1) changes.push("dimmed");
            }
            requestAnimationFrame(look);
        })();
    }""")
    page.mouse.up()
    assert link(page) == {"delta": "5"}
    expect(page.get_by_text("With δ = 5:")).to_be_attached()
    assert page.evaluate("changes") == [] and picture(page) == held
    visit(page, page.url)
    assert picture(page) == held


def test_the_picture_agrees_with_the_thumb_wherever_the_pointer_stops(server, page):
    visit(page, server.url)
    move = hold(page, "spikes")
    for share in 0.503, 0.611, 0.257, 1.2, 0.932, -0.1:
        move(share, 3)
        shows(page, HUBER, f"spikes={slider(page, 'spikes').get_attribute('aria-valuetext')}")


def test_keys_reach_the_link_and_back_and_forward_walk_through_it(server, page):
    visit(page, f"{server.url}/?delta=1.8")
    for presses, delta in (1, "2"), (2, "3"), (2, "4"):
        for _ in range(presses):
            slider(page, "delta").press("ArrowRight")
        shows(page, HUBER, f"delta={delta}")
        assert link(page) == {"delta": delta}
    choose(page, "Sine")
    page.go_back()
    shows(page, HUBER, "delta=4")
    expect(slider(page, "delta")).to_have_attribute("aria-valuetext", "4")
    expect(page.get_by_text("With δ = 4:")).to_be_attached()
    page.go_forward()
    shows(page, HUBER, "data=sine")
    navigate(page, PAGES["/training"])
    shows(page, PAGES["/training"].scene, "rescale=1")
    page.go_back()
    shows(page, HUBER, "data=sine")
    assert link(page) == {"data": "sine"}


def test_quick_changes_to_two_sliders_both_survive(server, page):
    visit(page, server.url)
    for key in "delta", "spikes", "delta", "spikes":
        slider(page, key).press("ArrowRight")
    assert link(page) == {"delta": "2", "spikes": "6"}
    shows(page, HUBER, "delta=2&spikes=6")


@pytest.mark.parametrize("address", ["/?delta=abc", "/?delta=nan", "/quantiles?tau=7"])
def test_bad_parameters_open_the_defaults(server, page, address):
    visit(page, server.url + address)
    shows(page, PAGES[address.split("?")[0]].scene, "")


def test_buttons_and_data_sets(server, page):
    visit(page, f"{server.url}/?delta=1.234&size=100")
    shows(page, HUBER, "delta=1.234&size=100")
    choose(page, "Sine")
    assert link(page) == {"data": "sine"}
    shows(page, HUBER, "data=sine")
    click(page, "New sample")
    click(page, "Suggest δ")
    assert link(page).keys() >= {"data", "seed"}
    shows(page, HUBER, page.url.split("?")[1])
    click(page, "Reset")
    assert link(page) == {"data": "sine"}


def test_the_last_loss_stays_on(server, page):
    visit(page, f"{server.url}/penalties?losses=tukey")
    choose(page, "Tukey")
    choose(page, "Barron")
    assert link(page) == {"losses": "tukey,barron"}
    hold(page, "alpha")(0)
    expect(page.locator(".lv-screen .lv-readouts")).to_contain_text("Welsch")


def test_playback(server, page):
    visit(page, f"{server.url}/training")
    click(page, "Rewind")
    click(page, "Step")
    assert link(page) == {"rescale": "1", "epoch": "1"}
    record(page)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("sentences.length > 20")
    click(page, "Pause")
    assert epochs(page) == sorted(epochs(page)) and int(link(page)["epoch"]) == epochs(page)[-1]
    page.get_by_role("button", name="Play").click()
    slider(page, "lr").press("ArrowRight")
    expect(sentence(page)).to_contain_text("learning rate 0.055")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


@pytest.mark.parametrize("address", ["/training?", "/classification?part=race&"])
def test_reset_back_and_a_step_each_stop_play(server, page, address):
    path, query = address.split("?")
    scene = PAGES[path].scene
    first_step = first_link(scene, scene.topic(scene.read(dict(parse_qsl(query)))))
    visit(page, f"{server.url}{address}lr=1")
    for interrupt, expected in (
        (lambda: click(page, "Reset"), query or scene.opening),
        (page.go_back, f"{query}lr=1"),
        (lambda: click(page, "Try this, step by step"), first_step),
    ):
        record(page)
        page.get_by_role("button", name="Play").click()
        page.wait_for_function("sentences.length > 5")
        interrupt()
        settle(page)
        assert sentence(page).text_content() == scene.at(expected).sentence
        expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_slides_saved_during_play_hold_the_step_on_screen(server, new_page, tmp_path):
    visit(page := new_page(), f"{server.url}/training?epoch=0")
    record(page)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("sentences.length > 20")
    first, file = epochs(page)[-1], save(page, "Save for slides", tmp_path)
    (deck := new_page()).goto(file.as_uri())
    expect(sentence(deck)).to_contain_text("At epoch")
    saved = int(re.search(r"At epoch ([\d,]+)", sentence(deck).text_content())[1].replace(",", ""))
    assert first <= saved <= epochs(page)[-1]


def test_the_tables_follow_a_held_slider_and_play(server, new_page):
    page = new_page(viewport={"width": 1100, "height": 1400})
    visit(page, server.url)
    page.get_by_text("Every δ, and the spikes' residuals").click()
    hold(page, "delta")(1)
    expect(page.locator(".lv-details").first).to_contain_text("with δ = 50")
    page.mouse.up()
    visit(page, f"{server.url}/training?epoch=0")
    page.get_by_text("The numbers behind the runs").click()
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".lv-details")).to_contain_text(re.compile(r"At epoch \d\d\d,"))


def test_a_choice_carries_over_what_still_applies(server, page):
    visit(page, f"{server.url}/quantiles?tau=0.2")
    choose(page, "The two costs")
    assert link(page) == {"by": "costs", "low": "1", "high": "4"}
    choose(page, "τ itself")
    assert link(page) == {"tau": "0.2"}


def test_two_panels_share_a_page(server, page):
    visit(page, server.url)
    sources = web.modules(ROOT / "lossviz/hosts/streamlit/mount.js")
    add_panel = """async (sources) => {
        const { base, loadPlotly } = await window.lossviz;
        const loader = new Blob([sources["web/inline.js"]], { type: "text/javascript" });
        const { importInline } = await import(URL.createObjectURL(loader));
        const { Panel } = await importInline(sources, "web/panel.js");
        const { Socket } = await importInline(sources, "hosts/streamlit/socket.js");
        const connect = (scene) => new Socket(`${base}frames/${scene}`);
        const box = Object.assign(document.createElement("div"), { id: "second" });
        document.querySelector(".st-key-panel").append(box);
        const { state } = new Panel(box, { scene: "huber", connect, loadPlotly });
        state.replace("address", "data=sine");
    }"""
    page.evaluate(add_panel, sources)
    second = page.locator("#second")
    second.get_by_label("Line", exact=True).click()
    shows(second, HUBER, "data=line")
    expect(sentence(page).first).to_have_text(HUBER.at().sentence)
    expect(page.get_by_label("Thermostat").first).to_be_checked()
    assert link(page) == {}
