"""The files that a lesson can be saved as."""

from lossviz.hosts.slides import slides
from lossviz.lessons import LESSONS
from lossviz.scene.stream import Request, settings_for


def make_file(scene: str, name: str, request: Request) -> bytes:
    """One of a lesson's exports, or else its slides."""
    lesson = LESSONS[scene]
    settings = settings_for(lesson.scene, request)
    export = lesson.exports.get(name)
    return (export.make(settings) if export else slides(lesson, settings)).encode()
