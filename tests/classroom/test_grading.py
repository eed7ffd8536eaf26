"""Matching, flags, overrides and reruns, on a class of three."""

import json
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

import mlexam
from mlexam.classroom import submissions, uploads
from tests.classroom.small_class import GRADE, grade, listed
from tests.running import (
    answer_text,
    exams,
    read_csv,
    refusal,
    right_answers,
    run,
    write_csv,
    write_zip,
)

pytestmark = pytest.mark.usefixtures("sheets")


def points(sheets, part):
    return float(dict(sheets["ann1"].parts())[part].points)


def other_class(exam):
    return str(1 - Fraction(exam.problems[0].parts[2].key))


def test_a_missing_student_is_blank_and_not_zero(hand_in):
    hand_in("ann1")
    assert grade() == {"ann1": "graded 12.00", "bo2": "missing", "cy3": "missing"}
    assert [s["score"] for s in mlexam.grade("in", key="class")["students"]] == [12, None, None]


def test_a_mistyped_or_absent_code_keeps_a_provisional_score(sheets, hand_in):
    code = sheets["ann1"].code
    hand_in("ann1", "x.txt", code=code[:-1] + ("1" if code[-1] == "2" else "2"))
    hand_in("bo2", "quiz bo2 (1).txt", code="")
    hand_in("cy3", "y.txt", code="")
    assert grade() == {"ann1": "needs-review 12.00", "bo2": "needs-review 12.00", "cy3": "missing"}
    assert "unmatched in/y.txt" in listed("review")
    rulings = 'reviewed = ["ANN1"]\n[[submission]]\nsource = "y.txt"\nstudent = "cy3"'
    assert grade(overrides=rulings) == {
        "ann1": "graded 12.00",
        "bo2": "needs-review 12.00",
        "cy3": "graded 12.00",
    }


def test_a_copy_sent_by_someone_else_does_not_displace_the_owners_work(sheets, hand_in):
    hand_in("ann1", a="")
    hand_in("ann1", "bo2.txt")
    own = 12 - points(sheets, "1a")
    assert grade() == {"ann1": f"needs-review {own:.2f}", "bo2": "needs-review", "cy3": "missing"}


def test_an_unwanted_duplicate_can_be_left_out(sheets, hand_in):
    hand_in("ann1", "first.txt")
    hand_in("ann1", "second.txt", a="")
    assert grade()["ann1"] == "duplicate 12.00"
    ruling = '[[submission]]\nsource = "first.txt"\nignore = true'
    assert grade(overrides=ruling)["ann1"] == f"graded {12 - points(sheets, '1a'):.2f}"
    assert "ignored in/first.txt" in listed("review")


def test_an_unreadable_answer_waits_for_a_mark(sheets, hand_in):
    hand_in("ann1", a="a third, or so")
    assert grade()["ann1"] == f"needs-review {12 - points(sheets, '1a'):.2f}"
    mark = '[[mark]]\nstudent = "ann1"\npart = "1A"\nscore = 0.5\ncomment = "Half <b>there."'
    assert grade(overrides=mark)["ann1"] == f"graded {12.5 - points(sheets, '1a'):.2f}"
    assert "Half &lt;b&gt;there." in Path("class/results/feedback/ann1.html").read_text("utf-8")


def test_overrides_survive_reruns_and_a_rerun_says_what_changed(sheets, hand_in):
    hand_in("ann1", c=other_class(sheets["ann1"]))
    hand_in("bo2", a="0.9876")
    hand_in("cy3", a="0.9876")
    a, c = points(sheets, "1a"), points(sheets, "1c")
    grade()
    overrides = """
        [[credit]]
        part = "1c"
        slip = "other-class"
        share = 0.5
        [[accept]]
        student = "bo2"
        part = "1a"
        answer = "98.76%"
    """
    expected = {"ann1": 12 - c / 2, "bo2": 12, "cy3": 12 - a}
    assert grade(overrides=overrides) == {i: f"graded {s:.2f}" for i, s in expected.items()}
    changes = read_csv("class/results/changes.csv")
    assert [(row["id"], row["why"].split(". ")[-1]) for row in changes] == [
        ("ann1", "This slip was given credit."),
        ("bo2", "This answer was accepted."),
    ]
    assert grade() == {i: f"graded {s:.2f}" for i, s in expected.items()}
    assert listed("changes") == ""
    grade(overrides="")
    assert "decision about it was undone" in listed("changes")


