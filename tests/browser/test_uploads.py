from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.actions import choose, click, hold, link, notice, picture, save, sentence
from tests.harness import navigate, settle, slider, spot, visit
from tests.lessons import PAGES
from tests.test_server import answers, socket, wish
from tests.test_tables import saved, workbook

EUROPEAN = "Zeit;Temp °C\n1;20,5\n2;21,5\n3;22,5\n".encode("cp1252")


def upload(page, content, name="data.csv"):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "", "buffer": content}
    )
    page.wait_for_timeout(300)
    settle(page)


def equations(page):
    scores = page.locator(".lv-details", has_text="Scores, distrusted")
    scores.scroll_into_view_if_needed()
    return scores.locator(".lv-table").last


def menu(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
    settle(page)


def token(page):
    return page.evaluate("history.state['lossviz your-data'].settings.upload")


@pytest.fixture
def page(server, page):
    visit(page, f"{server.url}/your-data")
    return page


def test_an_upload_survives_sliders_bad_files_and_other_pages(page):
    upload(page, EUROPEAN)
    expect(equations(page)).to_contain_text("Hubery = 19.5 + 1 * x")
    before = picture(page)
    page.locator("h1").scroll_into_view_if_needed()
    hold(page, "tau")(0.1)
    settle(page)
    assert picture(page) != before
    page.mouse.up()
    for content, cause in (b"%PDF-1.7", "is a PDF"), (b"\n", "is empty"):
        upload(page, content)
        expect(notice(page)).to_contain_text(cause)
        expect(equations(page)).to_contain_text("Hubery = 19.5 + 1 * x")
    for path in "/training", "/your-data":
        navigate(page, PAGES[path])
    page.reload()
    expect(slider(page, "tau")).to_have_attribute("aria-valuetext", "0.11")
    page.get_by_role("link", name="Expectile").click()
    expect(sentence(page)).to_contain_text("all 235 points")
    choose(page, "Yours")
    expect(sentence(page)).to_contain_text("all 3 points")


def test_an_upload_is_one_visitors_alone(server, page, new_page):
    upload(page, b"secret,y\n1,5\n2,5\n3,5\n")
    expect(equations(page)).to_contain_text("Hubery = 5")
    page.locator("h1").scroll_into_view_if_needed()
    page.mouse.dblclick(*spot(page, "fit", 0.3, 0.9))
    expect(sentence(page)).to_contain_text("all 4 points")
    stolen = token(page)
    assert link(page) == {}
    other = new_page()
    for address in page.url, f"{page.url}?data=own&upload={stolen}":
        visit(other, address)
        expect(sentence(other)).to_contain_text("all 60 points")
        assert "secret" not in other.content()


def test_clearing_frees_the_upload(server, page):
    upload(page, EUROPEAN, "Zeiten.csv")
    expect(page.locator(".lv-source")).to_contain_text("Zeiten.csv")
    held = token(page)
    click(page, "Clear my data")
    expect(sentence(page)).to_contain_text("all 60 points")
    with socket(server, "your-data") as connection:
        connection.send(wish(settings={"upload": held}))
        assert "no longer in memory" in next(answers(connection))[2]["error"]["text"]


def test_a_file_past_the_limit_is_refused_in_words(page):
    upload(page, bytes(26 * 2**20), "big.csv")
    expect(notice(page)).to_have_text("big.csv: The file is larger than the limit of 20 MB.")
    click(page, "Paste cells")
    page.locator("textarea").evaluate("box => { box.hidden = true; box.value = '1'.repeat(27e6) }")
    click(page, "Use these cells")
    expect(notice(page)).to_contain_text("Pasted cells: The file is larger than the limit")


def test_pasted_cells_with_ambiguous_dates_and_a_bad_row(page):
    click(page, "Paste cells")
    page.locator("textarea").fill("day\tn\n03/04/2025\t1\n04/04/2025\tn/a\n05/04/2025\t3")
    click(page, "Use these cells")
    expect(page.locator("textarea")).to_be_hidden()
    expect(page.locator("[data-figure=fit]")).to_be_hidden()
    click(page, "3 April 2025")
    expect(notice(page)).to_have_text("Skipped row 3: no number in “n”.")
    expect(page.locator("[data-figure=fit] .lv-axes")).to_contain_text("2025-04-04")


def test_sheets_and_columns(page):
    first, second = [["a", "b"], [1, 2], [2, 4]], [["p", "q", "r"], [5, 1, 7], [7, 2, 10]]
    upload(page, saved(workbook(One=first, Two=second)), "data.xlsx")
    expect(equations(page)).to_contain_text("y = 2 * x")
    menu(page, "Sheet", "Two")
    menu(page, "y", "r")
    expect(equations(page)).to_contain_text("y = -0.5 + 1.5 * x")
    menu(page, "x", "(row number)")
    expect(equations(page)).to_contain_text("y = 4 + 3 * x")


def test_a_column_name_stays_text_on_the_page_and_in_pictures(page, tmp_path):
    name = "<img src=/marker><b>![a](/marker) **$x$**</b>"
    rows = "".join(f"{x},{x % 3 + 99 * (x == 7)}\n" for x in range(20))
    upload(page, f"x,{name}\n{rows}".encode())
    expect(page.locator("[data-figure=fit] .lv-y-title")).to_have_text(name)
    equations(page)
    expect(page.locator(".lv-table", has_text="distrusts").locator("th, td")).to_contain_text(
        [name, "9", "7", "100"]
    )
    expect(page.locator('[data-control="y"] option').last).to_have_text(name)
    expect(page.locator("img[src*=marker]")).to_have_count(0)
    for label in "Plot as SVG", "Plot as PNG", "Data and fits as CSV", "Python script":
        save(page, label, tmp_path)
    slides = save(page, "Save for slides", tmp_path).read_text("utf-8")
    assert "<img src=/marker" not in slides and token(page) not in slides
    assert name in ElementTree.parse(tmp_path / "lossviz-fit.svg").getroot().itertext()
    assert (tmp_path / "lossviz-fit.png").read_bytes().startswith(b"\x89PNG")
    assert name in (tmp_path / "lossviz.csv").read_text("utf-8")
    assert name in (tmp_path / "lossviz_fit.py").read_text("utf-8")


def test_the_preview_shows_what_was_understood_and_she_can_overrule_it(page):
    upload(page, b"x,y\n1,2\n2,4\n3,6\n\np,q\n10,1\n20,2\n")
    click(page, "the start of another table")
    expect(notice(page)).to_contain_text("in another table")
    preview = page.locator(".lv-details", has_text="How your file was read")
    preview.scroll_into_view_if_needed()
    expect(preview.locator("tr.skipped")).to_have_count(3)
    preview.get_by_label("Header row").fill("6")
    page.keyboard.press("Enter")
    expect(preview.locator("tr.header")).to_contain_text("6headerpq")
    expect(equations(page)).to_contain_text("y = 0.1 * x")


def test_an_ambiguous_file_can_be_withdrawn(page):
    upload(page, EUROPEAN, "Zeiten.csv")
    upload(page, b"day,n\n03/04/2025,1\n", "days.csv")
    expect(page.locator(".lv-source")).to_contain_text("days.csv")
    click(page, "Clear my data")
    expect(page.locator(".lv-source")).to_contain_text("Zeiten.csv")
    expect(page.locator('[data-control="y"] select')).to_have_value("Temp °C")


def test_a_link_with_her_data_opens_for_another_visitor(page, new_page):
    upload(page, EUROPEAN)
    click(page, "Link with my data")
    expect(notice(page)).to_contain_text("Whoever has the link has the data")
    visit(other := new_page(), page.url)
    expect(equations(other)).to_contain_text("Hubery = 19.5 + 1 * x")


def test_the_sweeps_finish_and_so_does_a_rough_fit(page):
    upload(page, "\n".join(f"{i},{i % 97 + i / 50}" for i in range(25_000)).encode())
    page.get_by_text("More choices").click()
    choose(page, "Tukey")
    hold(page, "c")(0.9)
    expect(sentence(page)).to_contain_text("fitted to all 25,000 points")
    page.mouse.up()
    sweeps = page.locator(".lv-details", has_text="Which δ")
    sweeps.scroll_into_view_if_needed()
    expect(sweeps.get_by_role("progressbar")).to_be_visible()
    expect(sweeps).to_contain_text("the cheapest fit", timeout=60_000)
    expect(sweeps.get_by_role("progressbar")).to_be_hidden()
