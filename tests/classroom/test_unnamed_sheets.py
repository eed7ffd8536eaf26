"""Spares and numbered copies, from printing to the gradebook, and the layouts that are stored."""

from pathlib import Path

import pytest

from mlexam.classroom import handouts
from mlexam.classroom.store import Store
from mlexam.records import layout
from tests.classroom.small_class import feedback, grade, listed
from tests.layout import page_texts
from tests.running import (
    answer_text,
    contents,
    refusal,
    right_answers,
    run,
    seed_secrets,
    write_csv,
)
from tests.writers.printed import tags

MAKE = "generate --blueprint plan.toml -o class"
ROSTER = f"{MAKE} --roster roster.csv"
STORE = Store(Path("class/private"))
PEOPLE = [["a1234", "Ann Ash"], ["b5-67", "Bo Berg"], ["c8", "Cy Cole"]]


@pytest.fixture(autouse=True)
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seed_secrets(monkeypatch)
    write_csv("roster.csv", [["id", "name"], *PEOPLE])
    Path("plan.toml").write_text('[[problems]]\nfamily = "naive-bayes-posterior"\npoints = 12')
    Path("in").mkdir()


def first_pages(*names):
    found = (
        tag for name in names or ["class/handouts/all.pdf"] for tag in tags(Path(name).read_bytes())
    )
    return [tag for tag in found if tag and tag.page == 1]


def digits(code):
    return len(layout.load(STORE.layout(code)).signature) // 10


def hand_in(file, sheet, name="", answers_of=None, code=None):
    answers = {"name": name, **right_answers(STORE.exam(answers_of or sheet))}
    Path("in", file).write_text(answer_text(code or sheet.code, answers), "utf-8")


def test_copies_are_dealt_in_rotation_and_more_can_be_added(monkeypatch):
    assert "3 sheets from 2 variants" in run(f"{MAKE} --variants 2 --copies 3").output
    a, b = (sheet.code for sheet in STORE.load().sheets)
    before = first_pages()
    assert [(tag.exam, tag.copy) for tag in before] == [(a, 1), (b, 2), (a, 3)]
    assert all(layout.find(STORE.layout(tag.exam), tag.layout) for tag in before)
    assert digits(a) == 10 and STORE.load().is_unnamed(a)

    monkeypatch.setattr(handouts, "VOLUME", 3)
    run(f"{MAKE} --variants 2 --copies 5")
    assert first_pages() == before
    assert [(t.exam, t.copy) for t in first_pages("class/handouts/all-2.pdf")] == [(b, 4), (a, 5)]
    run("export class --format pdf -o again")
    assert first_pages("again/all.pdf") == before
    assert "copies of 2 variants" in refusal(f"{MAKE} --variants 3 --copies 6")


def test_plain_variants_gain_bubbles_with_copies_and_keep_their_first_layout():
    run(f"{MAKE} --variants 1")
    [old] = first_pages()
    run(f"{MAKE} --variants 1 --copies 1")
    assert old.copy == 0 and digits(old.exam) == 10
    assert [b.part for b in layout.find(STORE.layout(old.exam), old.layout).signature] == ["name"]
    assert (
        Path("class/handouts/v001/exam.pdf").read_bytes() == layout.load(STORE.layout(old.exam)).pdf
    )


def test_spares_follow_the_named_sheets_and_more_change_none():
    assert "3 sheets and 1 spare:" in run(f"{ROSTER} --spares 1").output
    before = {p: d for p, d in contents("class").items() if p.name not in ("all.pdf", "class.json")}
    write_csv("roster.csv", [["id", "name"], *PEOPLE, ["123456", "Di Dale"]])
    run(f"{ROSTER} --spares 2")
    assert before.items() <= contents("class").items()
    group = STORE.load()
    assert [tag.exam for tag in first_pages()] == [sheet.code for sheet in group.every_sheet]
    assert [digits(sheet.code) for sheet in group.every_sheet] == [0, 0, 0, 0, 4, 4]
    assert [group.is_unnamed(sheet.code) for sheet in group.every_sheet] == [False] * 4 + [True] * 2
    assert "has named sheets" in refusal(f"{ROSTER} --variants 2 --copies 4")


def test_a_lost_key_of_a_spare_is_drawn_again_and_its_solutions_are_exported():
    run(f"{ROSTER} --spares 1 --format html")
    key = STORE.key(STORE.load().unnamed[0].code)
    before = key.read_bytes()
    key.unlink()
    run(f"{ROSTER} --format html")
    run("export class --format html --solutions")
    assert key.read_bytes() == before
    assert Path("class/private/solutions/spare-001/solutions.html").exists()


