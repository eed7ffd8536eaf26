"""Follow-through that a class withholds, what the marker is told, and how it is given back."""

import json
from pathlib import Path

import pytest

from tests.running import answer_text, exams, right_answers, run, seed_secrets

INVENTED = {"1a": "[1,1]", "1b": "[[2,0],[0,1]]", "1c": "2", "1d": "[1,0]"}


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    """Three variants. The second hands in right answers, but for those that are given."""
    monkeypatch.chdir(tmp_path)
    seed_secrets(monkeypatch)
    Path("plan.toml").write_text(
        "".join(f'[[problems]]\nfamily = "{f}"\n' for f in ("pca-components", "normal-equations")),
        "utf-8",
    )
    run("generate --blueprint plan.toml --variants 3 --format html -o class")
    Path("in").mkdir()

    def hand_in(changes):
        for name, exam in exams("class").items():
            typed = right_answers(exam) | (changes if name == "v002" else {})
            Path(f"in/{name}.txt").write_text(answer_text(exam.code, typed), "utf-8")

    return hand_in


def graded(overrides=""):
    Path("class/private/overrides.toml").write_text(overrides, "utf-8")
    found = json.loads(run("grade in --key class --json").stdout)
    assert [row["status"] for row in found["students"]][::2] == ["graded", "graded"]
    row = found["students"][1]
    carried = [part["id"] for part in row["parts"] if part["verdict"] == "carried"]
    return row["status"], carried, " ".join(flag["reason"] for flag in found["review"])


def neighbours(problem):
    return {k: v for k, v in right_answers(exams("class")["v001"]).items() if k[0] in problem}


@pytest.mark.parametrize("problems", ["1", "12"])
def test_another_sheets_answers_carry_nothing_and_go_to_review(hand_in, problems):
    hand_in(neighbours(problems))
    status, carried, review = graded()
    assert (status, carried) == ("needs-review", [])
    assert "right for the sheet of v001: 1" in review
    page = Path("class/results/feedback/v002.html").read_text("utf-8")
    assert "does not fit this sheet" in page
    assert "v001" not in page


def test_one_decision_restores_it_and_a_review_alone_does_not(hand_in):
    hand_in(neighbours("12"))
    assert graded('reviewed = ["v002"]') == ("graded", [], "")
    status, carried, review = graded('carry = ["V002"]')
    assert (status, review) == ("graded", "")
    assert {"1c", "2c"} <= set(carried)


def test_the_marker_is_told_of_an_invented_value_and_can_carry_it(hand_in):
    hand_in(INVENTED)
    status, carried, review = graded()
    assert (status, carried) == ("graded", [])
    assert "1c follows from answers that show no sign of work (1a is" in review
    assert graded('carry = ["v002"]') == ("graded", ["1c", "1d"], "")


def test_an_unknown_student_under_carry_is_refused_with_its_line(hand_in):
    hand_in({})
    Path("class/private/overrides.toml").write_text('\ncarry = ["v009"]', "utf-8")
    assert "line 2" in run("grade in --key class", status=1).stderr


def test_a_class_keeps_the_rules_that_it_was_last_asked_to_use(hand_in):
    hand_in(INVENTED)
    run("grade in --key class --rules 1")
    assert graded()[1] == ["1c", "1d"]
    assert graded("rules = 2")[1] == []


def test_a_near_miss_of_their_own_key_is_not_another_sheets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = "[[problems]]\n[[problems.parts]]"
    Path("plan.toml").write_text(
        "".join(f'{own}\nprompt = "Count."\nanswer = {n}\n' for n in (9010, 8004)), "utf-8"
    )
    run("generate --blueprint plan.toml --variants 1 --format html -o class")
    code = exams("class")["v001"].code
    Path("v001.txt").write_text(answer_text(code, {"1a": "9011", "2a": "8005"}), "utf-8")
    found = json.loads(run("grade v001.txt --key class --json").stdout)
    assert (found["students"][0]["score"], found["review"]) == (0, [])
