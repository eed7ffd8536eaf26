"""A folder has one writer at a time, and a rerun mends one that had two."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.classroom.small_class import grade, listed, table
from tests.layout import page_texts
from tests.running import answer_text, contents, exams, right_answers, run

MAKE = "generate --blueprint plan.toml --roster roster.csv --format html -o"

# A real command, which stops before its first write until it is sent a line.
PAUSING = """
from mlexam.system import files
from mlexam.cli import main

def pause(*args, write=files.write):
    files.write = write
    input("paused\\n")
    write(*args)

files.write = pause
main()
"""

pytestmark = pytest.mark.usefixtures("sheets")


@contextmanager
def started(command, program=("-m", "mlexam")):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, *program, *command.split()], text=True, **pipes) as one:
        try:
            yield one
        finally:
            one.kill()


def overlap(first, second, is_killed):
    with started(first, ("-c", PAUSING)) as one:
        assert one.stdout.readline() == "paused\n"
        with started(second) as two:
            assert "Waiting for it to finish" in two.stderr.readline()
            one.kill() if is_killed else one.communicate("\n")
            assert (two.communicate()[1], two.returncode) == ("", 0)
        assert is_killed or one.returncode == 0
    assert [path for path in contents() if path.name.startswith(".")] == []


def has_own_handouts(folder):
    return all(
        exam.code.encode() in data
        for id, exam in exams(folder).items()
        for path, data in contents(f"{folder}/handouts/{id}").items()
        if path.suffix != ".pdf"
    )


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_second_generate_waits_for_the_first(is_killed):
    overlap(f"{MAKE} new", f"{MAKE} new", is_killed)
    assert has_own_handouts("new")
    assert (len(contents("new/private/keys")), len(contents("new/handouts"))) == (3, 6)


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_second_grade_waits_for_the_first_and_adds_to_it(hand_in, is_killed):
    hand_in("ann1")
    hand_in("bo2")
    overlap("grade in/ann1.txt --key class", "grade in/bo2.txt --key class", is_killed)
    assert [row[3] for row in table("gradebook")] == ["" if is_killed else "12.00", "12.00", ""]


@pytest.fixture
def rival():
    """The sheets of a second run, which left its keys, and its handouts for two students."""
    run("generate --blueprint plan.toml --roster roster.csv -o rival")
    shutil.copytree("rival/private/keys", "class/private/keys", dirs_exist_ok=True)
    for student in ("ann1", "bo2"):
        shutil.copytree(
            f"rival/handouts/{student}", f"class/handouts/{student}", dirs_exist_ok=True
        )
    return exams("rival")


def test_a_rerun_rewrites_the_handouts_of_another_run_and_draws_lost_keys(sheets, rival):
    typed = Path("class/handouts/bo2/answers.txt")
    typed.write_text(text := answer_text(rival["bo2"].code, {"1a": "0.5"}), "utf-8")
    for exam in (sheets["cy3"], rival["ann1"]):
        Path(f"class/private/keys/{exam.code}.json").unlink()
    warnings = run(f"{MAKE} class").stderr
    assert "Hand out the new ones to: ann1, bo2." in warnings
    assert "was typed in, so it was kept" in warnings
    assert exams("class") == sheets
    printed = " ".join(page_texts(Path("class/handouts/all.pdf").read_bytes()))
    assert [exam.code in printed for exam in sheets.values()] == [True] * 3
    assert typed.read_text("utf-8") == text
    typed.unlink()
    assert run(f"{MAKE} class").stderr == ""
    assert has_own_handouts("class")


def test_work_on_a_withdrawn_sheet_is_marked_against_its_key_and_flagged(rival):
    text = answer_text(rival["bo2"].code, {"name": "Bo Berg", **right_answers(rival["bo2"])})
    Path("in/answers.txt").write_text(text, "utf-8")
    assert grade()["bo2"] == "needs-review 12.00"
    assert f"withdrawn sheet {rival['bo2'].code}" in listed("review")


def test_a_key_of_another_exam_is_no_withdrawn_sheet(sheets):
    run("generate --family rmse-r2 --variants 1 --format html -o other")
    shutil.copytree("other/private/keys", "class/private/keys", dirs_exist_ok=True)
    Path("in/bo2.txt").write_text(answer_text(exams("other")["v001"].code, {"1a": "1"}), "utf-8")
    grade()
    assert f"marked as sheet {sheets['bo2'].code}" in listed("review")
