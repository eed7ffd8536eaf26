"""Notices answers that are right for somebody else's sheet.

They can earn many marks, because each follows from the one before and is carried forward.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from mlexam import answers
from mlexam.records.exam import Exam, Form
from mlexam.records.marks import Marks
from mlexam.records.results import Flag, Result

LEAST = 3  # fewer matching answers happen by chance in a large class


class Prints(NamedTuple):
    """A sheet's numeric keys, and its student's answers that differ from them, to three figures."""

    keys: frozenset[str]
    others: frozenset[str]


def prints(exam: Exam, marks: Marks | None) -> Prints:
    parts = {name: part for name, part in exam.parts() if not part.form.options}
    keys = {text for name, part in parts.items() for text in _print(name, part.form, part.key)}
    others = {
        text
        for mark in (marks.parts if marks else ())
        if mark.id in parts and mark.read_as and mark.verdict != "correct"
        for text in _print(mark.id, parts[mark.id].form, mark.read_as)
    }
    return Prints(frozenset(keys), frozenset(others))


def with_notes(rows: Sequence[Result], found: Sequence[Prints]) -> Iterator[Result]:
    """Note each row where one other sheet explains most of the answers that are not correct."""
    owners = defaultdict(list)
    for index, one in enumerate(found):
        for key in one.keys:
            owners[key].append(index)
    for row, one in zip(rows, found, strict=True):
        votes = Counter(chain.from_iterable(owners.get(text, ()) for text in sorted(one.others)))
        for index, count in votes.most_common(1):
            if count >= LEAST and 2 * count > len(one.others) and rows[index] is not row:
                reason = f"{count} answers are right for the sheet of {rows[index].student}."
                row = replace(row, flags=(*row.flags, Flag(row.source, reason, note=True)))
        yield row


def _print(part: str, form: Form, text: str) -> list[str]:
    with suppress(answers.Unreadable, OverflowError):
        if numbers := answers.read_key(form.kind, text).numbers:
            return [" ".join([part, *(f"{float(x):.3g}" for x in numbers)])]
    return []
