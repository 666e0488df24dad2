"""The panel in a real JupyterLab, from what the wheel installs."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from lossviz.lessons.huber.picture import HUBER
from tests.browser.actions import hold
from tests.harness import DRAWN, data_spot, slider
from tests.jupyter import Notebook, drawings, jupyterlab

FIRST = "import lossviz\npanel = lossviz.show('huber', delta=5)\npanel"
# A cell that goes on until the test lets it end.
WAIT = "import os, time\nprint('waiting')\nwhile not os.path.exists('{0}'): time.sleep(0.02)\n"
# It takes neither the focus nor the mouse, and does not wait for the cell.
RUN_SECOND = """() => {
    const { content, sessionContext } = jupyterapp.shell.currentWidget;
    content.widgets[1].constructor.execute(content.widgets[1], sessionContext);
}"""
LONG = 30_000


@pytest.fixture(scope="module")
def lab(installed, tmp_path_factory):
    environment = {"PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": "1"}
    with jupyterlab(tmp_path_factory.mktemp("lab"), **environment) as server:
        yield server


@pytest.fixture
def opened(lab, new_page):
    notebooks = []

    def open_notebook(*cells, height=2400):
        notebooks.append(Notebook(new_page(viewport={"width": 1366, "height": height}), lab, cells))
        return notebooks[-1], notebooks[-1].page

    yield open_notebook
    notebooks[0].shut_down()


def shows(cell, query):
    expect(cell.locator(".lv-screen .lv-sentence")).to_have_text(
        HUBER.at(query).sentence, timeout=LONG
    )
    expect(cell.locator(DRAWN).first).to_be_visible()
    expect(cell.locator(".lv-still")).to_be_hidden()


def keeps(cell, words):
    """The still is made in Python, so this also tells that Python has the settings."""
    expect(cell.locator(".lv-still")).to_contain_text(words, timeout=LONG)


def test_a_panel_and_python_follow_each_other(opened, installed):
    last = "print('now', panel.settings['delta'], lossviz.__file__); panel.settings['spikes'] = 9"
    notebook, page = opened(FIRST, "lossviz.show(lambda r: abs(r) ** 1.5)", last)
    notebook.run_all()
    shows(notebook.cell(0), "delta=5&spikes=9")
    other = notebook.cell(1).locator(".lv-screen")
    expect(other).to_contain_text("Your loss")
    hold(page, "delta")(1.02)
    shows(notebook.cell(0), "delta=50&spikes=9")
    page.mouse.up()
    page.keyboard.press("ArrowLeft")
    shows(notebook.cell(0), "delta=49.5&spikes=9")
    keeps(notebook.cell(0), "delta = 49.5")
    notebook.run(2)
    expect(notebook.cell(2)).to_contain_text(f"now 49.5 {installed}")
    notebook.cell(1).get_by_text("Scores, distrusted points").click()
    expect(notebook.cell(1).locator(".lv-table").first).to_contain_text("Your loss", timeout=LONG)


def test_a_panel_is_shown_twice_moved_and_reloaded(opened):
    notebook, page = opened(FIRST, "panel")
    notebook.run_all()

    def both_follow(key, delta):
        slider(page, "delta").press(key)
        for cell in notebook.cell(0), notebook.cell(1):
            shows(cell, f"delta={delta}")
            keeps(cell, f"delta = {delta},")

    both_follow("End", 50)
    notebook.select(0)
    notebook.command("notebook:move-cell-down")
    expect(notebook.cell(1)).to_contain_text("import lossviz")
    shows(notebook.cell(0), "delta=50")
    shows(notebook.cell(1), "delta=50")
    both_follow("ArrowLeft", 49.5)
    notebook.reload()
    shows(notebook.cell(0), "delta=49.5")
    shows(notebook.cell(1), "delta=49.5")
    both_follow("Home", 0.5)
    notebook.command("docmanager:save")
    assert notebook.path.read_text("utf-8").count("delta = 0.5,") == 4  # As HTML, and as text.


def test_each_panel_has_its_own_choices(opened):
    notebook, _ = opened(FIRST, "lossviz.show('huber', data='line')")
    notebook.run_all()
    first, second = notebook.cell(0), notebook.cell(1)
    shows(first, "delta=5")
    shows(second, "data=line")
    chosen = "[data-control=data] input:checked"
    expect(first.locator(chosen)).to_have_value("thermostat")
    expect(second.locator(chosen)).to_have_value("line")
    first.locator(chosen).press("ArrowLeft")  # From the first choice, round to the last.
    expect(first.locator(chosen)).to_have_value("line")
    keeps(first, "data = line")
    expect(second.locator(chosen)).to_have_value("line")
    shows(second, "data=line")


def test_a_reopened_or_exported_notebook_has_the_last_picture(opened, new_page):
    notebook, page = opened(FIRST)
    notebook.run_all()
    slider(page, "delta").press("End")
    keeps(notebook.cell(0), "delta = 50")
    page.evaluate(
        "async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }"
    )
    expect(page.locator(".lv-still")).to_be_visible()
    notebook.command("docmanager:save")
    page.reload()
    notebook.wait_until_ready()
    subprocess.run([sys.executable, "-m", "nbconvert", "--to=html", notebook.path], check=True)
    export = notebook.path.with_suffix(".html")
    exported = new_page(java_script_enabled=False, offline=True)
    exported.goto(export.as_uri())
    for each in page, exported:
        expect(each.locator(".lv-still")).to_contain_text(HUBER.at("delta=50").sentence)
        expect(each.locator(".lv-still img").first).to_be_visible()
        expect(each.locator(".lv-still img").first).to_have_js_property("naturalWidth", 720)
        assert not re.search(
            "model not found|Loading widget|lossviz panel", each.inner_text("body")
        )
    assert drawings(export.read_text("utf-8"))[0].find(".//*[@class='huber']") is not None


def test_panels_follow_the_theme_even_out_of_sight(opened):
    notebook, page = opened(FIRST, "print('\\n' * 90)", "panel", height=900)
    notebook.run_all()
    shows(notebook.cell(2), "delta=5")
    for theme, ink in ("Dark", "rgb(86, 180, 233)"), ("Light", "rgb(0, 99, 166)"):
        notebook.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
        for index in 0, 2:
            page.evaluate("i => jupyterapp.shell.currentWidget.content.scrollToItem(i)", index)
            cell = page.locator(f'.jp-CodeCell[data-windowed-list-index="{index}"]')
            expect(cell.locator(".lv-main .line.huber").first).to_have_css("stroke", ink)


def test_the_notebooks_shortcuts_work_from_within_a_panel(opened):
    notebook, page = opened(FIRST, "panel", "print(panel.settings['edits'].count('_'), 'parts')")
    notebook.run_all()
    shows(notebook.cell(1), "delta=5")
    slider(page, "delta").click()
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")
    notebook.select(2)
    plot = HUBER.at("delta=5").plots["fit"]
    dots = next(mark for mark in plot.marks if mark.kind == "dots")
    x, y = data_spot(notebook.cell(1), plot, dots.x[5], dots.y[5])
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 40, steps=4)
    page.mouse.up()
    page.keyboard.press("ArrowUp")  # It moves the point, and not to the cell above.
    keeps(notebook.cell(1), "edits = ")
    page.keyboard.press("Shift+Enter")
    expect(notebook.cell(1).locator(".jp-InputPrompt")).to_have_text("[4]:")
    notebook.run(2)
    expect(notebook.cell(2).locator(".jp-OutputArea")).to_have_text("2 parts")  # Of one edit.


def test_typing_in_a_panel_is_no_shortcut(opened):
    notebook, page = opened("import lossviz; lossviz.show('your-loss')")
    notebook.run_all()
    box = page.locator("[data-control=formula] input")
    box.click()
    page.keyboard.press("Control+a")
    page.keyboard.type("max(abs(r)-1,0)\n")
    keeps(notebook.cell(0), "formula = max(abs(r)-1,0)")
    expect(page.locator(".jp-Cell")).to_have_count(1)
    page.get_by_role("button", name="Present").press("Enter")
    expect(page.locator(".lv-presenting")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator(".lv-presenting")).to_have_count(0)


@pytest.mark.parametrize("lets_go_first", [True, False])
def test_a_drag_survives_a_cell_that_sets_something_else(opened, tmp_path, lets_go_first):
    signal = tmp_path / "go"
    notebook, page = opened(FIRST, WAIT.format(signal.as_posix()) + "panel.settings['spikes'] = 9")
    notebook.run(0)
    shows(notebook.cell(0), "delta=5")
    move = hold(page, "delta")
    move(1.02)
    shows(notebook.cell(0), "delta=50")  # So this frame is at hand while Python is busy.
    page.evaluate(RUN_SECOND)
    expect(notebook.cell(1).locator(".jp-OutputArea")).to_contain_text("waiting")
    if lets_go_first:
        page.mouse.up()
    signal.touch()
    shows(notebook.cell(0), "delta=50&spikes=9")
    page.mouse.up()
    keeps(notebook.cell(0), re.compile("delta = 50,.*spikes = 9|spikes = 9,.*delta = 50"))
    shows(notebook.cell(0), "delta=50&spikes=9")


def test_a_hosts_class_names_do_not_move_a_card(opened):
    notebook, page = opened(FIRST)
    notebook.run_all()
    shows(notebook.cell(0), "delta=5")
    card = page.locator(".lv-screen .lv-readout.absolute")
    before = card.bounding_box()
    page.add_style_tag(content=".absolute { position: absolute }")  # As marimo has it.
    assert card.bounding_box() == before
    expect(page.locator("[data-figure=fit] .line.absolute")).to_have_count(1)
