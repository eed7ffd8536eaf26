"""The variants of each problem, gathered from sheets that share a layout."""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TypeVar

from mlexam.answers import Unreadable
from mlexam.errors import InputError
from mlexam.records.exam import Exam, Problem, part_id
from mlexam.writers import arrange
from mlexam.writers.lms.fields import Asked, ask

T = TypeVar("T")


@dataclass(frozen=True)
class Variant:
    problem: Problem
    parts: tuple[Asked, ...]

    def leading_to(self, index: int) -> list[tuple[str, Asked]]:
        """A part, after the parts that it may lean on, each with its letter."""
        problem = self.problem
        is_bare = not problem.stem and not any(part.lead for part in problem.parts)
        # A written part may ask for the reasons behind the answer before it.
        keyed = [i for i in range(index + 1) if not problem.parts[i].is_written]
        start = max(keyed, default=0) if is_bare and not arrange.is_worked(problem) else 0
        return self.lettered[start : index + 1]

    @property
    def keyed(self) -> list[Asked]:
        return [asked for asked in self.parts if not asked.part.is_written]

    @property
    def lettered(self) -> list[tuple[str, Asked]]:
        return list(zip(ascii_lowercase, self.parts, strict=False))


@dataclass(frozen=True)
class Bank:
    """`places` holds the variants for each problem of `exam`, which is any one of the sheets.

    `code` tells this export from others in one course.
    """

    exam: Exam
    code: str
    places: list[list[Variant]]


def gather(exams: Sequence[Exam]) -> Bank:
    # They are sorted so that no roster's order shows.
    exams = sorted(map(Exam.as_sat, exams), key=lambda exam: exam.code)
    first = exams[0]
    for exam in exams:
        if _layout(exam) != _layout(first):
            raise InputError(
                f"The sheets {first.code} and {exam.code} differ in their parts or points, so "
                "they cannot be variants of one quiz. Run `mlexam check` on their families."
            )
    sheets = [[[_variant(exam, i)] for i in range(len(exam.problems))] for exam in exams]
    codes = hashlib.sha256(" ".join(exam.code for exam in exams).encode()).hexdigest()[:8]
    places = without_repeats(sheets, lambda variant: (variant.problem.stem, variant.problem.parts))
    return Bank(first, first.code if len(exams) == 1 else codes, places)


def without_repeats(
    sheets: Sequence[Sequence[Sequence[T]]], identity: Callable[[T], Hashable]
) -> list[list[T]]:
    """Pool what the sheets have in each place, so that no two places can draw the same thing.

    The first sheet is kept whole, or a place could be left with nothing.

    >>> without_repeats([["a", "b"], ["b", "c"], ["d", "c"]], str)
    [['a', 'd'], ['b', 'c']]
    """
    pools = [list(things) for things in sheets[0]]
    seen = {identity(thing) for pool in pools for thing in pool}
    for sheet in sheets[1:]:
        for pool, things in zip(pools, sheet, strict=True):
            for thing in things:
                if (key := identity(thing)) not in seen:
                    seen.add(key)
                    pool.append(thing)
    return pools


def _layout(exam: Exam) -> object:
    return [(p.family, [part.points for part in p.parts]) for p in exam.problems]


def _variant(exam: Exam, place: int) -> Variant:
    problem, parts = exam.problems[place], []
    for index, part in enumerate(problem.parts):
        try:
            parts.append(ask(part, exam.credit))
        except Unreadable as error:
            where = f"Exam {exam.code}, part {part_id(place + 1, index)}"
            raise InputError(f"{where}: its key or a slip cannot be read. {error}") from None
    return Variant(problem, tuple(parts))
