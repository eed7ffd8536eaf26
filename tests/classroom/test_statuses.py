"""`graded` means that nothing a student sent was ignored, and that no mark is in doubt."""

import json
from pathlib import Path

import openpyxl
import pytest

import mlexam
from tests.classroom.small_class import GRADE, feedback, grade, listed, set_mark, table
from tests.running import answer_text, exams, refusal, right_answers, run, write_csv, write_zip

pytestmark = pytest.mark.usefixtures("sheets")

REVIEWED = 'reviewed = ["ann1"]\n'
METADATA = """---
submission_1:
  :submitters:
  - :name: {}
    :sid: '{}'
    :email: {}
  :score: 0.0
submission_2:
  :submitters:
  - :name: C. Cole
    :sid: cy3
"""


def states(student=0):
    return [part["state"] for part in mlexam.grade("in", key="class")["students"][student]["parts"]]


@pytest.mark.parametrize("change", ["blank", "answered twice"])
def test_a_review_does_not_cover_a_file_that_is_replaced_under_the_same_name(hand_in, change):
    text = hand_in("ann1", code="")
    grade()
    assert grade(overrides=REVIEWED)["ann1"] == "graded 12.00"
    if change == "blank":
        hand_in("ann1", code="", a="")
    else:
        Path("in/ann1.txt").write_text(f"{text}1a: 77\n", "utf-8")
    assert [grade()["ann1"] for _ in range(2)] == ["needs-review 10.00"] * 2
    assert "changed since the review" in listed("review")
    grade(overrides="")
    assert grade(overrides=REVIEWED)["ann1"] == "graded 10.00"


def test_a_review_outlives_a_renamed_download(hand_in):
    hand_in("ann1", code="")
    grade(overrides=REVIEWED)
    Path("in").rename("again")
    assert grade(paths="again")["ann1"] == "graded 12.00"


def test_a_review_does_not_cover_a_scan_that_is_replaced(hand_in):
    hand_in("ann1")
    Path("in/ann1.pdf").write_bytes(b"%PDF-1.4 one")
    assert grade(overrides=REVIEWED)["ann1"] == "graded 12.00"
    Path("in/ann1.pdf").write_bytes(b"%PDF-1.4 two")
    assert grade()["ann1"] == "needs-review 12.00"


def test_one_mark_for_a_student_who_handed_nothing_in_needs_review_and_is_not_exported(hand_in):
    hand_in("bo2")
    assert grade(overrides=set_mark("ann1", "1a", 1))["ann1"] == "needs-review 1.00"
    assert "no answers for 1b, 1c, 1d" in listed("review")
    assert "ann1" not in listed("canvas") + listed("moodle")
    assert states() == ["provisional", "pending", "pending", "pending"]
    assert "Not marked yet pending / " in feedback("ann1")
    assert grade(overrides=REVIEWED + set_mark("ann1", "1a", 1))["ann1"] == "graded 1.00"
    assert table("moodle")[0][2:] == ["ann1", "Ann Ash", "1.00"]


def test_a_paper_script_whose_every_part_has_a_mark_is_graded(hand_in):
    hand_in("bo2")
    marks = "".join(set_mark("ann1", f"1{letter}", 1) for letter in "abcd")
    assert grade(overrides=marks)["ann1"] == "graded 4.00"


def test_a_set_mark_is_recorded_and_is_flagged_when_its_answer_changes(hand_in, monkeypatch):
    hand_in("ann1", a="77")
    grade()
    monkeypatch.setenv("USER", "tess")
    grade(overrides=set_mark("ann1", "1a", 1) + 'comment = "Close"')
    monkeypatch.setenv("USER", "someone else")
    hand_in("ann1")
    assert [grade()["ann1"] for _ in range(2)] == ["needs-review 11.00"] * 2
    assert "answer to 1a has changed" in listed("review")
    (made,) = json.loads(Path("class/results/marks.json").read_bytes())["rows"][0]["decisions"]
    assert (made["action"], made["author"], made["reason"]) == ("set", "tess", "Close")
    assert made["at"].endswith("+00:00")
    assert grade(overrides=set_mark("ann1", "1a", 2))["ann1"] == "graded 12.00"


