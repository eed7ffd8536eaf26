"""Families and banks that a blueprint includes."""

import json
import re
from pathlib import Path

import pytest

import mlexam
from mlexam.families import registry
from mlexam.records import key_file
from mlexam.system import parallel
from tests.running import answer_text, exams, refusal, run

pytestmark = pytest.mark.usefixtures("edit")

GENERATE = "generate --blueprint q/blueprint.toml --seed 1 --format html -o exam"


def slipped(exam):
    """The answers of a student who takes the sum for the mean, and goes on from it."""
    x = exam.problems[0].given["x"]
    variance = sum((value - sum(x)) ** 2 for value in x) / len(x)
    return answer_text(exam.code, {"1a": sum(x), "1b": variance})


def verdicts(marks):
    return [part["verdict"] for part in marks["parts"][:2]]


@pytest.fixture
def answered(edit):
    assert "answers.txt --blueprint" in run(GENERATE).stdout
    Path("exam/answers.txt").write_text(slipped(key_file.load(Path("exam/key.json"))), "utf-8")


@pytest.mark.usefixtures("answered")
def test_follow_through_needs_the_blueprint_and_lasts_for_one_call():
    marks = mlexam.grade("exam", blueprint="q/blueprint.toml")
    assert (verdicts(marks), marks["warnings"]) == (["wrong", "carried"], [])
    assert json.loads(run("grade exam --json --blueprint q/blueprint.toml").stdout) == marks
    marks = mlexam.grade("exam")
    assert verdicts(marks) == ["wrong", "wrong"]
    assert marks["parts"][0]["slip"] == "sum"
    assert "--blueprint" in marks["warnings"][0]
    assert "Unknown family 'spread'" in refusal("generate --family spread")


def test_a_class_is_followed_in_worker_processes(monkeypatch):
    each = parallel.each
    monkeypatch.setattr(parallel.os, "cpu_count", lambda: 2)

    def eagerly(job, items, doing, least=12):
        return each(job, items, doing, 2 if doing == "Marking" else least)

    monkeypatch.setattr(parallel, "each", eagerly)
    run(f"{GENERATE} --variants 2")
    for name, exam in exams("exam").items():
        Path(f"{name}.txt").write_text(slipped(exam), "utf-8")
    result = run("grade v001.txt v002.txt --key exam/private --blueprint q/blueprint.toml --json")
    assert [verdicts(s) for s in json.loads(result.stdout)["students"]] == [
        ["wrong", "carried"]
    ] * 2
    assert result.stderr == ""


def test_no_stored_file_or_submission_makes_code_run(edit, monkeypatch):
    run(f"{GENERATE} --variants 1")
    ran = Path("ran").absolute()
    edit("spread.py", "class G", f"open({str(ran)!r}, 'w').close()\nclass G")
    source = Path("q/spread.py").absolute()
    (exam,) = exams("exam").values()
    Path("in").mkdir()
    Path("in/v001.txt").write_text(slipped(exam), "utf-8")
    for folder in (".", "in", "exam", "exam/private", "exam/private/keys"):
        for file in Path("q").iterdir():
            Path(folder, file.name).write_bytes(file.read_bytes())
    monkeypatch.syspath_prepend(source.parent)
    group = json.loads(Path("exam/private/class.json").read_bytes())
    group["blueprint"]["include"].append(str(source))
    Path("exam/private/class.json").write_text(json.dumps(group), "utf-8")
    key = Path(f"exam/private/keys/{exam.code}.json")
    stored = json.loads(key.read_bytes())
    stored["problems"][1]["family"] = str(source)
    key.write_text(json.dumps(stored), "utf-8")

    assert "--blueprint" in run("grade in --key exam/private").stderr
    run(f"grade in/v001.txt --key {key}")
    run("export exam --format html --solutions")
    assert not ran.exists()
    run("grade in --key exam/private --blueprint q/blueprint.toml")
    assert ran.exists()


def test_a_class_made_before_blueprints_had_these_keys_resumes():
    command = "generate --family rmse-r2 --format html -o exam --variants"
    run(f"{command} 1")
    path = Path("exam/private/class.json")
    group = json.loads(path.read_bytes())
    del group["blueprint"]["include"]
    path.write_text(json.dumps(group), "utf-8")
    run(f"{command} 2")
    assert len(exams("exam")) == 2


def test_nobody_joins_a_class_whose_family_has_since_changed_its_points(edit):
    run(f"{GENERATE} --variants 1")
    edit("spread.py", "total(x) / n)", "total(x) / n, points=2)")
    assert "spread now has other parts" in run(f"{GENERATE} --variants 2", status=1).stderr
    assert list(exams("exam")) == ["v001"]


def test_a_topic_of_ones_own_fills_a_time_and_a_small_bank_is_used_once():
    text = 'include = ["spread.py", "concepts.toml"]\ntopics = ["statistics"]\nminutes = 14'
    Path("q/blueprint.toml").write_text(text, "utf-8")
    run(GENERATE)
    families = [problem.family for problem in key_file.load(Path("exam/key.json")).problems]
    assert sorted(families) == ["spread"] * 4 + ["spread-concepts"]


def test_an_edit_is_seen_by_the_next_call(edit):
    for title in ("Mean and variance", "Edited"):
        edit("spread.py", "Mean and variance", title)
        with registry.using([Path("q/spread.py")]):
            assert registry.load("spread").title == title


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("blueprint.toml", "spread.py", "sprad.py", "blueprint.toml, line 3: There is no file"),
        ("blueprint.toml", "concepts.toml", "spread.py", "line 3: .*included twice"),
        ("spread.py", '"spread"', '"ridge"', "spread.py: mlexam already has .*'ridge'"),
        ("concepts.toml", '"spread-concepts"', '"spread"', "concepts.toml: .*spread.py already"),
        ("spread.py", "(rng: ml.Rng)", "(rng: ml.Rng", "spread.py, line 11: SyntaxError"),
        ("spread.py", "solvers.exact", "exact", "spread.py, line 4: ModuleNotFoundError"),
        ("spread.py", "class G", "raise SystemExit(0)\nclass G", "spread.py, line 7: SystemExit"),
        ("spread.py", "@ml.family", "# ", "spread.py: it has no family"),
        ("spread.py", " -> Given", "", "spread.py, line 16: draw must say what it returns"),
        ("spread.py", "minutes=3", "minutes=0", "spread.py, line 16: minutes"),
        ("spread.py", '"spread"', '"My spread"', "line 16: id: .*lower-case"),
        ("spread.py", "level=1", 'level=1, course="mine"', "line 16: course"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(edit, name, old, new, message):
    edit(name, old, new)
    assert re.search(message, refusal(GENERATE))


def test_new_overwrites_nothing():
    Path("q/spread.py").unlink()
    assert "concepts.toml: it exists already" in refusal("new q")


def test_a_class_graded_without_its_blueprint_is_flagged_where_that_may_cost_marks():
    run(f"{GENERATE} --variants 2")
    first, second = exams("exam").values()
    Path("v001.txt").write_text(slipped(first), "utf-8")
    Path("v002.txt").write_text(answer_text(second.code, {"1a": "-5"}), "utf-8")
    found = json.loads(run("grade v001.txt v002.txt --key exam/private --json").stdout)
    assert [student["status"] for student in found["students"]] == ["needs-review", "graded"]
    assert "Grade with its --blueprint" in found["review"][0]["reason"]


def test_a_file_given_for_an_id_is_explained():
    assert "List it in a blueprint's `include`" in refusal("generate --family q/spread.py")
