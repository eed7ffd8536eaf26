"""Marks each of a class's students, and then again those whose answers fit another sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from mlexam.classroom import lookalikes, written_marks
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.questions import Answered, answered
from mlexam.classroom.settling import Copied, Job, settle
from mlexam.classroom.store import Store
from mlexam.paper.submissions import paper_behind
from mlexam.records.exam import Exam
from mlexam.records.handwriting import Paper
from mlexam.records.results import Effect, Result
from mlexam.records.students import Student
from mlexam.writers import marking_sheet


class Outcome(NamedTuple):
    """A student's row, and what the class as a whole needs to know of their sheet."""

    row: Result
    prints: lookalikes.Prints
    script: list[Answered]
    effects: dict[int, Effect]
    tasks: list[marking_sheet.Task]
    most: Fraction
    is_withheld: bool
    paper: Paper | None


def mark_one(store: Store, overrides: Overrides, job: Job) -> tuple[Outcome, Exam]:
    """A student's outcome, and the sheet that they were marked against, as mended."""
    row, sheet, own, effects, is_withheld = settle(store, overrides, job)
    script = answered(sheet.exam, row.marks) if row.marks else []
    paper = paper_behind(job.case, row.source)
    tasks = list(written_marks.to_mark(row, sheet, job.who, paper))
    if row.status == "excused":  # nobody need mark it, and it is not among the class's results
        script, tasks = [], []
    sat = sheet.exam if sheet.exam.code in job.case.unnamed else own
    prints = lookalikes.prints(sat, row.marks)
    return Outcome(row, prints, script, effects, tasks, sheet.most, is_withheld, paper), sheet.exam


def mark_all(jobs: list[Job], run: Callable[[list[Job], str], Iterable[Outcome]]) -> list[Outcome]:
    """Mark everyone, and then again those whose answers turn out to fit another sheet."""
    first = list(run(jobs, "Marking"))
    again = {
        index: jobs[index]._replace(copied=copied)
        for index, copied in enumerate(_copied(jobs, first))
        if copied
    }
    second = dict(zip(again, run([*again.values()], ""), strict=True))
    return [second.get(index, one) for index, one in enumerate(first)]


def _copied(jobs: Sequence[Job], outcomes: Sequence[Outcome]) -> Iterator[Copied | None]:
    """All the copies of a variant count as one sheet, which is no one student's."""
    sheets: dict[int | str, tuple[Student, lookalikes.Prints]] = {}
    for place, (job, one) in enumerate(zip(jobs, outcomes, strict=True)):
        if not job.case.has_copy:
            sheets[place] = one.row.student, one.prints
        elif one.row.marks and (variant := job.case.unnamed.get(one.row.marks.exam)):
            sheets[variant.id] = variant, one.prints
    owners, keys = [who for who, _ in sheets.values()], [own for _, own in sheets.values()]
    for found in lookalikes.find([one.prints for one in outcomes], keys):
        yield Copied(owners[found.owner], found.parts) if found else None