@pytest.mark.parametrize("flag", ["", "--never-lower"])
def test_a_dropped_part_lowers_nobodys_share_if_so_told(sheets, hand_in, flag):
    hand_in("ann1", a="")
    hand_in("bo2", d="")
    hand_in("cy3")
    a, d = points(sheets, "1a"), points(sheets, "1d")
    grade()
    ann = (12 - a) / 12 * (12 - d) if flag else 12 - a - d
    expected = {"ann1": ann, "bo2": 12 - d, "cy3": 12 - d}
    for _ in range(2):
        found = grade(flag, '[[drop]]\npart = "1d"')
        assert found == {student: f"graded {score:.2f}" for student, score in expected.items()}
    assert read_csv("class/results/gradebook.csv")[0]["max_score"] == f"{12 - d:.2f}"


def test_a_submission_left_out_of_a_fresh_run_is_noticed_or_kept(hand_in):
    hand_in("ann1")
    hand_in("bo2")
    grade()
    Path("in/bo2.txt").unlink()
    assert grade("--fresh --never-lower")["bo2"] == "needs-review 12.00"
    assert grade(paths="in/ann1.txt")["bo2"] == "needs-review 12.00"
    assert grade("--fresh")["bo2"] == "missing"
    assert "bo2 Bo Berg 12.00  Nothing could be marked" in listed("changes")
    assert not Path("class/results/feedback/bo2.html").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[drop]]\npart = "2a"', "line 2: Unknown part"),
        ('[[drop]]\npart = "1a"\n[[drop]]\nprat = "1b"', "line 4: Unknown key 'prat'"),
        ('[[credit]]\npart = "1c"\nslip = "noprior"', "line 3: Unknown slip of 1c"),
        ('[[mark]]\nstudent = "zed"\npart = "1a"\nscore = 1', "line 2: No student"),
        ('[[mark]]\nstudent = 7\npart = "1a"\nscore = 1', "Put text in quotes"),
        ('[[mark]]\nstudent = "bo2"\npart = "1a"\nscore = 99', "line 4: Part 1a is marked out of"),
        ('[[accept]]\nstudent = "bo2"\npart = "1a"\nanswer = "1/"', "line 4: This answer cannot"),
        ('[[submission]]\nsource = "a.txt"', "either a student or ignore"),
        ("format = 2", "newer mlexam"),
    ],
)
def test_bad_overrides_are_refused_before_anything_is_written(hand_in, text, message):
    hand_in("ann1")
    Path("class/private/overrides.toml").write_text(text, encoding="utf-8")
    assert message in refusal(GRADE)


def test_bad_zips_and_members_are_listed_and_stop_nothing(hand_in, monkeypatch, tmp_path):
    monkeypatch.setattr(submissions, "MAX_FILE", 1_000_000)
    members = {"../../escape.txt": hand_in("ann1"), "bomb.txt": bytes(2_000_000), "__MACOSX/a": ""}
    Path("in/ann1.txt").unlink()
    write_zip("in/inner.zip", {})
    write_zip("in/all.zip", members | {"bo2.zip": Path("in/inner.zip").read_bytes()})
    Path("in/cut.zip").write_bytes(Path("in/all.zip").read_bytes()[:50])
    assert grade() == {"ann1": "graded 12.00", "bo2": "needs-review", "cy3": "missing"}
    reasons = listed("review")
    assert all(word in reasons for word in ("limit of 1 MB", "zip is damaged", "zip is empty"))
    assert "__MACOSX" not in reasons
    assert list(tmp_path.parent.rglob("escape.txt")) == []
    monkeypatch.setattr(uploads, "MAX_UNPACKED", 10)
    assert "holds more than the limit" in refusal(GRADE)
    hand_in("cy3")
    assert grade()["ann1"] == "graded 12.00"
    assert "holds more than the limit" in listed("review")


def test_answers_typed_into_the_handouts_are_graded_in_place(hand_in):
    Path("class/handouts/bo2/answers.txt").write_text(hand_in("bo2"), "utf-8")
    run("export class --format answers")
    run("grade class --key class")
    run("grade class --key class")
    rows = read_csv("class/results/gradebook.csv")
    assert [(row["status"], row["score"]) for row in rows] == [
        ("graded", score) for score in ("0.00", "12.00", "0.00")
    ]
    assert listed("review").count("Every answer is blank") == len(
        read_csv("class/results/review.csv")
    )


def test_a_form_without_codes_is_matched_by_identity_and_a_date_is_flagged(sheets):
    rows = [
        [email, *right_answers(sheets[i]).values()]
        for i, email in (("ann1", "A@x.org"), ("bo2", "b@x.org"))
    ]
    rows[1][1] = "01-Feb"
    write_csv(
        "in/form.csv", [["Quiz"], ["Email", "1a", "1(b)", "Q1c: posterior", "1d"], *rows], ";"
    )
    found = grade()
    assert (found["ann1"], found["bo2"].split()[0]) == ("graded 12.00", "needs-review")
    assert "into a date" in listed("review")


