"""Deciding in the review, on the class of three whose parts 1a to 1d come to 12 points."""

import shutil
from pathlib import Path

import pytest

from mlexam.api import class_grading, class_marking
from mlexam.errors import InputError
from tests.classroom.small_class import feedback
from tests.running import answer_text, contents, exams, right_answers, run, write_csv
from tests.web.reviewing import Reviewer, assert_grade_agrees, scores, words

OVERRIDES = Path("class/private/overrides.toml")
RELEASED = Path(__file__).parent.parent / "released" / "0.2.0"


@pytest.fixture
def user(sheets, hand_in):
    last = dict(sheets["bo2"].parts())["1d"]
    hand_in("ann1")
    hand_in("bo2", d=next(o for o in ("0", "1") if o != last.expected))
    hand_in("cy3", a="two or three")
    run("grade in --key class")
    return Reviewer("class")


def set_mark(user, score, status=200):
    user.open("/student?student=cy3")
    return words(user.press("Change the mark", "#part-1a", status, score=score))


def test_a_mark_is_shown_first_then_saved_and_can_be_undone(user):
    files, then = contents(), scores()
    shown = set_mark(user, "1,5")
    assert "Cy Cole cy3 1a 0/2 → 1.5/2 10 / 12 needs review 11.5 / 12 graded" in shown
    assert contents() == files
    assert "Saved." in words(user.press("Save", comment='Nearly <b>right</b> "so"'))
    assert scores() == then | {"cy3": "graded 11.50"}
    assert 'Nearly <b>right</b> "so"' in feedback("cy3")
    assert_grade_agrees()

    user.open("/decisions")
    assert "1a 1.5/2 → 0/2" in words(user.follow("Undo"))
    user.press("Save")
    assert (scores(), OVERRIDES.read_bytes()) == (then, files[OVERRIDES])


def test_a_decision_about_one_student_marks_nobody_else(user, monkeypatch):
    user.open("/")
    marked, settle = [], class_marking.settle
    monkeypatch.setattr(
        class_marking, "settle", lambda *a: marked.append(a[2].case.sheet.student.id) or settle(*a)
    )
    page = Path("class/results/feedback/ann1.html").stat().st_ino
    set_mark(user, "1")
    user.press("Save")
    assert (set(marked), Path("class/results/feedback/ann1.html").stat().st_ino) == ({"cy3"}, page)


def test_a_form_that_is_sent_twice_or_is_stale_records_nothing_more(user):
    set_mark(user, "1")
    again, stale = user.tab(), user.tab()
    user.press("Save")
    assert "decided already" in words(again.press("Save"))
    set_mark(user, "2")
    user.press("Save")
    assert "1a 2/2 → 1/2" in words(stale.press("Save", status=409))
    assert (OVERRIDES.read_text("utf-8").count("\n[[mark]]"), scores()["cy3"]) == (
        1,
        "graded 12.00",
    )


def test_a_mark_that_is_none_is_refused(user):
    for score in ("3", "-1", "nan", "1/2", ""):
        assert "give a number from 0 to 2" in set_mark(user, score, status=400)


def test_a_part_is_dropped_and_then_given_full_marks_instead(user):
    user.open("/parts/1a")
    assert "raises 1 and lowers 1" in words(user.follow("Drop this part"))
    user.press("Save")
    assert scores()["cy3"] == "graded 10.00"
    assert "This replaces: Drop 1a." in words(user.follow("Give everyone"))
    user.press("Save")
    assert scores()["cy3"] == "graded 12.00"
    assert_grade_agrees()


def test_a_slip_is_credited(sheets, hand_in):
    part = dict(sheets["ann1"].parts())["1c"]
    hand_in("ann1", c=part.slips[0].value), hand_in("bo2")
    run("grade in --key class")
    user = Reviewer("class")
    user.open("/parts/1c")
    assert f"1c 0/{part.points} → {part.points}/" in words(user.press("Credit it", percent="100"))
    user.press("Save")
    assert "This slip was given credit" in feedback("ann1")


def test_a_duplicate_a_stray_and_a_flag_are_settled(hand_in):
    hand_in("ann1"), hand_in("ann1", "first try.txt", a="99")
    hand_in("bo2", "who.txt", code=""), hand_in("cy3", a="two or three")
    run("grade in --key class")
    user = Reviewer("class")
    assert "Needs review 3" in words(user.open("/flagged"))
    assert "No student is called 'Zed'" in words(user.press("Give it", status=400, to="Zed"))
    user.open("/flagged")
    user.press("Give it", to="bo berg")
    user.press("Save")
    assert "Where they differ" in words(user.follow("Ann Ash"))
    assert "Leave out in/ann1.txt" in words(user.follow("Use only this", "li:nth-child(2)"))
    user.press("Save")
    user.open("/student?student=cy3")
    user.follow("Mark as reviewed")
    assert "Nothing needs review" in words(user.press("Save"))
    assert [score.split()[0] for score in scores().values()] == ["graded"] * 3
    assert scores()["ann1"] != scores()["bo2"] == "graded 12.00"
    assert_grade_agrees()


