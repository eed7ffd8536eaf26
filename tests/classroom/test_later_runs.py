"""A run adds to a class's results, and loses nothing that they hold."""

import json
import shutil
from pathlib import Path

import pytest

import mlexam
from mlexam.classroom import uploads
from tests.classroom.small_class import grade, listed, ruling, set_mark, table
from tests.running import (
    answer_text,
    contents,
    exams,
    refusal,
    right_answers,
    run,
    write_csv,
    write_zip,
)

FULL, LESS = "graded 12.00", "graded 10.00"


@pytest.fixture(autouse=True)
def two_on_time(hand_in):
    hand_in("ann1", a="")
    hand_in("bo2")
    hand_in("cy3", folder="late")
    assert grade() == {"ann1": LESS, "bo2": FULL, "cy3": "missing"}


def test_a_late_file_alone_adds_to_the_marks_and_the_feedback():
    pages = contents("class/results/feedback")
    assert "Kept the marks of 2 " in run("grade late/cy3.txt --key class").stdout
    assert [row[3] for row in table("gradebook")] == ["10.00", "12.00", "12.00"]
    assert len(pages.items() & contents("class/results/feedback").items()) == 2
    assert [row[:4] for row in table("changes")] == [["cy3", "Cy Cole", "", "12.00"]]
    shutil.rmtree("in")
    assert mlexam.grade("late", key="class")["kept"] == 2


def test_fresh_forgets_the_earlier_runs():
    assert grade("--fresh", paths="late") == {"ann1": "missing", "bo2": "missing", "cy3": FULL}
    assert [path.name for path in contents("class/results/feedback")] == ["cy3.html"]


def test_the_whole_download_again_under_another_name_gives_what_a_first_run_would(hand_in):
    grade(paths="late")
    members = {
        "ashann_1_7_new.txt": hand_in("ann1", folder="other"),
        "bergbo_2_8_a.txt": Path("in/bo2.txt").read_bytes(),
        "colecy_3_9_a.txt": Path("late/cy3.txt").read_bytes(),
    }
    write_zip("all.zip", members)
    assert grade(paths="all.zip") == dict.fromkeys(["ann1", "bo2", "cy3"], FULL)
    assert "Kept" not in run("grade all.zip --key class -o first").stdout
    for name in ("gradebook.csv", "review.csv", "canvas.csv"):
        assert Path("first", name).read_bytes() == Path("class/results", name).read_bytes()


def test_a_second_file_from_a_graded_student_is_a_duplicate(hand_in):
    hand_in("bo2", "second.txt", folder="more", a="")
    assert grade(paths="more") == {"ann1": LESS, "bo2": "duplicate 12.00", "cy3": "missing"}
    assert grade(overrides=ruling("in/bo2.txt"), paths="late")["bo2"] == LESS
    assert grade(overrides="")["bo2"] == "duplicate 12.00"


def test_a_file_that_is_corrected_replaces_itself_and_one_that_is_damaged_does_not(hand_in):
    hand_in("ann1")
    assert grade(paths="in/ann1.txt") == {"ann1": FULL, "bo2": FULL, "cy3": "missing"}
    Path("in/ann1.txt").write_bytes(b"%PDF-1.4")
    assert grade()["ann1"] == "needs-review 12.00"
    Path("in/bo2.txt").rename("in/bo2.pdf")
    Path("in/bo2.pdf").write_bytes(b"%PDF-1.4")
    hand_in("cy3")
    assert grade() == {"ann1": "needs-review 12.00", "bo2": "needs-review 12.00", "cy3": FULL}


def test_a_file_that_is_taken_out_of_the_folder_goes_unless_it_is_all_that_they_sent(hand_in):
    hand_in("ann1", "better.txt")
    Path("in/notes.txt").write_text("1a: 3", "utf-8")
    assert grade()["ann1"] == "duplicate 12.00"
    for name in ("better.txt", "notes.txt"):
        Path("in", name).unlink()
    assert (grade()["ann1"], listed("review")) == (LESS, "")
    Path("in/bo2.txt").unlink()
    assert grade()["bo2"] == FULL


def test_giving_one_file_again_leaves_the_rest_of_its_run(hand_in):
    hand_in("ann1", "better.txt")
    grade()
    assert grade(paths="in/ann1.txt")["ann1"] == "duplicate 12.00"


def test_late_files_of_two_students_may_have_one_name(hand_in):
    for student in ("cy3", "ann1"):
        hand_in(student, "answers.txt", folder="mail", a="")
        found = grade(paths="mail")
    assert found == {"ann1": LESS, "bo2": FULL, "cy3": LESS}
    assert mlexam.grade("mail", key="class")["kept"] == 2


def test_a_form_that_is_exported_again_in_another_order_counts_once(sheets):
    rows = [[exam.code, *right_answers(exam).values()] for exam in sheets.values()]
    header = ["Exam code", "1a", "1b", "1c", "1d"]
    write_csv("form.csv", [header, *rows[:2]])
    grade("--fresh", paths="form.csv")
    write_csv("form.csv", [header, *rows[::-1]])
    assert set(grade(paths="form.csv").values()) == {FULL}


def test_a_late_file_keeps_the_never_lower_floor():
    held = grade("--never-lower", '[[drop]]\npart = "1d"')
    assert held["ann1"] == "graded 8.33"
    assert grade(paths="late") == held | {"cy3": "graded 10.00"}
    assert grade()["ann1"] == "graded 8.00"


