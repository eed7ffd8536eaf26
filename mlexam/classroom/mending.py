"""Mends one sheet after it was sat. The result is marked against, and is never stored."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.records.decisions import Decision, Mend, OnPart
from mlexam.records.exam import NO_OPTION, Exam, Part, RubricLine, part_id
from mlexam.records.items import explained_by, item_of
from mlexam.records.points import total


class Mended(NamedTuple):
    """A sheet with its keys corrected, and the decisions to mark it with."""

    exam: Exam
    decisions: tuple[Decision, ...] = ()

    def without(self, *actions: OnPart) -> dict[str, Part]:
        """By id, the parts that have none of these decisions."""
        gone = {(d.problem, d.part) for d in self.decisions if d.action in actions}
        return {id: p for id, p in self.exam.parts() if (int(id[:-1]), p.name) not in gone}

    @property
    def most(self) -> Fraction:
        return total(part.points for part in self.without("dropped").values())


def mended(exam: Exam, mends: Sequence[Mend]) -> Mended:
    """Raises `rekeying.Refused` if a new key cannot be had for this sheet."""
    return stages(exam, mends)[-1]


def stages(exam: Exam, mends: Sequence[Mend]) -> list[Mended]:
    """The sheet as it was drawn, and then after each mend in turn."""
    return list(accumulate(mends, _with, initial=Mended(exam)))


def targets(exam: Exam, mend: Mend) -> Iterator[tuple[int, Part]]:
    """The parts of a sheet that a mend is about, each with its problem's number."""
    for number, problem in enumerate(exam.problems, 1):
        for index, part in enumerate(problem.parts):
            # Nobody could explain a faulty item, so its "explain why" shares its points' fate.
            asked = (mend.action != "corrected" and explained_by(problem, part)) or part
            if mend.names(part_id(number, index), mend.item and item_of(problem, asked)):
                yield number, part


def _with(sheet: Mended, mend: Mend) -> Mended:
    found = list(targets(sheet.exam, mend))
    if mend.action == "full" or mend.action == "dropped":
        made = [Decision(mend.action, number, part.name, mend.reason) for number, part in found]
        return Mended(sheet.exam, (*sheet.decisions, *made))
    if mend.action == "rubric":
        return _with_line(sheet, mend, *found[0])
    from mlexam.classroom.rekeying import corrected, posed_again  # which loads SymPy

    problems, made = dict(enumerate(sheet.exam.problems, 1)), []
    if mend.action == "re-marked":
        problems[mend.problem] = posed_again(problems[mend.problem], mend.reworded)
    for number, old in found:
        if mend.action == "corrected":
            problems[number] = corrected(problems[number], old.name, mend.correction)
        new = next(part for part in problems[number].parts if part.name == old.name)
        if new.expected == NO_OPTION:
            made.append(Decision("no-right-option", number, old.name, mend.reason))
        elif (new.key, new.also) != (old.key, old.also):
            made.append(Decision("corrected", number, old.name, mend.reason))
    exam = replace(sheet.exam, problems=tuple(problems.values()))
    return Mended(exam, (*sheet.decisions, *made))


def _with_line(sheet: Mended, mend: Mend, number: int, part: Part) -> Mended:
    """The part keeps its points, which were printed."""
    new, lines = mend.line, dict(enumerate(part.rubric, 1))
    old = lines.get(new.number, RubricLine("", Fraction(0)))
    points = old.points if new.points is None else new.points
    lines[new.number] = RubricLine(new.text or old.text, points)
    changed, problems = replace(part, rubric=tuple(lines.values())), [*sheet.exam.problems]
    parts = (changed if one is part else one for one in problems[number - 1].parts)
    problems[number - 1] = replace(problems[number - 1], parts=tuple(parts))
    made = Decision("rubric", number, part.name, mend.reason)
    return Mended(replace(sheet.exam, problems=tuple(problems)), (*sheet.decisions, made))
