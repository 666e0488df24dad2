import pytest
from playwright.sync_api import expect

from lossviz.scenes.controls import DELTAS
from lossviz.scenes.huber import HUBER
from tests.browser.actions import (
    choose,
    click,
    hold,
    link,
    picture,
    record,
    recorded,
    sentence,
    shows,
)
from tests.harness import visit
from tests.lessons import PAGES


def test_all_three_plots_move_under_the_finger_and_stay_put_on_release(server, page):
    visit(page, server.url)
    before = picture(page)
    record(page)
    hold(page, "delta")(DELTAS.index(5) / 99)
    shows(page, HUBER, "delta=5")
    held = picture(page)
    assert link(page) == {}
    assert all(held[name] != before[name] for name in ("fit", "penalty", "gradient"))
    assert len(set(recorded(page, "delta"))) > 3

    page.evaluate("""() => {
        window.changes = [];
        const watch = (list) => changes.push(...list.map((each) => each.target.outerHTML));
        const all = { subtree: true, childList: true, attributes: true, characterData: true };
        const panel = (window.panel = document.querySelector(".st-key-main .lv"));
        new MutationObserver(watch).observe(panel, all);
        (function look() {
            if (!panel.checkVisibility({ opacityProperty: true })) changes.push("hidden");
            for (let node = panel; node; node = node.parentElement) {
                if (getComputedStyle(node).opacity < 1) changes.push("dimmed");
            }
            requestAnimationFrame(look);
        })();
    }""")
    page.mouse.up()
    assert link(page) == {"delta": "5"}
    assert page.evaluate("changes") == [] and picture(page) == held
    visit(page, page.url)
    assert picture(page) == held


def test_the_picture_agrees_with_the_thumb_wherever_the_pointer_stops(server, page):
    visit(page, server.url)
    move, thumb = hold(page, "delta"), page.locator(".st-key-delta input")
    record(page)
    for share in 0.503, 0.611, 0.257, 1.2, 0.932, -0.1:
        move(share, 3)
        page.wait_for_timeout(250)
        assert recorded(page, "delta")[-1] == float(thumb.get_attribute("aria-valuetext"))
    assert len(recorded(page, "delta")) <= 6 * 3


def test_arrow_keys_and_every_change_reaches_the_link(server, page):
    visit(page, f"{server.url}/?delta=1.8")
    page.locator(".st-key-delta input").focus()
    for presses, delta in (1, "2"), (5, "3"), (4, "4"), (3, "5"):
        for _ in range(presses):
            page.keyboard.press("ArrowRight")
        shows(page, HUBER, f"delta={delta}")
        assert link(page) == {"delta": delta}


def test_quick_changes_to_two_sliders_both_survive(server, page):
    visit(page, server.url)
    for key in "delta", "spikes", "delta", "spikes":
        page.locator(f".st-key-{key} input").press("ArrowRight")
    assert link(page) == {"delta": "1.2", "spikes": "6"}
    shows(page, HUBER, "delta=1.2&spikes=6")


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
    click(page, "Refit on 300 fresh samples")
    expect(page.locator(".st-key-luck .lv-sentence")).to_contain_text("in 300 samples")


def test_the_last_loss_stays_on(server, page):
    visit(page, f"{server.url}/penalties?losses=tukey")
    choose(page, "Tukey")
    choose(page, "Barron")
    assert link(page) == {"losses": "tukey,barron"}
    hold(page, "alpha")(0)
    expect(page.locator(".lv-readouts")).to_contain_text("Welsch")


def test_playback(server, page):
    visit(page, f"{server.url}/training")
    click(page, "Rewind")
    click(page, "Step")
    assert link(page) == {"epoch": "1"}
    record(page)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("requests.length > 20")
    click(page, "Pause")
    epochs = recorded(page, "epoch")
    assert epochs == sorted(epochs) and float(link(page)["epoch"]) == epochs[-1]
    for scene in "Squared loss diverges", "Even Huber overshoots":
        page.get_by_role("button", name="Play").click()
        page.get_by_role("link", name=scene).click()
        expect(sentence(page)).to_contain_text(
            f"At epoch 4,000 with learning rate {link(page)['lr']}"
        )


def test_a_choice_carries_over_what_still_applies(server, page):
    visit(page, f"{server.url}/quantiles?tau=0.2")
    choose(page, "The two costs")
    assert link(page) == {"by": "costs", "low": "1", "high": "4"}
    choose(page, "τ itself")
    assert link(page) == {"tau": "0.2"}
    visit(page, f"{server.url}/your-data?losses=tukey&degree=5")
    choose(page, "Engel")
    assert link(page) == {"data": "engel", "losses": "tukey"}
