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
        # A widget's state reaches the kernel a moment after its picture, so the cell may run again.
        output, expected = page.locator(".jp-OutputArea").last, f"now 92.0 {installed}"
        for _ in range(10):
            page.locator(".jp-CodeCell .cm-content").nth(2).click()
            page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
            page.wait_for_timeout(500)
            if expected in output.inner_text():
                break
        expect(output).to_contain_text(expected)
    page.close()
