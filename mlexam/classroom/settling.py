"""Takes one student from their submissions to their row of the gradebook."""

from collections.abc import Iterator
from dataclasses import replace as replace_field
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.classroom import lookalikes
from mlexam.classroom.adjusting import adjusted, not_lowered
from mlexam.classroom.matching import Case
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.store import Store
from mlexam.errors import FamilyError, warn
from mlexam.grader import marking
from mlexam.grader.answer_files import Answer, AnswerFile
from mlexam.grader.answer_files.entries import quote
from mlexam.problems import registry
from mlexam.records.exam import Exam
from mlexam.records.marks import Marks, format_points
from mlexam.records.results import Flag, Result, Status
from mlexam.records.students import Student
from mlexam.writers.arrange import is_concept
from mlexam.writers.html import report_html


class Settled(NamedTuple):
    result: Result
    feedback: str | None
    prints: lookalikes.Prints


class Marked(NamedTuple):
    source: str
    exam: Exam
    marks: Marks


def settle(store: Store, overrides: Overrides, job: tuple[Case, Result | None]) -> Settled:
    """`job` holds the student's case, and their result from the last run if there was one."""
    case, before = job
    student, flags = case.sheet.student, list(case.flags)
    exam = _checked_exam(store, case.sheet.code)

    def marked(source: str, answers: AnswerFile, code: str = exam.code) -> Marked:
        sheet = exam if code == exam.code else _checked_exam(store, code)
        marks = _marks(sheet, answers, student)
        return Marked(source, sheet, adjusted(marks, sheet, student.id, overrides))

    candidates = []
    for one in case.own or case.disputed:
        assert one.answers is not None
        try:
            code = case.borrowed.get(one.answers.exam, case.sheet).code
            candidates.append(marked(one.source, one.answers, code))
        except FamilyError as error:
            flags.append(Flag(one.source, f"mlexam could not mark it. {error}"))
    best = max(candidates, key=lambda one: one.marks.score, default=None)
    if best:
        flags += _doubts(best)
    elif any(mark.student.casefold() == student.id.casefold() for mark in overrides.mark):
        best = marked("the overrides", AnswerFile("the overrides", exam.code, "", {}, ()))

    if overrides.never_lower and before and before.marks:
        if not candidates and before.source != "the overrides":
            flags.append(Flag(before.source, "Nothing was marked this time, so this was kept."))
            best = marked(before.source, _as_typed(before.marks), before.marks.exam)
        best = best and best._replace(marks=not_lowered(best.marks, before.marks))

    # A review covers the files that there were at the time, and none that came later. Their zip
    # or folder is left out of their names, as each download has another.
    sources = {flag.source for flag in flags} | {one.source for one in candidates}
    seen = tuple(sorted(source.partition("/")[2] for source in sources))
    is_reviewed = student.id.casefold() in map(str.casefold, overrides.reviewed)
    if is_reviewed and before and not set(seen) <= set(before.seen):
        seen, is_reviewed = before.seen, False
        flags.append(
            Flag(best.source if best else "", "Their files have changed since the review.")
        )

    status: Status = "graded" if best else "missing"
    if best and is_reviewed:
        flags = []
    elif len(candidates) > 1:
        status, flags = "duplicate", [*flags, _repeated(candidates)]
    elif not all(flag.note for flag in flags):
        status = "needs-review"
    source, marks = (best.source, best.marks) if best else ("", None)
    return Settled(
        Result(student, status, marks, source, tuple(flags), seen),
        best and report_html(best.exam, best.marks),
        lookalikes.prints(exam, marks),
    )


def _checked_exam(store: Store, code: str) -> Exam:
    exam = store.exam_with(code)
    for message in marking.check_keys(exam, str(store.key(code))):
        warn(message)
    return exam


def _marks(exam: Exam, answers: AnswerFile, student: Student) -> Marks:
    """Warnings about the key and its families go to the marker, and not to the student."""
    marks = marking.mark(exam, replace_field(answers, exam=exam.code))
    own = tuple(message for message in marks.warnings if message.startswith(answers.source))
    for message in (message for message in marks.warnings if message not in own):
        warn(message)
    return replace(marks, name=str(student), warnings=own)


def _doubts(one: Marked) -> Iterator[Flag]:
    """What a person could mark better. A part that has an override has been looked at."""
    parts = [part for part in one.marks.parts if not part.note]
    for part in (part for part in parts if part.verdict == "unreadable"):
        yield Flag(one.source, f"{part.id}, {quote(part.typed)}, is unreadable. {part.message}")
    blank = [part for part in parts if part.verdict == "blank"]
    lost = {p.problem for p in parts if p.verdict in ("wrong", "partial") and p.id[-1] != "a"}
    for number in sorted(lost & registry.without_family(one.exam).keys()):
        if not is_concept(one.exam.problems[number - 1]):
            reason = f"Problem {number} had no follow-through. Grade with its --blueprint."
            yield Flag(one.source, reason)
    if blank:  # a line that was ignored may have been meant for one of them
        yield from (Flag(one.source, warning) for warning in one.marks.warnings[:3])
    if len(blank) == len(one.marks.parts):
        yield Flag(one.source, "Every answer is blank. Was the file saved?", note=True)


def _repeated(candidates: list[Marked]) -> Flag:
    sources = "; ".join(one.source for one in candidates)
    if len({tuple(part.typed for part in one.marks.parts) for one in candidates}) == 1:
        return Flag(sources, f"{len(candidates)} submissions, with the same answers.")
    scores = ", ".join(format_points(one.marks.score) for one in candidates)
    return Flag(sources, f"{len(candidates)} submissions, which score {scores}. The best was used.")


def _as_typed(marks: Marks) -> AnswerFile:
    """The answers behind earlier marks."""
    typed = {part.id: Answer(part.typed, "") for part in marks.parts}
    return AnswerFile("the last run", marks.exam, marks.name, typed, ())
