from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.harness import settle, track

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


def picture(page):
    """Each plot's marks, as the paths and texts that they are drawn with."""
    return page.evaluate("""() => Object.fromEntries(
        [...document.querySelectorAll(".lv-screen [data-figure]")].map((figure) => [
            figure.dataset.figure,
            [...figure.querySelectorAll(".lv-marks :is(path, text)")].map(
                (mark) => mark.getAttribute("d") ?? mark.textContent),
        ]))""")


def sentence(page):
    return page.locator(".lv-screen .lv-sentence")


def notice(page):
    return page.locator(".lv-screen .lv-notice")


def shows(page, scene, query):
    expect(sentence(page)).to_have_text(scene.at(query).sentence, timeout=20_000)


def link(page):
    settle(page)
    return dict(parse_qsl(urlsplit(page.url).query))


def hold(page, key, within=None):
    """Presses on a slider's thumb. Gives a function that moves it to a share of its track."""
    left, right, y, thumb = track(within or page, key)
    page.mouse.move(thumb, y)
    page.mouse.down()
    return lambda share, steps=10: page.mouse.move(left + share * (right - left), y, steps=steps)


def record(page):
    """From now on, the page's `sentences` lists each sentence that the main panel shows."""
    sentence(page).evaluate("""node => {
        window.sentences = [];
        const all = { subtree: true, childList: true, characterData: true };
        new MutationObserver(() => sentences.push(node.textContent)).observe(node, all);
    }""")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    settle(page)


def present(page, title=None, button="Start"):
    """The lecture of this title, or else the first that is offered."""
    page.get_by_role("button", name="Present").click()
    if title:
        page.get_by_label(title).check()
    page.get_by_role("button", name=button, exact=True).click()


def choose(page, name):
    page.locator(".lv-side").get_by_label(name, exact=True).click()
    settle(page)


def save(page, label, folder):
    page.locator(".lv-save").evaluate("menu => menu.open = true")
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def touch(page, *places, lift=True, wait=True):
    """One finger, down at the first place and through the rest."""
    finger = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(places):
        kind = "touchMove" if index else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        page.wait_for_timeout(30)
    if lift:
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    if wait:
        settle(page)


def on_screen(page, selector):
    box, screen = page.locator(selector).first.bounding_box(), page.viewport_size
    right, bottom = box["x"] + box["width"], box["y"] + box["height"]
    return min(box["x"], box["y"]) >= 0 and right <= screen["width"] and bottom <= screen["height"]
