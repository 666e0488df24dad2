"""A student alone: the route, its steps, and what each page opens with."""

from urllib.parse import parse_qsl

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lossviz import Huber, datasets, fit
from lossviz.lessons.route import ROUTE, SUMMARY
from lossviz.scene.guide import tasks
from lossviz.scene.steps import Choose, Estimate, PlaceLine
from tests.browser.actions import PHONE, click, hold, link, on_screen, shows
from tests.harness import LAPTOP, arrive, settle, slider, visit
from tests.lessons import PAGES
from tests.test_steps import asked, right_and_wrong


class Student:
    """She uses only the keyboard, or only a finger."""

    def __init__(self, page, by_touch):
        self.page, self.by_touch = page, by_touch
        self.guide = page.locator(".lv-guide")

    def use(self, control):
        if self.by_touch:
            control.tap()
        else:
            control.press("Enter")

    def press(self, name):
        self.use(self.guide.get_by_role("button", name=name, exact=True))

    def reaches(self, stage):
        expect(self.guide).to_have_attribute("data-stage", stage, timeout=60_000)

    def predict(self, step, answer):
        self.reaches("predict")
        kind = {Estimate: "number", Choose: "choice", PlaceLine: "line"}[type(step.prediction)]
        if kind == "number":
            self.guide.get_by_label("Your prediction").fill(answer)
        self.press({"number": "Predict", "choice": answer, "line": "This is my line"}[kind])

    def see(self, step):
        if step.change:
            self.reaches("do")
            self.press("Do it for me")
        self.reaches("see")
        assert on_screen(self.page, ".lv-main") and on_screen(self.page, ".lv-guide")

    def go_through(self, name, task):
        step = task.step
        expect(self.guide.locator(".lv-ask")).to_have_text(step.ask, timeout=60_000)
        if task in asked(name):
            right, (wrong, *_) = right_and_wrong(name, task)
            self.predict(step, wrong)
            self.see(step)
            expect(self.guide.locator(".lv-wrong")).to_contain_text(right)
            self.press("Again")
            self.predict(step, right)
            self.see(step)
            expect(self.guide.locator(".lv-right")).to_contain_text(right)
        else:
            if step.prediction:
                self.predict(step, "")
            self.see(step)
        assert self.guide.evaluate("guide => guide.contains(document.activeElement)")
        self.press("Next")


@pytest.mark.parametrize("part", ROUTE)
@pytest.mark.parametrize(("host", "by_touch"), [("server", True), ("site", False)])
def test_the_whole_route_wrongly_and_then_rightly(request, new_page, part, host, by_touch):
    url = request.getfixturevalue(host).url
    phone = {**PHONE, "viewport": {"width": 390, "height": 844}}
    page = new_page(**phone if by_touch else {"viewport": LAPTOP})
    student = Student(page, by_touch)
    page.goto(f"{url}/start")
    student.use(page.locator(".lv-overview").get_by_role("link", name=ROUTE[part][0].topic.title))
    for lesson, topic in ROUTE[part]:
        for task in tasks(lesson.scene.topics):
            if task.topic is topic and task.step:
                student.go_through(lesson.scene.name, task)
        expect(student.guide).to_contain_text(topic.remember)
        student.use(student.guide.get_by_role("link", name="Next"))
    expect(page.locator("h1")).to_have_text(SUMMARY.title)
    student.use(page.get_by_role("link", name="all the lessons"))
    done = page.get_by_text("✓ Done")
    expect(done).to_have_count(len(ROUTE[part]))
    student.use(page.get_by_role("button", name="Clear my progress"))
    page.reload()
    expect(page.locator(".lv-overview li").first).to_be_visible()
    expect(done).to_have_count(0)


def test_a_step_is_done_by_hand_outlasts_a_reload_and_can_be_left(server, page):
    arrive(page, server.url)
    click(page, "Try this, step by step")
    click(page, "MAE's")
    page.reload()
    student = Student(page, by_touch=False)
    student.reaches("do")
    hold(page, "spikes")(0.5, steps=60)  # Slowly, so that it passes through the goal.
    page.mouse.up()
    assert link(page) == {"task": "1", "view": "close"}, (
        "it is brought back to the four that the words speak of"
    )
    student.reaches("see")
    slider(page, "spikes").press("Home")
    settle(page)
    expect(student.guide).to_contain_text("the answer is “MSE's”")
    click(page, "Leave the steps")
    assert link(page) == {"spikes": "0", "view": "close"}


