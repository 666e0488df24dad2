import re

from lossviz.lessons import LESSONS
from lossviz.scene.guide import tasks

PAGES = {f"/{lesson.path}": lesson for lesson in LESSONS.values()}


def frame_at(address):
    path, _, query = address.partition("?")
    return PAGES[path].scene.at(query)


def links_in_words(scene):
    return [
        link for topic in scene.topics for link in re.findall(r"\]\(\?(.+?)\)", topic.explanation)
    ]


def views(scene):
    """Every view that a lesson links to."""
    return [task.link for task in tasks(scene.topics)] + links_in_words(scene)
