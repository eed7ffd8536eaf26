"""The next step, the plan, My mistakes, and what progress counts."""

import json
import re
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from mlexam.exam.blueprint import Blueprint
from mlexam.practice import answering, exams, goals, guidance, progress, rounds
from mlexam.practice.history import default_path
from mlexam.practice.records import Scope
from mlexam.web.app import create_app
from tests.browser import DESKTOP, PHONE
from tests.practice.students import HOUR, play
from tests.running import run
from tests.web.screens import look
from tests.web.test_methods import enter
from tests.web.test_web import post

FOUR = ("vector-ops", "normal-equations", "distances", "rmse-r2")


@pytest.fixture
def client():
    return create_app(default_path(), Blueprint(families=FOUR, title="Quiz <1>")).test_client()


def soup(response):
    assert response.status_code == 200
    return BeautifulSoup(response.text, "html.parser")


def press(client, button):
    form = button.find_parent("form")
    fields = {}
    for field in [*form.select("input[type=hidden]"), *[button] * button.has_attr("name")]:
        fields.setdefault(field["name"], []).append(field.get("value", ""))
    return post(client, form["action"], **fields)


def slip_up(history, token):
    """A problem whose first part is open for its second try."""
    round = rounds.start(history, Scope(families=("normal-equations",), once=True), 20, token)
    part = rounds.advance(history, round, 0).task.parts[0]
    answering.submit(history, round, 1, 0, part.slips[0].value.replace(",", " ,"))
    return round, part


def mock_with(history, right, touched):
    round = exams.start_mock(history, Scope(families=FOUR), 24, "mock")
    for one in history.attempts(round):
        family = one.task.problem.family
        asked = one.task.parts if family in right else one.task.parts[: family in touched]
        for index, part in enumerate(asked):
            answering.keep_draft(history, round, one.position, index, part.expected)
    return round


def test_a_mock_counts_once_its_time_is_up_and_its_untouched_problems_never_do(client, history):
    history.now.time -= 2 * HOUR
    round = mock_with(history, right=["distances"], touched=["rmse-r2"])
    assert progress.summary(history)["rounds"] == []
    before = json.loads(run("progress --json").stdout)
    points = sum(attempt.task.problem.points for attempt in history.attempts(round))
    assert (before["problems"], before["due"]) == (2, ["rmse-r2"])
    assert [(r["problems"], r["max_score"]) for r in before["rounds"]] == [(2, points)]
    assert {t["topic"] for t in before["topics"] if t["mastery"]} == {"knn", "metrics"}
    assert "Hand it in" in soup(client.get("/progress")).select_one(".next").text
    waiting = soup(client.get("/mistakes"))
    assert "hand in the mock exam" in waiting.text
    assert not waiting.select(".solution, .mark")
    post(client, "/rounds/1/hand-in")
    assert json.loads(run("progress --json").stdout) == before


@pytest.mark.parametrize(("page", "count"), [("/rounds/1", 3), ("/", 2), ("/progress", 2)])
def test_lost_marks_are_practised_by_family(client, history, page, count):
    exams.hand_in(history, mock_with(history, ["distances"], ["rmse-r2", "vector-ops"]))
    words = soup(client.get(page)).find(string="Practise where you lost marks")
    press(client, words.find_parent(["form", "section"]).button)
    round, families = history.round(2), []
    while attempt := rounds.advance(history, round, len(families)):
        families.append(attempt.task.problem.family)
        for index, part in enumerate(attempt.task.problem.parts):
            answering.submit(history, round, attempt.position, index, part.expected)
    assert {*families[:2]} == {"rmse-r2", "vector-ops"}
    assert families[2:] == ["normal-equations"][: count - 2]
    assert "lost marks" not in client.get("/").text


def test_a_part_that_has_a_second_try_left_keeps_its_key(client, history):
    round, part = slip_up(history, "one")
    waiting = soup(client.get("/mistakes"))
    assert [term.text for term in waiting.select("dt")] == ["Your answer"]
    assert not waiting.select(".solution")
    answering.submit(history, round, 1, 0, part.expected)
    shown = soup(client.get("/mistakes"))
    assert [term.text for term in shown.select("dt")][-2:] == ["Second try", "Right answer"]
    assert shown.select_one(".mark code").text == part.slips[0].value.replace(",", " ,")
    assert shown.select(".solution")
    for _ in range(2):
        press(client, shown.find("button", string="Another like this"))
    (fresh,) = history.attempts(history.rounds()[-1])
    assert (fresh.round, fresh.task.problem.family) == (2, "normal-equations")
    assert part.slips[0].id in {slip.id for one in fresh.task.parts for slip in one.slips}
    assert fresh.task.problem.given != history.attempt(round, 1).task.problem.given