def test_a_late_file_does_not_keep_a_mark_from_being_lowered():
    assert grade(overrides=set_mark("bo2", "1a", 0), paths="late")["bo2"] == LESS


def test_a_late_file_is_marked_with_the_overrides_that_were_named_before():
    Path("mine.toml").write_text(set_mark("ann1", "1a", 1), "utf-8")
    grade("--overrides mine.toml")
    assert "mine.toml were applied" in run("grade late --key class").stderr
    assert grade(paths="late")["ann1"] == "graded 11.00"
    Path("mine.toml").unlink()
    assert "mine.toml: the last run used" in refusal("grade late --key class")
    assert grade(paths="in late")["ann1"] == LESS


def test_a_late_file_keeps_reviews_and_rulings(hand_in):
    hand_in("ann1", code="")
    hand_in("cy3", "unsigned.txt", code="")
    grade()
    settled = grade(overrides='reviewed = ["ann1"]\n' + ruling("unsigned.txt", "cy3"))
    assert set(settled.values()) == {FULL}
    assert grade(paths="in/ann1.txt in/bo2.txt") == settled
    assert grade(paths="in/bo2.txt") == settled


def test_a_late_file_needs_the_blueprint_that_gave_follow_through():
    run("new own")
    run("generate --blueprint own/blueprint.toml --roster roster.csv --format html -o mine")
    ann, bo, _ = exams("mine").values()
    x = ann.problems[0].given["x"]
    typed = {"1a": sum(x), "1b": sum((value - sum(x)) ** 2 for value in x) / len(x)}
    Path("a.txt").write_text(answer_text(ann.code, typed), "utf-8")
    Path("b.txt").write_text(answer_text(bo.code, right_answers(bo)), "utf-8")
    run("grade a.txt --key mine")
    assert table("gradebook", "mine")[0][2:4] == ["needs-review", "0.00"]
    run("grade a.txt --key mine --blueprint own/blueprint.toml")
    assert "--blueprint" in refusal("grade b.txt --key mine")
    run("grade b.txt --key mine --blueprint own/blueprint.toml")
    assert table("gradebook", "mine")[0][2:4] == ["graded", "1.00"]


def test_a_late_file_for_a_shared_variant_gets_a_row_of_its_own():
    run("generate --blueprint plan.toml --variants 1 --format html -o open")
    exam = exams("open")["v001"]
    for name, changes in ("Ann", {"1a": ""}), ("Bo", {}):
        typed = {"name": name} | right_answers(exam) | changes
        Path("answers.txt").write_text(answer_text(exam.code, typed), "utf-8")
        printed = json.loads(run("grade answers.txt --key open --json").stdout)
    assert [(s["id"], s["score"]) for s in printed["students"]] == [
        ("v001 ann", 10),
        ("v001 bo", 12),
    ]
    assert [change["id"] for change in printed["changes"]] == ["v001 bo"]
    assert len(contents("open/results/feedback")) == 2


@pytest.mark.parametrize("flag", ["", "--fresh"])
@pytest.mark.parametrize("path", ["down/all.zip", "down/all.zip.part", "down"])
def test_a_half_downloaded_zip_changes_nothing(path, flag):
    write_zip("all.zip", {file.name: data for file, data in contents("in").items()})
    Path("down").mkdir()
    Path("down", "all.zip.part" if "part" in path else "all.zip").write_bytes(
        Path("all.zip").read_bytes()[:200]
    )
    assert "damaged or incomplete" in refusal(f"grade {path} --key class {flag}")


def test_a_zip_that_is_cut_off_after_a_zip_within_it_is_not_read_as_that_one():
    write_zip("inner.zip", {"cy3.txt": Path("late/cy3.txt").read_bytes()})
    Path("all.zip").write_bytes(b"PK\3\4" + bytes(40) + Path("inner.zip").read_bytes())
    assert "damaged or incomplete" in refusal("grade all.zip late --key class")


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_UNPACKED"])
def test_a_zip_past_the_limits_changes_nothing(limit, monkeypatch):
    write_zip("all.zip", {file.name: data for file, data in contents("in").items()})
    monkeypatch.setattr(uploads, limit, 1)
    assert "more than the limit" in refusal("grade all.zip late/cy3.txt --key class")


def test_a_run_is_given_again_without_the_runs_that_came_after_it(hand_in):
    hand_in("ann1", "second.txt", folder="more")
    grade(paths="more")
    assert grade()["ann1"] == "duplicate 12.00"


def test_a_file_that_is_nobodys_stays_listed_until_it_is_itself_put_right(hand_in):
    hand_in("cy3", "x.txt", code="", folder="mail")
    grade(paths="mail")
    grade(paths="late")
    assert "mail/x.txt" in listed("review")
    hand_in("cy3", "x.txt", folder="mail")
    assert (grade(paths="mail")["cy3"], listed("review")) == (FULL, "")


def test_a_student_whose_file_was_not_marked_is_not_counted_as_kept():
    Path("in/cy3.pdf").write_bytes(b"%PDF-1.4")
    grade()
    assert mlexam.grade("in/bo2.txt", key="class")["kept"] == 1


def test_a_file_that_was_left_out_counts_once_it_holds_other_work(hand_in):
    hand_in("ann1", "again.txt", a="", b="")
    assert grade(overrides=ruling("again.txt"))["ann1"] == LESS
    hand_in("ann1", "again.txt")
    assert "has changed since the overrides left it out" in run("grade in --key class").stderr
    assert grade()["ann1"] == "duplicate 12.00"
    grade(overrides="")
    assert grade(overrides=ruling("again.txt"))["ann1"] == LESS
