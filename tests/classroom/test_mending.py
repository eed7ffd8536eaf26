"""Mending an exam after it was sat."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.classroom.faulty_class import (
    FAMILY,
    GRADE,
    grade,
    hand_in,
    option,
    override,
    places,
)
from tests.classroom.small_class import feedback, listed, table
from tests.running import (
    answer_text,
    contents,
    exams,
    read_csv,
    refusal,
    right_answers,
    run,
)


@pytest.fixture(autouse=True)
def copy(faulty_class, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(faulty_class, tmp_path / "copy"))


def correct_the_family(text=FAMILY):
    Path("spread.py").write_text(text.replace("level=1", "level=1, revision=2"), "utf-8")


def true_answers(exam):
    found = {}
    for number, (mean, variance) in ((1, ("1a", "1c")), (5, ("", "5a"))):
        x = [Fraction(value) for value in exam.problems[number - 1].given["x"]]
        found |= {mean: sum(x) / 4, variance: sum((v - sum(x) / 4) ** 2 for v in x) / 4}
    part = dict(exam.parts())["2a"]
    return {id: text for id, text in found.items() if id} | {"2a": part.slips[0].value}


def test_a_dropped_item_goes_wherever_it_fell_and_the_lms_gets_each_share_of_one_maximum():
    met = places("sky")
    assert len({id for id, _ in met.values()}) > 1 and len(met) < 6
    hand_in({student: {"1a": ""} for student in exams("class")})
    found = grade('[[drop]]\nitem = "SKY"')
    rows = {row["id"]: row for row in read_csv("class/results/gradebook.csv")}
    most = max(float(row["max_score"]) for row in rows.values())
    for (student, row), sent in zip(rows.items(), table("moodle"), strict=True):
        own = most - (student in met)
        dropped = {id for id, part in found[student].items() if not part["max_score"]}
        assert dropped == {"1b", *met.get(student, ())[:1]}
        assert (float(row["score"]), float(row["max_score"])) == (own - 2, own)
        assert sent[-1] == row["scaled_score"] == f"{(own - 2) / own * most:.2f}"
    mean = sum(float(row["scaled_score"]) for row in rows.values()) / 6
    assert found["statistics"]["mean"] == pytest.approx(mean, abs=0.01)


def test_a_dropped_item_takes_its_explanation_with_it():
    shutil.rmtree("class")
    items = 'items = [{ name = "legs", explain = true }, { name = "sky", explain = true }]'
    Path("plan.toml").write_text(f'include = ["bank.toml"]\n[[problems]]\n{items}', "utf-8")
    run("generate --blueprint plan.toml --variants 1 --format html -o class")
    Path("one.txt").write_text(answer_text(exams("class")["v001"].code, {"1c": "no"}), "utf-8")
    override('[[drop]]\nitem = "legs"')
    (student,) = json.loads(run("grade one.txt --key class --json").stdout)["students"]
    assert [part["max_score"] for part in student["parts"]] == [0, 0, 1, 1]
    _, header, row = load_workbook("class/results/marking/marking-1.xlsx").active.values
    asked = "True or false: “The sky is green.” Then: Explain why."
    asked += "\nThey answered false\nThe key is true"
    assert row[header.index("question")] == asked


def test_each_mend_shows_its_before_and_after_even_in_the_first_run():
    hand_in({"s0": {"4a": "9", "4b": ""}})
    override('[[full_marks]]\nproblem = 4\ncomment = "Sorry."\n[[drop]]\nproblem = 1')
    printed = run(GRADE).stdout
    most = exams("class")["s0"].points
    ours = [row for row in table("mends") if row[1] == "s0"]
    assert [[row[0], *map(Fraction, row[3:])] for row in ours] == [
        ["Gave full marks for problem 4", most - 3, most - 1, most - 1, most - 1],
        ["Dropped problem 1", most - 1, most - 1, most - 6, most - 6],
    ]
    assert "4a: 0/1 to 1/1. Everyone was given full marks for this part. Sorry." in listed(
        "changes"
    )
    report = Path("class/results/report.html").read_text("utf-8")
    for text in (printed, report, run(GRADE).stdout):
        assert "Gave full marks for problem 4" in text
        assert "to 100.0%: 1 rose, and 0 fell." in text
    assert table("changes") == []
    assert not Path("class/results/marking").exists()


def test_a_corrected_key_is_marked_against_and_shown_and_the_stored_one_stays():
    sixteen = dict(exams("class")["s0"].parts())["4b"].slips[0].value
    hand_in({"s0": {"4a": "0.667", "4b": sixteen}})
    keys = contents("class/private/keys")
    first = '[[key]]\npart = "4a"\nanswer = "2/3"\nsolution = "Divide 2 by 3."\n'
    found = grade(first + '[[key]]\npart = "4b"\nanswer = 16')
    verdicts = [found[student][id]["verdict"] for student in ("s0", "s1") for id in ("4a", "4b")]
    assert verdicts == ["correct", "correct", "wrong", "wrong"]
    assert "Right answer2/3 The key of this part was corrected." in feedback("s1")
    assert "Divide 2 by 3." in feedback("s1")
    assert "Divide 3 by 2." not in feedback("s1")
    assert contents("class/private/keys") == keys


def test_an_item_is_corrected_by_its_options_text_and_is_pending_where_none_is_right():
    met = places("legs")
    cats = {student: option(part, "A cat") for student, (_, part) in met.items()}
    assert None in cats.values() and len(set(cats.values())) > 2
    hand_in({student: {"3d": cat} for student, cat in cats.items() if cat})
    found = grade('[[key]]\nitem = "legs"\nright = "a cat."\nwrong = ["A hen"]')
    for student, cat in cats.items():
        part = found[student]["3d"]
        assert (part["score"], part["state"]) == ((1, "final") if cat else (0, "pending"))
    assert "No option of 3d is right" in listed("review")
    assert len(table("moodle")) == sum(map(bool, cats.values()))
    found = grade('[[key]]\nitem = "legs"\nright = "A cat"')
    assert {found[student]["3d"]["score"] for student in cats} == {1}


def test_a_statement_and_a_matching_are_corrected():
    young = {"Cat": "Kitten", "Dog": "Puppy", "Hen": "Chick"}
    changes = {
        student: {id: ", ".join(option(part, young[entry]) for entry in part.form.entries)}
        for student, (id, part) in places("young").items()
    }
    hand_in(changes)
    pairs = '[[key]]\nitem = "young"\npairs = { Cat = "Kitten", Dog = "Puppy" }\n'
    found = grade(pairs + '[[key]]\nitem = "sky"\nanswer = false')
    assert {found[student]["3e"]["verdict"] for student in changes} == {"correct"}
    assert {found[student][id]["score"] for student, (id, _) in places("sky").items()} == {-0.5}


def test_a_class_is_marked_again_on_its_corrected_family_with_follow_through():
    hand_in({"s0": true_answers(exams("class")["s0"])})
    correct_the_family()
    assert "add [[re_mark]] with problem = 5" in run(GRADE).stderr
    override("".join(f"[[re_mark]]\nproblem = {n}\n" for n in (1, 2, 5)))
    result = run(f"{GRADE} --json")
    assert result.stderr == ""
    right, old = (
        {p["id"]: p for p in s["parts"]} for s in json.loads(result.stdout)["students"][:2]
    )
    assert [right[id]["score"] for id in ("1a", "1c", "2a", "5a")] == [2, 3, 1, 1]
    found = [(old[id]["verdict"], old[id]["slip"]) for id in ("1a", "1c", "2a")]
    assert found == [("partial", "sum"), ("carried", None), ("wrong", "sum")]
    assert "Step 1." in feedback("s1")
    mean = true_answers(exams("class")["s1"])["1a"]
    assert old["1b"]["expected"].endswith(f"= {mean}")


def test_a_choice_whose_new_key_is_no_option_waits_for_the_marker():
    correct_the_family(
        FAMILY.replace("total(x) / n)", "total(x) / n + 1000)").replace("q.calc(r", "(r")
    )
    assert grade("[[re_mark]]\nproblem = 2")["s0"]["2a"]["state"] == "pending"
    assert "Right answerNone of the options" in feedback("s0")
    found = grade('[[re_mark]]\nproblem = 2\n[[full_marks]]\npart = "2a"')
    assert (found["s0"]["2a"]["score"], found["review"]) == (1, [])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "Find their mean.",
            "Find their median.",
            "`Find their mean.` is now `Find their median.`",
        ),
        ('{"$x$": x}', '{"$x$": x[1:]}', "a table, a figure or a paragraph differs"),
        ('"variance"', '"spread"', "no longer has the part 'variance'"),
        ("x: Annotated", "y: Annotated", "no longer takes the stored givens"),
    ],
)
def test_a_family_that_asks_something_else_is_refused(old, new, cause):
    correct_the_family(FAMILY.replace(old, new))
    override("[[re_mark]]\nproblem = 1")
    assert cause in run(GRADE, status=1).stderr
    assert not Path("class/results/marks.json").exists()
    override("[[re_mark]]\nproblem = 1\nreworded = true")
    run(GRADE, status=int("no longer" in cause))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[[drop]]\npart = "1a"\nproblem = 1', "line 1: Give one of problem, part or item."),
        ("[[full_marks]]\nproblem = 6", "line 2: The last problem is number 5."),
        ('[[drop]]\nitem = "skys"', "line 2: Unknown item 'skys'. Did you mean 'sky'?"),
        ('[[key]]\npart = "1a"\nanswer = 3', "use [[re_mark]] with problem = 1"),
        ('[[key]]\npart = "1b"\nanswer = 3', "a written part"),
        ('[[key]]\npart = "3a"\nanswer = true', "is a concept item"),
        ('[[key]]\npart = "4a"\nanswer = "one or two"', "cannot be read"),
        ('[[key]]\npart = "4a"\nanswer = 1\nsolution = "$x"', "line 4: A $ is never closed"),
        ('[[key]]\nitem = "legs"\nanswer = "B"', "with right or wrong"),
        ('[[key]]\nitem = "legs"\nright = "A cow"', "line 3: Unknown option 'A cow'"),
        ('[[key]]\nitem = "sky"\nanswer = true\n' * 2, "line 4: An earlier entry"),
        ("[[re_mark]]\nproblem = 4", "has no family"),
        ("[[re_mark]]\nproblem = 1", "Give its --blueprint"),
        ("".join(f"[[drop]]\nproblem = {n}\n" for n in range(1, 6)), "Every part is dropped."),
    ],
)
def test_a_faulty_mend_gets_its_line_and_cause(text, cause):
    override(text)
    Path("class/results").mkdir()
    assert cause in refusal("grade in --key class/private")


def test_never_lower_makes_up_for_penalties_that_take_the_sum_below_zero():
    blank = dict.fromkeys(right_answers(exams("class")["s0"]), "")
    hand_in({"s0": blank | dict.fromkeys(("3a", "3b", "3c"), "true")})
    grade("")
    flipped = "".join(
        f'[[key]]\nitem = "{i}"\nanswer = false\n' for i in ("sky", "sea", "ice", "sun")
    )
    assert grade(flipped, "--never-lower")["students"][0]["score"] == 3
    assert grade(flipped)["students"][0]["score"] == 0
    assert table("gradebook")[0][3:8:4] == ["0.00", "-1.50"]


def test_credit_for_a_slip_replaces_its_penalty():
    hand_in({"s0": {"2a": true_answers(exams("class")["s0"])["2a"]}})
    assert grade("")["s0"]["2a"]["score"] == -0.5
    assert grade('[[credit]]\npart = "2a"\nslip = "sum"\nshare = 0.5')["s0"]["2a"]["score"] == 0.5
