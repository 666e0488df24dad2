import http.client
import json

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from lossviz.scenes.huber import HUBER
from lossviz.server import frames
from lossviz.ui.figures import encode
from tests.harness import serving


def socket(server, scene="huber", **options):
    return connect(f"ws://127.0.0.1:{server.port}/lossviz/frames/{scene}", proxy=None, **options)


def get(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


@pytest.fixture
def bystander(server):
    """Connected throughout, and must still get the frame that a page run draws."""
    with socket(server, origin=server.url) as connection:
        yield
        connection.send('{"delta": "5", "spikes": "8"}')
        assert connection.recv().encode() == encode(HUBER.at("delta=5&spikes=8"))


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("{", "JSON object"),
        ("[" * 5000, "JSON object"),
        (b"\xff", "JSON object"),
        ('{"delta": 5}', "of strings"),
        ('{"delta": "nan"}', "delta: must be from 0.05 to 100"),
        ('{"spikes": "36"}', "spikes: must be a whole number from 0 to 35"),
        ('{"edits": "1_inf_2"}', "edits: "),
        ('{"colour": "red"}', "colour: no such setting"),
    ],
    ids=range(8),
)
def test_a_bad_message_gets_a_clear_error(server, bystander, message, cause):
    with socket(server) as connection:
        connection.send(message)
        assert cause in json.loads(connection.recv())["error"]
        connection.send("{}")
        assert "figures" in json.loads(connection.recv())


@pytest.mark.parametrize("kind", [str, str.encode])
def test_an_oversized_message_closes_its_socket(server, bystander, kind):
    with socket(server) as connection, pytest.raises(ConnectionClosed, match="1009"):
        connection.send(kind(" " * (frames.MAX_MESSAGE + 1)))
        connection.recv()


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(server, bystander, origin):
    with pytest.raises(InvalidStatus, match="403"):
        socket(server, origin=origin)


def test_unknown_hosts_scenes_and_files_are_refused(server):
    assert get(server, "/").status == 200
    assert get(server, "/", Host="other.example").status == 403
    assert get(server, "/lossviz/..%2F__init__.py").getheader("Content-Type") != "text/javascript"
    assert get(server, "/lossviz/absent.js").status == 404
    with pytest.raises(InvalidStatus):
        socket(server, "absent")


def test_a_host_name_can_be_allowed():
    with serving(STREAMLIT_SERVER_ALLOWED_HOSTS="example.edu") as server:
        assert get(server, "/", Host="example.edu").status == 200


def test_it_listens_on_loopback_alone(server):
    listening = [
        each.laddr.ip for each in psutil.Process(server.pid).net_connections() if not each.raddr
    ]
    assert listening == ["127.0.0.1"]


def test_the_frame_cache_is_bounded_in_bytes():
    for key in range(50):
        frames.cache["test", bytes(key)] = bytes(2**20)
    assert sum(map(len, frames.cache.values())) <= frames.CACHE_BYTES
    frames.cache.clear()
