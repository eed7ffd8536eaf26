"""Term grades from several classes' results."""

import json
import random
import shutil
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from mlexam.classroom.term import EXCUSED, term_grades
from mlexam.errors import InputError
from mlexam.records.marks import Marks, PartMark
from mlexam.records.results import Result, Results
from mlexam.records.students import Student
from mlexam.records.term import Group
from mlexam.writers.gradebooks import term_for_lms
from tests.running import read_csv, refusal, run

ANN = Student("s1", "Ann Ash", "a@x.org")
RELEASED = Path(__file__).parent.parent / "released/0.2.0"


def row(score, status="graded", student=ANN, causes=()):
    """A result out of 100."""
    part = PartMark("1a", "", "number", "partial", Fraction(score or 0), Fraction(100), *[""] * 6)
    marks = Marks("0000-0000", "", (part.with_cause(*causes) if causes else part,), ())
    return Result(student, status, None if score is None else marks)


def exam(*rows, variants=False):
    return Results(2, "", Fraction(100), rows, variants=variants)


def total(*quizzes, final=None, drop=1, **more):
    results = {f"q{n}": exam(*filter(None, [quiz])) for n, quiz in enumerate(quizzes)}
    groups = [Group("Quizzes", Fraction(2), tuple(results), drop), Group("F", Fraction(3), ("f",))]
    grades = {"B": Fraction(7, 10), "A": Fraction(8, 10)}
    (ann,) = term_grades(results | {"f": exam(final or row(70))}, groups, grades, **more)
    return ann.total.standing, ann.total.share and float(100 * ann.total.share), ann.grade


def test_the_total_is_the_best_weighted_mean_that_dropping_allows():
    rng = random.Random(4)
    for _ in range(100):
        scores, final = [rng.randint(1, 100) for _ in range(rng.randint(2, 6))], rng.randint(0, 100)
        drop = rng.randrange(len(scores))
        best = max(map(np.mean, combinations(scores, len(scores) - drop)))
        _, found, _ = total(*map(row, scores), final=row(final), drop=drop)
        assert found == pytest.approx(np.average([best, final], weights=[2, 3]))


def test_missing_work_is_zero_excused_work_is_left_out_and_doubt_is_passed_on():
    missing, excused = row(None, "missing"), row(10, "excused")
    assert total(missing, row(95)) == ("final", 80, "A")
    assert total(missing, missing, row(90)) == ("final", 60, "")
    assert total(excused, row(45)) == ("final", 60, "")
    assert total(excused, excused) == ("final", 70, "B")
    assert total(excused, excused, final=excused) == ("excused", None, "")
    assert total(row(70, "duplicate"), row(10)) == ("provisional", 70, "B")
    unmarked = row(0, "to-be-marked", causes=["to-be-marked"])
    for pending in (unmarked, row(None, "needs-review"), None):
        assert total(pending, row(90)) == ("pending", None, "")
    assert total(None, row(70), not_enrolled=EXCUSED) == ("final", 70, "B")


def test_a_grade_goes_by_the_total_as_it_is_printed():
    assert total(row("79.996"), final=row("79.996"), drop=0)[2] == "A"
    assert total(row("79.994"), final=row("79.994"), drop=0)[2] == "B"


def joined(*exams):
    results = {str(n): one for n, one in enumerate(exams)}
    rows = term_grades(results, [Group("All", Fraction(1), tuple(results))], {})
    return {one.student.id: one.total.share and int(100 * one.total.share) for one in rows}


def test_students_are_matched_by_any_id_and_by_name_only_where_they_have_none():
    other = Student("s2", "Ann Ash")
    by_email, signed = Student("A@X.org"), Student("v001", "ash, ann")
    first = exam(row(10), row(50, student=other))
    second = exam(row(70, student=other), row(30, student=by_email))
    assert joined(first, second) == {"s1": 20, "s2": 60}
    assert joined(exam(row(10)), exam(row(50, student=other))) == {"s1": None, "s2": None}
    unused = row(None, "missing", Student("v002"))
    assert joined(exam(row(30, student=signed), unused, variants=True), exam(row(10))) == {"s1": 20}
    with pytest.raises(InputError, match=r"could be Ann Ash \(s1\) or Ann Ash \(s2\)"):
        joined(first, exam(row(30, student=signed), variants=True))


@pytest.fixture
def graded(hand_in):
    hand_in("ann1")
    hand_in("bo2", d="")
    run("grade in --key class")
    run("grade in/bo2.txt --key class -o resit")


