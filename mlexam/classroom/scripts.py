"""A class's marked answers, each with its question, and those that have something in common."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from mlexam.answers import KINDS
from mlexam.classroom.questions import Answered
from mlexam.records.exam import Exam, Part, Problem
from mlexam.records.marks import PartMark
from mlexam.records.results import Result


class Script(NamedTuple):
    """A student's row, and their sheet as mended. Written marks know them as `who`.

    `answered` is empty if they have no marks, or are excused. `to_mark` has the ids of the written
    parts that want a mark, and some follow-through `is_withheld`.
    """

    row: Result
    exam: Exam
    who: str
    answered: list[Answered]
    to_mark: set[str]
    is_withheld: bool

    def attempts(self) -> list["Attempt"]:
        return [Attempt(self, one.mark, one) for one in self.answered]

    def asked(self, id: str) -> tuple[Problem, Part]:
        problem = self.exam.problems[int(id[:-1]) - 1]
        return problem, problem.parts[ord(id[-1]) - ord("a")]

    def mark(self, id: str) -> PartMark | None:
        return next((mark for mark in self.row.parts if mark.id == id), None)


class Attempt(NamedTuple):
    script: Script
    mark: PartMark
    answered: Answered

    @property
    def part(self) -> Part:
        return self.script.asked(self.mark.id)[1]

    @property
    def can_be_accepted(self) -> bool:
        mark = self.mark
        is_settled = mark.is_unmarked or "set" in mark.causes or mark.verdict == "blank"
        return bool(mark.read_as) and mark.score < mark.max_score and not is_settled

    @property
    def chosen(self) -> list[str]:
        """The markup of the options that it names, since their letters differ by sheet."""
        form = self.part.form
        texts = dict(zip(form.options, form.choices, strict=False))
        chosen = [texts.get(name, name) for name in self.mark.read_as.split(", ")] if texts else []
        if form.entries and chosen:
            return [f"{a} → {b}" for a, b in zip(form.entries, chosen, strict=False)]
        return chosen

    @property
    def likeness(self) -> Hashable:
        """Equal for the same answer to the same question, with the same numbers."""
        problem, part = self.script.asked(self.mark.id)
        # What is right among several options depends on which were offered.
        offered = frozenset(() if KINDS[part.form.kind].input == "radio" else part.form.choices)
        posed = (self.mark.id, problem.given, problem.stem, part.lead, part.prompt)
        question = self.answered.item or (repr(posed) if problem.family else self.mark.id)
        return question, offered, frozenset(self.chosen) or self.mark.read_as


def same_answers(attempts: Iterable[Attempt]) -> list[list[Attempt]]:
    """Those that could be accepted, the commonest first."""
    return _grouped((one for one in attempts if one.can_be_accepted), lambda one: one.likeness)


def same_slips(attempts: Iterable[Attempt]) -> list[list[Attempt]]:
    """Where each wrong option is a slip, they share one id, which could not be credited alone."""
    slipped = (one for one in attempts if one.mark.slip and not one.answered.options)
    return _grouped(slipped, lambda one: one.mark.slip)


def _grouped(attempts: Iterable[Attempt], by: Callable[[Attempt], Hashable]) -> list[list[Attempt]]:
    groups = defaultdict(list)
    for one in attempts:
        groups[by(one)].append(one)
    return sorted(groups.values(), key=len, reverse=True)
