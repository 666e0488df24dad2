"""The frame socket: a message holds settings as text, and its reply is the frame or an error."""

import asyncio
import hashlib
import time
from contextlib import suppress

import orjson
from cachetools import LRUCache
from starlette.websockets import WebSocket, WebSocketDisconnect

from lossviz.scenes import (
    best_guess,
    classification,
    huber,
    penalties,
    quantiles,
    sweep,
    training,
    your_data,
)
from lossviz.scenes.scene import Scene
from lossviz.ui import figures

SCENES = {
    scene.name: scene
    for scene in (
        penalties.PENALTIES,
        best_guess.BEST_GUESS,
        huber.HUBER,
        sweep.SWEEP,
        training.TRAINING,
        quantiles.QUANTILES,
        classification.CLASSIFICATION,
        your_data.YOUR_DATA,
    )
}
MAX_MESSAGE = 16_384
CACHE_BYTES = 32 * 2**20
MIN_INTERVAL = 1 / 150  # Faster than a display, so this holds back only a flood.

# A class drags through the same stops, so most of its frames have been drawn already.
cache: LRUCache[tuple[str, bytes], bytes] = LRUCache(CACHE_BYTES, getsizeof=len)


async def serve(socket: WebSocket) -> None:
    scene = SCENES.get(socket.path_params["scene"])
    if scene is None:
        return await socket.close(1008)
    await socket.accept()
    with suppress(WebSocketDisconnect):
        while (message := await socket.receive())["type"] == "websocket.receive":
            started, text = time.monotonic(), message.get("text") or ""
            if len(message.get("bytes") or text) > MAX_MESSAGE:
                return await socket.close(1009, f"a message may have {MAX_MESSAGE:,} characters")
            await socket.send_text((await reply(scene, text)).decode())
            await asyncio.sleep(started + MIN_INTERVAL - time.monotonic())


async def reply(scene: Scene, text: str) -> bytes:
    key = scene.name, hashlib.blake2b(text.encode(), digest_size=16).digest()
    if frame := cache.get(key):
        return frame
    try:
        if scene.slow:
            frame, private = await asyncio.to_thread(_draw, scene, text)
        else:
            frame, private = _draw(scene, text)
    except ValueError as error:
        return figures.encode_error(error)
    if not private:
        cache[key] = frame
    return frame


def _draw(scene: Scene, text: str) -> tuple[bytes, bool]:
    """The frame, and whether it shows an upload."""
    try:
        texts = orjson.loads(text)
    except orjson.JSONDecodeError:
        texts = None
    if not isinstance(texts, dict) or not all(isinstance(each, str) for each in texts.values()):
        raise ValueError('a message must be a JSON object of strings, such as {"delta": "5"}')
    settings = scene.read(texts, strict=True)
    return figures.encode(scene.draw(settings)), bool(settings.get("upload"))