def test_every_count_leads_to_its_problems_however_old(client, history):
    history.now.time -= 400 * 24 * HOUR
    for number in range(2):
        slip_up(history, f"slip {number}")
    problem = rounds.advance(history, rounds.start(history, Scope(families=FOUR), 20, "v"), 0).task
    with history.transaction():
        for number in range(43):
            history.add_attempt(history.add_round(str(number), "practice", Scope(), 5), 1, problem)
    for round in history.rounds()[3:]:
        answering.submit(history, round, 1, 0, None)

    def listed(address, selector):
        page = soup(client.get(address))
        following = page.select_one("[rel=next]")
        return page.select(selector) + (listed(following["href"], selector) if following else [])

    page = soup(client.get("/progress"))
    links = page.select("a[href^='/problems'], a[href^='/mistakes?']")
    assert len(links) == 7
    for link in links:
        count = int(re.search(r"\d+", link.text)[0])
        assert len(listed(link["href"], ".rows li, .miss")) == count
    assert page.select("a[href='/rounds/1']")
    assert len(soup(client.get("/mistakes")).select(".miss")) == 10
    assert len({link["href"] for link in listed("/mistakes", ".miss > .form a")}) == 45


def test_a_date_is_set_for_the_blueprint_changed_and_removed(client, history):
    day = goals.today(history) + timedelta(1)
    assert "When is your exam?" in client.get("/plan", follow_redirects=True).text
    page = soup(post(client, "/plan/date", day=day, minutes=10, on="blueprint"))
    assert "Quiz <1>" in page.select_one(".lead").text
    assert "is not enough" in page.select_one("#coverage").text
    assert "%" not in page.select_one("#outlook").text
    page = soup(post(client, "/plan/date", day=day, minutes=90, on="same"))
    assert "at least twice" in page.select_one("#coverage").text
    for _ in range(2):
        press(client, page.select_one(".next button"))
    (mock,) = history.rounds()
    assert {attempt.task.problem.family for attempt in history.attempts(mock)} == {*FOUR}
    assert "Give its date" in post(client, "/plan/remove").text


@pytest.mark.parametrize(
    ("address", "fields", "status"),
    [
        ("/plan/date", {"day": "soon", "minutes": 30}, 400),
        ("/plan/date", {"day": "9999-01-01", "minutes": "x"}, 400),
        ("/mistakes/another", {"family": "nothing"}, 404),
        ("/plan/mock", {}, 200),
    ],
)
def test_bad_input_changes_nothing(client, history, address, fields, status):
    assert post(client, address, **fields).status_code == status
    assert (history.goal(), history.rounds()) == (None, [])
    for query in ("page=-1", "page=99", "page=x", "family=<b>&slip=", "topic=none&due"):
        for path in ("/mistakes", "/problems"):
            assert not soup(client.get(f"{path}?{query}")).select("main b")


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_from_a_date_to_a_plan_and_from_a_mistake_to_another(page, address, history, size, scheme):
    play(history, Scope(families=FOUR, once=True), 70, "before", lambda topic: 0.7)
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{address}/plan")
    page.get_by_label("Date of the exam").fill(str(goals.today(history) + timedelta(10)))
    for topic in ("Mathematical background", "Nearest neighbours"):
        page.get_by_label(topic).check()
    look(page, "exam-date")
    enter(page, page.get_by_role("button", name="Make my plan"))
    expect(page.locator("h1")).to_have_text("Your exam is in 10 days")
    look(page, "plan")
    page.goto(address)
    look(page, "next-step")
    page.goto(f"{address}/problems")
    look(page, "problems")
    page.goto(f"{address}/mistakes")
    for name in ("The problem", "Worked solution"):
        page.get_by_text(name, exact=True).first.click()
    look(page, "mistakes")
    enter(page, page.get_by_role("button", name="Another like this"))
    page.wait_for_url("**/rounds/2/1")


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_from_a_mock_that_ran_out_to_where_marks_were_lost(page, address, history, size, scheme):
    history.now.time -= 2 * HOUR
    mock_with(history, right=["distances"], touched=["rmse-r2"])
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{address}/progress")
    look(page, "time-up")
    enter(page, page.get_by_role("link", name="Hand it in"))
    page.get_by_role("button", name="Practise where you lost marks").wait_for()
    expect(page.locator("h1")).to_have_text("Mock exam results")
    enter(page, page.get_by_role("button", name="Practise where you lost marks"))
    page.wait_for_url("**/rounds/2/1")
    expect(page.locator("h1")).to_have_text("RMSE and R²")

    history.now.time += 2 * HOUR
    short = exams.start_mock(history, Scope(families=("softmax-loss",)), 7, "short")
    page.goto(f"{address}/rounds/{short.id}?asked=50")
    expect(page.get_by_text("and not 50, because")).to_be_visible()
    expect(page.get_by_text("Any box takes arithmetic")).to_be_visible()


def test_lost_marks_are_made_up_in_a_round_that_was_begun_before_the_mock(history):
    earlier = rounds.start(history, Scope(families=("rmse-r2",), once=True), 20, "earlier")
    exams.hand_in(history, mock_with(history, right=["distances"], touched=["rmse-r2"]))
    history.now.time += HOUR
    for index, part in enumerate(rounds.advance(history, earlier, 0).task.parts):
        answering.submit(history, earlier, 1, index, part.expected)
    history.finish(earlier)
    assert guidance.next_step(history, None).families == ()
