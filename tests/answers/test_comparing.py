from fractions import Fraction

import pytest

from mlexam.answers import check_answer, compare, read, read_key


def compared(kind, key, typed, options=(), **how):
    return compare(read(kind, typed, options), read_key(kind, key, options), **how)


@pytest.mark.parametrize(
    ("kind", "key", "typed", "advice"),
    [
        ("number", "1/3", "0.3", "more digits"),
        ("number", "1/3", "-0.33", "sign"),
        ("number", "7/13", "8/15", "fraction or closed form must be exact"),
        ("number", "1234", "1230", "whole-number result must be exact"),
        ("number", "1/4", "25", "factor of 100"),
        ("number", "1/4", "0.25%", "factor of 100"),
        ("integer", "7", "7.5", "is a whole number"),
        ("vector", "[1, 2]", "[1, 2, 3]", "has 3 entries, and the answer has 2"),
        ("vector", "[1, 2]", "[-1, -2]", "Every sign"),
        ("vector", "[1, 2]", "[3, 6]", "multiple"),
        ("vector", "[1, 1/3]", "[1, 0.3]", "Entry 2 is off. Give more digits"),
        ("matrix", "[[1, 2], [3, 4]]", "[1 3; 2 4]", "transpose"),
        ("matrix", "[[1, 2, 3], [4, 5, 6]]", "[1 4; 2 5; 3 6]", "transpose"),
        ("matrix", "[[1, 2], [3, 4]]", "[1 2 3 4]", "1x4"),
        ("matrix", "[[1, 2], [3, 4]]", "[1 7; 3 9]", "(1, 2) and (2, 2)"),
        ("direction", "[1, 2]", "[0, 0]", "zero vector"),
        ("direction", "[3, -4]", "[151, -200]", "exactly parallel"),
        ("set", "{1, 3}", "1", "One is missing"),
        ("expression", "2*x", "2t", "does not depend on t"),
        ("expression", "2*x", "-2x", "sign"),
        ("expression", "2*x", "x", "constant factor"),
    ],
)
def test_a_wrong_answer_is_told_what_is_off(kind, key, typed, advice):
    comparison = compared(kind, key, typed)
    assert not comparison.accepted
    assert advice in comparison.message


def test_nothing_is_said_when_nothing_specific_is_known():
    assert compared("number", "1/3", "5").message == ""


@pytest.mark.parametrize(
    ("kind", "key", "typed", "options", "share"),
    [
        ("matrix", "[[1, 2], [3, 4]]", "[1 2; 3 5]", "", Fraction(3, 4)),
        ("vector", "[1, 2]", "[1, 2, 3]", "", 0),
        ("direction", "[1, 2]", "[1, 3]", "", 0),
        ("labels", "A, B, C", "ACB", "ABC", Fraction(1, 3)),
        ("multi", "A, C", "A", "ABCDE", Fraction(1, 2)),
        ("multi", "A, C", "ABC", "ABCDE", Fraction(2, 3)),
        ("multi", "A, C", "ABCDE", "ABCDE", 0),
        ("multi", "A, C", "BD", "ABCDE", 0),
        ("multi", "none", "A", "ABC", 0),
        ("multi", "A, C", "CA", "ABC", 1),
        ("set", "{1, 3}", "1", "", 0),
    ],
)
def test_the_share_counts_what_is_right(kind, key, typed, options, share):
    assert compared(kind, key, typed, tuple(options)).share == share


@pytest.mark.parametrize(
    ("kind", "key", "typed", "accepted"),
    [
        ("number", "0.333", "1/3", True),
        ("number", "101", "100", True),
        ("number", "0.33", "7/20", False),
        ("integer", "101", "100", False),
        ("vector", "[0.333, 1]", "[1/3, 1]", True),
        ("direction", "[0.333, 1]", "[1, 3]", True),
        ("expression", "0.333*x", "x/3", True),
    ],
)
def test_following_a_rounded_value_lets_exact_forms_be_near(kind, key, typed, accepted):
    assert not compared(kind, key, typed).accepted
    assert compared(kind, key, typed, approximate=True).accepted == accepted


def test_readings_of_different_kinds_never_match():
    assert not compare(read("bool", "true"), read("number", "1")).accepted


@pytest.mark.parametrize(("kind", "key"), [("essay", "1"), ("number", "1/"), ("expression", "x/0")])
def test_a_bad_kind_or_key_is_the_callers_error(kind, key):
    with pytest.raises(ValueError, match=kind):
        check_answer(kind, key, "")
