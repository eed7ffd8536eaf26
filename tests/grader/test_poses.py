"""Steps that are kept from one replay for the next."""

from sympy import Rational

from mlexam.authoring import label
from mlexam.checker.students import FULL_CREDIT, Sitting
from mlexam.families import drawing
from mlexam.grader.answer_files import Answer
from mlexam.grader.marking import mark_problem
from tests.toy import EXPLAINED, TOY, Given, pose, spoilt


def sitting(family):
    return Sitting(family, drawing.pin(family, Given(4, 6, 12)))


def test_the_same_values_are_posed_once():
    poses = []

    def counted(q, given):
        poses.append(q)
        pose(q, given)

    sat = sitting(spoilt(pose=counted))
    first = sat.mark(["9", "3/2", "3, 4.5", "large"])
    before = len(poses)
    assert sat.mark(["9", "3/2", "3, 4.5", "large"]) == first
    assert len(poses) == before


def test_earlier_scripts_change_no_mark():
    totals = ("10", "9", "24", "1", "-5")
    ratios = ("4/3", "1.3", "3/2", "3/4", "12/23", "23/12", "0")
    pairs = ("8/3, 4", "3, 4.5", "3/2, 9/4", "24/23, 36/23")
    scripts = [[a, b, c, "small"] for a in totals for b in ratios for c in pairs]
    shared = sitting(TOY)
    assert [*map(shared.mark, scripts)] == [sitting(TOY).mark(script) for script in scripts]


def test_what_is_possible_is_asked_before_the_family_goes_on():
    def changing(q, given):
        most = 100
        total = q.ask("total", "Add.", Rational(10), possible=lambda x: x < most, **EXPLAINED)
        most = 0
        q.ask("double", "Double it.", 2 * total, **EXPLAINED)

    marks = sitting(spoilt(pose=changing)).mark(["9", "18"])
    assert [mark.verdict for mark in marks] == ["wrong", "carried"]


def test_an_option_that_each_pose_makes_anew_is_that_poses_own():
    def picking(q, given):
        sizes = {object(): size for size in (2, 3, 4)}
        kind = label(list(sizes), ["pair", "triple", "four"])
        picked = q.ask("pick", "Name the smallest.", next(iter(sizes)), kind=kind, **EXPLAINED)
        q.ask("scaled", "Multiply it by 10.", Rational(10 * sizes[picked]), **EXPLAINED)

    sat, typed = sitting(spoilt(pose=picking)), [Answer("triple", ""), Answer("30", "")]
    marks = mark_problem(1, sat.problem, typed, FULL_CREDIT, sat.follow_through, "any")
    assert [mark.verdict for mark in marks] == ["wrong", "carried"]
