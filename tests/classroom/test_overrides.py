"""What each override changes, and what it leaves alone."""

from fractions import Fraction
from pathlib import Path

import pytest

import mlexam
from tests.classroom.small_class import GRADE, grade, ruling, set_mark
from tests.running import exams, refusal, run

pytestmark = pytest.mark.usefixtures("sheets")

DROP = '[[drop]]\npart = "1{}"\n'


def credit(slip, share):
    return f'[[credit]]\npart = "1c"\nslip = "{slip}"\nshare = {share}\n'


def parts(folder, paths, overrides):
    Path(folder, "private/overrides.toml").write_text(overrides, "utf-8")
    return mlexam.grade(paths, key=folder)["students"][0]["parts"]


def test_credit_is_for_its_own_slip_and_never_lowers_and_a_set_mark_outweighs_it(sheets, hand_in):
    part = dict(sheets["ann1"].parts())["1c"]
    hand_in("ann1", c=str(1 - Fraction(part.key)))

    def share(overrides):
        return parts("class", "in", overrides)[2]["score"] / part.points

    assert share(credit("no-prior", 1)) == 0
    assert share(credit("other-class", 1) + credit("other-class", 0.5)) == 1
    assert share(credit("other-class", 1) + set_mark("ANN1", "1c", 0)) == 0


def test_an_accepted_answer_is_correct_and_a_dropped_part_outweighs_a_set_mark(hand_in):
    hand_in("ann1", a="77")
    accept = '[[accept]]\nstudent = "ann1"\npart = "1a"\nanswer = "77"\n'
    assert parts("class", "in", accept)[0]["verdict"] == "correct"
    dropped = parts("class", "in", DROP.format("a") + set_mark("ann1", "1a", 2))[0]
    assert (dropped["score"], dropped["max_score"]) == (0, 0)


def test_an_override_leaves_the_same_part_of_another_problem_and_rounded_full_marks_are_full():
    Path("two.toml").write_text('[[problems]]\nfamily = "rmse-r2"\npoints = 1.111\n' * 2, "utf-8")
    run("generate --blueprint two.toml --variants 1 --format html -o two")
    most = exams("two")["v001"].problems[0].parts[0].points
    found = parts("two", "two/handouts", set_mark("v001", "1a", round(float(most), 2)))
    assert most != round(most, 2)
    assert {part["id"]: part["score"] for part in found if part["score"]} == {"1a": float(most)}


def test_never_lower_in_the_file_gives_back_no_more_than_was_lost(hand_in):
    hand_in("ann1", c="")
    before = Fraction(grade()["ann1"].split()[1]) / 12
    found = grade(overrides="never_lower = true\n" + DROP.format("a") + DROP.format("d"))
    assert found["ann1"] == f"graded {float(before * 8):.2f}"


def test_never_lower_holds_when_a_dropped_part_is_put_back(hand_in):
    hand_in("ann1", a="")
    grade(overrides=DROP.format("a"))
    assert grade("--never-lower", overrides="")["ann1"] == "graded 12.00"


def test_a_ruling_names_whole_steps_of_a_path(hand_in):
    hand_in("ann1")
    assert grade(overrides=ruling("1.txt"))["ann1"] == "graded 12.00"


def test_a_mark_that_is_set_twice_is_refused(hand_in):
    hand_in("ann1")
    text = set_mark("ann1", "1a", 1) + set_mark("ANN1", "1a", 2)
    Path("class/private/overrides.toml").write_text(text, "utf-8")
    assert "line 5: ANN1's mark for 1a is set twice" in refusal(GRADE)
