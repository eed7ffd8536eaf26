"""The gradebook, and the files that Canvas and Moodle import."""

from pathlib import Path

import openpyxl
import pytest

import mlexam
from tests.classroom.small_class import GRADE, grade, set_mark, table
from tests.running import answer_text, exams, read_csv, refusal, right_answers, run

pytestmark = pytest.mark.usefixtures("sheets")


def heading(name, folder="class"):
    return list(read_csv(f"{folder}/results/{name}.csv")[0])


def all_right(roster, folder="new", flags=""):
    Path("new.csv").write_text(roster, "utf-8")
    run(f"generate --blueprint plan.toml --roster new.csv --format html -o {folder} {flags}")
    run(f"export {folder} --format answers -o {folder}-in")
    run(f"grade {folder}-in --key {folder}")


def test_each_problem_has_its_own_column():
    families = "--family rmse-r2 --family normal-equations --family knn-vote"
    run(f"generate {families} --variants 1 --format html -o new")
    exam = exams("new")["v001"]
    typed = {id: text for id, text in right_answers(exam).items() if id[0] == "1" or id == "2a"}
    Path("in/a.txt").write_text(answer_text(exam.code, typed), "utf-8")
    run("grade in --key new")
    first, second = exam.problems[0].points, exam.problems[1].parts[0].points
    assert heading("gradebook", "new")[3:] == ["score", "max_score", "q1", "q2", "q3"]
    assert list(map(float, table("gradebook", "new")[0][3:])) == [
        *(first + second, exam.points),
        *(first, second, 0),
    ]


def test_two_exams_with_one_title_have_two_columns_and_a_title_can_be_given():
    for folder, flags in ("a", ""), ("b", ""), ("c", "--title Midterm"):
        all_right("id\n1", folder, flags)
    columns = [heading("canvas", folder)[-1] for folder in "abc"]
    assert len(set(columns)) == 3
    assert columns[2].startswith("Midterm [")
    assert "<title>Midterm" in Path("c/handouts/1/exam.html").read_text("utf-8")
    run("grade a-in --key a --fresh")
    assert heading("canvas", "a")[-1] == columns[0]


def test_a_title_that_canvas_would_skip_is_not_used_for_the_column():
    Path("plan.toml").write_text(
        'title = "Final Score"\nfamilies = ["rmse-r2"]\ncount = 1', "utf-8"
    )
    all_right("id\n1")
    assert heading("canvas", "new")[-1].startswith("Exam [")


def test_a_column_that_is_named_is_remembered(hand_in):
    hand_in("ann1")
    for flags in ("--column Quiz-3", "", "--fresh"):
        grade(flags)
        assert (heading("canvas")[-1], heading("moodle")[-1]) == ("Quiz-3", "Quiz-3 (out of 12)")


@pytest.mark.parametrize("column", ["=1+1", "ID", "Unposted Final Score", "two\nlines"])
def test_a_column_that_would_be_misread_is_refused(hand_in, column):
    hand_in("ann1")
    with pytest.raises(mlexam.MlexamError, match="column"):
        mlexam.grade("in", key="class", column=column)


def test_scores_are_rounded_to_two_decimals(hand_in):
    hand_in("ann1", a="77")
    assert grade(overrides=set_mark("ann1", "1a", 0.666))["ann1"] == "graded 10.67"
    assert openpyxl.load_workbook("class/results/gradebook.xlsx").active["D2"].value == 10.67


def test_no_cell_of_a_csv_starts_a_formula():
    all_right("id,name\n1,=A1\n2,+A1\n3,-A1\n4,@A1\n5,＝A1")
    assert [row[1] for row in table("gradebook", "new")] == [f"'{sign}A1" for sign in "=+-@＝"]


def test_rows_with_no_score_are_left_out_and_the_provisional_ones_are_counted(hand_in):
    hand_in("ann1", code="", a="")
    Path("in/bo2.pdf").write_bytes(b"%PDF-1.4")
    shown = run(GRADE).stdout
    assert "have 1 score, 1 provisional" in shown
    assert "leave out 2 " in shown
    assert table("canvas") == [
        ["Points Possible", "", "", "", "", "12.00"],
        ["Ann Ash", "", "ann1", "", "", "10.00"],
    ]
    assert table("moodle") == [["a@x.org", "", "ann1", "Ann Ash", "10.00"]]
    hand_in("cy3", a="", b="", c="", d="")
    assert "have 2 scores, 1 provisional" in run(GRADE).stdout
    assert table("moodle")[1][-1] == "0.00"


