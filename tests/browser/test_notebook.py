from playwright.sync_api import expect

from lossviz.lessons.huber.picture import HUBER
from tests.browser.actions import hold, picture
from tests.harness import jupyterlab

CELLS = [
    "import lossviz\npanel = lossviz.show('huber', delta=5)\npanel",
    "lossviz.show(lambda r: abs(r) ** 1.5)",
    "print('now', panel.settings['delta'], lossviz.__file__); panel.settings['spikes'] = 9",
]


def test_two_panels_in_jupyterlab(installed, browser, tmp_path):
    page = browser.new_page(viewport={"width": 1366, "height": 2000})
    with jupyterlab(page, tmp_path, CELLS, PYTHONPATH=str(installed), PYTHONDONTWRITEBYTECODE="1"):
        first, second = page.locator(".lv-screen").nth(0), page.locator(".lv-screen").nth(1)
        expect(first).to_contain_text(HUBER.at("delta=5&spikes=9").sentence, timeout=30_000)
        expect(second).to_contain_text("Your loss")
        other = picture(page)["fit"]
        hold(page, "delta")(1.02)
        expect(first).to_contain_text(HUBER.at("delta=100&spikes=9").sentence)
        page.mouse.up()
        page.keyboard.press("ArrowLeft")
        expect(first).to_contain_text(HUBER.at("delta=92&spikes=9").sentence)
        assert picture(page)["fit"] == other
        page.locator(".jp-CodeCell .cm-content").nth(2).press("Control+Enter")
        expect(page.locator(".jp-OutputArea").last).to_contain_text(f"now 92.0 {installed}")
    page.close()
