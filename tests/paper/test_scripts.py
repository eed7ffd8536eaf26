"""Whose a script is, and its missing and repeated pages."""

from pathlib import Path

import pytest

from mlexam.paper.folder import Folder
from tests.paper.sitting import as_read, graded, layout_of, readings, waiting
from tests.running import answer_text, exams, read_csv, run
from tests.web.reviewing import Reviewer, words

pytestmark = pytest.mark.usefixtures("quiz")


def spares():
    return [sheet.student.id for sheet in Folder(Path("quiz")).group.unnamed]


def statuses():
    graded()
    return {row["id"]: row["status"] for row in read_csv("quiz/results/gradebook.csv")}


def test_a_missing_page_is_pending_until_it_is_found_or_counted_as_blank():
    as_read("101", pages=[1])
    said = run("scan quiz").stdout
    assert "Student A (101): page 2" in said
    assert "No pages yet (2)" in said
    assert graded()[0]["101"]["2b"] is None

    tab = Reviewer("quiz")
    assert "No box is waiting" in tab.open("/boxes")
    tab.open("/pages")
    tab.press("Count as blank")
    assert graded()[0]["101"]["2b"] == 0
    as_read("101", pages=[2])
    assert graded()[0]["101"]["2b"] == 1


def test_two_scans_of_a_page_that_differ_wait_for_a_person_to_choose():
    as_read("101", file="first", _2a=["A"])
    as_read("101", file="second")
    said = run("scan quiz").stdout
    assert "page 1, in first, page 1 and second, page 1. One is used." in said
    assert "page 2, in first, page 2 and second, page 2. Choose one" in said
    assert [*waiting("101")] == ["2a", "2b"]

    tab = Reviewer("quiz")
    tab.open("/pages")
    tab.press("Use this one", within="form[action*=second]")
    assert readings("101")["2a"] == ("confirmed", "B")
    tab.press("Undo")
    tab.press("Use this one", within="form[action*=first]")
    assert readings("101")["2a"] == ("confirmed", "A")


def test_a_photocopied_sheet_can_become_another_students_script():
    as_read("101", pages=[2], file="first", _2a=["A"])
    as_read("101", pages=[2], file="second")
    tab = Reviewer("quiz")
    tab.open("/pages")
    tab.press("Start another", within="form[action*=second]")
    tab.open("/names")
    tab.press("Save", student="103")
    assert [readings(id)["2a"][1] for id in ("101", "103")] == ["A", "B"]
    marks, _ = graded()
    assert (marks["101"]["2a"], marks["103"]["2a"]) == (0, 1)


def test_plain_id_bubbles_name_a_spare_sheet():
    as_read(spares()[0], id=list("102"))
    assert statuses() == {"101": "missing", "102": "to-be-marked", "103": "missing"}


@pytest.mark.parametrize(
    ("digits", "cause"),
    [
        (["1", "0", "2,3"], "two bubbles"),
        (["1", "", "2"], "left out"),
        (list("109"), "109 is nobody's"),
        ([], "bubbles are empty"),
        (list("101"), "who has another script"),
    ],
)
def test_any_other_spare_waits_for_its_name(digits, cause):
    as_read("101")
    as_read(spares()[0], id=digits)
    assert cause in run("scan quiz").stdout
    assert "scripts with no name: 1" in run("grade --key quiz/private").stderr
    assert [path.name for path in Path("quiz/scans/answers").iterdir()] == ["101.txt"]


def test_a_script_that_changes_hands_takes_its_marks_with_it():
    as_read(spares()[0])
    tab = Reviewer("quiz")
    tab.open("/names")
    assert "could be Student A" in words(tab.press("Save", student="stu"))
    tab.press("Save", student="student b")
    assert statuses()["102"] == "to-be-marked"
    tab.press("Undo")
    tab.press("Student C")
    assert statuses() == {"101": "missing", "102": "missing", "103": "to-be-marked"}


def test_two_scripts_of_one_student_are_duplicates():
    as_read("101")
    as_read(spares()[0])
    tab = Reviewer("quiz")
    tab.open("/names")
    tab.press("Save", student="101")
    assert statuses()["101"] == "duplicate"


def test_typed_and_scanned_work_add_up_in_any_order():
    Path("103.txt").write_text(answer_text(exams("quiz")["103"].code, {"2b": "4/7"}))
    as_read("101")
    run("grade 103.txt --key quiz/private")
    as_read("102")
    assert set(statuses().values()) == {"to-be-marked"}


def test_two_students_who_swapped_sheets_get_their_own_work():
    as_read("101", _2a=["A"])
    as_read("102")
    tab = Reviewer("quiz")
    for owner, writer in (("101", "102"), ("102", "101")):
        tab.open("/names?all=1")
        tab.press("Save", within=f"form:has([value^='{layout_of(owner).exam}'])", student=writer)
    marks, _ = graded()
    assert (marks["101"]["2a"], marks["102"]["2a"]) == (1, 0)
    assert statuses()["101"] == statuses()["102"] == "to-be-marked"


def test_a_written_answer_is_not_offered_for_marking_while_its_page_is_missing():
    as_read("101", pages=[1])
    graded()
    tab = Reviewer("quiz")
    assert "Student A" not in tab.open("/written/2c", status=404)
    tab.open("/pages")
    tab.press("Count as blank")
    assert "Student A" in tab.open("/written/2c")
