import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from jinja2 import Template
from playwright.sync_api import expect

from mlexam.exam.blueprint_file import open_blueprint
from mlexam.practice.history import default_path
from mlexam.practice.records import Scope
from mlexam.web import server
from mlexam.web.app import create_app
from tests.browser import PHONE, tab_to
from tests.practice.instructors import quiz
from tests.running import run
from tests.web.screens import look
from tests.web.test_browser import pick, press
from tests.web.test_web import post

SECRETS = ("Its slope", "A shift", "Names a shift")


@pytest.fixture
def client():
    with open_blueprint(quiz()) as blueprint:
        yield create_app(default_path(), blueprint).test_client()


@pytest.fixture
def address():
    with open_blueprint(quiz(dont_know=False)) as blueprint:
        listening = server.listen(create_app(default_path(), blueprint), 0)
    threading.Thread(target=listening.run, daemon=True).start()
    yield f"http://127.0.0.1:{listening.getsockname()[1]}"
    listening.trigger.pull_trigger(listening.close)


def test_a_model_answer_comes_only_after_the_students_own(client):
    def secrets(response):
        assert response.status_code == 200
        return [text for text in SECRETS if text in response.text]

    assert secrets(post(client, "/rounds", blueprint="named")) == []
    assert secrets(post(client, "/rounds/1/1/0", **{"1a": "A"})) == []  # its working explains it
    assert "Write your answer first" in post(client, "/rounds/1/1/1", action="check").text
    assert secrets(post(client, "/rounds/1/1/2", action="show")) == []
    assert post(client, "/rounds/1/self-marks", part="1c").status_code == 404
    shown = post(client, "/rounds/1/1/1", **{"1b": "<b>Up</b>"})
    assert (secrets(shown), "&lt;b&gt;Up" in shown.text) == (["Its slope"], True)
    assert secrets(post(client, "/rounds/1/1/2", action="show")) == [*SECRETS]
    assert "Another like this" not in client.get("/rounds/1/1").text
    assert post(client, "/rounds/1/1", action="another").status_code == 400


def test_a_mock_hides_titles_until_it_is_handed_in():
    Path("plan.toml").write_text('titles = false\nfamilies = ["lsh"]')
    with open_blueprint(Path("plan.toml")) as blueprint:
        client = create_app(default_path(), blueprint).test_client()
        sitting = post(client, "/rounds", blueprint="named", kind="mock").text
        assert "Question 1" in sitting and "Locality-sensitive hashing" not in sitting
        assert "Locality-sensitive hashing" in post(client, "/rounds/1/hand-in").text


def test_no_template_is_given_a_rubric_or_an_options_value(client, monkeypatch):
    given = []
    monkeypatch.setattr(Template, "render", lambda _, values, **more: given.append(values) or "")
    client.get("/")
    for kind in ("mock", "practice"):
        post(client, "/rounds", blueprint="named", kind=kind)
    assert "Which rises" in repr(given[1]) and "Which rises" in repr(given[2])
    assert re.findall("|".join([*SECRETS, "Computed", "key='[^']"]), repr(given)) == []


def test_no_request_can_name_a_blueprint(history):
    client = create_app(default_path()).test_client()
    assert post(client, "/rounds", blueprint=str(quiz().absolute())).status_code == 404
    assert history.rounds() == []


def test_an_included_family_is_there_in_the_servers_thread():
    run("new")
    (path,) = (
        path for path in Path("questions").glob("*.toml") if "include" in path.read_text("utf-8")
    )
    with open_blueprint(path) as blueprint, ThreadPoolExecutor(1) as pool:
        client = create_app(default_path(), blueprint).test_client()
        assert pool.submit(post, client, "/rounds", blueprint="named").result().status_code == 200


def test_saving_one_self_mark_keeps_the_ticks_of_another_and_zeroes_none(client, history):
    post(client, "/rounds", blueprint="named", kind="mock")
    assert "4 points not marked" in post(client, "/rounds/1/hand-in").text
    assert "written parts to mark" in client.get("/").text
    assert "1/1 by your own marking, 3 points not" in save(client, part="1b", **{"earned-1b": 0})
    assert "2/4 by your own marking." in save(client, part="1b", **{"earned-1c": 1})
    assert "written parts to mark" not in client.get("/").text
    assert "2/4 by your own" in client.get("/progress").text


def save(client, **fields):
    return post(client, "/rounds/1/self-marks", **fields).text


def test_suggestions_keep_to_the_chosen_topics(client, history):
    post(client, "/topics", course="foundations", topic=["regression", "svm"])
    assert history.syllabus() == Scope("foundations", ("regression",))
    post(client, "/rounds", blueprint="named", kind="mock")
    shown = post(client, "/rounds/1/hand-in", **{"1a": "A"}).text
    assert re.findall(r'name="family" value="([\w-]+)">', shown) == ["normal-equations"]
    post(client, "/rounds", minutes="10")
    assert history.round(2).scope == history.syllabus()


def tick(page, name):
    tab_to(page, page.get_by_role("checkbox", name=name))
    page.keyboard.press("Space")


def test_choosing_topics_and_going_through_a_blueprint_by_keyboard(page, address, history):
    page.set_viewport_size(PHONE)
    page.goto(f"{address}/topics")
    expect(page.get_by_text("Robust estimation")).to_be_hidden()
    tick(page, "Nearest neighbours")
    look(page, "topics")
    press(page, "Save my topics")
    assert history.syllabus() == Scope("standard", ("knn",))
    look(page, "blueprint-home")
    press(page, "Go through it")
    pick(page, "1a", "A")
    press(page, "Check")
    press(page, "It is on paper")
    press(page, "Mark it later", "link")
    page.keyboard.insert_text("They move.\nAll of them.")
    press(page, "Compare with the model answer")
    expect(page.locator("#mark-1c")).to_be_focused()
    tick(page, "Gives its effect")
    look(page, "self-marking")
    page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator(".done")).to_contain_text("2/3 by your own marking, 1 point not marked")


def test_a_blueprints_mock_without_javascript(browser, address, history):
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        page = context.new_page()

        def activate(name, role="button"):
            page.get_by_role(role, name=name).last.press("Space")

        page.goto(address)
        activate("Sit it against the clock")
        activate("A. One.", "radio")
        activate("Leave 1a blank", "radio")
        page.locator("[name='1c']").fill("They move.")
        activate("Hand in")
        activate("Hand in anyway")
        activate("Names a shift", "checkbox")
        activate("Save my mark")
        expect(page.locator("#mark-1c")).to_contain_text("1 / 3")
    answers = history.attempt(history.round(1), 1).answers
    assert (answers[0].verdict, answers[2].typed) == ("blank", "They move.")
