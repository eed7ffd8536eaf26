import re
import socket
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from jinja2 import Template
from msgspec.structs import replace

from mlexam.practice import exams, progress, rounds, syllabus
from mlexam.practice.history import default_path
from mlexam.practice.records import Scope, Task
from mlexam.records import key_file, stored
from mlexam.web import server
from mlexam.web.app import create_app
from mlexam.web.guards import MAX_REQUEST_BYTES
from tests.running import run
from tests.web.servers import serving

CORPUS = Path(__file__).parent.parent / "corpus"


@pytest.fixture
def client():
    return create_app(default_path()).test_client()


@pytest.fixture
def parts(history):
    """Those of /rounds/1/1, a problem on the normal equations."""
    round = rounds.start(history, Scope(families=("normal-equations",)), 20, "web")
    return rounds.advance(history, round, 0).task.parts


@pytest.fixture
def mock(history):
    """/rounds/1, whose first parts are a matrix and a vector."""
    round = exams.start_mock(history, Scope(families=("normal-equations",)), 7, "mock")
    return history.attempts(round)[0].task.parts


def post(client, address, **fields):
    return client.post(address, data=fields, follow_redirects=True)


def timeless(response):
    return re.sub(r'data-(seconds|now)=".*?"', "", response.text)


def answers(history, position=1):
    return [answer.typed for answer in history.attempt(history.round(1), position).answers.values()]


def test_no_page_depends_on_an_answer_that_is_still_open(client, history):
    """Every family's pages are the same when the open parts' keys are swapped for others."""
    secrets = {"key": "?", "expected": "?", "shown": "?", "work": (), "slips": (), "also": ("?",)}
    practice = history.add_round("a", "practice", Scope(), 20)
    mock = history.add_round("b", "mock", Scope(), 0)
    problems = [key_file.load(key).problems[0] for key in sorted(CORPUS.glob("*/key.json"))]
    with history.transaction():
        for position, problem in enumerate(problems, 1):
            for round in (practice, mock):
                history.add_attempt(round, position, Task(problem, len(problem.parts), "new"))
    client.post("/rounds/1/1/0", data={"action": "show"})

    def pages():
        shown = [client.get(f"/rounds/1/{n}") for n in range(1, len(problems) + 1, 6)]
        shown += [client.post("/rounds/1/2/0/draft", data={"2a": "7"}), client.get("/rounds/2")]
        assert {response.status_code for response in shown} == {200}
        return list(map(timeless, shown))

    pages()
    before = pages()
    with closing(sqlite3.connect(default_path())) as db, db:
        for position, problem in enumerate(problems, 1):
            shown = int(position == 1)
            hidden = (replace(part, **secrets) for part in problem.parts[shown:])
            swapped = replace(problem, given={}, parts=(*problem.parts[:shown], *hidden))
            query = "UPDATE attempt SET problem = ? WHERE position = ?"
            db.execute(query, (stored.as_json(swapped), position))
    assert pages() == before
    assert "Worked solution" in before[0]


def test_no_template_is_given_the_key_of_an_open_part(client, history, mock, parts, monkeypatch):
    given = []
    monkeypatch.setattr(Template, "render", lambda _, values, **more: given.append(values) or "")
    for address in ("/rounds/1", "/rounds/2/1"):
        client.get(address)
    client.post("/rounds/2/1/0/draft", data={"1a": "7"})
    shown = [a for values in given for a in values.get("attempts") or [values["attempt"]]]
    assert len(shown) == 3
    for problem in (attempt.task.problem for attempt in shown):
        assert problem.given == {}
        for p in problem.parts:
            assert not any([p.key, p.expected, p.shown, p.also, p.slips, p.work, p.hint])
    assert [values["round"].seed for values in given[:2]] == ["", ""]


@pytest.mark.parametrize("kind", ["practice", "mock"])
def test_the_form_does_not_choose_the_numbers(tmp_path, kind):
    pages = set()
    for name in "abc":
        client = create_app(tmp_path / name).test_client()
        for _ in range(2):
            shown = post(client, "/rounds", token="t", kind=kind, family="rmse-r2", minutes="5")
            pages.add(re.search(r"(?s)<table>.*?</table>", shown.text)[0])
    assert 1 < len(pages) <= 3


def test_a_later_part_cannot_be_given_up_out_of_turn(client, history, parts):
    assert "Worked solution" not in post(client, "/rounds/1/1/2", action="show").text
    assert answers(history) == []


def test_a_mock_cannot_be_marked_part_by_part(client, history, mock):
    assert client.post("/rounds/1/1/0", data={"action": "show"}).status_code == 404
    assert client.post("/rounds/1/1").status_code == 404
    assert "Worked solution" not in client.get("/rounds/1/1", follow_redirects=True).text


