"""A vector at any nonzero scale. It is all or nothing."""

from collections.abc import Sequence
from fractions import Fraction

from mlexam.answers.arrays import without_free_factor
from mlexam.answers.kinds.base import Reading
from mlexam.answers.kinds.vector import Vector
from mlexam.answers.lines import weights_and_bias
from mlexam.answers.tokens import Tokens
from mlexam.answers.tolerance import parallel
from mlexam.records.exam import Form


class Direction(Vector):
    any_scale = True

    def spelt_out(self, tokens: Tokens, entries: Sequence[str]) -> Tokens:
        return weights_and_bias(tokens, entries) or without_free_factor(tokens)

    def right(self, answer: Reading, key: Reading, approximate: bool) -> list[bool]:
        if answer.gaps:
            return []  # no entry can be judged without the others
        return [parallel(answer.quantities, key.quantities, approximate=approximate)]

    def share(self, answer: Reading, key: Reading, right: list[bool]) -> Fraction:
        return Fraction(0)

    def advice(self, answer: Reading, key: Reading, right: list[bool]) -> str:
        if not any(answer.numbers):
            return "The zero vector has no direction."
        if answer.exact and parallel(answer.quantities, key.quantities, approximate=True):
            return "Close, but whole numbers and fractions must be exactly parallel to the answer."
        return ""

    def describe(self, form: Form) -> str:
        return f"{super().describe(form)}, at any nonzero scale"