@pytest.mark.parametrize(
    ("roster", "canvas", "moodle"),
    [
        ("id,ID number,name\n7,0099,Jo", "Jo,,0099,,", ",,0099,Jo"),
        (
            "First name,Surname,ID number,Email address\nJo,Ng,,j@x.org",
            "Jo Ng,,,j@x.org,",
            "j@x.org,,,Jo Ng",
        ),
        ("id,name\nj@x.org,Jo", "Jo,,,j@x.org,", "j@x.org,,,Jo"),
        ("username,name\njng,Jo", "Jo,,,jng,", ",jng,,Jo"),
        ("Identifier,Full name\nParticipant 71,Jo", "Jo,,,,", ",,,Jo"),
        ("name\nJo Ng", "Jo Ng,,,,", ",,,Jo Ng"),
        ("Student,ID,SIS Login ID,Section\nJo,51,jng,A", "Jo,51,,jng,A", ",jng,,Jo"),
        (
            "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n"
            "    Points Possible,,,,,,10\nNg,Jo,51,0099,jng,A,7\nStudent,Test,99,,x,A,",
            "Jo Ng,51,0099,jng,A",
            ",jng,0099,Jo Ng",
        ),
    ],
)
def test_each_identifier_goes_in_the_column_that_the_lms_has_for_it(roster, canvas, moodle):
    all_right(roster)
    first = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert heading("canvas", "new")[:-1] == first
    assert heading("moodle", "new")[:-1] == ["Email address", "Username", "ID number", "Full name"]
    assert table("canvas", "new")[1:] == [[*canvas.split(","), "12.00"]]
    assert table("moodle", "new") == [[*moodle.split(","), "12.00"]]


def test_a_variants_number_is_not_a_students():
    run("generate --blueprint plan.toml --variants 1 --format html -o new")
    run("grade new/handouts --key new")
    assert table("moodle", "new") == [["", "", "", "v001", "0.00"]]


def test_the_workbook_keeps_accents_and_zeros_and_runs_nothing():
    all_right("id,name\n007,Zoë Müller\n0120,=1+1")
    Path("new-in/0120.txt").unlink()
    run("grade new-in --key new --fresh")
    sheet = openpyxl.load_workbook("new/results/gradebook.xlsx").active
    assert list(sheet.values) == [
        ("id", "name", "status", "score", "max_score", "q1"),
        ("007", "Zoë Müller", "graded", 12, 12, 12),
        ("0120", "=1+1", "missing", None, 12, None),
    ]
    assert sheet["B3"].data_type == "s"
    start = "id,name,status,score,max_score,q1\r\n007,Zoë Müller,graded,12.00,12.00,12.00\r\n"
    assert Path("new/results/gradebook.csv").read_bytes().startswith(start.encode())


def test_a_roster_in_another_encoding_is_read_when_that_is_named():
    names = "".join(f"{n},Student {n}\n" for n in range(6))
    Path("new.csv").write_bytes(f"id,name\n{names}9,王小明\n".encode("gbk"))
    make = "generate --blueprint plan.toml --roster new.csv --format html -o new"
    assert "--encoding" in run(make).stderr
    before = exams("new")
    assert "Students: 王小明; Student 0; " in run(f"{make} --encoding gbk").stdout
    assert exams("new") == before
    assert "王小明" in Path("new/handouts/9/exam.html").read_text("utf-8")
    assert "new.csv, line 8: this is not utf-8" in refusal(f"{make} --encoding utf-8")
    Path("new.csv").write_text(f"id,name\n{names}9,王小明\n", "utf-8")
    assert "--encoding" not in run(make).output
    assert "Unknown encoding" in refusal(f"{make} --encoding gkb")


def test_the_moodle_export_says_that_a_fraction_can_earn_a_mark():
    run("export class --format moodle -o out")
    assert "reads 1/2 as 1" in " ".join(Path("out/moodle-notes.txt").read_text("utf-8").split())
