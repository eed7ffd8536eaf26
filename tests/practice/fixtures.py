import threading
from contextlib import contextmanager

import pytest

from mlexam.practice.history import default_path, open_history
from mlexam.web import server
from mlexam.web.app import create_app
from tests.practice.students import Clock


@pytest.fixture(autouse=True)
def empty_data_folder(tmp_path, monkeypatch, own_data_folder):
    monkeypatch.setenv("MLEXAM_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def history():
    """The history that the commands and the app use, on a clock of the test's own."""
    with open_history(clock=Clock()) as opened:
        yield opened


@contextmanager
def running(app, page, gate=None):
    """Yield the app's address. A request to anywhere else, or a blocked one, fails the test."""
    listening = server.listen(app, 0, gate=gate)
    threading.Thread(target=listening.run, daemon=True).start()
    address, strays = f"http://127.0.0.1:{listening.getsockname()[1]}", []
    page.on("request", lambda r: r.url.startswith(address) or strays.append(r.url))
    page.on("console", lambda m: "Content Security" in m.text and strays.append(m.text))
    try:
        yield address
    finally:
        listening.trigger.pull_trigger(listening.close)
    assert strays == []


@pytest.fixture
def address(page):
    with running(create_app(default_path()), page) as served:
        yield served