def test_repeating_any_action_records_nothing_twice(client, history):
    for _ in range(2):
        post(client, "/rounds", token="t", family="normal-equations", minutes="20")
    typed = history.attempt(history.round(1), 1).task.parts[0].expected
    for address, fields in [
        ("/rounds/1/1/0", {"1a": typed}),
        ("/rounds/1/1", {"action": "another"}),
        ("/rounds/1/2", {"action": "next"}),
    ]:
        first, second = (post(client, address, **fields) for _ in range(2))
        assert (first.status_code, timeless(first)) == (200, timeless(second))
    assert (len(history.rounds()), len(history.attempts(history.round(1)))) == (1, 3)
    assert answers(history) == [typed]


def test_a_side_trip_keeps_to_the_usual_course_and_does_not_replace_it(client, history):
    post(client, "/rounds", course="foundations", minutes="30")
    for topic in ("knn", "svm"):
        post(client, "/rounds", once="", topic=topic, minutes="10")
    assert [round.scope.course for round in history.rounds()] == ["foundations"] * 2 + [None]
    assert syllabus.usual(history) == (Scope("foundations"), 30)


def test_giving_up_keeps_what_was_typed(client, history, parts):
    shown = post(client, "/rounds/1/1/0", action="show", **{"1a": "[1 2; 3 4]"}).text
    assert "Not answered" in shown
    assert "<code>[1 2; 3 4]</code>" in shown


def test_every_open_mock_can_be_reached(client, history, mock):
    exams.start_mock(history, Scope(families=("ridge",)), 9, "second")
    assert re.findall(r'href="/rounds/(\d)"', client.get("/").text) == ["2", "1"]


def test_starting_another_round_does_not_hide_an_unfinished_one(client, history, parts):
    post(client, "/rounds", family="ridge", minutes="10")
    assert re.findall(r'href="/rounds/(\d)"', client.get("/").text) == ["2", "1"]
    post(client, "/rounds/2/1", action="finish")
    assert re.findall(r'href="/rounds/(\d)"', client.get("/").text) == ["1"]


def test_another_like_this_is_never_one_that_is_marked(client, history, parts):
    post(client, "/rounds/1/1", action="another")
    post(client, "/rounds/1/2/0", action="show")
    post(client, "/rounds/1/2", action="finish")
    for _ in range(2):
        assert post(client, "/rounds/1/1", action="another").request.path == "/rounds/1/3"
    assert history.round(1).finished is None


@pytest.mark.parametrize("action", ["hint", "check"])
def test_an_untouched_tab_does_not_wipe_anothers_draft(client, history, parts, action):
    client.post("/rounds/1/1/0/draft", data={"1a": "[5"})
    post(client, "/rounds/1/1/0", action=action, **{"1a": "", "saved-1a": ""})
    assert history.attempt(history.round(1), 1).draft(0) == "[5"


def test_a_draft_replaces_only_an_older_one_of_the_same_problem(client, history, parts):
    client.post("/rounds/1/1/0/draft", data={"1a": "new"})
    client.post("/rounds/1/1/0/draft", data={"1a": "old", "at": "1000"})
    assert client.post("/rounds/1/1/0/draft?of=1000", data={"1a": "other"}).status_code == 404
    assert history.attempt(history.round(1), 1).draft(0) == "new"


def test_an_error_page_gives_back_what_was_typed(client, history, parts):
    with closing(sqlite3.connect(default_path())) as db:
        db.execute("DROP TABLE draft")
    assert "<code>[1 &lt; 2</code>" in post(client, "/rounds/1/1/0", **{"1a": "[1 < 2"}).text


def test_a_second_tabs_answer_is_kept_and_the_first_stands(client, history, parts):
    post(client, "/rounds/1/1/0", **{"1a": "[1 2; 3 4]"})
    post(client, "/rounds/1/1/0", action="show")
    assert client.post("/rounds/1/1/0/draft", data={"1a": "[5"}).status_code == 409
    assert "You also sent <code>[5</code>" in client.get("/rounds/1/1").text
    shown = post(client, "/rounds/1/1/0", **{"1a": parts[0].expected}).text
    assert f"You also sent <code>{parts[0].expected}</code>" in shown
    assert answers(history) == ["[1 2; 3 4]"]


@pytest.mark.parametrize("typed", ["", "3 or 4", "[1, 2]", "<script>alert(1)</script>"])
def test_what_cannot_be_marked_costs_nothing_and_stays_in_its_box(client, history, parts, typed):
    shown = post(client, "/rounds/1/1/0", **{"1a": typed}).text
    assert "Not marked yet" in shown
    assert "<script>" not in shown
    assert (answers(history), history.attempt(history.round(1), 1).draft(0)) == ([], typed)


