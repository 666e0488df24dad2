"""The two kinds of browser in a class. Each can do only what its own `hear` takes."""

import asyncio
import secrets
from contextlib import suppress

from lossviz.hosts.streamlit import sharing
from lossviz.hosts.streamlit.classroom import phone, rooms
from lossviz.hosts.streamlit.classroom.export import answers_csv
from lossviz.hosts.streamlit.classroom.results import results
from lossviz.hosts.streamlit.classroom.rooms import Room, Showing
from lossviz.hosts.streamlit.lectures import LECTURES
from lossviz.hosts.streamlit.pool import OutOfTimeError
from lossviz.hosts.streamlit.workers import WORKERS
from lossviz.lectures.slide import Slide
from lossviz.lessons import SCENES
from lossviz.scene.controls import Json
from lossviz.scene.stream import compact

MOST_TABS = 8  # Of one student. Those of a phone that has slept take a minute to be noticed.


class Member:
    longest_message: int
    most_messages: int  # In ten seconds.
    interval: float  # Seconds, after which she is told the news, or only that the server is there.

    def __init__(self, room: Room) -> None:
        self.room = room
        self.has_news = asyncio.Event()
        room.listeners.add(self.has_news)

    async def hear(self, message: Json) -> Json:
        """Gives a reply, if there is one. A refusal is a ValueError."""
        raise NotImplementedError

    def news(self) -> str:
        """What has changed since she was last told, as JSON."""
        raise NotImplementedError

    def leave(self) -> None:
        self.room.listeners.discard(self.has_news)


class Student(Member):
    longest_message = 1000
    most_messages = 30
    interval = 5

    def __init__(self, room: Room, token: str) -> None:
        self.number = room.group.admit(token)
        if room.present[self.number] >= MOST_TABS:
            raise ValueError(f"This browser has joined in {MOST_TABS} tabs. Close some.")
        super().__init__(room)
        room.present[self.number] += 1
        self.told: Showing | None = None

    async def hear(self, message: Json) -> Json:
        match message:
            case {"answer": str(text), "round": int(number)}:
                try:
                    self.room.group.answer(self.number, number, text)
                except ValueError as error:
                    return {"refused": text, "round": number, "problem": str(error)}
                return {"received": text, "round": number}
        raise ValueError("A student can only answer.")

    def news(self) -> str:
        showing = self.room.showing
        if showing is self.told:
            return "{}"
        self.told = showing
        return f'{{"view":{showing.view},"own":{compact(self._own(showing))}}}'

    def _own(self, showing: Showing) -> Json:
        _, slide, stage, asked = showing
        if not slide or not slide.poll:
            return {}
        rounds = [asked] if asked else self.room.group.answered_rounds(slide)
        hers = [each.answers[self.number] for each in rounds if self.number in each.answers]
        own: Json = {"answer": hers[-1]} if hers else {}
        if stage == "truth":
            own["verdict"] = (slide.poll.mark(hers[-1]) if hers else slide.poll.reveal())._asdict()
        return own

    def leave(self) -> None:
        super().leave()
        self.room.present[self.number] -= 1


class Teacher(Member):
    longest_message = 40_000  # Room for the longest link.
    most_messages = 200
    interval = 0.25

    def __init__(self, room: Room, code: str, secret: str, page: str) -> None:
        if not secrets.compare_digest(secret.encode(), room.group.secret.encode()):
            raise ValueError("Another class has that code. Please start yours again.")
        super().__init__(room)
        self.code = code
        address = sharing.public_address(f"{page[:200]}join")
        self.invitation = {"address": address, "qr": sharing.qr_image(f"{address}?code={code}")}
        self.status: Json = {}

    async def hear(self, message: Json) -> Json:
        match message:
            case {"show": [str(name), int(index), str(stage)], "link": str() | None as link}:
                return await self._show(name, index, stage, link)
            case {"save": True}:
                return {"csv": answers_csv(self.room.group.rounds)}
            case {"end": True}:
                rooms.end(self.code)
                return {}
        raise ValueError("There is no such message.")

    async def _show(self, name: str, index: int, stage: str, link: str | None) -> Json:
        """`link` is where she has left the controls, if she has moved them."""
        lecture = (await LECTURES.current()).get(name)
        slides = lecture.slides if lecture else []
        if index not in range(len(slides)) or stage not in slides[index].stages:
            raise ValueError("The lecture has no such step, so the phones cannot follow.")
        slide = slides[index]
        group = self.room.group
        group.follow_rewording(slide, slides)
        group.show(slide, stage)
        asked = group.open_round
        rounds = [list(each.answers.values()) for each in group.answered_rounds(slide)]
        view = {**phone.words(slide, stage), **await _picture(slide, stage, link)}
        view |= {"key": slide.key, "number": index + 1, "count": len(slides)}
        if asked:
            view |= {"round": asked.number, "is_again": len(rounds) > bool(asked.answers)}
        self.room.publish(Showing(compact(view), slide, stage, asked))
        if stage == "ask" or not slide.poll:
            return {}
        shown = results(slide.poll, rounds, is_revealed=stage == "truth")
        return {"results": {**shown, "key": slide.key, "stage": stage}}

    def news(self) -> str:
        group = self.room.group
        asked = group.open_round
        counts = {
            "joined": len(+self.room.present),
            "answered": len(asked.answers) if asked else 0,
            "shown": sorted({each.slide.key for each in group.rounds if each.is_shown}),
            "has_answers": any(each.answers for each in group.rounds),
        }
        status = {**self.invitation, **counts}
        changed = {key: value for key, value in status.items() if self.status.get(key) != value}
        self.status = status
        return compact({"status": changed} if changed else {})


async def _picture(slide: Slide, stage: str, link: str | None) -> Json:
    is_revealed = stage == "truth"
    if link is None or (slide.question and not is_revealed):
        link = slide.end if is_revealed else slide.link
    elif slide.scene:
        link = link or SCENES[slide.scene].opening
    is_hidden = slide.is_hidden and not is_revealed
    with suppress(ValueError, OutOfTimeError):  # The projector says why there is no picture.
        if slide.scene:
            job = phone.picture, slide.scene, link, is_hidden, is_revealed
            return await WORKERS.short_job({}, *job)
    return {}
