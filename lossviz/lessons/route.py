"""The order in which a student alone meets the topics: the essentials, then what goes further."""

from functools import cache
from typing import NamedTuple

from lossviz.lessons import LESSONS
from lossviz.lessons.lesson import ESSENTIALS, FURTHER, Lesson
from lossviz.scene.guide import first_link, topic_name
from lossviz.scene.steps import Topic


class Page(NamedTuple):
    """One that has no panel."""

    path: str
    title: str
    lede: str
    group: str = ""  # In the menu, these stand outside the groups of lessons.


START = Page("start", "Start here", "lossviz shows how a loss function shapes what a model learns.")
SUMMARY = Page("which-loss", "Which loss should I use?", "Start from what a mistake costs you.")


class Place(NamedTuple):
    lesson: Lesson
    topic: Topic

    @property
    def name(self) -> str:
        return topic_name(self.lesson.scene, self.topic)

    @property
    def address(self) -> str:
        """Of its first step."""
        return f"{self.lesson.path}?{first_link(self.lesson.scene, self.topic)}"


PLACES = [Place(lesson, topic) for lesson in LESSONS.values() for topic in lesson.scene.topics]
ROUTE = {
    ESSENTIALS: [each for each in PLACES if each.topic.is_essential],
    FURTHER: [each for each in PLACES if not each.topic.is_essential],
}


@cache
def onward() -> dict[str, tuple[str, str]]:
    """For each topic, the title and the address of what comes next. Both parts end in one page."""
    found: dict[str, tuple[str, str]] = {}
    for places in ROUTE.values():
        following = [(each.topic.title, each.address) for each in places[1:]]
        following.append((SUMMARY.title, SUMMARY.path))
        found |= {place.name: after for place, after in zip(places, following, strict=True)}
    return found
