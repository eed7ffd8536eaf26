"""Takes one student from their submissions to their row of the gradebook."""

from collections.abc import Iterator
from dataclasses import replace as replace_field
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.classroom.adjusting import adjusted, not_lowered
from mlexam.classroom.matching import Case
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.store import Store
from mlexam.errors import FamilyError
from mlexam.grader import marking
from mlexam.grader.answer_files import Answer, AnswerFile
from mlexam.grader.answer_files.entries import quote
from mlexam.records.exam import Exam
from mlexam.records.marks import Marks, format_points
from mlexam.records.results import Flag, Result, Status
from mlexam.writers.html import report_html


class Settled(NamedTuple):
    """`warnings` are about the key and its families, and so are not for the student."""

    result: Result
    feedback: str | None
    warnings: list[str]


class Marked(NamedTuple):
    source: str
    marks: Marks


def settle(store: Store, overrides: Overrides, job: tuple[Case, Result | None]) -> Settled:
    """`job` holds the student's case, and their result from the last run if there was one."""
    case, before = job
    student, exam = case.sheet.student, store.exam(case.sheet)
    warnings = marking.check_keys(exam, str(store.key(exam.code)))
    flags = list(case.flags)

    def marked(source: str, answers: AnswerFile) -> Marked:
        marks = marking.mark(exam, replace_field(answers, exam=exam.code))
        own = tuple(warning for warning in marks.warnings if warning.startswith(answers.source))
        warnings.extend(warning for warning in marks.warnings if warning not in own)
        marks = replace(marks, name=str(student), warnings=own)
        return Marked(source, adjusted(marks, exam, student.id, overrides))

    candidates = []
    for submission in case.own or case.disputed:
        assert submission.answers is not None
        try:
            candidates.append(marked(submission.source, submission.answers))
        except FamilyError as error:
            flags.append(Flag(submission.source, f"mlexam could not mark it. {error}"))
    best = max(candidates, key=lambda one: one.marks.score, default=None)
    if best:
        flags += _doubts(best)
    elif any(mark.student.casefold() == student.id.casefold() for mark in overrides.mark):
        best = marked("the overrides", AnswerFile("the overrides", exam.code, "", {}, ()))
    if len(candidates) > 1:
        flags.append(_repeated(candidates))

    if overrides.never_lower and before and before.marks:
        if best is None:
            flags.append(Flag(before.source, "It was not given this time. Its marks were kept."))
            best = marked(before.source, _as_typed(before.marks, exam))
        best = Marked(best.source, not_lowered(best.marks, before.marks))

    status: Status = "graded" if best else "missing"
    if best and student.id.casefold() in map(str.casefold, overrides.reviewed):
        flags = []
    elif len(candidates) > 1:
        status = "duplicate"
    elif not all(flag.note for flag in flags):
        status = "needs-review"
    if best is None:
        return Settled(Result(student, status, flags=tuple(flags)), None, warnings)
    result = Result(student, status, best.marks, best.source, tuple(flags))
    return Settled(result, report_html(exam, best.marks), warnings)


def _doubts(one: Marked) -> Iterator[Flag]:
    """What a person could mark better. A part that has an override has been looked at."""
    parts = [part for part in one.marks.parts if not part.note]
    for part in (part for part in parts if part.verdict == "unreadable"):
        yield Flag(one.source, f"{part.id}, {quote(part.typed)}, is unreadable. {part.message}")
    blank = [part for part in parts if part.verdict == "blank"]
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


def _as_typed(marks: Marks, exam: Exam) -> AnswerFile:
    """The answers behind earlier marks."""
    typed = {part.id: Answer(part.typed, "") for part in marks.parts}
    return AnswerFile("the last run", exam.code, marks.name, typed, ())
