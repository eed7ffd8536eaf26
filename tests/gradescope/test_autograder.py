"""The autograder zip, unpacked into a scratch copy of Gradescope's folders."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from mlexam.gradescope.__main__ import main
from mlexam.records import key_file
from tests.running import answer_text, exams, right_answers, run, seed_secrets

ROSTER = "id,name,email\n1,Ada Okoye,ada@example.test\n2,Ben Roth,ben@example.test\n"
ADA = {"email": "ADA@example.test", "name": "A. Okoye", "id": 77}
BLUEPRINT = """include = ["spread.py"]
[[problems]]
family = "spread"
[[problems]]
family = "normal-equations"
"""
EXPORT = "export class --format gradescope --blueprint questions/blueprint.toml"


@pytest.fixture(autouse=True)
def sheets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seed_secrets(monkeypatch)
    run("new questions")
    Path("questions/blueprint.toml").write_text(BLUEPRINT, "utf-8")
    Path("roster.csv").write_text(ROSTER, "utf-8")
    run("generate --blueprint questions/blueprint.toml --roster roster.csv --format html --seed 1")
    return exams("class")


def unpack(command=EXPORT):
    with zipfile.ZipFile(run(command).stdout.strip()) as archive:
        archive.extractall("autograder/source")
        return {member.filename: member.external_attr >> 16 for member in archive.infolist()}


def submit(uploads, user=ADA):
    shutil.rmtree("autograder/submission", ignore_errors=True)
    Path("autograder/submission").mkdir()
    for name, text in uploads.items():
        Path("autograder/submission", name).write_text(text, "utf-8")
    Path("autograder/submission_metadata.json").write_text(json.dumps({"users": [user]}), "utf-8")


def results():
    return json.loads(Path("autograder/results/results.json").read_text("utf-8"))


def graded(uploads, user=ADA):
    submit(uploads, user)
    main(Path("autograder/source").absolute(), only_check=False)
    return results()


def with_a_carried_error(exam):
    """The sum for the mean, the variance about it, one unreadable part and one blank."""
    x = exam.problems[0].given["x"]
    variance = sum((value - sum(x)) ** 2 for value in x) / len(x)
    typed = right_answers(exam) | {"1a": sum(x), "1b": variance, "2b": "3 or 4", "2d": ""}
    return answer_text(exam.code, typed)


@pytest.mark.skipif(os.name == "nt", reason="Gradescope's scripts are for Linux")
def test_the_zip_gives_the_marks_that_grade_gives(sheets):
    override = '[[credit]]\npart = "1a"\nslip = "sum"\nshare = 0.5\n'
    Path("class/private/overrides.toml").write_text(override, "utf-8")
    modes = unpack()
    submit({"answers.txt": with_a_carried_error(sheets["1"]), "notes.pdf": "%PDF-1.4"})
    by_grade = run(
        "grade autograder/submission/answers.txt --key class/private --json "
        "--blueprint questions/blueprint.toml"
    )
    shutil.rmtree("questions")
    shutil.rmtree("class")

    # This interpreter stands in for what setup.sh would download.
    python = Path("autograder/source/venv/bin/python")
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n', "utf-8")
    python.chmod(0o755)
    script = Path(shutil.copy("autograder/source/run_autograder", "autograder"))
    script.chmod(modes["run_autograder"] & 0o777)
    with Path("autograder/source/mlexam/version.py").open("a", encoding="utf-8") as file:
        file.write("print('the copy in the zip', flush=True)\n")
    done = subprocess.run([script.absolute()], cwd="autograder", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("the copy in the zip\nMarked as the sheet of Ada Okoye (1).\n")

    marks = json.loads(by_grade.stdout)["students"][0]
    assert [part["verdict"] for part in marks["parts"][:2]] == ["wrong", "carried"]
    assert results()["score"] == marks["score"]
    assert [(t["name"], t["score"], t["max_score"]) for t in results()["tests"]] == [
        (part["id"], part["score"], part["max_score"]) for part in marks["parts"]
    ]
    assert results()["tests"][0]["score"] == 0.5


def test_what_a_student_sees_at_once_does_not_depend_on_the_keys(sheets):
    unpack()
    typed = with_a_carried_error(sheets["1"])
    first = graded({"answers.txt": typed})
    assert {test["visibility"] for test in first["tests"]} == {"after_published"}
    assert first["stdout_visibility"] == "hidden"
    assert {one["output_format"] for one in (first, *first["tests"])} == {"text"}
    assert "Right answer" not in json.dumps(first)
    assert "2b: CANNOT BE READ" in first["output"]
    ben = {"email": "ben@example.test"}
    other = graded({"answers.txt": typed.replace(sheets["1"].code, sheets["2"].code)}, ben)
    assert other["score"] < first["score"]
    assert other["output"].replace(sheets["2"].code, sheets["1"].code) == first["output"]


def test_solutions_shows_the_keys_with_the_marks(sheets):
    unpack(f"{EXPORT} --solutions")
    test = graded({"answers.txt": with_a_carried_error(sheets["1"])})["tests"][0]
    assert f"Right answer: {right_answers(sheets['1'])['1a']}" in test["output"]
    assert test["visibility"] == "after_published"


def test_the_sheet_is_found_by_its_code_or_by_who_submits(sheets, capfd):
    unpack()
    exam, stranger = sheets["1"], {"email": "x@example.test", "name": None}
    signed, unsigned = (answer_text(code, right_answers(exam)) for code in (exam.code, ""))
    assert graded({"a.txt": unsigned})["score"] == exam.points
    assert graded({"a.txt": unsigned}, {"name": "Okoye, Ada"})["score"] == exam.points
    assert graded({"a.txt": signed}, stranger)["score"] == exam.points
    assert "not on the roster" in capfd.readouterr().out
    assert "not on the roster" not in json.dumps(results())
    blank = Path("class/handouts/1/answers.txt").read_text("utf-8")
    assert graded({"a.txt": signed, "b.txt": signed, "blank.txt": blank})["score"] == exam.points

    for uploads, user, cause in [
        ({"a.txt": signed}, {"email": "ben@example.test"}, "another student's sheet"),
        ({"a.txt": unsigned}, stranger, "No sheet has this file's code"),
        ({"a.txt": signed, "b.txt": with_a_carried_error(exam)}, ADA, "Submit one"),
        ({"scan.pdf": "%PDF-1.4"}, ADA, "scan.pdf: this is a PDF"),
        ({}, ADA, "no answer file"),
    ]:
        refused = graded(uploads, user)
        assert (refused["score"], refused["tests"]) == (0, [])
        assert cause in refused["output"]
        assert "Okoye" not in refused["output"]


def test_one_exam_is_everybodys_sheet():
    run("generate --family rmse-r2 --seed 1 --format html -o quiz")
    unpack("export quiz --format gradescope")
    exam = key_file.load(Path("quiz/key.json"))
    assert graded({"mine.txt": answer_text("", right_answers(exam))})["score"] == exam.points


def test_the_export_says_what_is_lost_and_keeps_the_secret():
    assert "no follow-through in problem" not in run(EXPORT).stderr
    assert "no follow-through in problem 1 (spread)" in run(EXPORT.split(" --blue")[0]).stderr
    secret = json.loads(Path("class/private/class.json").read_text("utf-8"))["secret"]
    Path("class/private/class.json").write_text(
        Path("class/private/class.json").read_text("utf-8").replace(secret, "ab" * 16), "utf-8"
    )
    unpack()
    assert "ab" * 16 not in Path("autograder/source/private/class.json").read_text("utf-8")
    assert "sympy==" in Path("autograder/source/requirements.txt").read_text("utf-8")
    assert "students get this folder" in run(f"{EXPORT} -o class/handouts", status=1).stderr
