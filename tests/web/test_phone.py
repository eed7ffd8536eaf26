"""`mlexam serve --phone`, with loopback standing in for the local network."""

import re

import numpy as np
import pytest
import zxingcpp
from waitress.server import BaseWSGIServer
from werkzeug.test import Client

from mlexam.practice.history import default_path, open_history
from mlexam.web import network
from mlexam.web.app import create_app
from tests.browser import DESKTOP, PHONE
from tests.practice.fixtures import running
from tests.running import run

HOST = "192.168.1.20"


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("MLEXAM_HOME", str(tmp_path))


@pytest.fixture
def gate():
    return network.Gate(create_app(default_path()), HOST)


def status(client, path, method="GET", host=HOST, **more):
    return client.open(path, base_url=f"http://{host}:8642", method=method, **more).status_code


def test_the_code_in_the_terminal_holds_a_link_that_is_new_each_time(monkeypatch):
    monkeypatch.setattr(network, "own_address", lambda: "127.0.0.1")
    monkeypatch.setattr(BaseWSGIServer, "run", BaseWSGIServer.close)
    said, again = (run("serve --phone --no-browser --port 0").stdout for _ in range(2))
    link = re.search(r"http://127.0.0.1:\d+/join/(\S{22})\n", said)
    assert link[1] not in again
    lines = [line for line in said.splitlines() if line.startswith(("█", "▀"))]
    rows = [[char in lit for char in line] for line in lines for lit in ("█▀", "█▄")]
    picture = np.kron(rows, np.full((4, 4), 255)).astype(np.uint8)
    assert zxingcpp.read_barcode(picture).text == link[0].strip()


def test_nothing_is_served_without_the_link(gate):
    client = Client(gate)
    paths = ["/", "/progress", "/assets/app.css", "/papers/AAAA-AAAA/", "/join/", gate.path[:-1]]
    assert {status(client, path) for path in [*paths, "/join/é"]} == {403}
    client.set_cookie("mlexam-8642", "guess", domain=HOST)
    assert status(client, "/rounds", "POST", data={"minutes": 10}) == 403
    with open_history() as history:
        assert history.rounds() == []


def test_the_link_lets_a_phone_in_and_other_sites_stay_out(gate):
    client = Client(gate)
    assert status(client, gate.path) == 303
    assert status(client, "/") == 200
    own, other = ({"Origin": f"http://{host}:8642"} for host in (HOST, "example.test"))
    assert status(client, "/rounds", "POST", data={"minutes": 10}, headers=other) == 403
    assert status(client, "/rounds", "POST", data={"minutes": 10}, headers=own) == 303
    status(client, gate.path, host="example.test")
    assert status(client, "/", host="example.test") == 403


def test_a_browser_practises_through_the_link(page):
    app = create_app(default_path())
    gate = network.Gate(app, "127.0.0.1")
    with running(app, page, gate) as address:
        assert page.goto(address).status == 403
        for number, size in enumerate([PHONE, DESKTOP], 1):
            page.set_viewport_size(size)
            page.goto(address + gate.path)
            page.get_by_role("button", name="Start practising").click()
            page.wait_for_url(f"**/rounds/{number}/1")
