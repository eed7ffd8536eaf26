import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from mlexam.practice import answering, database, rounds
from mlexam.practice.history import default_path, open_history
from mlexam.practice.records import Scope
from mlexam.records import key_file
from tests.running import answer_text, refusal, right_answers, run

STORED = Path(__file__).parent / "schema-1.sql"


def progress():
    return json.loads(run("progress --json").stdout)


def sql(script):
    default_path().parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(default_path())) as db:
        db.executescript(script)


def test_a_history_of_schema_1_opens_whole():
    sql(STORED.read_text("utf-8"))
    found = progress()
    assert (found["problems"], found["score"], found["max_score"]) == (2, 8, 14)
    assert [(s["slip"], s["count"], s["open"]) for s in found["slips"]] == [
        ("no-determinant", 2, True)
    ]
    with open_history() as history:
        (round,) = history.rounds()
        last = history.attempts(round)[-1]
        assert (last.draft(0), last.hinted) == ("[4 1", {0})
        answer = answering.submit(history, round, 3, 0, last.task.parts[0].expected).answers[0]
        assert answer.verdict == "correct"


def test_a_history_of_schema_2_gains_the_tables_that_it_lacks():
    sql(STORED.read_text("utf-8"))
    before, rows = progress(), contents()
    sql("DROP TABLE self_mark; DROP TABLE sheet; DROP TABLE place; DROP TABLE syllabus")
    sql("DROP TABLE retry")
    assert (progress(), contents()) == (before, rows)


def contents():
    with closing(sqlite3.connect(default_path())) as db:
        tables = ("round", "attempt", "draft", "hint", "answer")
        return {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in tables}


def dump():
    with closing(sqlite3.connect(default_path())) as db:
        return [*db.iterdump(), db.execute("PRAGMA user_version").fetchone()]


def test_processes_that_upgrade_a_history_at_once_keep_every_row():
    sql(STORED.read_text("utf-8"))
    expected = contents()
    expected["round"] = [(*row, row[1], "local") for row in expected["round"]]
    expected["answer"] = [(*row, 1) for row in expected["answer"]]
    script = "from mlexam.practice.history import *\ninput('ready\\n')\nwith open_history(): pass"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": STORED.parents[2]}
    processes = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda process: process.communicate(b"\n"), processes))
    assert [process.returncode for process in processes] == [0] * 3
    assert contents() == expected
    assert not any("old_" in line for line in dump())


def test_an_upgrade_that_fails_at_its_end_changes_nothing(monkeypatch):
    sql(STORED.read_text("utf-8"))
    before = dump()
    monkeypatch.setattr(database, "SCHEMA", "2 2")
    assert "syntax error" in refusal("progress")
    assert dump() == before


def test_an_owner_sees_nothing_of_another_and_only_a_first_try_counts(history):
    round = rounds.start(history, Scope(families=("ridge",)), 20, "same")
    rounds.advance(history, round, 0)
    attempt = answering.submit(history, round, 1, 0, None)
    first = attempt.answers[0]
    history.put_answer(attempt, 0, replace(first, verdict="correct", score=first.max_score))
    assert [row[-1] for row in contents()["answer"]] == [1, 2]
    assert history.attempt(round, 1).answers == {0: first}
    assert history.outcomes()[0].answers == [first]
    with open_history(owner="other") as other:
        assert other.rounds() == other.attempts(round) == other.outcomes() == []
        assert other.round(1) is other.attempt(round, 1) is None
        assert other.recent_problems("ridge", 9) == []
        assert rounds.start(other, round.scope, 20, "same").id != round.id


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 3", "schema 3, from a newer mlexam"),
        ("PRAGMA application_id = 7", "not an mlexam practice history"),
        ("UPDATE round SET scope = '{'", "is damaged"),
        ("DROP TABLE answer", "no such table"),
    ],
)
def test_a_history_that_cannot_be_used_is_named_and_left_alone(damage, cause):
    sql(STORED.read_text("utf-8"))
    sql(damage)
    message = refusal("progress")
    assert str(default_path()) in message
    assert cause in message


@pytest.mark.parametrize("command", ["progress", "practice", "serve --no-browser"])
def test_a_file_that_is_no_database_is_refused(command):
    default_path().parent.mkdir()
    default_path().write_text("my notes, and quite a lot of them " * 9, "utf-8")
    assert "is damaged" in refusal(command)


def test_a_graded_exam_is_added_on_request_and_only_once():
    run("generate --family rmse-r2 --family ridge --seed 1 --format html -o exam")
    exam = key_file.load(Path("exam/key.json"))
    right = right_answers(exam)
    first = {name: text for name, text in right.items() if name[0] == "1"}
    assert "no answers" in run("grade exam --history").stderr
    Path("exam/answers.txt").write_text(answer_text(exam.code, first), "utf-8")
    run("grade exam")
    assert not default_path().exists()

    marks = json.loads(run("grade exam --history --json").stdout)
    Path("exam/answers.txt").write_text(answer_text(exam.code, right), "utf-8")
    assert "there already" in run("grade exam --history").stderr
    assert (progress()["problems"], progress()["score"]) == (1, marks["score"])
    assert progress()["rounds"][0]["max_score"] == marks["max_score"]
    assert [one["kind"] for one in progress()["rounds"]] == ["exam"]


def test_grading_a_class_never_touches_the_history():
    run("generate --family rmse-r2 --variants 2 --format html -o class")
    run("export class --format answers -o model")
    run("grade model --key class/private")
    assert "your own answers" in run("grade model --key class/private --history", 2).stderr
    assert not default_path().exists()


def test_writers_that_race_make_one_history_one_problem_and_one_answer():
    def student(number):
        with open_history() as history:
            round = rounds.start(history, Scope(families=("confusion-matrix",)), 20, "same")
            attempt = rounds.advance(history, round, 0)
            rows, columns = attempt.task.parts[0].form.shape
            typed = ";".join([",".join([str(900 + number)] * columns)] * rows)
            return answering.submit(history, round, 1, 0, typed).answers[0].typed

    with ThreadPoolExecutor(6) as pool:
        standing = set(pool.map(student, range(6)))
    assert len(standing) == 1
    assert (progress()["problems"], len(progress()["rounds"])) == (1, 1)
