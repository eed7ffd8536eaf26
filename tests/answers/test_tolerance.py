"""The edges of the tolerance rule."""

from fractions import Fraction

import pytest

from mlexam import answers, check_answer
from mlexam.answers.tolerance import passes, passes_scaled


@pytest.mark.parametrize(
    ("kind", "key", "inside", "outside"),
    [
        ("number", "1/4", "0.2525", "0.25251"),
        ("number", "1/4", "0.2475", "0.24749"),
        ("number", "-801/2", "-404.505", "-404.506"),
        ("vector", "[1/4]", "[0.2525]", "[0.25251]"),
        ("direction", "[1, 0]", "[1, 0.0099]", "[1, 0.0101]"),
    ],
)
def test_one_percent_passes_and_no_more(kind, key, inside, outside):
    verdicts = [check_answer(kind, key, typed).verdict for typed in (inside, outside)]
    assert verdicts == ["correct", "wrong"]


@pytest.mark.parametrize("factor", [-1, 100, Fraction(1, 100), Fraction(1, 2)])
def test_a_scaled_key_is_held_to_the_same_rule(factor):
    def number(text):
        return answers.read("number", text).quantities[0]

    texts = ("0", "1e-12", "-0.33", "-1/3", "33", "33.7", "100/3", "0.0033", "1/6", "0.17", "1/3")
    for key in (Fraction(0), Fraction(1, 3), Fraction(1, 100)):
        stored, scaled = number(str(key)), number(str(key * factor))
        for typed in map(number, texts):
            assert passes_scaled(typed, stored, factor) == passes(typed, scaled)