def test_people_who_share_a_variant_get_a_row_each():
    run("generate --blueprint plan.toml --variants 2 --format html -o open")
    exam = exams("open")["v001"]
    for name in ("Ann", "Bo"):
        text = answer_text(exam.code, {"name": name, **right_answers(exam)})
        Path(f"in/{name}.txt").write_text(text, encoding="utf-8")
    students = json.loads(run("grade in --key open --json").stdout)["students"]
    assert [(s["id"], s["status"], s["score"]) for s in students] == [
        ("v001 ann", "graded", 12),
        ("v001 bo", "graded", 12),
        ("v002", "missing", None),
    ]


def test_other_results_and_damaged_stores_are_left_alone(hand_in):
    hand_in("ann1")
    grade()
    run("generate --blueprint plan.toml --variants 1 --format html -o other")
    assert "holds other results" in refusal("grade in --key other -o class/results")
    assert "no such file" in refusal("grade nowhere --key class")
    Path("class/private/class.json").write_text('{"format": 3}', encoding="utf-8")
    assert "newer mlexam" in refusal(GRADE)


def test_a_row_whose_id_and_name_disagree_is_flagged_on_every_sheet_of_a_workbook(sheets):
    book = openpyxl.Workbook()
    for student, who in ("ann1", ["Ann Ash", "bo2"]), ("cy3", ["Cy Cole", "cy3"]):
        tab = book.create_sheet(student)
        tab.append(["Name", "Student ID", "1a", "1b", "1c", "Part d"])
        tab.append([*who, *right_answers(sheets[student]).values()])
    book.save("in/form.xlsx")
    statuses = [found.split()[0] for found in grade().values()]
    assert statuses == ["needs-review"] * 3
    assert listed("review").count("but its row says") == 2
    assert "No column's heading starts with 1d" in listed("review")


def test_someone_who_worked_the_wrong_sheet_can_be_given_its_marks(hand_in):
    hand_in("ann1", "bo2_answers.txt")
    assert grade() == {"ann1": "needs-review 12.00", "bo2": "needs-review", "cy3": "missing"}
    ruling = '[[submission]]\nsource = "bo2_answers.txt"\nstudent = "bo2"'
    assert grade(overrides=ruling) == {"ann1": "missing", "bo2": "graded 12.00", "cy3": "missing"}


def test_a_ruling_that_fits_two_submissions_is_refused(hand_in):
    for student in ("ann1", "bo2"):
        Path("in", student).mkdir()
        hand_in(student, f"{student}/a.txt")
    Path("class/private/overrides.toml").write_text(
        '[[submission]]\nsource="a.txt"\nignore=true', encoding="utf-8"
    )
    assert "Give more of its name" in refusal(GRADE)


def test_a_review_does_not_cover_a_file_that_comes_later(hand_in):
    hand_in("ann1", code="")
    grade()
    assert grade(overrides='reviewed = ["ann1"]')["ann1"] == "graded 12.00"
    hand_in("ann1", "again.txt")
    assert [grade()["ann1"] for _ in range(2)] == ["duplicate 12.00"] * 2


def test_overrides_that_do_nothing_are_pointed_out(hand_in):
    hand_in("ann1")
    grade()
    entry = 'student = "ann1"\npart = "1{}"\n'
    text = f'[[accept]]\n{entry.format("a")}answer = "77"\n[[mark]]\n{entry.format("b")}score = 0'
    Path("class/private/overrides.toml").write_text(text, encoding="utf-8")
    warnings = run(f"{GRADE} --never-lower").stderr
    assert "did nothing" in warnings
    assert "never-lower is on" in warnings


def test_a_variants_row_is_followed_when_a_second_person_hands_it_in():
    run("generate --blueprint plan.toml --variants 1 --format html -o open")
    exam = exams("open")["v001"]
    Path("in/liwei_11_1_a.txt").write_text(answer_text(exam.code, {"1a": ""}), encoding="utf-8")
    overrides = Path("open/private/overrides.toml")
    overrides.write_text('[[mark]]\nstudent = "v001"\npart = "1a"\nscore = 1', encoding="utf-8")
    run("grade in --key open")
    Path("in/liwei_12_2_a.txt").write_text(
        answer_text(exam.code, right_answers(exam)), encoding="utf-8"
    )
    assert "v001 11, v001 12" in refusal("grade in --key open")
    overrides.write_text("", encoding="utf-8")
    run("grade in --key open --never-lower")
    rows = [list(row.values()) for row in read_csv("open/results/canvas.csv")[1:]]
    assert [(row[1], row[-1]) for row in rows] == [("11", "1.00"), ("12", "12.00")]