def test_a_spare_is_marked_as_the_sheet_of_whoever_sat_it():
    run(f"{ROSTER} --spares 2 --format html")
    group = STORE.load()
    hand_in("a1234.txt", group.unnamed[1], "Ann Ash")
    hand_in("b5-67.txt", group.sheets[1])
    hand_in("unknown.txt", group.unnamed[0], "Someone Else")
    assert grade() == {"a1234": "graded 12.00", "b5-67": "graded 12.00", "c8": "missing"}
    assert group.unnamed[1].code in feedback("a1234")
    assert "unnamed sheet spare-001, and names no student" in listed("review")
    assert grade(paths="") == {"a1234": "graded 12.00", "b5-67": "graded 12.00", "c8": "missing"}


def test_a_spare_whose_name_and_file_disagree_is_in_doubt_for_both():
    run(f"{ROSTER} --spares 1 --format html")
    hand_in("a1234.txt", STORE.load().unnamed[0], "Bo Berg")
    assert [row.split()[0] for row in grade().values()] == ["needs-review"] * 2 + ["missing"]


def test_a_roster_shares_variants_and_nobody_is_marked_against_a_sheet_they_never_saw():
    run(f"{ROSTER} --variants 2 --copies 3")
    first, second = STORE.load().unnamed
    assert {path.name for path in STORE.handouts.iterdir()} == {"v001", "v002", "all.pdf"}
    hand_in("a1234.txt", first)
    hand_in("b5-67.txt", first)
    hand_in("c8.txt", second, code="AAAA-AAAA")
    assert grade() == {"a1234": "graded 12.00", "b5-67": "graded 12.00", "c8": "needs-review"}
    run("export class --format marker-key")
    pages = page_texts(Path("class/private/marker-key/marker-key.pdf").read_bytes())
    assert len(pages) == 2 and second.code in pages[1]


def test_copied_answers_are_traced_to_the_variant_or_spare_that_was_sat():
    run(f"{ROSTER} --variants 2 --copies 3")
    first, second = STORE.load().unnamed
    hand_in("a1234.txt", first)
    hand_in("b5-67.txt", first)
    hand_in("c8.txt", second, answers_of=first)
    assert grade()["c8"].startswith("needs-review")
    assert "right for the sheet of v001" in listed("review")

    run("generate --blueprint plan.toml --roster roster.csv --spares 1 --format html -o other")
    other = Store(Path("other/private"))
    group = other.load()
    answers = right_answers(other.exam(group.unnamed[0]))
    Path("a1234.txt").write_text(answer_text(group.unnamed[0].code, answers), "utf-8")
    Path("c8.txt").write_text(answer_text(group.sheets[2].code, answers), "utf-8")
    run("grade a1234.txt c8.txt --key other/private")
    assert "right for the sheet of Ann Ash" in Path("other/results/review.csv").read_text("utf-8")


def test_ids_with_no_digits_get_no_bubbles():
    write_csv("roster.csv", [["id", "name"], ["ann", "Ann Ash"]])
    run(f"{ROSTER} --variants 1 --copies 1")
    [box] = layout.load(STORE.layout(STORE.load().unnamed[0].code)).signature
    assert box.part == layout.NAME


def test_a_student_cannot_share_a_folder_with_a_spare():
    write_csv("roster.csv", [["id", "name"], ["Spare-001", "Ann Ash"]])
    assert "name of an unnamed sheet" in run(f"{ROSTER} --spares 1", status=1).stderr


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--copies 3", 2, "needs --variants"),
        ("--spares 3", 2, "needs --roster"),
        ("--roster roster.csv --variants 2 --copies 3 --spares 1", 2, "more --copies"),
        ("--variants 2 --copies 5001", 1, "from 1 to 5,000 copies"),
        ("--variants 2 --copies 3 --format html", 1, "need the format pdf"),
    ],
)
def test_options_that_do_not_go_together_are_refused(options, status, cause):
    assert cause in run(f"{MAKE} {options}", status).stderr and not Path("class").exists()


def test_one_exam_has_its_layout_beside_its_key_wherever_the_pdf_goes():
    run(f"{MAKE} --format html")
    assert not Path("class/layout.json").exists()
    run("export class --format pdf -o elsewhere")
    assert layout.load(Path("class/layout.json")).pdf == Path("elsewhere/exam.pdf").read_bytes()


def test_a_class_with_copies_is_graded_before_any_script_names_its_variant():
    run(f"{ROSTER} --variants 1 --copies 2")
    Path("in/a1234.txt").write_text("1a: 1/2\n", "utf-8")
    run("grade in --key class")
    assert "c8,Cy Cole,missing" in Path("class/results/gradebook.csv").read_text("utf-8")
