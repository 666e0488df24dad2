"""A class's socket. The first message says who is there, and that settles all that she may do."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from lossviz.hosts.streamlit import sharing
from lossviz.hosts.streamlit.classroom import rooms
from lossviz.hosts.streamlit.classroom.members import Member, Student, Teacher
from lossviz.scene.controls import Json
from lossviz.scene.stream import read_json

GREETING_SECONDS = 20
LONGEST_GREETING = 1000
NOT_SHARED = (
    "Phones cannot reach this server, since it listens only to this machine. To hold a class, stop "
    "it, and start it again with: lossviz --share"
)


async def serve(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect, TimeoutError):
        try:
            async with asyncio.timeout(GREETING_SECONDS):
                greeting = await _receive(socket, LONGEST_GREETING)
            member = _admit(socket.path_params["code"], greeting)
        except ValueError as error:
            return await _dismiss(socket, str(error))
        try:
            await _attend(socket, member)
        finally:
            member.leave()


def _admit(code: str, greeting: Json) -> Member:
    match greeting:
        case {"student": str(token)} if len(token) <= 64:
            return Student(rooms.find(code, greeting.get("run")), token)
        case {"teacher": str(secret), "page": str(page)}:
            if not greeting.get("run"):  # She has yet to hear from any server.
                if not sharing.is_reachable():
                    raise ValueError(NOT_SHARED)
                rooms.start(code, secret)
            return Teacher(rooms.find(code, greeting.get("run")), code, secret, page)
    raise ValueError("The first message must say whether you are a student or the teacher.")


async def _attend(socket: WebSocket, member: Member) -> None:
    await socket.send_json({"run": rooms.RUN})
    tasks = [asyncio.create_task(loop(socket, member)) for loop in (_listen, _tell)]
    try:
        (ended, *_), _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        with suppress(RuntimeError):  # Starlette's word for sending to someone who has just left.
            ended.result()
    finally:
        for task in tasks:
            task.cancel()


async def _listen(socket: WebSocket, member: Member) -> None:
    times: deque[float] = deque(maxlen=member.most_messages)
    while True:
        if len(times) == times.maxlen and time.monotonic() - times[0] < 10:
            limit = f"That is {member.most_messages} messages in 10 seconds. The next must wait."
            await socket.send_json({"delay": limit})
            await asyncio.sleep(times[0] + 10 - time.monotonic())
        try:
            reply = await member.hear(await _receive(socket, member.longest_message))
        except ValueError as error:
            reply = {"problem": str(error)}
        times.append(time.monotonic())
        await socket.send_json(reply)


async def _tell(socket: WebSocket, member: Member) -> None:
    """A slow phone skips to the latest news, and so holds nobody up."""
    while not member.room.has_ended:
        member.has_news.clear()
        await socket.send_text(member.news())
        with suppress(TimeoutError):
            async with asyncio.timeout(member.interval):
                await member.has_news.wait()
    await _dismiss(socket, rooms.ENDED)


async def _receive(socket: WebSocket, longest: int) -> Json:
    message = await socket.receive()
    if message["type"] != "websocket.receive":
        raise WebSocketDisconnect
    text = message.get("text") or message.get("bytes") or ""
    if len(text) > longest:
        raise ValueError(f"A message may have {longest:,} characters.")
    return read_json(text)


async def _dismiss(socket: WebSocket, why: str) -> None:
    await socket.send_json({"gone": why})
    await socket.close()
