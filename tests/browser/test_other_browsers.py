"""The drag in Firefox and in WebKit, which Playwright cannot drive as Debian ships them."""

import glob
import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from lossviz import datasets
from lossviz.lessons.huber.picture import HUBER
from lossviz.scene.edits import read_edits
from tests.browser.test_classroom import SHARE, Teacher
from tests.conftest import require
from tests.harness import serving

os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")


@contextmanager
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program and shutil.which("geckodriver"), "Install Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    with webdriver.Firefox(
        options, webdriver.FirefoxService(shutil.which("geckodriver"))
    ) as driver:
        yield driver


@contextmanager
def webkit():
    programs = glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")  # noqa: PTH207
    require(programs and shutil.which("Xvfb"), "Install webkit2gtk-driver and xvfb")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = programs[0]
    options.add_argument("--automation")
    with ExitStack() as stack:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1500x1000x24"]
        screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        environment = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
        service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
        yield stack.enter_context(webdriver.WebKitGTK(options=options, service=service))


@pytest.mark.parametrize("launch", [firefox, webkit])
@pytest.mark.parametrize("host", ["server", "site"])
def test_a_slider_a_point_and_back(request, host, launch):
    server = request.getfixturevalue(host)
    with launch() as driver:

        def read(selector, what):
            return driver.execute_script(
                f"const node = document.querySelector(arguments[0]); return node && {what}",
                selector,
            )

        def until(condition):
            WebDriverWait(driver, 30, 0.1).until(lambda _: condition())

        def shows(query):
            until(lambda: read(".lv-sentence", "node.textContent") == HUBER.at(query).sentence)

        def press_and_move(start, end):
            actions = webdriver.ActionChains(driver, duration=100)
            mouse = actions.w3c_actions.pointer_action
            mouse.move_to_location(*map(round, start)).pointer_down()
            mouse.move_to_location(round(start[0]) + 8, round(start[1]))
            mouse.move_to_location(*map(round, end))
            actions.perform()

        driver.set_window_size(1366, 900)
        driver.get(f"{server.url}/")
        shows("")
        until(lambda: read(".lv-marks .line.huber", "true") and read(".katex", "true"))
        assert read(".lv-marks .line.huber", "getComputedStyle(node).stroke") == "rgb(0, 99, 166)"

        box = read(".lv-lead input", "node.getBoundingClientRect().toJSON()")
        middle = box["y"] + box["height"] / 2
        press_and_move((box["x"] + 0.4 * box["width"], middle), (box["right"] + 5, middle))
        shows("delta=50")
        assert "?" not in driver.current_url
        webdriver.ActionChains(driver).release().perform()
        until(lambda: driver.current_url.endswith("?delta=50"))

        # WebKit's Back skips an entry that was made long after the gesture, so wait for Python.
        until(lambda: not read("#loading", "node.textContent"))
        box, plot = (
            read(".lv-main .lv-cloud", "node.getBoundingClientRect().toJSON()"),
            HUBER.at().plots["fit"],
        )
        data = datasets.thermostat()

        def place(across, up):
            return box["x"] + across * box["width"], box["bottom"] - up * box["height"]

        press_and_move(
            place(float(plot.x.place(data.x[0])), float(plot.y.place(data.y[0]))), place(0.5, 0.8)
        )
        webdriver.ActionChains(driver).pause(0.3).release().perform()
        until(lambda: "edits=" in driver.current_url)
        shows(driver.current_url.split("?")[1])
        x, y = read_edits(driver.current_url.split("edits=")[1])[0]
        assert (plot.x.place(x), plot.y.place(y)) == pytest.approx((0.5, 0.8), abs=0.01)

        for query in "delta=50", "":
            driver.back()
            shows(query)


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_a_student_joins_and_places_a_line(page, launch):
    with serving(*SHARE) as server, launch() as driver:
        teacher = Teacher(page, server.url)
        teacher.click(13)
        driver.implicitly_wait(20)
        driver.get(f"{teacher.address}?code={teacher.code}")
        handle = driver.find_element("css selector", '[aria-label^="Right end"]')
        height = driver.find_element("css selector", ".lv-placer").rect["height"]
        webdriver.ActionChains(driver).drag_and_drop_by_offset(handle, 0, height // 3).perform()
        driver.find_element("css selector", ".lv-line-answer button").click()
        teacher.sees("1 answered")
        teacher.click(2)
        driver.find_element("xpath", "//p[contains(., 'nearest to the fit of MAE')]")