def test_a_new_mark_was_made_on_the_answer_that_the_last_run_showed(hand_in):
    hand_in("ann1", a="77")
    grade()
    hand_in("ann1")
    assert grade(overrides=set_mark("ann1", "1a", 0))["ann1"] == "needs-review 10.00"


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("\nSorry, my first answer should be a half.\n", "ignored 'Sorry"),
        ("7c: 0.5\n", "no part 7c"),
        ("name: Ann Ash\nname: Someone Else\n", "a second name"),
    ],
)
def test_an_ignored_line_needs_review_even_if_every_part_is_answered(hand_in, more, reason):
    Path("in/ann1.txt").write_text(hand_in("ann1") + more, "utf-8")
    assert grade()["ann1"] == "needs-review 12.00"
    assert reason in listed("review")


def test_an_answer_behind_a_comment_sign_needs_review(hand_in):
    hand_in("ann1", a="# 0.25")
    assert grade()["ann1"] == "needs-review 10.00"


@pytest.mark.parametrize("media", ['<img src="working.png">', '<a href="working">here</a>'])
def test_a_picture_or_a_link_in_a_typed_entry_needs_review(hand_in, media):
    lines = hand_in("ann1", folder="unused").replace("\n", "<br>")
    Path("in/ashann_1_text.html").write_text(f"<p>{media}</p><p>{lines}</p>", "utf-8")
    assert grade()["ann1"] == "needs-review 12.00"


def test_a_form_with_no_column_for_a_part_leaves_nobody_graded(sheets):
    rows = [[exam.code, *right_answers(exam).values()] for exam in sheets.values()]
    write_csv("in/form.csv", [["Exam code", "First part", "1b", "1c", "1d"], *rows])
    assert set(grade().values()) == {"needs-review 10.00"}
    assert set(grade(overrides='[[drop]]\npart = "1a"').values()) == {"graded 10.00"}


def test_answers_on_a_second_sheet_of_a_workbook_need_review(sheets):
    book = openpyxl.Workbook()
    for row in {"exam": sheets["ann1"].code, **right_answers(sheets["ann1"])}.items():
        book.active.append(row)
    book.create_sheet("Corrections").append(["1a", "77"])
    book.save("in/ann1.xlsx")
    assert grade()["ann1"] == "needs-review 12.00"


@pytest.mark.parametrize(
    "name", ["ann1/photo.jpg", "ashann_1_2_photo.jpg", "Ann Ash_7_assignsubmission_file/more.zip"]
)
def test_another_file_that_may_be_theirs_needs_review(hand_in, name):
    hand_in("ann1")
    Path("in", name).parent.mkdir(exist_ok=True)
    write_zip(Path("in", name), {"photo.jpg": b"\xff\xd8\xff\xe0"})
    if name.endswith("jpg"):
        Path("in", name).write_bytes(b"\xff\xd8\xff\xe0")
    assert grade()["ann1"] == "needs-review 12.00"


def test_a_file_that_fits_two_students_leaves_neither_graded(hand_in):
    hand_in("ann1")
    hand_in("bo2")
    Path("in/ann1 and bo2.pdf").write_bytes(b"%PDF-1.4")
    assert list(grade().values()) == ["needs-review 12.00"] * 2 + ["missing"]


@pytest.mark.parametrize(
    ("submitter", "ann", "bo"),
    [
        (("A. Ash", "", "a@x.org"), "graded 12.00", "missing"),
        (("B. Berg", "", "b@x.org"), "needs-review 12.00", "needs-review"),
        (("B. Berg", "bo2", "other@x.org"), "needs-review 12.00", "needs-review"),
        (("Zed Zane", "z9", "z@x.org"), "needs-review 12.00", "missing"),
    ],
)
def test_gradescopes_download_says_who_sent_each_file(hand_in, submitter, ann, bo):
    members = {
        "export/submission_1/answers.txt": hand_in("ann1"),
        "export/submission_2/answers.txt": hand_in("cy3"),
        "export/submission_metadata.yml": METADATA.format(*submitter),
    }
    write_zip("all.zip", members)
    assert grade(paths="all.zip") == {"ann1": ann, "bo2": bo, "cy3": "graded 12.00"}
    assert "metadata" not in listed("review")


