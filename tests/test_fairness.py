"""Nobody can spoil a server for the others: slow work, dead workers, stalled and greedy uploads."""

import asyncio
import http.client
import json
import multiprocessing
import os
import pickle
import signal
import sys
import time
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing

import psutil
import pytest

from lossviz.hosts.streamlit import frames, pool, workers
from lossviz.hosts.streamlit.pool import OutOfTimeError
from lossviz.hosts.streamlit.worker import Drawn
from lossviz.lessons.your_data import uploads
from lossviz.scene.stream import Request, read_wish
from tests.harness import serving
from tests.network import stalled_upload
from tests.test_server import MANY, Desk, answers, computed, fetch, run, socket, wish

FOR_EVER = 1000
SLOW = "k|r|" + "+sin(r^99)" * 19
ROWS = "".join(f"{i},{i * i % 97}\n" for i in range(60_000)).encode()


@pytest.fixture(params=sorted({pool.CONTEXT.get_start_method(), "spawn"}))
def pools(request, monkeypatch):
    """Windows and macOS spawn their workers, so Linux tries that too."""
    monkeypatch.setattr(pool, "CONTEXT", multiprocessing.get_context(request.param))
    with closing(workers.Workers()) as started:
        yield started


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def worker_processes(server):
    """Not the fork server or the resource tracker, which are the server's own children."""
    return [each for child in psutil.Process(server.pid).children() for each in child.children()]


def post(server, content, **headers):
    return fetch(server, "/lossviz/upload", b'{"name": "mine.csv"}\n' + content, **headers)


def sentence_of(server, token):
    with socket(server, "your-data") as connection:
        connection.send(wish(settings={"upload": token}))
        frame = next(answers(connection))[2]
    return frame.get("sentence") or frame["error"]["text"]


def test_a_job_is_stopped_at_its_limit_and_when_nobody_waits_for_it(pools):
    async def play():
        first = await pools.large.run(10, os.getpid)
        with pytest.raises(OutOfTimeError):
            await pools.large.run(0.2, time.sleep, FOR_EVER)
        second = await pools.large.run(10, os.getpid)
        job = asyncio.create_task(pools.large.run(FOR_EVER, time.sleep, FOR_EVER))
        await asyncio.sleep(0.3)
        job.cancel()
        assert len({first, second, await pools.large.run(10, os.getpid)}) == 3
        assert not psutil.pid_exists(first) and not psutil.pid_exists(second)

    run(play())


def test_a_job_that_kills_its_worker_fails_alone(pools):
    async def play():
        with pytest.raises(BrokenExecutor):
            await pools.large.run(10, os._exit, 1)
        assert await pools.large.run(10, abs, -1) == 1

    run(play())


def test_slow_work_and_large_files_leave_the_quick_workers_free(pools):
    small = Request({"upload": uploads.store("a", b"1,2\n" * 20)})
    large = {"token": uploads.Upload("b", ROWS)}

    async def play():
        jobs = [pools.long_job({}, time.sleep, FOR_EVER) for _ in range(8)]
        jobs += [pools.short_job(large, time.sleep, FOR_EVER) for _ in range(8)]
        tasks = list(map(asyncio.create_task, jobs))
        await asyncio.sleep(0)
        assert await pools.short_job({}, abs, -1) == 1
        made = await pools.frames("your-data", [small], is_slow=False)
        assert "all 20 points" in pickle.loads(made.frames[0].pickled)["sentence"]
        assert not any(task.done() for task in tasks)

    run(play())


class Clock(Desk):
    """Workers whose frames take as many seconds as their δ, at once."""

    def __init__(self):
        super().__init__()
        self.slow = []

    async def frames(self, scene, requests, is_slow):
        await asyncio.sleep(0)
        self.slow.append((is_slow, len(requests)))
        seconds = sum(float(each.settings["delta"]) for each in requests)
        if seconds > (workers.FRAME_LIMIT if is_slow else workers.quick_limit(len(requests))):
            raise OutOfTimeError
        drawn = [Drawn(pickle.dumps({})) for _ in requests]
        return drawn, seconds // 0.016 * 0.016  # As coarse as Windows' clock.

    async def send_json(self, message):
        self.sent.append(message)


