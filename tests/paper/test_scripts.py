"""Whose a script is, and its missing and repeated pages."""

import shutil
from pathlib import Path

import pytest

from mlexam.paper.folder import Folder
from mlexam.paper.pile import Pile
from mlexam.records.layout import Tag
from mlexam.records.scans import FORMAT, NO_CODE, Page, Sight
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
    tab.press("Save", student="Student C (103)")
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


def add_page(key, tag=None, fault=NO_CODE):
    Pile(Path("quiz/scans")).add(Page(FORMAT, key, key, 1, tag, fault), None)


def test_no_blank_is_final_while_its_answer_could_be_on_the_back():
    as_read("101", _1d=[""])
    as_read("102", _1d=[""])
    add_page("back")
    assert [graded()[0][id]["1d"] for id in ("101", "102")] == [None, None]
    tab = Reviewer("quiz")
    assert "No box is waiting" in tab.open("/boxes")
    tab.open("/pages")
    tab.press("Place it", where=tab.page.select("option")[1]["value"])
    assert "the script has an extra page" in tab.open("/boxes")
    tab.press("Confirm", text="84")
    assert {graded()[0][id]["1d"] for id in ("101", "102")} == {0, 2}


def test_a_scan_that_lost_faint_writing_is_not_preferred_to_one_that_doubts_it():
    as_read("101", pages=[2], file="black", _2b=[""])
    as_read("101", pages=[2], file="grey", _2b=[Sight(doubt="It is faint.")])
    assert "Choose one" in run("scan quiz").stdout


def test_a_choice_of_scan_does_not_cover_a_later_one():
    as_read("101", pages=[2], file="first", _2a=["A"])
    as_read("101", pages=[2], file="second", _2a=["C"])
    tab = Reviewer("quiz")
    tab.open("/pages")
    tab.press("Use this one")
    assert "One is used" in run("scan quiz").stdout
    as_read("101", pages=[2], file="third")
    assert "Choose one" in run("scan quiz").stdout


def test_what_was_read_from_a_bad_scan_gives_way_to_a_good_one():
    sheet = layout_of("101")
    add_page("torn", Tag(sheet.exam, sheet.id, 0, 2), "It is torn.")
    tab = Reviewer("quiz")
    tab.open("/boxes/2a")
    tab.press("Confirm")
    assert readings("101")["2a"] == ("reviewed", "")
    as_read("101")
    run("scan quiz")
    assert readings("101")["2a"] == ("confirmed", "B")


def test_a_typed_duplicate_is_not_exported_while_the_script_waits():
    Path("quiz/private/overrides.toml").write_text('[[drop]]\npart = "2c"\n')
    as_read("101", pages=[2])
    typed = {"1c": "-13", "1d": "84", "2b": "4/7"}
    Path("101.txt").write_text(answer_text(exams("quiz")["101"].code, typed))
    run("grade 101.txt --key quiz/private")
    assert graded()[1] == []


def test_with_no_roster_an_id_goes_to_the_lms_and_may_be_on_one_script_only():
    shutil.rmtree("quiz")
    run("generate --blueprint quiz.toml --variants 2 --copies 4 --format pdf -o quiz")
    Path("quiz/private/overrides.toml").write_text('[[drop]]\npart = "2c"\n')
    for copy, (variant, id) in enumerate([("v001", "11"), ("v002", "22"), ("v001", "22")], 1):
        as_read(variant, copy=copy, id=list(id))
    assert graded()[1] == ["11"]
    tab = Reviewer("quiz")
    for id, left in (("22", 2), ("33", 0)):
        tab.open("/names")
        tab.press("Save", student=id)
        assert len(tab.page.select(".box")) == left
    assert sorted(graded()[1]) == ["11", "22", "33"]
