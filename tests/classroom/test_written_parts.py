"""Marking written parts in spreadsheets, as people really treat them."""

import json
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from openpyxl import load_workbook

import mlexam
from mlexam.classroom.marking_sheets import read_sheets
from mlexam.errors import InputError
from mlexam.records.exam import RubricLine
from mlexam.records.students import Student
from mlexam.system import files
from mlexam.writers.marking_sheet import Task, workbooks
from tests.classroom.small_class import feedback, listed, set_mark, table
from tests.running import exams, read_csv, refusal, run, write_csv

AGAIN = "grade --key class/private"
FOLDER = Path("class/results/marking")
ANSWER = "=It <b>overfits</b>.\n  So the test error rises."
WRITTEN = """
[[problems.parts]]
prompt = "Why is it so?"
solution = "The model fits the noise."
rubric = [{ text = "Names overfitting", points = 2 }, { text = "Mentions noise" }]
"""
KEYED = '[[problems.parts]]\nprompt = "What is $1 + 1$?"\nanswer = 2\npoints = 2\n'


def make(parts):
    write_csv("roster.csv", [["id", "name"], ["007", "Ann Ash"], ["bo", "Bo Berg"], ["cy", "Cy"]])
    Path("plan.toml").write_text(f"[[problems]]\n{parts}", "utf-8")
    run("generate --blueprint plan.toml --roster roster.csv --format html -o class")


def hand_in(student, text):
    answers = {"exam": exams("class")[student].code, "answers": {"1a": "2", "1b": text}}
    files.write(Path("in", f"{student}.json"), json.dumps(answers))


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("written"))
        make(KEYED + WRITTEN)
        hand_in("007", ANSWER)
        hand_in("bo", "")
        return folder, run("grade in --key class/private").stdout


@pytest.fixture(autouse=True)
def summary(graded_once, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded_once[0], tmp_path / "copy"))
    return graded_once[1]


def rows(name="marking-1.xlsx"):
    _, header, *body = load_workbook(FOLDER / name).active.values
    return {row[1]: dict(zip(header, (cell or "" for cell in row), strict=True)) for row in body}


def save(name, *marked, delimiter=","):
    write_csv(FOLDER / name, [list(marked[0]), *(row.values() for row in marked)], delimiter)


def mark(student, cells, name="marks.csv", source="marking-1.xlsx"):
    save(name, rows(source)[student] | cells)


def scores(flags=""):
    run(f"{AGAIN} {flags}")
    found = read_csv("class/results/gradebook.csv")
    return {row["id"]: f"{row['status']} {row['score']}".strip() for row in found}


def test_an_unmarked_part_is_pending_everywhere_and_is_sent_to_no_lms(summary):
    assert "2 to-be-marked" in summary
    assert "of 2, without 1b" in summary
    assert "Still to be marked: 2 of 1b" in summary
    assert table("gradebook")[0] == [
        "007",
        "Ann Ash",
        "to-be-marked",
        "",
        "5.00",
        "",
        "2.00",
        "3.00",
    ]
    assert (table("canvas")[1:], table("moodle")) == ([], [])
    assert "Not marked yet: 1b, worth 3 points" in feedback("007")
    assert "2 / 2 100%, provisional" in feedback("007")
    assert mlexam.grade(key="class")["to_be_marked"] == {"1b": 2}


def test_the_sheet_has_the_answer_as_text_the_rubric_and_a_row_for_a_script_on_paper():
    assert {id: row["answer"] for id, row in rows().items()} == {
        "007": f"'{ANSWER}",
        "bo": "(nothing was typed)",
        "cy": "(nothing was handed in)",
    }
    assert rows()["bo"]["line 1"] == "Names overfitting (2 points)"


def test_marks_typed_in_the_workbook_reach_the_feedback_and_the_file_is_left_alone():
    book = load_workbook(FOLDER / "marking-1.xlsx")
    heads = [cell.value for cell in book.active[2]]
    for name, value in {"mark 1": 1.5, "mark 2": "✓", "comment": "<i>Good", "marker": "Di"}.items():
        book.active.cell(3, heads.index(name) + 1, value)
    book.save(FOLDER / "marking-1.xlsx")
    (FOLDER / "~$marking-1.xlsx").write_bytes(b"open in Excel")
    typed = {path: path.read_bytes() for path in FOLDER.iterdir()}
    assert scores() == {"007": "graded 4.50", "bo": "to-be-marked", "cy": "missing"}
    assert {path: path.read_bytes() for path in FOLDER.iterdir()} == typed
    assert [row[-1] for row in table("moodle")] == ["4.50"]
    assert "1b: not marked to 2.5/3" in listed("changes")
    for words in ("Names overfitting 1.5 / 2", "noise 1 / 1", "comment: <i>Good", "fits the noise"):
        assert words in feedback("007")
    page = BeautifulSoup(Path("class/results/feedback/007.html").read_text("utf-8"), "html.parser")
    assert page.select_one(".own-words").text == ANSWER
    (decision,) = json.loads(Path("class/results/marks.json").read_bytes())["rows"][0]["decisions"]
    assert (decision["author"], decision["lines"]) == ("Di", ["3/2", "1"])


