"""A problem is posed again from four-figure answers only if rounding changes one of them."""

import pytest
from sympy import Matrix, Rational, sqrt

from mlexam.families import drawing
from tests.toy import EXPLAINED, Given, spoilt


@pytest.mark.parametrize(
    ("key", "is_changed"),
    [
        (Rational(5, 2), False),
        (Rational(1, 16), False),
        (Rational(123456), False),
        ([Rational(1, 4), Rational(3)], False),
        (Rational(1, 64), True),  # it ends, but at five figures
        (Rational(1, 3), True),
        (sqrt(2), True),
        ([Rational(1, 4), Rational(1, 3)], True),
        (Matrix([[1, 2], [3, Rational(1, 3)]]), True),
    ],
)
def test_a_later_key_that_magnifies_any_rounding(key, is_changed):
    answers = []

    def total(value):
        return sum(value) if isinstance(value, list | Matrix) else value

    def pose(q, given):
        answers.append(q.ask("first", "Find it.", key, **EXPLAINED))
        q.ask("second", "Go on.", 1 + 10**6 * (total(answers[-1]) - total(key)), **EXPLAINED)

    family = spoilt(pose=pose)
    drawn = drawing.pin(family, Given(1, 2, 3))
    assert drawing.survives_rounding(family, drawn.given, drawn.question) is not is_changed
    assert len(answers) == 1 + is_changed
