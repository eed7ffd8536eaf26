"""A count, which must be exact."""

from mlexam.answers.kinds.base import Reading
from mlexam.answers.kinds.number import Number
from mlexam.answers.tolerance import same


class Integer(Number):
    is_whole = True

    def right(self, answer: Reading, key: Reading, approximate: bool) -> list[bool]:
        return [same(answer.quantities[0], key.quantities[0])]
