"""Marking written answers in the review. Part 1a earns 2, and 1b has lines worth 2 and 1."""

import json
import shutil
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

import pytest

from mlexam.web import server
from tests.classroom.small_class import feedback, listed
from tests.classroom.test_written_parts import (
    ANSWER,
    FOLDER,
    KEYED,
    WRITTEN,
    hand_in,
    make,
    mark,
    rows,
)
from tests.running import contents, refusal, run
from tests.web.reviewing import Reviewer, assert_grade_agrees, scores, words

OVERRIDES = Path("class/private/overrides.toml")
MARKS = Path("class/private/written.json")
ANN = "/written/1b?student=007"


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("review")):
        make(KEYED + WRITTEN)
        hand_in("007", ANSWER)
        hand_in("bo", "It fits noise.")
        run("grade in --key class")
    return folder


@pytest.fixture
def user(graded_once):
    shutil.copytree(graded_once, ".", dirs_exist_ok=True)
    return Reviewer("class")


def give(user, student="007", status=200, **typed):
    user.open(f"/written/1b?student={student}")
    return words(user.press("Save", status=status, **typed))


def graded():
    run("grade --key class")
    return scores()


def change_rubric(user, **typed):
    user.open("/written/1b/rubric")
    fields = {name.replace("_", " "): text for name, text in typed.items()}
    shown = words(user.press("Show", **fields))
    user.press("Save")
    return shown


def test_a_part_is_marked_to_its_end(user):
    shown = words(user.open("/written/1b"))
    assert "0 of 2 marked" in shown
    assert "The model fits the noise." in shown
    assert "=It <b>overfits</b>." in shown
    assert "1 of 2 marked" in words(user.press("Save", ticked="1", comment="No <i>noise</i>?"))
    assert "Every answer to 1b" in words(user.press("Save", ticked="2", **{"mark 1": "0,5"}))
    assert scores() == {"007": "graded 4.00", "bo": "graded 3.50", "cy": "missing"}
    assert "No <i>noise</i>?" in feedback("007")
    assert_grade_agrees()


def test_a_mark_is_kept_at_once_and_undoing_brings_back_the_one_before(user):
    give(user, ticked=["1", "2"])
    assert graded()["007"] == "graded 5.00"
    give(user, ticked=[])
    assert graded()["007"] == "graded 2.00"
    again = user.tab()
    assert "marked 3 / 3" in words(user.press("Undo"))
    assert "undone or changed already" in words(again.press("Undo"))
    assert graded()["007"] == "graded 5.00"
    user.press("Undo")
    assert graded()["007"] == "to-be-marked"


def test_a_form_that_is_sent_twice_or_is_stale_or_is_wrong_records_nothing(user):
    user.open(ANN)
    again, stale = user.tab(), user.tab()
    stale.open(ANN)
    user.press("Save", ticked="1")
    saved = MARKS.read_bytes()
    again.press("Save", ticked="1")
    assert "My words" in words(stale.press("Save", status=409, comment="My words"))
    assert "a number from 0 to 1" in give(user, status=409, **{"mark 2": "7"})
    give(user)
    assert MARKS.read_bytes() == saved


def test_a_later_sheet_neither_wins_nor_loses_until_it_is_settled(user):
    give(user, ticked="1")
    mark("007", {"mark 1": "x", "comment": "Sam agrees."})
    assert (graded()["007"], "Sam agrees." in feedback("007")) == ("graded 4.00", True)
    mark("007", {"mark 2": "x", "marker": "Sam"})
    assert graded()["007"] == "needs-review"
    assert "(0 + 1 here; 2 + 0 in mlexam review)" in listed("review")
    assert "by Sam" in words(user.open(ANN))
    user.press("Save")
    assert graded()["007"] == "graded 4.00"
    (FOLDER / "marks.csv").rename(FOLDER / "moved.csv")
    assert graded()["007"] == "graded 4.00"
    (FOLDER / "moved.csv").unlink()
    assert graded()["007"] == "graded 4.00"
    mark("007", {"total": "0"})
    assert graded()["007"] == "needs-review"


def test_sheets_that_disagree_or_cannot_be_read_are_settled(user):
    mark("007", {"total": "1"}, "a.csv"), mark("007", {"total": "2.5"}, "b.csv")
    mark("007", {"total": "lots"}, "c.csv")
    assert "'lots' under total is not a mark" in words(user.open(ANN))
    user.follow("Copy", "#claims li:nth-child(2)")
    user.press("Save")
    assert graded()["007"] == "graded 4.50"
    user.press("Undo")
    assert graded()["007"] == "needs-review"