def test_a_picture_that_gives_the_answer_away_waits_for_the_prediction(server, page):
    arrive(page, f"{server.url}/best-guess?task=1")
    answer = page.get_by_text("least at 257.6")
    expect(answer).to_be_hidden()
    click(page, "About 72")
    expect(answer).to_be_visible()


@pytest.mark.parametrize("path", PAGES)
def test_a_page_opens_calm(server, page, path):
    arrive(page, server.url + path)
    shown = page.locator(".lv-side .lv-control:visible")
    keys = set(shown.evaluate_all("all => all.map(each => each.dataset.control)"))
    assert len(keys - {"upload"}) <= 4
    scene = PAGES[path].scene
    controls = scene.all_controls(scene.read(dict(parse_qsl(scene.opening))))
    offered = {each.key for each in controls if each.place != "hidden"}
    assert offered & {"delta", "tau", "spikes", "lr"} <= keys


def test_more_controls_open_by_themselves_for_a_link_that_sets_one(server, page):
    arrive(page, f"{server.url}/?noise=1")
    expect(slider(page, "noise")).to_be_visible()


@pytest.mark.parametrize(
    ("address", "key", "plot"),
    [
        ("/noise", "share", "spread"),
        ("/classification?part=race", "start", "accuracy"),
        ("/quantiles", "at", "slice"),
        ("/classification?part=margins&losses=focal", "gamma", "proper"),
        ("/best-guess", "guess", "average"),
        ("/your-loss", "lr", "run"),
    ],
)
def test_on_a_phone_a_control_is_seen_with_the_plot_that_it_moves(
    server, new_page, address, key, plot
):
    visit(page := new_page(**PHONE), server.url + address)
    slider(page, key).tap()
    settle(page)
    assert on_screen(page, f'[data-figure="{plot}"]')
    expect(slider(page, key)).to_be_in_viewport()


def test_the_focus_stays_on_a_choice_that_brings_other_controls(server, page):
    arrive(page, f"{server.url}/quantiles")
    page.get_by_label("τ itself").press("ArrowRight")
    shows(page, PAGES["/quantiles"].scene, "by=costs")
    settle(page)
    expect(page.get_by_label("The two costs")).to_be_focused()


@pytest.mark.parametrize("host", ["server", "site"])
def test_a_plot_is_enlarged_into_plotly_which_loads_only_then(request, page, host):
    arrive(page, f"{request.getfixturevalue(host).url}/?delta=5")
    assert page.evaluate("window.Plotly") is None
    click(page, "Enlarge: Fitted curves")
    chart = page.locator(".lv-enlarged .js-plotly-plot")
    expect(chart.locator(".modebar")).to_be_visible(timeout=30_000)
    drawn = chart.evaluate("chart => chart.data.find(trace => trace.name == 'huber')")
    data = datasets.thermostat()
    assert drawn["y"] == pytest.approx(fit(data.x, data.y, Huber(5)).predict(drawn["x"]))
    page.keyboard.press("Escape")
    expect(page.locator(".lv-enlarged")).to_have_count(0)


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("path", ["/start", "/which-loss"])
def test_the_pages_with_no_panel_fit_a_phone_and_pass_axe(server, new_page, path, theme):
    page = new_page(color_scheme=theme, **PHONE)
    page.goto(server.url + path)
    overview = page.locator(".lv-overview")
    expect(overview).to_be_visible(timeout=20_000)
    assert overview.evaluate("node => node.scrollWidth <= node.clientWidth")
    found = Axe().run(page, context=".st-key-lesson").response["violations"]
    assert not [each for each in found if each["impact"] in ("serious", "critical")]


def test_the_3d_view_keeps_its_angle_when_a_control_is_touched(server, page):
    visit(page, f"{server.url}/landscape?solid=1")
    solid = page.locator(".lv-solid")
    expect(solid.locator("canvas").first).to_be_visible(timeout=20_000)
    eye = "node => node._fullLayout.scene._scene.getCamera().eye"
    before, box = solid.evaluate(eye), solid.bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 200, steps=4)
    page.mouse.up()
    heights = solid.evaluate("node => String(node.data[0].z)")
    page.get_by_label("MSE", exact=True).click()
    page.wait_for_function(
        "old => String(document.querySelector('.lv-solid').data[0].z) != old", arg=heights
    )
    assert abs(solid.evaluate(eye)["x"] - before["x"]) > 0.2
