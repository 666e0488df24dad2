"""A slow network on loopback: a relay that delays, narrows and counts what passes through it."""

import asyncio
import http.client
import threading
import time
from contextlib import closing, contextmanager, suppress

from tests.harness import free_port


class Relay:
    def __init__(self, target, round_trip, bits_a_second):
        self.target, self.delay, self.bits_a_second = target, round_trip / 2, bits_a_second
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.downloaded = 0
        self.is_cut = False  # Nothing passes and nothing is closed, as when Wi-Fi drops out.
        self.free_at = {"up": 0, "down": 0}  # All connections share the line.

    async def connect(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            await asyncio.gather(
                self.carry(reader, far_writer, "up"), self.carry(far_reader, writer, "down")
            )
        writer.close()

    async def carry(self, reader, writer, direction):
        on_the_way = asyncio.Queue()

        async def deliver():
            while (parcel := await on_the_way.get())[1]:
                await asyncio.sleep(parcel[0] - time.monotonic())
                while self.is_cut:
                    await asyncio.sleep(0.05)
                writer.write(parcel[1])
            writer.close()

        delivery = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await reader.read(16_384):
                self.downloaded += len(data) * (direction == "down")
                begins = max(self.free_at[direction], time.monotonic())
                self.free_at[direction] = begins + 8 * len(data) / self.bits_a_second
                on_the_way.put_nowait((self.free_at[direction] + self.delay, data))
        on_the_way.put_nowait((0, b""))
        await delivery


@contextmanager
def relayed(port, round_trip=0.0, bits_a_second=1e10):
    relay, listening, loops = Relay(port, round_trip, bits_a_second), threading.Event(), []

    async def serve():
        loops.append((asyncio.get_running_loop(), finished := asyncio.Event()))
        server = await asyncio.start_server(relay.connect, "127.0.0.1", relay.port)
        listening.set()
        await finished.wait()
        server.close()

    thread = threading.Thread(target=asyncio.run, args=(serve(),))
    thread.start()
    listening.wait()
    try:
        yield relay
    finally:
        loops[0][0].call_soon_threadsafe(loops[0][1].set)
        thread.join()


def stalled_upload(server):
    """A connection that has sent half of a large file, and sends no more."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.putrequest("POST", "/lossviz/upload")
    connection.putheader("Content-Length", str(10**7))
    connection.endheaders(b'{"name": "stalled.csv"}\n' + b"1,2\n" * 1_250_000)
    return closing(connection)
