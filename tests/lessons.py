from lossviz.lessons import LESSONS

PAGES = {f"/{lesson.path}": lesson for lesson in LESSONS.values()}


def frame_at(address):
    path, _, query = address.partition("?")
    return PAGES[path].scene.at(query)
