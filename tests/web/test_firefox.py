"""A round and a mock in Firefox, driven by Marionette, which is its own remote control."""

import shutil
import socket
import time

import pytest
from marionette_driver import Wait
from marionette_driver.errors import JavascriptException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from mlexam.practice import exams, rounds
from mlexam.practice.records import Scope, total
from mlexam.records.exam import part_id
from tests.web.servers import serving

SCOPE = Scope(families=("normal-equations",))


@pytest.fixture
def firefox(tmp_path):
    if not (path := shutil.which("firefox") or shutil.which("firefox-esr")):
        pytest.skip("Firefox is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    browser = Marionette(
        app="fxdesktop", bin=path, headless=True, port=port, gecko_log=str(tmp_path / "log")
    )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


def until(firefox, text):
    shown = "return document.readyState === 'complete' ? document.body.innerText : ''"
    wait = Wait(firefox, timeout=30, ignored_exceptions=JavascriptException)
    wait.until(lambda _: text in (firefox.execute_script(shown) or ""), message=f"No {text!r}")


def enter(firefox, name, key):
    """Each entry in its own box, moving on by the arrow key."""
    field, *_ = firefox.find_elements("name", name)
    field.send_keys("")
    entries = key.replace("[", "").replace("]", "").split(", ")
    for entry in entries:
        field = firefox.get_active_element()
        field.clear()
        field.send_keys(entry, Keys.ARROW_RIGHT)
    return field


def test_a_round_with_a_second_try_and_then_a_mock(firefox, history):
    round = rounds.start(history, SCOPE, 7, "firefox")
    parts = rounds.advance(history, round, 0).task.parts
    with serving() as (_, address):
        firefox.navigate(f"{address}/rounds/1")
        field = enter(firefox, "1a", "1, 2, 3, 4")
        until(firefox, "Reads as")
        field.send_keys(Keys.ENTER)
        until(firefox, "Try once more")
        for index, part in enumerate(parts):
            enter(firefox, part_id(1, index), part.key).send_keys(Keys.ENTER)
            until(firefox, f"Part {index + 2} of" if parts[index + 1 :] else "Another like this")
        firefox.navigate(f"{address}/rounds/1/1")
        until(firefox, "Second try: correct")
        verdicts = [answer.verdict for answer in history.attempt(round, 1).answers.values()]
        assert verdicts[1:] == ["correct"] * 3
        assert verdicts[0] != "correct"

        history.now.time = time.time()
        mock = exams.start_mock(history, SCOPE, 7, "mock")
        firefox.navigate(f"{address}/rounds/{mock.id}")
        for index, part in enumerate(history.attempt(mock, 1).task.parts):
            enter(firefox, part_id(1, index), part.key)
        until(firefox, "4 of 4 answered")
        firefox.find_element("id", "hand-in").send_keys(Keys.ENTER)
        until(firefox, "Mock exam results")
        assert total(history.attempt(mock, 1).answers.values()).share == 1