@pytest.mark.usefixtures("graded")
def test_the_command_writes_a_gradebook_and_replaces_only_its_own():
    assert (
        "Missing: 1 in class, 2 in resit, which count as 0" in run("gradebook class resit").stdout
    )
    assert [row["total"] for row in read_csv("term.csv")] == ["50.00", "83.33", "0.00"]
    for _ in range(2):
        run("gradebook class resit/marks.json --drop-lowest 1 -o term.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook("term.xlsx").active["D"]][1] == 100
    assert "left as it is" in refusal("gradebook class -o class/results/gradebook.csv")


@pytest.mark.usefixtures("graded")
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('results = ["class", "quiz9"]', "line 3: quiz9 has no results"),
        ('results = ["class", "class/results"]', "line 3: class/results is listed twice"),
        ('results = ["class"]\ndrop_lowest = 1', "line 4: Dropping so many"),
        ('results = ["class"]\nwieght = 1', "line 4: Unknown key 'wieght'"),
        ('results = ["class"]\n[grades]\nA = 0.9', "line 4: Give each grade's least total"),
        ('results = ["roster.csv"]', "line 3: roster.csv is a spreadsheet"),
        ('results = ["plan.toml"]', "plan.toml: this is not an mlexam marks file"),
        ('results = ["class/private/class.json"]', "class.json: this is not an mlexam marks file"),
    ],
)
def test_a_mistake_in_a_term_s_file_gets_its_line_and_cause(text, cause):
    Path("term.toml").write_text(f'[[group]]\nname = "All"\n{text}', "utf-8")
    assert cause in refusal("gradebook term.toml")


@pytest.mark.usefixtures("graded")
def test_the_totals_are_written_for_an_lms():
    Path("class/private/overrides.toml").write_text('[[allowance]]\nstudent="cy3"\npending=true')
    run("grade --key class")
    for _ in range(2):
        assert "leaves out 1" in run("gradebook class --format canvas").stdout
        run("gradebook class --format moodle")
    sent = [(row["SIS User ID"], row["mlexam total"]) for row in read_csv("term-canvas.csv")]
    assert sent == [("", "100.00"), ("ann1", "100.00"), ("bo2", "83.33")]
    assert read_csv("term-moodle.csv")[1]["mlexam total (out of 100)"] == "83.33"
    assert "as it is" in refusal("gradebook class --format canvas -o class/results/canvas.csv")
    assert "mlexam gradebook TERM.toml" in refusal("export term-canvas.csv --format canvas")
    assert "not an mlexam key file" in refusal("export term-canvas.csv --format html")


def test_a_variant_s_id_is_not_sent_as_a_student_s():
    results = {"a": exam(row(30, student=Student("v001", "Ann")), variants=True)}
    rows = term_grades(results, [Group("All", Fraction(1), ("a",))], {})
    assert term_for_lms(rows, is_canvas=True).splitlines()[-1] == "Ann,,,,,30.00"


@pytest.mark.usefixtures("graded")
def test_results_that_are_behind_the_decisions_name_the_command():
    overrides = Path("class/private/overrides.toml")
    overrides.write_text("# Only a comment.")
    assert run("gradebook class resit").stderr == ""
    overrides.write_text('[[allowance]]\nstudent = "cy3"\nexcused = true')
    shutil.copytree("class", "copy", copy_function=shutil.copy)
    assert run("gradebook copy").stderr.endswith("again: mlexam grade --key copy\n")
    assert run("gradebook resit").stderr.endswith("again: mlexam grade --key class -o resit\n")
    run("grade --key copy")
    assert run("gradebook copy").stderr == ""


@pytest.mark.parametrize("name", ["roster", "variants"])
def test_results_from_0_2_0_can_be_joined(name, tmp_path):
    (marks,) = (RELEASED / name).glob("results/marks.json")
    rows = json.loads(run(f"gradebook {marks} -o {tmp_path / 'term.csv'} --json").stdout)
    stored = {row["id"]: row for row in read_csv(marks.with_name("gradebook.csv"))}
    scored = [row for row in rows if row["standing"] == "final" and stored[row["id"]]["score"]]
    assert scored
    for one in scored:
        score, most = (float(stored[one["id"]][key]) for key in ("score", "max_score"))
        assert one["percent"] == pytest.approx(100 * score / most, abs=0.1)
