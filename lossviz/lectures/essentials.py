"""The 25-minute lecture. Most of its steps are the lessons' own, and none holds its answer."""

from dataclasses import replace
from inspect import cleandoc

from lossviz.lectures import views
from lossviz.lectures.formulas import typeset
from lossviz.lectures.slide import Lecture, Slide
from lossviz.lessons import SCENES
from lossviz.lessons.classification.topics import HOW_MUCH
from lossviz.scene.guide import ending_of
from lossviz.scene.steps import PlaceLine, Step

BEST_LINE = Step(
    "data=trend&omit=truth,band,cards",
    "Here are 60 points, four of them outliers. Place the line that you think fits best.",
    PlaceLine(),
    why="Four points drag the MSE line away from the other 56. MAE's stays with them, and Huber's "
    "lies between.",
    controls=("delta",),
    is_hidden=True,
)
OPENING = r"""
    A model's miss, or residual, is $r = \text{prediction} - \text{outcome}$.

    A loss function says what each miss costs. The model learns by making the average cost small.

    $$\text{MSE: } \frac{1}{2} r^2 \qquad \text{MAE: } |r|$$
"""
HUBER = r"""
    $$\text{Huber}(r) = \begin{cases} \frac{1}{2} r^2 & \text{if } |r| \le \delta \\
    \delta (|r| - \frac{1}{2} \delta) & \text{beyond} \end{cases}$$

    Within $\delta$, a point pulls in proportion to its miss, as under MSE.

    Beyond $\delta$, it pulls no harder however far off it is, as under MAE.
"""
CLOSING = """
    MSE, when totals matter, or large misses really cost most.

    MAE, for the typical value.

    Huber loss, for noisy data with a few faults.

    Quantile loss, when too low and too high have different costs.

    Cross-entropy, when the outcome is a class.
"""


def essentials() -> Lecture:
    sure_and_wrong = replace(
        _step("classification", 2),
        ask="A filter is sure and wrong: it gives a spam email a probability of nearly 0. MSE "
        "would charge about 1. What does cross-entropy, the usual loss for classes, charge?",
        prediction=HOW_MUCH,
    )
    slides = [
        _words("What is a loss function?", OPENING, "Minute 0. Let latecomers join."),
        _slide("penalties", _step("penalties", 1), "penalty", "Minute 2. An easy one, to start."),
        _slide("penalties", _step("penalties", 3), "gradient", "Minute 4. Say “pull” often."),
        _slide("best-guess", _step("best-guess", 1), "pulls", "Minute 6. Expect “about 72”."),
        _slide("best-guess", _step("best-guess", 2), "pulls", "Minute 8. Count the arrows."),
        replace(
            _slide("huber", BEST_LINE, "fit", "Minute 10. Ask why most ignored the four points."),
            do="Now drag δ: Huber's line moves from MAE's to MSE's.",
        ),
        _words("Huber loss: a parabola, then a line", HUBER, "Minute 14."),
        _slide("huber", _step("huber", 3), "fit", "Minute 15. If they are split, ask again."),
        _slide("quantiles", _step("quantiles", 1), "fit", "Minute 18. Think of a baker's loaves."),
        _slide("quantiles", _step("quantiles", 2), "fit", "Minute 20."),
        _slide("classification", sure_and_wrong, "penalty", "Minute 22."),
        _words("Start from what a mistake costs you", CLOSING, "Minute 24. Homework: /start."),
    ]
    return Lecture("The essentials, in 25 minutes", slides)


def _step(lesson: str, number: int) -> Step:
    return SCENES[lesson].topics[0].steps[number - 1]


def _words(caption: str, text: str, notes: str) -> Slide:
    return Slide(caption, text=cleandoc(text), paragraphs=typeset(cleandoc(text)), notes=notes)


def _slide(lesson: str, step: Step, plot: str, notes: str) -> Slide:
    scene = SCENES[lesson]
    caption, poll = ending_of(scene, step)
    return Slide(
        caption,
        question=step.ask,
        poll=poll,
        scene=lesson,
        link=views.with_one_plot(scene, step.link, plot),
        then=step.change,
        controls=views.controls_of(scene, step.link, step.change, step.controls or None),
        is_hidden=step.is_hidden,
        notes=notes,
    )
