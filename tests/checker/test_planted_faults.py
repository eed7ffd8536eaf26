"""`check` passes a sound family, and catches each fault that is planted in it or in the engine."""

from itertools import count

from sympy import Rational

from mlexam.authoring import FewInstances, Slip, calc, kinds, require
from mlexam.checker.family import check_family
from mlexam.families import drawing
from mlexam.grader.follow_through import FollowThrough
from mlexam.grader.targets import Target
from tests.toy import EXPLAINED, TOY, Given, draw, pose, spoilt


def faults(family=TOY):
    return "\n".join(check_family(family, draws=20).faults)


def asking(*parts):
    """A family whose parts are functions of the givens and of the answer before."""

    def pose(q, given):
        answer = None
        for number, part in enumerate(parts):
            details = EXPLAINED | {"prompt": "Find it."} | part(given, answer)
            answer = q.ask(f"part{number}", **details)

    return spoilt(pose=pose)


def total(given, _=None):
    return {"key": Rational(given.a + given.b)}


def test_a_sound_family_passes_and_its_balance_and_redraws_are_reported():
    def picky(rng):
        given = draw(rng)
        require(given.a % 2, "an odd a")
        return given

    report = check_family(spoilt(draw=picky), draws=20)
    assert report.faults == []
    assert report.keys["size"].keys() == {"small", "large"}
    assert report.keys["size"].total() == 20
    assert report.redraws["an odd a"] > 0
    assert 0.2 < report.redraw_rate < 0.8


def test_a_draw_that_crashes_is_named_with_its_line():
    found = faults(spoilt(draw=lambda rng: [][0]))
    assert "IndexError" in found
    assert "test_planted_faults.py" in found


def test_a_condition_that_never_holds_is_named():
    assert "the impossible" in faults(spoilt(draw=lambda rng: require(False, "the impossible")))


def test_maths_that_does_not_render():
    assert "does not render" in faults(asking(lambda g, _: total(g) | {"prompt": r"$\frak{$"}))


def test_working_that_contradicts_its_key():
    def part(given, _):
        return total(given) | {"work": lambda key: [calc("s", key, "{} - {}", given.a, given.b)]}

    assert "seed 0" in faults(asking(part))


def test_a_part_with_no_hint():
    assert "lacks a prompt, a hint" in faults(asking(lambda g, _: total(g) | {"hint": ""}))


def test_a_printed_key_that_is_marked_wrong(monkeypatch):
    monkeypatch.setattr(kinds.Numeric, "expected", lambda self, key: "1234")
    assert "the printed key of total, 1234, is marked wrong" in faults()


def test_a_slip_that_is_accepted(monkeypatch):
    monkeypatch.setattr(drawing, "distinct_slips", lambda step, redraw: list(step.wrong))
    harmless = Slip("harmless", "It makes no difference.")
    family = asking(lambda g, _: total(g) | {"slips": {harmless: total(g)["key"]}})
    assert "slip harmless is accepted" in faults(family)


def test_a_slip_that_is_not_named(monkeypatch):
    monkeypatch.setattr(Target, "slips_of", lambda self, answer: set())
    assert "slip product in total is named None" in faults()


def test_a_slip_that_is_not_carried(monkeypatch):
    monkeypatch.setattr(FollowThrough, "replay", lambda *_: {})
    assert "slip product in total is not carried into ratio" in faults()


def test_a_later_key_that_ignores_the_students_value():
    family = asking(total, lambda g, _: {"key": Rational(2 * (g.a + g.b))})
    assert "nothing is carried from part0" in faults(family)


def test_four_figures_that_are_not_enough():
    def third(given, _):
        return {"key": Rational(3 * given.a + 1, 3)}

    def cancelling(given, value):
        return {"key": value - given.a - Rational(333, 1000)}

    assert "four-figure working" in faults(asking(third, cancelling))


def test_a_replay_that_wild_answers_crash():
    family = asking(total, lambda g, s: {"key": Rational(list(range(200))[s] + 1)})
    assert "to follow these answers" in faults(family)


def test_an_answer_that_is_always_the_same():
    assert "more than guessing" in faults(asking(lambda g, _: {"key": True}))


def test_too_few_distinct_draws_unless_the_family_says_why():
    def few(rng):
        return Given(4, 6, rng.choice([5, 7, 12, 14]))

    assert "draws are distinct" in faults(spoilt(draw=few))
    assert "draws are distinct" not in faults(spoilt(draw=few, few=FewInstances(4, "four cases")))
    assert "draws are distinct" in faults(spoilt(draw=few, few=FewInstances(40, "an overclaim")))


def test_points_that_depend_on_the_numbers():
    family = asking(lambda g, _: total(g) | {"points": 1 + g.a % 2})
    assert "differ between draws" in faults(family)


def test_a_pose_that_is_not_repeatable():
    drift = count()
    family = spoilt(pose=lambda q, g: pose(q, Given(g.a, g.b, g.c + next(drift))))
    assert "does not give the stored keys" in faults(family)