def test_check_asks_for_an_empty_entry_at_no_cost(client, history, parts):
    post(client, "/rounds/1/1/0", action="show")
    assert "One entry is empty" in post(client, "/rounds/1/1/1", **{"1b": "[12, ]"}).text
    assert answers(history) == [""]


def test_in_a_mock_an_empty_entry_costs_what_a_wrong_one_does(client, history):
    problems = (key_file.load(key).problems[0] for key in sorted(CORPUS.glob("*/key.json")))
    problem, part = next((p, q) for p in problems for q in p.parts if q.form.kind == "labels")
    scores = []
    for number in (1, 2):
        round = history.add_round(str(number), "mock", Scope(), 50)
        history.add_attempt(round, 1, Task(replace(problem, parts=(part,)), 1, "exam"))
        *right, last = part.expected.split(", ")
        chosen = "" if number == 1 else next(o for o in part.form.options if o != last)
        address = f"/rounds/{number}/hand-in"
        shown = post(client, address, action="review", **{"1a": [*right, chosen]}).text
        assert ("Part 1a</a>: One entry is empty." in shown) == (number == 1)
        post(client, address)
        scores.append(history.attempt(round, 1).answers[0].score / part.points)
    assert scores[0] == scores[1] > 0


def test_handing_in_from_a_stale_tab_keeps_what_another_saved(client, history, mock):
    client.post("/rounds/1/1/0/draft", data={"1a": mock[0].expected})
    post(client, "/rounds/1/hand-in", **{"1a": "", "saved-1a": "", "1b": mock[1].expected})
    expected = [mock[0].expected, mock[1].expected, "", ""]
    assert answers(history) == expected
    shown = post(client, "/rounds/1/hand-in", **{"1d": "5"}).text
    assert answers(history) == expected
    assert "You also sent <code>5</code>" in shown


def test_an_answer_after_the_time_is_marked_and_called_late(client, history):
    history.now.time = 0
    round = exams.start_mock(history, Scope(families=("normal-equations",)), 7, "long ago")
    attempt = history.attempt(round, 1)
    history.put_draft(attempt, 0, attempt.task.parts[0].expected)
    shown = post(client, "/rounds/1/hand-in", **{"1b": attempt.task.parts[1].expected}).text
    assert "1 answer came after the time was up" in shown
    assert progress.summary(history)["score"] == 3


def test_a_mock_left_blank_says_nothing_of_the_student(client, history, mock):
    assert "Mock exam results" in post(client, "/rounds/1/hand-in").text
    assert progress.summary(history)["problems"] == 0


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Host": "localhost:81"},
        {"Origin": "http://example.test"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused(client, history, headers):
    assert client.get("/progress", headers=headers).status_code == 403
    assert client.post("/rounds", data={"minutes": 10}, headers=headers).status_code == 403
    assert history.rounds() == []


@pytest.mark.parametrize(
    ("address", "fields", "status", "cause"),
    [
        ("/rounds", {"minutes": "x"}, 400, "from 1 to 1000 minutes"),
        ("/rounds", {"minutes": "9", "topic": "bays"}, 400, "Did you mean"),
        ("/rounds/2/1", {}, 404, "Not Found"),
        ("/rounds/1/1/4", {}, 404, "Not Found"),
        ("/rounds/1/hand-in", {}, 404, "Not Found"),
        ("/rounds/1/1/0", {"1a": "1" * MAX_REQUEST_BYTES}, 413, "Too Large"),
    ],
    ids=range(6),
)
def test_a_bad_request_is_explained(client, parts, address, fields, status, cause):
    response = client.post(address, data=fields)
    assert (response.status_code, cause in response.text) == (status, True)


def test_a_number_too_large_for_the_database_is_not_found(client):
    assert client.get(f"/rounds/{10**30}").status_code == 404


def test_the_server_listens_on_loopback_and_finds_a_free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "Choose another with --port" in run(f"serve --port {port}", status=1).stderr
        listening = server.listen(create_app(default_path()), None, usual=port)
        host, other = listening.getsockname()
        listening.close()
    assert (host, other != port) == ("127.0.0.1", True)


def test_a_killed_server_has_lost_nothing(history, parts):
    with serving() as (_, address):
        with pytest.raises(HTTPError, match="403"):
            urlopen(Request(address, headers={"Host": "example.test"}))
        body = urlencode({"1a": parts[0].expected}).encode()
        assert "Correct" in urlopen(f"{address}/rounds/1/1/0", body).read().decode()
    assert answers(history) == [parts[0].expected]