def test_looking_at_a_sheets_mark_leaves_it_the_sheets(user):
    mark("007", {"mark 1": "0.5", "mark 2": "x", "comment": "Thin."})
    give(user)
    assert not MARKS.exists()


def test_a_new_answer_wants_a_new_mark(user):
    give(user, ticked="1")
    hand_in("007", "Something else.")
    run("grade in --key class")
    assert "changed since it was given 2" in words(user.open(ANN))
    user.press("Save", ticked="2")
    assert graded()["007"] == "graded 3.00"


def test_a_changed_line_re_marks_everyone_who_has_it_however_they_were_marked(user):
    give(user, ticked="1")
    mark("bo", {"mark 1": "1", "mark 2": "x"})
    then, drawn = graded(), OVERRIDES.read_bytes()
    shown = change_rubric(user, points_1="1", points_2="2", text_2="Blames $\\epsilon$")
    assert "007 1b 2/3 → 1/3" in shown
    assert "bo 1b 2/3 → 2.5/3" in shown
    assert [*scores().values()][:2] == ["graded 3.00", "graded 4.50"]
    assert "Names overfitting 0.5 / 1 Blames" in feedback("bo")
    assert_grade_agrees()
    change_rubric(user, points_1="2", points_2="1", text_2="Mentions noise")
    assert (scores(), OVERRIDES.read_bytes()) == (then, drawn)


def test_a_line_is_added_and_the_part_keeps_its_maximum(user):
    give(user, ticked=["1", "2"])
    assert "stays out of 3" in change_rubric(user, text_3="Names a remedy", points_3="1.5")
    give(user, "bo", ticked=["1", "3"])
    assert [*graded().values()][:2] == ["graded 5.00", "graded 5.00"]
    assert "together earn at most 3" in feedback("bo")
    change_rubric(user, points_3="0")
    assert scores()["bo"] == "graded 4.00"
    change_rubric(user, points_3="0.5")
    assert scores()["bo"] == "graded 4.50"


@pytest.mark.parametrize(("total", "after"), [("3", "4.00"), ("2", "4.00"), ("0", "2.00")])
def test_a_bare_total_follows_the_rubric_only_if_it_shows_its_lines(user, total, after):
    mark("007", {"total": total})
    OVERRIDES.write_text('[[rubric]]\npart = "1b"\nline = 1\npoints = 1', "utf-8")
    assert graded()["007"] == f"graded {after}"


def test_a_sheet_that_is_made_after_a_change_is_read_by_the_points_that_it_shows(user):
    OVERRIDES.write_text('[[rubric]]\npart = "1b"\nline = 2\npoints = 2', "utf-8")
    hand_in("cy", "Late.")
    run("grade in --key class")
    row = rows("marking-2.xlsx")["cy"]
    assert (row["line 2"], row["out of"]) == ("Mentions noise (2 points)", "3")
    mark("cy", {"mark 2": "1.5"}, source="marking-2.xlsx")
    assert graded()["cy"] == "graded 3.50"
    OVERRIDES.write_text("", "utf-8")
    assert graded()["cy"] == "graded 2.75"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('part = "1a"\nline = 1\npoints = 1', "line 2: 1a is not a written part"),
        ('part = "1b"\nline = 4\npoints = 1', "line 3: The last line of this rubric is 2"),
        ('part = "1b"\nline = 3\npoints = 1', "needs both its text and its points"),
        ('part = "1b"\nline = 1', "Give the line's new points"),
        ('part = "1b"\nline = 1\npoints = 4', "line 4: Part 1b is marked out of 3"),
        ('part = "1b"\nline = 1\ntext = "$x"', "never closed"),
    ],
)
def test_a_bad_change_of_rubric_is_refused(user, entry, cause):
    OVERRIDES.write_text(f"[[rubric]]\n{entry}", "utf-8")
    assert cause in refusal("grade --key class")


def test_marks_from_a_newer_release_are_refused(user):
    MARKS.write_text(json.dumps({"format": 2}), "utf-8")
    assert "written.json: this file of written marks has format 2" in refusal("grade --key class")


def test_stopping_the_command_writes_the_results_only_if_something_was_decided(user, monkeypatch):
    def review(work):
        def serve(app, *_):
            return SimpleNamespace(
                getsockname=lambda: ("127.0.0.1", 1), run=lambda: work(app.test_client())
            )

        monkeypatch.setattr(server, "listen", serve)
        assert "Review at http://127.0.0.1:1/" in run("review class --no-browser").stdout

    Path("class/private/overrides.toml").write_text('[[drop]]\npart = "1a"', "utf-8")
    files = contents()
    review(lambda client: client.get("/gradebook"))
    assert contents() == files
    review(lambda client: give(Reviewer(None, client), ticked="1"))
    assert scores()["007"] == "graded 2.00"
