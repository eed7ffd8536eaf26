"""Marking one problem: a = 4, b = 6 and c = 12, so the keys are 10, 4/3, [8/3, 4] and large."""

from fractions import Fraction

import pytest
from sympy import Rational

from mlexam.errors import FamilyError
from mlexam.families import drawing
from mlexam.grader.answer_files import Answer
from mlexam.grader.follow_through import FollowThrough
from mlexam.grader.marking import mark_problem
from mlexam.records.exam import Credit
from tests.toy import EXPLAINED, TOY, Given, pose, spoilt

PROBLEM = drawing.pin(TOY, Given(4, 6, 12)).problem


def mark(*texts, carried=1, partial=True, family=TOY, problem=PROBLEM):
    typed = [Answer(text, "") for text in (*texts, "", "", "")][: len(problem.parts)]
    credit = Credit(Fraction(carried), partial)
    return mark_problem(1, problem, typed, credit, FollowThrough(problem, lambda _: family))


def verdicts(*texts, **how):
    return " ".join(part.verdict for part in mark(*texts, **how)[: len(texts)])


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (("10", "4/3", "8/3, 4", "large"), "correct correct correct correct"),
        (("10", "1.3", "2.6, 3.9"), "correct correct correct"),
        (("9", "3/2", "3, 4.5"), "wrong carried carried"),
        (("8", "1.71", "3.42, 5.13"), "wrong carried carried"),
        (("8", "1.7", "24/7, 36/7"), "wrong carried carried"),
        (("9", "4/3", "8/3, 4"), "wrong correct correct"),
        (("9", "5", "10, 15"), "wrong wrong carried"),
        (("9", "", "3, 9/2"), "wrong blank carried"),
        (("9 or 10", "4/3", "8/3, 4"), "unreadable correct correct"),
        (("10", "7/5", "5, 5"), "correct wrong wrong"),
    ],
)
def test_later_parts_follow_the_students_own_values(texts, expected):
    assert verdicts(*texts) == expected


def test_nothing_is_carried_from_an_impossible_value():
    assert verdicts("-5", "-2") == "wrong wrong"


def test_nothing_is_carried_from_an_unexplained_zero():
    assert verdicts("10", "0", "0, 0") == "correct wrong wrong"


def test_an_undefined_step_does_not_stop_the_steps_after_it_being_carried():
    assert verdicts("1", "5", "10, 15") == "wrong wrong carried"


def test_a_two_way_choice_is_carried_from_a_named_slip_but_not_from_a_guess():
    assert verdicts("10", "3/4", "3/2, 9/4", "small") == "correct wrong carried carried"
    assert verdicts("10", "1/5", "2/5, 3/5", "small") == "correct wrong carried wrong"


def test_a_slip_is_named_even_when_it_is_made_on_a_wrong_earlier_value():
    total, ratio = mark("24", "23/12")[:2]
    assert (total.slip, total.message) == ("product", "Add them.")
    assert (ratio.verdict, ratio.slip) == ("wrong", "upside-down")


def test_the_policy_sets_what_a_carried_answer_earns():
    scores = [part.score for part in mark("9", "3/2", "3, 4.5", carried="1/3")]
    assert scores == [0, Fraction(1, 3), Fraction(2, 3), 0]


@pytest.mark.parametrize(("ratio", "pair"), [("4/3", "8/3, 5"), ("3/2", "3, 7")])
def test_entries_earn_their_share_only_where_the_policy_says_so(ratio, pair):
    given, withheld = (mark("10", ratio, pair, partial=p)[2] for p in (True, False))
    assert (given.verdict, given.score) == ("partial", 1)
    assert (withheld.verdict, withheld.score) == ("wrong", 0)


def test_right_answers_need_no_replay():
    def never(q, given):
        raise AssertionError

    assert verdicts("10", "4/3", "8/3, 4", family=spoilt(pose=never)) == "correct correct correct"


def test_without_its_family_a_problem_is_marked_against_its_stored_keys():
    assert verdicts("24", "12/23", "8/3, 4", family=None) == "wrong wrong correct"
    assert mark("24", family=None)[0].slip == "product"


def test_a_family_that_now_gives_other_keys_is_not_replayed():
    changed = spoilt(pose=lambda q, given: pose(q, Given(given.a + 1, given.b, given.c)))
    assert verdicts("9", "3/2", "8/3, 4", family=changed) == "wrong wrong correct"


def test_a_fault_in_a_replay_is_an_error_and_not_a_wrong_answer():
    def fragile(q, given):
        first = q.ask("first", "Give 2.", Rational(2), **EXPLAINED)
        q.ask("second", "Give 5.", Rational({2: 5}[first]), **EXPLAINED)

    family = spoilt(pose=fragile)
    problem = drawing.pin(family, Given(4, 6, 12)).problem
    with pytest.raises(FamilyError, match="toy"):
        mark("3", "6", family=family, problem=problem)


def test_an_empty_entry_costs_only_itself():
    assert mark("10", "4/3", "[8/3, ]")[2].score == PROBLEM.parts[2].points / Fraction(2)
    assert verdicts("9", "3/2", "?, 4.5") == "wrong carried partial"
    assert verdicts("9", "3/2", "?, ?") == "wrong carried blank"


def pose_a_sum(q, given):
    pair = q.ask("pair", "Give a and b.", [given.a, given.b], points=2, hint="Look.", work=str)
    q.ask("sum", "Add them.", sum(pair), points=1, hint="Add.", work=str)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (("4, ?", "10"), "partial correct"),
        (("4, ?", "4"), "partial wrong"),
        (("5, ?", "5"), "wrong wrong"),
        (("5, ?", "11"), "wrong carried"),
    ],
)
def test_an_empty_entry_counts_as_its_key_in_later_parts_and_never_as_zero(texts, expected):
    family = spoilt(pose=pose_a_sum)
    problem = drawing.pin(family, Given(4, 6, 12)).problem
    assert verdicts(*texts, family=family, problem=problem) == expected