@pytest.mark.parametrize("text", ["", "a: [1", "a: " + "[" * 200])
def test_gradescopes_metadata_is_refused_if_it_is_damaged(hand_in, text):
    hand_in("ann1")
    Path("in/submission_metadata.yml").write_text(text, "utf-8")
    assert "Download it again" in refusal(GRADE)


def test_a_provisional_score_says_so_until_it_is_reviewed(hand_in):
    hand_in("ann1", a="a third, or so")
    hand_in("bo2")
    assert states() == ["pending"] + ["provisional"] * 3
    assert "These marks are provisional" in feedback("ann1")
    assert "Could not be read pending / 2" in feedback("ann1")
    assert "rovisional" not in feedback("bo2")
    grade(overrides=REVIEWED)
    assert states() == ["final"] * 4
    assert "rovisional" not in feedback("ann1")


@pytest.mark.parametrize(
    ("score", "words"),
    [(2, "Full marks given 2 / 2"), (1, "Some marks given 1 / 2"), (0, "No marks given 0 / 2")],
)
def test_a_mark_that_was_set_is_not_called_wrong(hand_in, score, words):
    hand_in("ann1", a="77")
    grade(overrides=set_mark("ann1", "1a", score))
    assert words in feedback("ann1")
    assert "Wrong" not in feedback("ann1")


def test_a_practice_report_is_never_provisional(sheets, hand_in):
    hand_in("ann1", a="a third, or so")
    run(f"grade in/ann1.txt --key class/private/keys/{sheets['ann1'].code}.json -o out")
    assert "rovisional" not in Path("out/report.html").read_text("utf-8").partition("<body")[2]


def test_a_review_does_not_hide_a_file_when_nothing_was_marked(hand_in):
    hand_in("bo2")
    Path("in/ann1.pdf").write_bytes(b"%PDF-1.4")
    assert grade(overrides=REVIEWED)["ann1"] == "needs-review"


def test_a_review_outlives_the_removal_of_a_duplicate_and_not_a_new_remark(hand_in):
    text = hand_in("ann1")
    hand_in("ann1", "again.txt", a="")
    grade(overrides=REVIEWED)
    Path("in/again.txt").unlink()
    assert grade()["ann1"] == "graded 12.00"
    Path("in/ann1.txt").write_text(f"{text}\nPlease read my other file instead.", "utf-8")
    assert grade()["ann1"] == "needs-review 12.00"


def test_a_new_comment_does_not_renew_a_mark_whose_answer_has_changed(hand_in):
    hand_in("ann1", a="77")
    grade(overrides=set_mark("ann1", "1a", 1))
    hand_in("ann1")
    grade()
    again = set_mark("ann1", "1a", 1) + 'comment = "Close"'
    assert grade(overrides=again)["ann1"] == "needs-review 11.00"


def test_an_empty_line_for_no_part_and_canvass_late_mark_need_no_review(hand_in):
    text = hand_in("ann1", folder="unused")
    Path("in/ashann_LATE_1_2_a.txt").write_text(f"{text}7c:\n", "utf-8")
    assert grade()["ann1"] == "graded 12.00"
    assert "late" in listed("review")


def test_weak_clues_give_a_file_to_nobody(sheets, hand_in):
    code = sheets["ann1"].code
    hand_in("ann1", "x.txt", code=code[:-2] + "".join("1" if c == "2" else "2" for c in code[-2:]))
    answers = right_answers(sheets["bo2"])
    write_csv("in/form.csv", [["Email", *answers], ["bo2@elsewhere.org", *answers.values()]])
    assert set(grade().values()) == {"missing"}


def test_concept_questions_need_no_follow_through():
    run("new own")
    run("generate --blueprint own/blueprint.toml --variants 1 --format html -o mine")
    exam = exams("mine")["v001"]
    wrong = {
        id: next(o for o in part.form.options or ("true", "false") if o != part.expected)
        for id, part in exam.parts()
        if id[0] == "2"
    }
    Path("in/a.txt").write_text(answer_text(exam.code, wrong), "utf-8")
    run("grade in --key mine")
    assert table("gradebook", "mine")[0][2:4] == ["graded", "0.00"]
