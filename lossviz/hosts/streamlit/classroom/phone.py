"""What a phone is sent of a step. Until the reveal, nothing of the answer is in it."""

from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np

from lossviz.lectures.slide import Slide
from lossviz.lectures.writing import address
from lossviz.lessons import LESSONS
from lossviz.scene.controls import Json
from lossviz.scene.encoding import encode_plot
from lossviz.scene.plot import Mark, Plot


def words(slide: Slide, stage: str) -> Json:
    shown: Json = {"stage": stage, "question": slide.question, "paragraphs": slide.paragraphs}
    if stage == "truth" or not slide.question:
        shown["caption"] = slide.caption
    if slide.poll:
        shown["poll"] = slide.poll.describe()
    return shown


def picture(scene: str, link: str, is_hidden: bool, may_play: bool) -> Json:
    """The view's first plot, and an address at which to play with it. A worker runs this."""
    lesson = LESSONS[scene]
    settings = lesson.scene.read(dict(parse_qsl(link)))
    plot = next(iter(lesson.scene.finished(settings).plots.values()))
    shown: Json = {}
    if not plot.surface:
        shown["figure"] = encode_plot(_only_given(plot) if is_hidden else plot)
    if may_play:
        shown["play"] = "." + address(lesson, {**settings, "omit": ""})
    return shown


def _only_given(plot: Plot) -> Plot:
    """Disguised points are pooled and sorted, since even their grouping would tell."""
    marks = [mark for mark in plot.marks if not mark.disguise and "given" in mark.style.split()]
    for disguise in sorted({tuple(mark.disguise) for mark in plot.marks if mark.disguise}):
        group = [mark for mark in plot.marks if tuple(mark.disguise) == disguise]
        x = np.concatenate([mark.x for mark in group])
        y = np.concatenate([mark.y for mark in group])
        order = np.lexsort((y, x))
        kind, style = disguise
        marks.append(Mark(kind, style, x[order], y[order]))
    return replace(plot, marks=marks, legend=[], description="The answer is hidden.")