@pytest.mark.parametrize(
    ("cells", "score"),
    [
        ({"mark 1": "X"}, "graded 4.00"),
        ({"mark 1": "no", "mark 2": " Yes", "total": "1"}, "graded 3.00"),
        ({"mark 1": "0,5", "mark 2": "½"}, "graded 3.00"),
        ({"total": "１．５"}, "graded 3.50"),
        ({"total": "0"}, "graded 2.00"),
        ({"total": "3", "mark 1": "FALSE"}, "graded 5.00"),
        ({"mark 1": "FALSE", "mark 2": "FALSE", "marker": "Di"}, "to-be-marked"),
        ({"ref": "", "part": "1B", "total": "2"}, "graded 4.00"),
    ],
)
def test_the_ways_to_give_a_mark(cells, score):
    mark("007", cells)
    assert scores()["007"] == score


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"mark 2": "2"}, "under mark 2 is not a mark. Give x, or a number from 0 to 1."),
        ({"total": "1/2"}, "under total is not a mark"),
        ({"total": "-1"}, "under total is not a mark"),
        ({"mark 1": "x", "total": "3"}, "The total is 3, but the lines add up to 2."),
        ({"comment": "Hmm"}, "a comment but no mark"),
        ({"mark 3": "x"}, "the rubric has no such line"),
        ({"id": "bo", "total": "1"}, "Were only some columns sorted?"),
        ({"ref": f"r{'0' * 16}-1b-{'0' * 16}", "total": "1"}, "Its ref is nobody's"),
    ],
)
def test_a_bad_cell_is_named_and_gives_no_mark(cells, cause):
    mark("007", cells)
    assert not any("." in score for score in scores().values())
    ((*_, source, reason),) = table("review")
    assert source == "marking/marks.csv, row 2"
    assert cause in reason


def test_a_line_whose_column_is_gone_is_not_taken_for_unearned():
    row = rows()["007"] | {"mark 1": "x"}
    row["second"] = row.pop("mark 2") or "x"
    save("marks.csv", row)
    assert scores()["007"] == "needs-review"


def test_a_sheet_can_be_sorted_reshaped_and_saved_as_csv_with_its_ids_made_numbers():
    ann, bo = rows()["007"] | {"id": "7", "total": "1"}, rows()["bo"] | {"mark 1": "y"}
    shuffled = [{"Mine": "a;b", **{k.upper(): r[k] for k in reversed(r)}} for r in (bo, ann)]
    save("marking-1.csv", *shuffled, delimiter=";")
    assert scores() == {"007": "graded 3.00", "bo": "graded 4.00", "cy": "missing"}


def test_marks_outlive_their_rows_their_files_and_a_fresh_run():
    mark("007", {"total": "3"})
    scores()
    mark("007", {})
    assert "the mark that it had was kept" in run(AGAIN).stderr
    shutil.rmtree(FOLDER)
    assert scores("in --fresh")["007"] == "graded 5.00"
    assert list(rows("marking-2.xlsx")) == ["bo", "cy"]


def test_a_mark_can_be_changed_or_withdrawn_and_the_overrides_outweigh_it():
    for total, expected in (("3", "graded 5.00"), ("1", "graded 3.00"), ("?", "to-be-marked")):
        mark("007", {"total": total})
        assert scores()["007"] == expected
    mark("007", {"mark 1": "x"})
    Path("class/private/overrides.toml").write_text(set_mark("007", "1b", 0.5), "utf-8")
    assert scores()["007"] == "graded 2.50"
    assert "Earned" not in feedback("007")


def test_markers_who_disagree_are_named_and_no_review_settles_it():
    mark("007", {"total": "2", "marker": "Di"}, "di.csv")
    mark("007", {"mark 1": "x", "marker": "Ed"}, "ed.csv")
    assert scores()["007"] == "graded 4.00"
    mark("007", {"total": "1", "marker": "Di"}, "di.csv")
    Path("class/private/overrides.toml").write_text('reviewed = ["007"]', "utf-8")
    assert scores("--never-lower")["007"] == "needs-review"
    assert "di.csv, row 2; marking/ed.csv, row 2" in listed("review")
    assert "1 by Di; 2 + 0 by Ed" in listed("review")
    assert table("moodle") == []


