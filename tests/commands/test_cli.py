"""The commands, as a user runs them."""

import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from mlexam.api import exporting
from mlexam.cli import main
from mlexam.commands.export import EXPORTS
from mlexam.families import registry
from tests.running import refusal, run
from tests.toy import spoilt

FILES = {"exam.pdf", "exam.html", "solutions.pdf", "solutions.html", "answers.txt"}
FILES |= {"key.json", "layout.json"}
QUICK = "generate --family rmse-r2 --family normal-equations --format html"


def edit_key(change):
    key = json.loads(Path("exam/key.json").read_text("utf-8"))
    change(key)
    Path("exam/key.json").write_text(json.dumps(key), "utf-8")


@pytest.fixture(autouse=True)
def exam(tmp_path_factory, tmp_path, monkeypatch):
    """A working folder that holds `exam` and its `model` answers."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLEXAM_HOME", str(tmp_path_factory.mktemp("home")))
    run(f"{QUICK} --seed 1 -o exam")
    run("export exam --format answers -o model")


def test_generate_alone_makes_a_whole_fifty_minute_exam():
    output = run("generate").stdout
    (folder,) = Path().glob("practice-*")
    assert {path.name for path in folder.iterdir()} == FILES
    assert "50 minutes" in output


def test_model_answers_score_full_marks_and_a_blank_file_scores_none():
    full = json.loads(run("grade model/answers.txt --key exam --json").stdout)
    blank = json.loads(run("grade exam --json").stdout)
    assert full["score"] == full["max_score"] == blank["max_score"] > blank["score"] == 0
    assert {part["verdict"] for part in full["parts"]} == {"correct"}
    assert {part["verdict"] for part in blank["parts"]} == {"blank"}


def test_the_json_has_the_promised_keys():
    marks = json.loads(run("grade exam --json").stdout)
    assert marks.keys() >= {"exam", "score", "max_score", "warnings", "parts"}
    promised = "id kind verdict score max_score typed read_as expected slip message"
    assert marks["parts"][0].keys() >= set(promised.split())
    (family,) = json.loads(run("list knn-vote --json").stdout)
    assert family.keys() >= {"id", "title", "topic", "courses", "minutes"}


def test_a_key_is_found_by_its_code_from_any_folder():
    shutil.rmtree("exam")
    assert "(100%)" in run("grade model/answers.txt").stdout


def test_grade_explains_a_slip_and_writes_a_report():
    part = json.loads(Path("exam/key.json").read_text("utf-8"))["problems"][1]["parts"][0]
    slip = part["slips"][0]
    Path("exam/answers.txt").write_text(f"2a: {slip['value']}\n2b: [1, 2", "utf-8")
    result = run("grade exam -o report")
    assert f"Slip ({slip['id']})" in result.stdout
    assert re.search(r"2b +unreadable", result.stdout)
    assert re.search(r"Linear regression +[\d.]+/7", result.stdout)
    assert "names no exam" in result.stderr
    assert "<math" in Path("report/report.html").read_text("utf-8")


def test_list_narrows_by_course_and_topic_and_shows_a_sample():
    listed = json.loads(run("list --course foundations --topic bayes --json").stdout)
    assert {family["topic"] for family in listed} == {"bayes"}
    assert all("foundations" in family["courses"] for family in listed)
    assert "(a)" in run("list rmse-r2").stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("generate --family knn-vot", "knn-vote"),
        ("generate --topic regresion", "regression"),
        ("generate --course aplied", "applied"),
        ("generate --course foundations --family kmeans-step", "does not have"),
        ("generate --blueprint none.toml", "none.toml"),
        ("generate -n 201", "200"),
        ("list kmeans", "kmeans-step"),
        ("check rmse", "rmse-r2"),
        ("grade none.txt", "none.txt"),
        ("grade exam --key none.json", "none.json"),
        ("grade exam/key.json", "key"),
        ("export model --format pdf", "key.json"),
        (f"{QUICK} --seed 2 -o exam", "another exam"),
        (f"{QUICK} --seed 2 -o model", "another exam"),
        (f"{QUICK} -o exam/key.json", "needs a folder"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(command, message):
    assert message in refusal(command)


@pytest.mark.parametrize(
    "command",
    ["generate -n 2 --minutes 9", "generate --format doc", "generate -n 0", "grade", "export exam"],
)
def test_bad_usage_has_its_own_exit_status(command):
    assert "Usage:" in run(command, status=2).stderr


@pytest.mark.parametrize("command", ["grade exam", "export exam --format html"])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda key: key.update(format=99), "newer mlexam"),
        (lambda key: key.pop("format"), "not an mlexam key"),
        (lambda key: key["problems"][0].pop("parts"), "damaged"),
        (lambda key: key["problems"][0]["parts"][0].update(points="1/0"), "damaged"),
    ],
)
def test_a_damaged_or_newer_key_is_refused(command, damage, message):
    edit_key(damage)
    assert message in refusal(command)


def test_a_cut_key_file_is_refused_with_its_line():
    key = Path("exam/key.json")
    key.write_bytes(key.read_bytes()[:200])
    assert re.search(r"key.json.*damaged \(line \d+", refusal("grade exam"))


def test_answers_for_another_exam_are_refused():
    run(f"{QUICK} --seed 2 -o other")
    assert "these answers are for exam" in refusal("grade model/answers.txt --key other")


def test_typed_answers_are_never_overwritten():
    path = Path("exam/answers.txt")
    typed = path.read_text("utf-8").replace("1a:", "1a: 42")
    path.write_text(typed, "utf-8")
    assert "typed answers" in refusal("export exam --format answers -o exam")
    run(f"{QUICK} --seed 1 -o exam")
    assert path.read_text("utf-8") == typed


def test_a_key_whose_family_is_gone_still_exports_and_grades():
    edit_key(lambda key: key["problems"][0].update(family="retired"))
    graded = run("grade model/answers.txt --key exam")
    exported = run("export exam --format pdf --solutions")
    assert "(100%)" in graded.stdout
    assert Path("exam/solutions.pdf").read_bytes().startswith(b"%PDF")
    assert all("'retired' is not installed" in result.stderr for result in (graded, exported))


def test_an_exam_from_before_a_correction_is_graded_with_a_warning():
    edit_key(lambda key: key["problems"][0].update(revision=0))
    assert "was corrected after this exam" in run("grade exam").stderr


def test_check_reports_and_its_exit_status_says_whether_all_passed(monkeypatch):
    assert "redraw rate" in run("check rmse-r2 --draws 2").stdout
    monkeypatch.setattr(registry, "load", lambda name: spoilt(draw=lambda rng: 1 / 0))
    assert "ZeroDivisionError" in run("check toy", status=1).stdout


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("pr", "plain,practice plain,progress"),
        ("generate --course a", "plain,applied"),
        ("practice --topic re", "plain,regression plain,reinforcement plain,retrieval"),
        ("generate --family knn-v", "plain,knn-vote"),
        ("export x --format s", "plain,self-check plain,sample-scans"),
        ("check rid", "plain,ridge"),
        ("list ./que", "file,./que"),
    ],
)
def test_the_shell_completes_names(words, offered):
    shell = {"COMP_WORDS": f"mlexam {words}", "COMP_CWORD": str(len(words.split()))}
    environment = shell | {"_MLEXAM_COMPLETE": "bash_complete"}
    result = CliRunner().invoke(main, prog_name="mlexam", env=environment)
    assert result.stdout.split() == offered.split()


def test_the_command_offers_every_export():
    assert set(EXPORTS) == set(exporting.FORMATS)
