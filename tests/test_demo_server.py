"""The demo's server: its replies, its guards and its port."""

import socket
import time

import pytest
from werkzeug.serving import BaseWSGIServer

import zoo
from zoo.demo import fading, routes, server

BOARD = "8/5pk1/6p1/R7/5P2/6P1/r4K2/8"


@pytest.fixture(scope="module")
def client():
    return routes.create().test_client()


def fade(client, domain, **request):
    deadline = time.monotonic() + 120
    while (reply := client.post(f"/fade/{domain}", json=request)).status_code == 202:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return reply.json


def test_a_subject_is_a_seed_in_python(client):
    options = {"player": "novice", "seconds": 10}
    reply = fade(client, "chess", stimulus=BOARD, first=25, options=options)
    assert [len(step) for step in reply["steps"]] == [fading.CLASS_SIZE] * fading.STEPS
    model = zoo.load("chess", **options)
    assert reply["common"]["model"] == model.name
    fresh = model.recall_many([BOARD] * fading.CLASS_SIZE, seed=range(25, 49))
    assert [r["recalled"] for r in reply["steps"][0]] == [r.answer for r in fresh]


@pytest.mark.parametrize(
    ("domain", "request_", "advice"),
    [
        ("docs", {"stimulus": ""}, "The domain must be"),
        ("sketch", {"stimulus": "a.svg"}, "A drawing is like [[["),
        ("chess", {"stimulus": BOARD, "options": {"hub": "elsewhere"}}, "An option must be"),
        ("chess", {"stimulus": BOARD, "options": {"player": "cat"}}, "player must be"),
        ("chess", {"stimulus": BOARD, "oldest": 0}, "not a request"),
        ("chess", {}, "not a request"),
    ],
)
def test_a_request_names_no_file_and_no_other_model(client, domain, request_, advice):
    assert advice in fade(client, domain, **request_)["error"]


def test_another_site_cannot_use_the_server(client):
    assert client.get("/choices", headers={"Host": "example.org"}).status_code == 400
    assert client.post("/fade/chess", data="{}", content_type="text/plain").status_code == 415
    assert client.post("/fade/text", json={"stimulus": "bed " * 300_000}).status_code == 413
    for path in "/", "/static/index.html":
        with client.get(path) as reply:
            assert reply.headers["Content-Security-Policy"] == routes.POLICY


def test_a_load_that_fails_is_tried_again(monkeypatch):
    def fail(name, **variant):
        raise zoo.ZooError("The disk is away.")

    client = routes.create().test_client()
    with monkeypatch.context() as patch:
        patch.setattr(zoo.loading, "load", fail)
        assert fade(client, "chess", stimulus=BOARD) == {"error": "The disk is away."}
    assert fade(client, "chess", stimulus=BOARD)["common"]["stimulus"] == BOARD


def test_the_usual_port_is_used_unless_it_is_taken(command, monkeypatch):
    served = []

    def serve(self):
        served.append(self.socket.getsockname())
        self.server_close()

    monkeypatch.setattr(BaseWSGIServer, "serve_forever", serve)
    with socket.create_server((server.HOST, 0)) as taken:
        usual = taken.getsockname()[1]
        monkeypatch.setattr(server, "PORT", usual)
        said = command("demo", "--no-browser")
        assert f"Port {usual} is taken" in said
        assert f"zoo demo --port {served[0][1]}" in said
        assert "choose another --port" in command("demo", "--no-browser", "--port", usual)
    assert f"http://127.0.0.1:{usual}" in command("demo", "--no-browser")
    assert served[1:] == [("127.0.0.1", usual)]
