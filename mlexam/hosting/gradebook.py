"""A course's stored marks, as one table for the term and as the files that an LMS imports."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import select
from sqlalchemy.orm import contains_eager

from mlexam.classroom import ledger, term
from mlexam.hosting import assignments, courses, marking, progress
from mlexam.hosting.database import Db
from mlexam.hosting.tables import Assignment, Course, Mark, Sitting
from mlexam.records.results import Result, Results
from mlexam.records.term import Group, Outcome, TermRow


class Gradebook(NamedTuple):
    """`columns` are the published assignments, by their headings. Those `counted` were due.

    `so_far` has the share that pending work has earned, by the student's id and the heading.
    `stages` says likewise how far those have got who still have time.
    """

    columns: dict[str, Assignment]
    counted: set[str]
    rows: list[TermRow]
    so_far: dict[tuple[str, str], Fraction]
    stages: dict[tuple[str, str], progress.Stage]


def outcome(sitting: Sitting | None) -> Outcome:
    """It is pending until their time is over, and they have been marked."""
    if sitting and sitting.is_excused:
        return term.EXCUSED
    if not (sitting and sitting.is_over and (mark := sitting.mark)) or sitting.is_stale:
        return term.PENDING
    if mark.standing in ("pending", "excused"):
        return term.PENDING
    return Outcome(mark.standing, mark.score / mark.most if mark.score else Fraction(0))


def gradebook(db: Db, course: Course) -> Gradebook:
    """The total is of what has been due so far."""
    columns = _headed([one for one in courses.assignments(db, course) if one.is_published])
    query = (
        select(Sitting)
        .outerjoin(Sitting.mark)
        .options(contains_eager(Sitting.mark))
        .where(Sitting.assignment_id.in_([one.id for one in columns.values()]))
    )
    found = {(one.member_id, one.assignment_id): one for one in db.scalars(query)}
    counted = {name for name, one in columns.items() if one.policy.due < db.now()}
    weights = course.weights

    def of(kind: str) -> tuple[str, ...]:
        return tuple(name for name, one in columns.items() if name in counted and one.kind == kind)

    kinds = (
        Group("Homework", Fraction(weights.homework), of("homework"), weights.drop_lowest),
        Group("Exams", Fraction(weights.exams), of("exam")),
    )
    groups = [group for group in kinds if group.exams]
    grades = {name: least / 100 for name, least in weights.grades.items()}
    rows, so_far, stages = [], {}, {}
    for member in courses.students(db, course):
        theirs = {name: found.get((member.id, one.id)) for name, one in columns.items()}
        own = {name: outcome(sitting) for name, sitting in theirs.items()}
        for name, sitting in theirs.items():
            if own[name] == term.PENDING and sitting and (mark := sitting.mark) and mark.score:
                so_far[member.details.id, name] = mark.score / mark.most
            if sitting and not (sitting.is_over or sitting.is_excused):
                stages[member.details.id, name] = progress.stage(sitting, db.now())
        row = term.term_row(member.details, own, groups, grades)
        is_counted = any(group.weight for group in groups)
        rows.append(row if is_counted else replace(row, total=term.PENDING))
    return Gradebook(columns, counted, rows, so_far, stages)


def results(db: Db, assignment: Assignment) -> Results:
    """Someone whose time is not over, or who is being marked, has no marks here."""
    own = Sitting.assignment_id == assignment.id
    records = db.pairs(select(Mark.sitting_id, Mark.record).join(Sitting).where(own))
    rows, present = [], assignments.class_of(db, assignment)
    for sitting in present:
        is_settled = sitting.is_over or sitting.is_excused
        if is_settled and not sitting.is_stale and sitting.id in records:
            rows.append(marking.current(sitting, records[sitting.id]))
        else:
            rows.append(Result(sitting.member.details, "to-be-marked", sheet=sitting.code))
    # The marks of someone who has left are as they were, whatever has been dropped since.
    most = max(
        (records[one.id].most for one in present if one.id in records), default=assignment.points
    )
    return Results(ledger.FORMAT, assignment.group.id, most, tuple(rows))


def catch_up(db: Db, some: Iterable[Assignment], seconds: float) -> None:
    """So that a file has a change which the worker has not come to. It may raise `NotReady`."""
    for assignment in (one for one in some if one.is_stale):
        marking.bring_up_to_date(db, assignment, seconds)


def _headed(some: Sequence[Assignment]) -> dict[str, Assignment]:
    titles = Counter(one.title for one in some)
    return {f"{one.title} ({one.id})" if titles[one.title] > 1 else one.title: one for one in some}