def test_a_slow_visitor_moves_to_the_slow_workers_until_her_frames_are_cheap_again():
    async def play():
        desk = Clock()
        visitor = await desk.visitor(wish(1, {"delta": "3"}, "delta", MANY))
        assert desk.sent == [(1, None)] and desk.slow[-1] == (True, 1)
        desk.slow.clear()
        for count in range(frames.PROBATION + 1):
            cheap = {"delta": f"0.00{count + 1}"}
            visitor.hear(read_wish(wish(2, cheap, "spikes", ["1", "2"])))
            await asyncio.sleep(0.01)
        assert desk.slow == [(True, 1)] * frames.PROBATION + [(False, 1), (False, 2)]

    run(play())


def test_a_frame_past_the_limit_is_explained():
    async def play():
        desk = Clock()
        await desk.visitor(wish(1, {"delta": "99"}))
        assert desk.sent == [{"error": frames.TOO_SLOW}]

    run(play())


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It looks for Linux's fork server")


@on_linux
def test_slow_formulas_get_their_frames_at_low_priority_and_stop_when_their_visitors_leave():
    with serving() as server:
        with ExitStack() as stack:
            students = [stack.enter_context(socket(server, "your-loss")) for _ in range(2)]
            for number, student in enumerate(students):
                student.send(wish(1, {"formula": SLOW, "k": f"1.{number}"}, "k", MANY))
            for student in students:
                assert "best curve found" in next(answers(student))[2]["sentence"]
            for number, student in enumerate(students):
                student.send(wish(2, {"formula": SLOW, "k": f"2.{number}"}, "k", MANY))

            def busy():
                slow = [each for each in worker_processes(server) if each.nice() >= 15]
                return [each for each in slow if each.status() == "running"]

            until(lambda: len(busy()) == 2)
            stopped = busy()
        until(lambda: not any(each.is_running() for each in stopped))


@on_linux
@pytest.mark.parametrize("victims", [slice(1), slice(None)])
def test_a_dead_worker_is_replaced_and_loses_no_upload(victims):
    with serving() as server, socket(server) as connection:
        token = post(server, b"1,2\n2,4\n3,7").read().decode()
        for each in worker_processes(server)[victims]:
            each.kill()
        connection.send(wish(settings={"delta": "7"}))
        assert next(answers(connection))[2] == computed(delta="7")
        assert "all 3 points" in sentence_of(server, token)


@on_linux
def test_ctrl_c_ends_everything_whatever_is_going_on():
    with serving() as server, stalled_upload(server), socket(server, "your-loss") as student:
        request = json.dumps({"settings": {"upload": post(server, ROWS).read().decode()}})
        saving = http.client.HTTPConnection("127.0.0.1", server.port)
        saving.request("POST", "/lossviz/download/your-data/slides.html", request)
        student.send(wish(1, {"formula": SLOW}))
        family = psutil.Process(server.pid).children(recursive=True)
        killed, frozen, *_ = worker_processes(server)
        killed.kill()
        frozen.suspend()
        server.send_signal(signal.SIGINT)
        server.wait(20)
        until(lambda: all(not each.is_running() or each.status() == "zombie" for each in family))
        saving.close()


def test_stalled_uploads_hold_nobody_up(server):
    with stalled_upload(server) as first, stalled_upload(server), stalled_upload(server):
        assert "all 3 points" in sentence_of(server, post(server, b"1,2\n2,4\n3,7").read().decode())
        first.sock.setblocking(False)
        with pytest.raises(BlockingIOError):  # It has not been given up, and so was not waited for.
            first.sock.recv(1)


def test_one_visitors_tabs_share_one_allowance():
    large = b"x,y,note\n" + (b"1,2," + b"a" * 10_000 + b"\n") * 1800
    with serving() as server:
        cookie = post(server, large).getheader("Set-Cookie").partition(";")[0]
        assert post(server, large, Cookie=cookie).status == 200
        refused = post(server, large, Cookie=cookie)
        assert refused.status == 400 and b"in all your tabs" in refused.read()
        assert post(server, large).status == 200


def test_a_cleared_file_is_gone_though_a_worker_has_read_it(server):
    token = post(server, ROWS).read().decode()
    assert "all 60,000 points" in sentence_of(server, token)
    fetch(server, "/lossviz/upload", json.dumps({"replaces": token}))
    assert "no longer in memory" in sentence_of(server, token)


def test_a_file_goes_once_the_next_has_been_plotted(server):
    first = post(server, b"1,2\n2,4").read().decode()
    head = json.dumps({"name": "next.csv", "replaces": first}).encode()
    second = fetch(server, "/lossviz/upload", head + b"\n1,2\n2,4\n3,7").read().decode()
    assert "all 2 points" in sentence_of(server, first)
    assert "all 3 points" in sentence_of(server, second)
    assert "no longer in memory" in sentence_of(server, first)