def test_a_late_script_gets_a_new_sheet_and_a_changed_answer_goes_to_review():
    mark("007", {"total": "3"})
    hand_in("cy", "Late words.")
    hand_in("007", "Other words.")
    assert scores("in") == {"007": "needs-review 5.00", "bo": "to-be-marked", "cy": "to-be-marked"}
    assert "answer to 1b has changed" in listed("review")
    assert [r["answer"] for r in rows("marking-2.xlsx").values()] == ["Other words.", "Late words."]
    mark("007", {"total": "1"}, "second.csv", source="marking-2.xlsx")
    assert scores()["007"] == "graded 3.00"
    assert not (FOLDER / "marking-3.xlsx").exists()


def test_a_paper_script_with_other_parts_waits_for_them():
    mark("cy", {"total": "3"})
    assert scores()["cy"] == "needs-review 3.00"
    assert table("moodle") == []
    hand_in("cy", "")
    assert scores("in/cy.json")["cy"] == "graded 5.00"


def test_an_exam_that_is_all_on_paper_needs_no_submission():
    shutil.rmtree("class")
    make(WRITTEN)
    scores()
    mark("bo", {"total": "2"})
    Path("mine.toml").write_text(set_mark("cy", "1a", 1), "utf-8")
    for flags in ("--overrides mine.toml", ""):
        assert scores(flags) == {"007": "missing", "bo": "graded 2.00", "cy": "graded 1.00"}
    assert [row[-1] for row in table("moodle")] == ["2.00", "1.00"]


def test_people_who_share_a_variant_are_marked_apart():
    shutil.rmtree("class")
    run("generate --blueprint plan.toml --variants 1 --format html -o class")
    code = exams("class")["v001"].code
    for name in ("Ann", "Bo"):
        answers = {"exam": code, "name": name, "answers": {"1a": "2", "1b": "The same."}}
        files.write(Path(f"{name}.json"), json.dumps(answers))
    scores("Ann.json")
    mark("v001", {"total": "3"})
    assert scores("Bo.json") == {"v001 ann": "graded 5.00", "v001 bo": "to-be-marked"}


def test_a_run_that_is_refused_or_fails_loses_no_mark(monkeypatch):
    mark("007", {"total": "3"})
    (FOLDER / "notes.csv").write_text("a,b\n1,2\n", "utf-8")
    assert "notes.csv: this has no row of a marking sheet's headings" in refusal(AGAIN)
    (FOLDER / "notes.csv").unlink()
    assert "name those" in refusal(f"{AGAIN} --fresh")

    def full(*_):
        raise InputError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr("mlexam.api.folders.write_all", full)
        run(AGAIN, status=1)
    assert scores(str(FOLDER / "marks.csv"))["007"] == "graded 5.00"


def test_a_student_grading_their_own_file_gets_a_score_out_of_the_rest():
    key = f"class/private/keys/{exams('class')['007'].code}.json"
    printed = run(f"grade in/007.json --key {key} -o own").stdout
    for words in ("not marked", "fits the noise", "[2] Names overfitting", "Total: 2/2 (100%)"):
        assert words in printed
    page = BeautifulSoup(Path("own/report.html").read_text("utf-8"), "html.parser")
    assert " ".join(page.select_one(".score").text.split()) == "2 / 2 100%"


def test_long_answers_are_spread_over_sheets_that_can_be_read_back():
    rubric, long = (RubricLine("Any", 1),), "é & ü,\n" * 2500
    tasks = [Task(f"r{n}", "1b", Student("x"), f"{n}{long}", "", "", rubric) for n in range(3)]
    for number, data in enumerate(workbooks(tasks)):
        files.write(Path("big", f"{number}.xlsx"), data)
    found = [(row.file, row("ref")) for row in read_sheets(Path("big"))]
    assert found == [(f"big/{n}.xlsx", f"r{n}") for n in range(3)]


def test_a_term_says_when_a_marking_sheet_has_not_been_read():
    assert run("gradebook class").stderr == ""
    mark("007", {"total": "2"})
    assert "its written marks have changed" in run("gradebook class").stderr


def test_a_newcomer_who_handed_nothing_in_makes_no_marking_sheet():
    save("marks.csv", *(rows()[student] | {"total": "1"} for student in ("007", "bo")))
    with Path("roster.csv").open("a") as roster:
        roster.write("di,Di\n")
    run("generate --blueprint plan.toml --roster roster.csv --format html -o class")
    said = run(AGAIN).stdout
    assert "2 graded, 2 missing" in said
    assert "marking sheet" not in said
