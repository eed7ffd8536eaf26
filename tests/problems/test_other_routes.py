"""Right answers and right methods that take another route than the printed solution."""

from fractions import Fraction

import pytest
from sympy import Rational

from mlexam.families import drawing
from mlexam.grader.answer_files import Answer
from mlexam.grader.follow_through import FollowThrough
from mlexam.grader.marking import mark_problem
from mlexam.problems.clustering import agglomerative
from mlexam.problems.logistic import linear_boundary
from mlexam.problems.svm import svm_hinge, svm_margin
from mlexam.records.exam import Credit


def verdicts(module, given, *texts):
    """The verdicts of the parts that are not blank."""
    problem = drawing.pin(module.pose, given).problem
    typed = [Answer(text, "") for text in texts + ("",) * (len(problem.parts) - len(texts))]
    follow = FollowThrough(problem)
    marks = mark_problem(1, problem, typed, Credit(Fraction(1), False), follow)
    return " ".join(mark.verdict for mark in marks if mark.verdict != "blank")


BOUNDARY = linear_boundary.Given(
    "", "applied", [-3, -1, 2], [(1, -3), (3, 4), (-2, -1), (3, 1)], ((2, 5), (5, 1)), True
)
DISTANCES = [
    [0, 9, 14, 6, 15],
    [9, 0, 13, 16, 19],
    [14, 13, 0, 3, 11],
    [6, 16, 3, 0, 10],
    [15, 19, 11, 10, 0],
]


def test_a_wrong_score_of_zero_is_carried_into_class_zero():
    assert verdicts(linear_boundary, BOUNDARY, "-7, 5, 0, 1", "0, 1, 0, 1") == "wrong carried"


def test_the_named_weights_of_a_line_may_come_in_any_order():
    assert verdicts(linear_boundary, BOUNDARY, "", "", "", "w1=4, w2=3, b=-23") == "correct"
    given = svm_margin.Given("", [(6, 3), (6, 6), (4, 0)], [1, -1, 1], "full")
    assert verdicts(svm_margin, given, "", "c=-9, a1=0, a2=2") == "correct"


@pytest.mark.parametrize("subgradient", ["-11.5, -9.5, -3", "-5.5, -15.5, -6"])
def test_a_wrong_margin_of_one_may_be_counted_or_left_out(subgradient):
    half, points = Rational(1, 2), [(-2, 2), (1, 3), (2, 2), (0, 3)]
    given = svm_hinge.Given("", points, [-1, -1, 1, 1], [half, -half], half, Rational(3), half / 10)
    marked = verdicts(svm_hinge, given, "1, 2, 0, -1.5", "0, 0, 1, 2.5", "", subgradient)
    assert marked == "wrong carried carried"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (("", "", "A, C, D", "14, 15, 19", "B"), "wrong carried carried"),
        (("", "", "B, E", "19, 14, 16", "B, E"), "wrong carried carried"),
        (("", "", "A, C", "14, 15, 19", "B"), "wrong wrong wrong"),
        (("", "6, 13, 10", "A, C, D", "6, 13, 19", "E"), "wrong carried carried carried"),
        (("", "6, 13, 10", "A, C, D", "6, 15, 19", "B"), "wrong carried carried carried"),
    ],
)
def test_the_later_merges_follow_from_a_wrong_second_merge(texts, expected):
    given = agglomerative.Given("", DISTANCES, "complete")
    assert verdicts(agglomerative, given, *texts) == expected
