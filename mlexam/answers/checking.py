"""Checking one typed answer against one key, both given as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mlexam.answers.comparing import compare
from mlexam.answers.errors import Blank, Unreadable, quote
from mlexam.answers.reading import read, read_key


@dataclass(frozen=True, slots=True)
class Check:
    """A verdict, how the answer was read (if it was), and any help for the student."""

    verdict: Literal["correct", "wrong", "unreadable", "blank"]
    read_as: str
    message: str


def check_answer(kind: str, key: str, typed: str, options: Sequence[str] | None = None) -> Check:
    """Mark what a student typed. An unknown kind or an unreadable key raises ValueError.

    >>> check_answer("number", "1/3", "p ≈ 33,3 %")
    Check(verdict='correct', read_as='33.3%', message='')
    >>> check_answer("number", "1/3", "0.3").message
    'Give more digits: at least two significant figures.'
    """
    try:
        expected = read_key(kind, key, options or ())
    except Unreadable as error:
        raise ValueError(f"The {kind} key {quote(key)} cannot be read. {error}") from None
    try:
        answer = read(kind, typed, options or (), shape=expected.shape)
    except Blank:
        return Check("blank", "", "")
    except Unreadable as error:
        return Check("unreadable", "", str(error))
    comparison = compare(answer, expected)
    return Check("correct" if comparison.accepted else "wrong", answer.text, comparison.message)
