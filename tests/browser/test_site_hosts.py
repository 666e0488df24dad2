"""The static site on awkward hosts, across a rebuild, and inside a course's page."""

import re

import pytest
from playwright.sync_api import expect

from lossviz.lessons.huber.picture import HUBER
from tests.browser.actions import link, present, shows
from tests.browser.test_site import go, held_python
from tests.harness import DRAWN, settle, slider, visit
from tests.lessons import PAGES
from tests.static_host import static_host

QUANTILES = PAGES["/quantiles"].scene
REDIRECTS = {
    "index.html to the folder": lambda path: path.removesuffix("index.html"),
    "no last slash": lambda path: path.removesuffix("index.html").rstrip("/"),
    "always a last slash": lambda path: path if "." in path else f"{path.rstrip('/')}/",
}
IS_KEPT = """async () => (await navigator.serviceWorker.getRegistrations())
    .some(({ active }) => active?.state === "activated")"""


def until_kept(page):
    while not page.evaluate(IS_KEPT):
        page.wait_for_timeout(100)


@pytest.fixture
def host(site):
    with static_host(site.folder) as served:
        yield served


@pytest.fixture(scope="module")
def rebuilt(site, build_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rebuilt")
    (folder / "talk.toml").write_text('[[step]]\nlink = "/noise?share=3"\ncaption = "</script>!"')
    build_site(folder / "site", "--lecture", folder / "talk.toml")
    return folder / "site"


def says(page, words):
    expect(page.locator("#trouble")).to_contain_text(words)
    expect(page.locator("#trouble")).to_be_in_viewport(ratio=1)


def presents_the_new_lecture(page):
    present(page)
    expect(page.locator(".lv-step h2")).to_have_text("</script>!")
    expect(page.locator(".lv-lecture")).to_contain_text("these 300 residuals")


@pytest.mark.parametrize("habit", REDIRECTS)
def test_a_host_that_redirects_and_then_fails(host, page, habit):
    host.redirect = REDIRECTS[habit]
    visit(page, f"{host.url}/index.html?spikes=8")
    shows(page, HUBER, "spikes=8")
    until_kept(page)
    for ending in "", "/", "/index.html":
        page.goto(f"{host.url}/quantiles{ending}?tau=0.3")
        shows(page, QUANTILES, "tau=0.3")
    host.is_failing = lambda path: True
    visit(page, f"{host.url}/quantiles/?tau=0.3&degree=2")
    shows(page, QUANTILES, "tau=0.3&degree=2")
    expect(page.locator("#trouble")).to_be_hidden()


def test_a_second_visit_works_offline_licences_too(site, page):
    with static_host(site.folder) as host:
        visit(page, f"{host.url}/")
        until_kept(page)
    visit(page, f"{host.url}/quantiles?tau=0.3&degree=2")
    shows(page, QUANTILES, "tau=0.3&degree=2")
    page.get_by_role("link", name="Licences").click()
    expect(page.locator("body")).to_contain_text("Mozilla Public License")


@pytest.mark.parametrize("file", ["site.js", "lessons.bin", "pyodide.wasm.bin", "library.bin"])
def test_a_file_that_fails_on_a_first_visit_is_named_and_a_reload_mends_it(host, page, file):
    host.is_failing = lambda path: path.endswith(file)
    page.goto(f"{host.url}/?present=1&spikes=8")
    expect(page.locator("#trouble")).to_contain_text("answered 503", timeout=30_000)
    host.is_failing = lambda path: False
    page.get_by_role("button", name="Reload").click()
    shows(page, HUBER, "spikes=8")


def test_input_outlasts_a_python_that_cannot_start(host, page):
    host.is_failing = lambda path: path.endswith("worker.js")
    page.goto(f"{host.url}/")
    says(page, "could not be loaded")
    page.get_by_label("Close-up").click()
    host.is_failing = lambda path: False
    page.reload()
    page.wait_for_selector(DRAWN, state="attached")
    assert link(page) == {"view": "close"}


@pytest.mark.parametrize("ending", [".js", ".css"])
def test_a_wrong_media_type_is_named(host, page, ending):
    host.types = {ending: "text/plain"}
    page.goto(f"{host.url}/")
    says(page, f"serves {ending} files as text/plain")


def test_opened_from_disk_it_says_how_to_serve_it(site, page):
    page.goto((site.folder / "index.html").as_uri())
    says(page, "python -m http.server")


@pytest.mark.parametrize("service_workers", ["block", "allow"])
def test_a_rebuild_reaches_a_visitor_whose_cache_holds_the_old_site(
    host, rebuilt, new_page, service_workers
):
    host.headers = {"Cache-Control": "max-age=86400"}
    page = new_page(service_workers=service_workers)
    visit(page, f"{host.url}/")
    if service_workers == "allow":
        until_kept(page)
    page.goto("about:blank")
    host.folder = rebuilt
    version = (rebuilt / "version.txt").read_text()
    page.goto(f"{host.url}/", wait_until="commit")
    expect(page.locator("html")).to_have_attribute("data-version", version)
    presents_the_new_lecture(page)
    expect(page.locator("#trouble")).to_be_hidden()
    if service_workers == "allow":
        while not re.fullmatch(rf"\S+ \S+ {version}", page.evaluate("caches.keys().then(String)")):
            page.wait_for_timeout(100)


@pytest.mark.parametrize("event", ["a click", "coming back to it", "a file that has gone"])
def test_a_tab_left_open_over_a_rebuild_asks_for_a_reload(host, rebuilt, new_page, event):
    page = new_page(service_workers="block")
    page.clock.install()
    release = held_python(page)
    page.goto(f"{host.url}/")
    expect(page.locator(".formulas .katex").first).to_be_visible()
    host.folder = rebuilt
    if event == "a click":
        page.clock.fast_forward("01:00")
        go(page, PAGES["/noise"])
    elif event == "coming back to it":
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    else:
        release()
    says(page, "This site has been updated.")
    with page.expect_navigation():
        page.get_by_role("button", name="Reload").click()
    presents_the_new_lecture(page)


@pytest.mark.parametrize("query", ["present=1&embed=true&spikes=8", "slide=8&embed=true"])
@pytest.mark.parametrize("is_elsewhere", [False, True], ids=["same site", "another site"])
def test_a_frame_leaves_its_pages_keyboard_and_history_alone(host, page, query, is_elsewhere):
    host.course_page = f"""<input aria-label=Notes><p style="height: 100vh"></p>
        <iframe src="{host.url}/?{query}" width=900 height=650></iframe>"""
    release = held_python(page)
    origin = host.origin.replace("127.0.0.1", "localhost") if is_elsewhere else host.origin
    page.goto(f"{origin}/course.html", wait_until="commit")
    page.get_by_label("Notes").click()
    entries = page.evaluate("history.length")
    frame = page.frame_locator("iframe")
    page.keyboard.type("before ")
    expect(frame.locator(":modal")).to_be_attached()
    page.keyboard.type("during ")
    release()
    expect(frame.locator("#loading")).to_be_empty(timeout=30_000)
    settle(page.frames[1])
    page.keyboard.type("after")
    expect(page.get_by_label("Notes")).to_have_value("before during after")
    assert page.evaluate("scrollY") == 0
    page.locator("iframe").scroll_into_view_if_needed()  # Out of sight, a browser may not draw it.
    slider(frame.locator(":modal"), "spikes").press("End")
    expect(frame.locator(":modal .lv-sentence")).to_have_text(HUBER.at("spikes=35").sentence)
    settle(page.frames[1])
    assert page.evaluate("history.length") == entries


def test_a_sandbox_with_an_origin_works(host, page):
    sandbox = "allow-scripts allow-same-origin"
    host.course_page = f'<iframe sandbox="{sandbox}" src="{host.url}/?spikes=8"></iframe>'
    page.goto(f"{host.origin}/course.html")
    shows(page.frame_locator("iframe"), HUBER, "spikes=8")


@pytest.mark.parametrize(
    ("sandbox", "headers", "words"),
    [
        ("allow-scripts", {}, "allow-same-origin"),
        ("allow-scripts", {"Access-Control-Allow-Origin": "*"}, "allow-same-origin"),
        ("", {}, "needs JavaScript"),
    ],
)
def test_any_other_sandbox_says_what_it_lacks(host, page, sandbox, headers, words):
    host.headers = headers
    address = f"{host.url}/?present=1&embed=true"
    host.course_page = f'<iframe sandbox="{sandbox}" src="{address}" width=900></iframe>'
    page.goto(f"{host.origin}/course.html")
    expect(page.frame_locator("iframe").get_by_text(words)).to_be_in_viewport()
