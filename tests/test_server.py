import asyncio
import http.client
import json
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from lossviz.hosts.streamlit import frames, guard, workers
from lossviz.hosts.streamlit.worker import Drawn
from lossviz.lessons import SCENES
from lossviz.lessons.your_data import uploads
from lossviz.scene.stream import Request, read_wish, render
from tests.harness import serving
from tests.test_actions import merged


def socket(server, scene="huber", **options):
    return connect(f"ws://127.0.0.1:{server.port}/lossviz/frames/{scene}", proxy=None, **options)


def fetch(server, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection.getresponse()


def wish(number=1, settings=None, slider="", stops=(), **more):
    message = {"id": number, "settings": settings or {}, "now": True, "slider": slider}
    return json.dumps({**message, "stops": stops, **more})


def answers(connection):
    """Each frame's wish and stop, and the frame."""
    frame = {}
    while True:
        for number, stop, patch in json.loads(connection.recv(timeout=20)):
            yield number, stop, (frame := merged(frame, patch))


def computed(**texts):
    return json.loads(json.dumps(render(SCENES["huber"], [Request(texts)])[0]))


@pytest.fixture
def bystander(server):
    """Connected throughout, and must still get the right frame."""
    with socket(server, origin=server.url) as connection:
        yield
        connection.send(wish(settings={"delta": "5", "spikes": "8"}))
        assert next(answers(connection))[2] == computed(delta="5", spikes="8")


def test_frames_ahead_are_the_frames_themselves_and_are_compressed(server):
    stops = ["1.1", "0.92", "1.2", "50"]
    with socket(server) as connection:
        assert connection.protocol.extensions[0].name == "permessage-deflate"
        connection.send(wish(7, {"seed": "3"}, "delta", stops))
        got = {stop: frame for _, stop, frame in islice(answers(connection), 5)}
    assert got == {None: computed(seed="3")} | {s: computed(seed="3", delta=s) for s in stops}


def run(coroutine):
    """In a thread of its own, since Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


class Desk:
    """Stands in for the socket and the workers, and finishes a job only when told to."""

    def __init__(self):
        self.turns, self.jobs, self.sent = asyncio.Semaphore(1), [], []
        self.places, self.batchers = asyncio.Semaphore(2), {}

    turn = workers.Workers.turn

    async def frames(self, scene, requests, is_slow):
        self.jobs.append((finished := asyncio.Event(), [each.settings for each in requests]))
        await finished.wait()
        return [Drawn(pickle.dumps({})) for _ in requests], 0.001

    async def send_text(self, text):
        self.sent += [tuple(each[:2]) for each in json.loads(text)]

    async def visitor(self, text):
        visitor = frames.Visitor(self, SCENES["huber"], self)
        visitor.tasks = [
            asyncio.create_task(each()) for each in (visitor.serve_now, visitor.serve_ahead)
        ]
        visitor.hear(read_wish(text))
        await asyncio.sleep(0.01)
        return visitor

    async def finish(self, index):
        self.jobs[index][0].set()
        await asyncio.sleep(0.01)


MANY = [str(stop) for stop in range(2, 60)]


def test_the_frame_on_screen_never_waits_and_stale_work_is_dropped():
    async def play():
        desk = Desk()
        visitor = await desk.visitor(wish(1, {}, "delta", MANY, now=False))
        visitor.hear(read_wish(wish(2, {"spikes": "9"})))
        await asyncio.sleep(0.01)
        await desk.finish(1)
        assert desk.sent == [(2, None)]
        await desk.finish(0)
        assert [len(requests) for _, requests in desk.jobs] == [SCENES["huber"].batch, 1]

    run(play())


def test_a_visitor_who_waits_for_a_worker_gets_the_frame_that_she_has_moved_on_to():
    async def play():
        desk = Desk()
        *_, last = [await desk.visitor(wish(1, {"seed": seed})) for seed in "123"]
        for delta in "23456":
            last.hear(read_wish(wish(2, {"delta": delta})))
        await desk.finish(0)
        assert [each["delta"] for each in desk.jobs[2][1]] == list("456")

    run(play())


def test_work_ahead_waits_for_the_first_frame_of_a_new_view():
    async def play():
        desk = Desk()
        await desk.visitor(wish(1, {"spikes": "9"}, "delta", MANY))
        assert len(desk.jobs) == 1
        await desk.finish(0)
        assert [len(requests) for _, requests in desk.jobs] == [1, SCENES["huber"].batch]

    run(play())


def test_work_ahead_takes_turns_among_visitors():
    async def play():
        desk = Desk()
        for seed in "123":
            await desk.visitor(wish(1, {"seed": seed}, "delta", MANY, now=False))
        for index in range(5):
            await desk.finish(index)
        assert [requests[0]["seed"] for _, requests in desk.jobs] == list("123123")

    run(play())


def test_an_upload_takes_no_turns_from_others():
    async def play():
        desk, token = Desk(), uploads.store("a", b"1,2\n2,4")
        visitor = await desk.visitor(wish(1, {"upload": token}, "c", MANY))
        for stop in MANY:
            visitor.hear(read_wish(wish(2, {"upload": token, "c": stop}, "c", MANY)))
        await desk.finish(0)
        assert [[each.get("c") for each in job] for _, job in desk.jobs] == [[None], [MANY[-1]]]
        assert not desk.turns.locked()

    run(play())


def test_a_frame_is_made_again_only_if_the_panel_has_had_it_and_lost_it():
    async def play():
        desk = Desk()
        visitor = await desk.visitor(wish(1))
        await desk.finish(0)
        for received, jobs in (0, 1), (1, 2):
            visitor.hear(read_wish(wish(2, received=received)))
            await asyncio.sleep(0.01)
            assert len(desk.jobs) == jobs

    run(play())


def test_work_that_fails_is_reported_and_can_be_asked_for_again():
    class Failing(Desk):
        async def frames(self, scene, requests, is_slow):
            raise OSError

        async def send_json(self, message):
            self.sent.append(message)

    async def play():
        desk = Failing()
        visitor = await desk.visitor(wish(1, {}, "delta", MANY))
        visitor.hear(read_wish(wish(2)))
        await asyncio.sleep(0.01)
        assert desk.sent == [{"error": frames.FAILED}] * 2
        assert not any(task.done() for task in visitor.tasks)

    run(play())


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("{", "JSON object"),
        ("[" * 5000, "JSON object"),
        (b"\xff", "JSON object"),
        (wish(settings={"delta": 5}), "of strings"),
        (wish(actions=[3]), "lists"),
        (wish(number="1"), "whole numbers"),
        (wish(slider="delta", stops=["1"] * 201), "at most 200 stops"),
    ],
    ids=range(7),
)
def test_a_bad_message_gets_a_clear_error(server, bystander, message, cause):
    with socket(server) as connection:
        connection.send(message)
        assert cause in json.loads(connection.recv())["error"]
        connection.send(wish())
        assert next(answers(connection))[2] == computed()


@pytest.mark.parametrize("kind", [str, str.encode])
def test_an_oversized_message_closes_its_socket(server, bystander, kind):
    with socket(server) as connection, pytest.raises(ConnectionClosed, match="1009"):
        connection.send(kind(" " * (frames.MAX_MESSAGE + 1)))
        connection.recv()


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(server, bystander, origin):
    with pytest.raises(InvalidStatus, match="403"):
        socket(server, origin=origin)
    assert fetch(server, "/lossviz/upload", b"{}", Origin=origin).status == 403


def test_unknown_hosts_scenes_and_files_are_refused(server):
    assert fetch(server, "/").status == 200
    assert fetch(server, "/", Host="other.example").status == 403
    assert b"def script" not in fetch(server, "/lossviz/..%2Fweb%2F__init__.py").read()
    for name in "absent.js", "__init__.py":
        assert fetch(server, f"/lossviz/{name}").status == 404
    assert fetch(server, "/lossviz/download/absent/x", b"{}").status == 404
    with pytest.raises(InvalidStatus):
        socket(server, "absent")


def test_an_upload_past_the_limit_is_refused_in_words(server):
    answer = fetch(server, "/lossviz/upload", b'{"name": "big"}\n' + bytes(20 * 2**20 + 1))
    assert answer.status == 400 and b"limit of 20 MB" in answer.read()


@pytest.mark.parametrize(
    ("allowed", "good", "bad"),
    [("*", "other.example", ""), ("*.example.edu", "stats.example.edu", "example.edu.example")],
)
def test_allowed_hosts_take_patterns_and_leave_this_machine_open(allowed, good, bad):
    handshake = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    handshake["Sec-WebSocket-Key"] = "A" * 22 + "=="
    with serving(STREAMLIT_SERVER_ALLOWED_HOSTS=allowed) as server:
        assert fetch(server, "/", Host=bad).status in (400, 403)
        for host in good, "127.0.0.1", "localhost":
            assert fetch(server, "/", Host=host).status == 200
            for path in "/_stcore/stream", "/lossviz/frames/huber":
                assert (
                    fetch(server, path, Host=host, Origin=f"http://{host}", **handshake).status
                    == 101
                )


HUB = "https://hub.example.edu"
SHARED = {"server.address": "0.0.0.0"}


def origins(*listed):
    return {"server.corsAllowedOrigins": listed}


@pytest.mark.parametrize(
    ("options", "host", "origin", "advice"),
    [
        ({}, "laptop.local:8501", "http://laptop.local:8501", ""),
        ({}, "LAPTOP:8501", None, ""),
        ({}, "[::1]:8501", "http://[::1]:8501", ""),
        ({}, "stats.localhost", None, ""),
        (SHARED, "laptop-2.local:8501", None, ""),
        ({}, "neighbour.local", None, 'allowedHosts = ["neighbour.local"]'),
        (SHARED, "laptop.local.example", None, 'allowedHosts = ["laptop.local.example"]'),
        (SHARED, "laptop.local", "http://neighbour.local", 'Origins = ["http://neighbour.local"]'),
        ({}, "hub.example.edu", HUB, 'allowedHosts = ["hub.example.edu"]'),
        ({"browser.serverAddress": "hub.example.edu"}, "hub.example.edu", HUB, ""),
        ({}, "127.0.0.1:8501", HUB, f'corsAllowedOrigins = ["{HUB}"]'),
        (origins(HUB), "127.0.0.1:8501", HUB, ""),
        (origins(HUB), "hub.example.edu", HUB + ":8443", ""),
        (origins("hub.example.edu"), "127.0.0.1:8501", HUB, ""),
        (origins(HUB + "/"), "127.0.0.1:8501", HUB, ""),
        (origins(HUB), "127.0.0.1:8501", HUB + ".example", "corsAllowedOrigins"),
        (origins(HUB), "other.example", HUB, "allowedHosts"),
        (origins("http://localhost:1"), "localhost", "http://localhost:2", "corsAllowedOrigins"),
        (origins("*"), "other.example", "http://other.example", "allowedHosts"),
        (origins("null"), "localhost", "null", "cannot tell"),
        ({}, "", None, "cannot tell"),
        ({}, "[", None, "cannot tell"),
    ],
)
def test_a_name_is_welcome_or_is_told_its_setting(monkeypatch, options, host, origin, advice):
    usual = {"server.address": "127.0.0.1", "browser.serverAddress": "localhost"}
    usual |= {"server.allowedHosts": [], "server.corsAllowedOrigins": []}
    monkeypatch.setattr(guard.st, "get_option", (usual | options).get)
    monkeypatch.setattr(guard.socket, "gethostname", lambda: "Laptop.campus.example")
    said = guard.refusal(host, origin)
    assert advice in said if advice else not said


def test_it_listens_on_loopback_alone(server):
    started = psutil.Process(server.pid)  # On Windows, a launcher whose child is the server.
    family = [started, *started.children()]
    connections = [each for process in family for each in process.net_connections()]
    assert [each.laddr.ip for each in connections if not each.raddr] == ["127.0.0.1"]


def test_the_workers_end_with_a_server_that_is_killed():
    with serving() as server, socket(server) as connection:
        connection.send(wish())
        next(answers(connection))
        children = psutil.Process(server.pid).children(recursive=True)
        server.kill()
        deadline = time.monotonic() + 20
        while any(each.is_running() and each.status() != "zombie" for each in children):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert len(children) >= 2


def test_the_frame_cache_is_bounded_in_bytes_and_holds_no_upload(monkeypatch):
    monkeypatch.setattr(workers, "CACHE_BYTES", 100_000)
    pool = workers.Workers()

    async def play():
        private = Request({}, [["set", "upload", uploads.store("a", b"1,2\n2,4")]])
        await pool.frames("your-data", [private], is_slow=True)
        assert not pool.cache
        await pool.frames("huber", [Request({"delta": stop}) for stop in MANY], is_slow=True)

    with closing(pool):
        run(play())
    assert 50_000 < sum(map(len, pool.cache.values())) <= 100_000


def test_a_crowd_on_training_shares_jobs_and_each_gets_her_own_frames(server):
    rates = ["0.01", "0.1", "0.5"]

    def frames_of(seed):
        with socket(server, "training") as connection:
            connection.send(wish(1, {"seed": seed}, "lr", rates))
            return {stop: frame for _, stop, frame in islice(answers(connection), 4)}

    seeds = [str(seed) for seed in range(900, 908)]
    with ThreadPoolExecutor(len(seeds)) as crowd:
        for seed, got in zip(seeds, crowd.map(frames_of, seeds), strict=True):
            for rate in rates:
                (alone,) = render(SCENES["training"], [Request({"seed": seed, "lr": rate})])
                assert got[rate]["state"] == alone["state"]
                assert got[rate]["sentence"] == alone["sentence"]
                assert (
                    got[rate]["figures"]["fit"]["marks"]["0"]["y"]
                    == (alone["figures"]["fit"]["marks"]["0"]["y"])
                )