def test_withheld_follow_through_is_given():
    Path("plan.toml").write_text('[[problems]]\nfamily = "pca-components"', "utf-8")
    run("generate --blueprint plan.toml --variants 1 --format html -o class")
    typed = {"1a": "[17,19]", "1b": "[[23,0],[0,13]]", "1c": "23", "1d": "[1,0]"}
    Path("a.txt").write_text(answer_text(exams("class")["v001"].code, typed), "utf-8")
    run("grade a.txt --key class")
    user = Reviewer("class")
    user.open("/student?student=v001")
    assert "1c 0/" in words(user.follow("Give the follow-through"))
    assert "Give the follow-through" not in words(user.press("Save"))
    assert scores()["v001"] != "graded 0.00"


def test_an_answer_is_accepted_only_from_those_who_had_the_same_question(sheets, hand_in):
    hand_in("ann1", c="0.123"), hand_in("bo2", c="0.123")
    run("grade in --key class")
    user = Reviewer("class")
    user.open("/parts/1c")
    assert "results of 1 student." in words(user.follow("Accept"))


def test_an_option_is_accepted_by_its_text_and_its_item_is_dropped():
    item, students = "generalization-diagnosis-7503", [*"abcdef"]
    Path("plan.toml").write_text(f'[[problems]]\nitems = ["{item}", "training-fit-308f"]', "utf-8")
    write_csv("roster.csv", [["id"], *zip(students)])
    run("generate --blueprint plan.toml --roster roster.csv --format html -o class")
    rows = [["Exam code", "1a", "1b"]]
    for student, exam in exams("class").items():
        form = exam.problems[0].parts[0].form
        text = "It has memorised its examples" if student == "f" else "It is overfitting the data"
        rows.append([exam.code, form.options[form.choices.index(text)], right_answers(exam)["1b"]])
    write_csv("form.csv", rows)
    run("grade form.csv --key class")
    user = Reviewer("class")
    user.open("/parts/1a")
    user.follow("Accept for all 5")
    user.press("Save")
    assert [*scores().values()] == ["graded 2.00"] * 5 + ["graded 1.00"]
    user.open(f"/item?item={item}")
    assert f"Drop item {item}" in words(user.follow("Drop this item"))
    user.press("Save")
    assert set(scores().values()) == {"graded 1.00"}


def test_the_file_that_the_last_run_used_is_edited_and_hand_edits_are_seen(user):
    mine = Path("mine.toml")
    mine.write_text("# Mine\n", "utf-8")
    run("grade --key class --overrides mine.toml")
    default = OVERRIDES.read_bytes()
    set_mark(user, "1")
    mine.write_text('# Mine\n[[full_marks]]\npart = "1d"  # typo\n', "utf-8")
    assert "older than the marks" in words(user.tab().open("/gradebook"))
    user.tab().open("/results/canvas.csv", 409)
    set_mark(user, "1")
    user.press("Save")
    assert mine.read_text("utf-8").startswith('# Mine\n[[full_marks]]\npart = "1d"  # typo\n\n[[m')
    assert (scores()["bo2"], OVERRIDES.read_bytes()) == ("graded 12.00", default)
    mine.write_text("[[mark]]\nscore = 1", "utf-8")
    assert "mine.toml, line 1" in words(user.open("/", 400))


def test_a_review_that_dies_before_the_results_are_written_loses_nothing(user, monkeypatch):
    def die(*_):
        raise InputError("Killed.")

    set_mark(user, "2")
    with monkeypatch.context() as patch:
        patch.setattr(class_grading, "publish", die)
        user.press("Save", status=400)
    user = Reviewer("class")
    user.open("/gradebook")
    user.press("Bring them up to date")
    assert scores()["cy3"] == "graded 12.00"


def test_saving_never_leads_out_of_the_app(user):
    for back in ("//example.org", "https://example.org", "/\\example.org"):
        user.open(f"/decide/reviewed?student=cy3&back={back}")
        assert user.page.find("a", string="Cancel")["href"] == "/decisions"


@pytest.mark.parametrize("name", ["roster", "variants"])
def test_a_class_of_the_last_release_can_be_looked_through_and_decided_on(name):
    shutil.copytree(RELEASED / name, "class")
    files, user = contents(), Reviewer("class")
    for address in ("/", "/flagged", "/parts", "/parts/1a", "/decisions", "/gradebook"):
        user.open(address)
    for link in user.page.select("tbody th a"):
        user.tab().open(link["href"])
    user.open("/decide/full-marks?part=1a")
    assert contents() == files
    user.press("Save")
    assert "Everyone was given full marks" in Path("class/results/changes.csv").read_text("utf-8")
    assert_grade_agrees()
