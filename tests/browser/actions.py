from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.harness import settle, track


def picture(page):
    """Each plot's marks, as the paths and texts that they are drawn with."""
    return page.evaluate("""() => Object.fromEntries(
        [...document.querySelectorAll(".st-key-main [data-figure]")].map((figure) => [
            figure.dataset.figure,
            [...figure.querySelectorAll(".lv-marks > *")].map(
                (mark) => mark.getAttribute("d") ?? mark.textContent),
        ]))""")


def sentence(page):
    return page.locator(".st-key-main .lv-sentence")


def shows(page, scene, query):
    expect(sentence(page)).to_have_text(scene.at(query).sentence, timeout=20_000)


def link(page):
    settle(page)
    return dict(parse_qsl(urlsplit(page.url).query))


def hold(page, key):
    """Presses on a slider's thumb. Gives a function that moves it to a share of its track."""
    left, right, y, thumb = track(page, key)
    page.mouse.move(thumb, y)
    page.mouse.down()
    return lambda share, steps=10: page.mouse.move(left + share * (right - left), y, steps=steps)


def record(page):
    """From now on, `requests` lists the settings of each frame that the main panel draws."""
    page.evaluate("""() => {
        window.requests = [];
        document.querySelector(".st-key-main").addEventListener(
            "lossviz:frame", ({ detail }) => requests.push(JSON.parse(detail)));
    }""")


def recorded(page, key):
    return [float(each[key]) for each in page.evaluate("requests")]


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    settle(page)


def choose(page, name):
    page.locator(".st-key-controls").get_by_text(name, exact=True).click()
    settle(page)
