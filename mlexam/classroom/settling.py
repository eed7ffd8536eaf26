"""Takes one student from their submissions to their row of the gradebook."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace as replace_field
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.classroom import format_1
from mlexam.classroom.matching import Case
from mlexam.classroom.mending import Mended, stages
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.store import Store
from mlexam.classroom.submissions import NO_SUBMISSION, ON_PAPER, as_typed
from mlexam.classroom.timing import Timing
from mlexam.errors import FamilyError, warn
from mlexam.grader import marking
from mlexam.grader.answer_files import AnswerFile
from mlexam.grader.answer_files.entries import quote
from mlexam.grader.deciding import all_decided, not_lowered
from mlexam.grader.rules import under
from mlexam.records.decisions import Decision, fingerprint
from mlexam.records.exam import Exam, Part, part_id
from mlexam.records.marks import Marks, PartMark, format_points
from mlexam.records.results import Effect, Flag, Result, Status
from mlexam.records.students import Student

MAX_WARNINGS = 3  # of one file's, in the review list
_PENDING = "Their work is not finished, so they are pending, as the overrides say."
_TO_CARRY = "To give it, list them under carry in the overrides."


class Copied(NamedTuple):
    """The parts whose answers are right for the sheet of `owner`."""

    owner: Student
    parts: Sequence[str]


class Job(NamedTuple):
    """`before` is their row in the last run. `is_kept` if this one has nothing of theirs.

    The marking sheets know them as `who`, and give them the marks `written`, and some `faults`.
    """

    case: Case
    before: Result | None = None
    is_kept: bool = False
    copied: Copied | None = None
    who: str = ""
    written: Sequence[Decision] = ()
    faults: Sequence[Flag] = ()
    timing: Timing = Timing()


class Marked(NamedTuple):
    """`stages` are the sheet as drawn, and then after each mend. `marks` are for the last.

    `judged` are those marks before any decision about a part.
    """

    stages: Sequence[Mended]
    answers: AnswerFile
    decisions: Sequence[Decision]
    marks: Marks
    source: str
    judged: Marks


class Settled(NamedTuple):
    """`sheet` is the one that they were marked against, and `own` is theirs, both as mended.

    `effects` are by the mend's place in the overrides' list. Follow-through `is_withheld` for want
    of a sign of work, or because their answers fit another sheet.
    """

    row: Result
    sheet: Mended
    own: Exam
    effects: dict[int, Effect]
    is_withheld: bool = False


def settle(store: Store, overrides: Overrides, job: Job) -> Settled:
    case, student = job.case, job.case.sheet.student
    own = _sheet(store, case.sheet.code, overrides)
    exam, allowance = own[-1].exam, overrides.allowance_of(student.id)
    if allowance.pending and not allowance.excused:
        return Settled(_pending(job, exam), own[-1], exam, {})
    flags = [*case.flags, *(flag for one in case.own or case.disputed for flag in one.flags)]
    best, more = _best(store, overrides, job, own)
    flags += [*more, *job.timing.doubts]
    source, marks = (best.source, best.marks) if best else ("", None)
    if job.copied and not _is_listed(student, overrides.carry):
        flags.append(_copying(job.copied, source, is_barred=exam.credit.rules > 1))

    seen, is_changed = _seen(job, marks)
    if _is_listed(student, overrides.reviewed):
        if job.before and is_changed:
            seen = job.before.seen
            flags.append(Flag(source, "Their files have changed since the review."))
        elif best:
            flags = []

    flags += [*job.faults, *_unkeyed(source, marks)]  # a review does not settle these
    if marks and marks.late:
        flags.append(Flag(source, str(marks.late), note=True))
    flags, status = list(dict.fromkeys(flags)), _status(flags, marks)
    if allowance.excused:
        flags, status = [], "excused"
    marks = marks and replace(marks, parts=tuple(_in_state(p, status) for p in marks.parts))
    signed = tuple(d for d in (best.decisions if best else ()) if d.made_on)
    row = Result(student, status, marks, source, tuple(flags), seen, exam.code, signed)
    if not best:
        return Settled(row, own[-1], exam, {})
    is_withheld = bool(job.copied) or any("not-carried" in p.causes for p in best.marks.parts)
    return Settled(row, best.stages[-1], exam, _effects(student, best), is_withheld)


def _pending(job: Job, exam: Exam) -> Result:
    """It keeps what was decided about them, for when they are marked."""
    note = Flag(job.case.own[0].source if job.case.own else "", _PENDING, note=True)
    row = Result(job.case.sheet.student, "to-be-marked", flags=(note,), sheet=exam.code)
    return replace(row, seen=job.before.seen, decisions=job.before.decisions) if job.before else row


def _best(
    store: Store, overrides: Overrides, job: Job, own: Sequence[Mended]
) -> tuple[Marked | None, list[Flag]]:
    """The marks that count, of all that the student handed in, and what to look at in them."""
    case, before, student = job.case, job.before, job.case.sheet.student
    exam = own[-1].exam
    copied = {int(part[:-1]) for part in job.copied.parts} if job.copied else set()

    def marked(source: str, answers: AnswerFile, code: str) -> Marked:
        steps = own if code == exam.code else _sheet(store, code, overrides)
        sheet, answers = steps[-1].exam, replace_field(answers, exam=code)
        decisions = [_signed(d, sheet, answers, before) for d in overrides.on(student.id, sheet)]
        decisions += [Decision("barred", problem, "") for problem in copied]
        decisions += job.written
        judged = marking.mark(sheet, answers, [d for d in decisions if not d.part])
        marks = all_decided(judged, sheet, [*decisions, *steps[-1].decisions])
        for message in marking.family_warnings(sheet, marks):
            warn(message)
        late = job.timing.late.get(source, job.timing.late.get(""))
        marks = replace(marks, name=str(student), late=late)
        return Marked(steps, answers, decisions, marks, source, judged)

    candidates, flags = [], []
    for one in case.own or case.disputed:
        assert one.answers is not None
        code = one.answers.exam if one.answers.exam in case.borrowed else exam.code
        try:
            candidates.append(marked(one.source, one.answers, code))
        except FamilyError as error:
            flags.append(Flag(one.source, f"mlexam could not mark it. {error}"))
    # A script that is still being read may turn out to be the best.
    best = max(candidates, key=lambda one: (one.marks.waits, one.marks.score), default=None)
    floor = _floor(job, overrides)
    entered = ON_PAPER if job.written else NO_SUBMISSION
    had_file = before and before.source not in (ON_PAPER, NO_SUBMISSION)
    if not best and floor and before and had_file:
        flags.append(Flag(before.source, "Nothing was marked this time, so this was kept."))
        best = marked(before.source, as_typed(floor, before.source), floor.exam)
    elif not best and (
        job.written or any(d.action == "set" for d in overrides.on(student.id, exam))
    ):
        nothing = AnswerFile(entered, exam.code, "", {}, ())
        best = marked(nothing.source, nothing, exam.code)
        parts = (
            p.with_cause("not-handed-in") if {*p.causes} <= {"corrected"} else p
            for p in best.marks.parts
        )
        best = best._replace(marks=replace(best.marks, parts=tuple(parts)))
    if best:
        flags += _doubts(best, is_handed_in=bool(candidates))
        flags += _withheld(best, copied)
        best = best._replace(marks=not_lowered(best.marks, floor) if floor else best.marks)
    return best, flags + ([_repeated(candidates)] if len(candidates) > 1 else [])


def _effects(student: Student, one: Marked) -> dict[int, Effect]:
    """What each mend that bears on the sheet does, on top of those before it."""

    @cache
    def marks(stage: int) -> Marks:
        exam, decisions = one.stages[stage]
        if _keyed(exam) == _keyed(one.stages[-1].exam):  # judging is the slow step
            found = all_decided(one.judged, exam, [*one.decisions, *decisions])
        else:
            found = marking.mark(exam, one.answers, [*one.decisions, *decisions])
        return replace(found, late=one.marks.late)

    changing = [i for i, (a, b) in enumerate(pairwise(one.stages)) if a.decisions != b.decisions]
    return {index: Effect(student, marks(index), marks(index + 1)) for index in changing}


def _keyed(exam: Exam) -> list[Part]:
    return [part for _, part in exam.parts() if not part.is_written]


def _unkeyed(source: str, marks: Marks | None) -> Iterator[Flag]:
    for part in marks.parts if marks else ():
        if "no-right-option" in part.causes:
            advice = "Settle it with [[full_marks]], [[drop]] or [[mark]] in the overrides."
            yield Flag(source, f"No option of {part.id} is right under its new key. {advice}")


def _seen(job: Job, marks: Marks | None) -> tuple[tuple[str, ...], bool]:
    """The work that a review would cover, and whether some of it came after the last run."""
    before, seen = job.before, tuple(sorted(mark for _, mark in job.case.seen))
    if not before:
        return seen, False
    if format_1.covers(before, [source for source, _ in job.case.seen], marks):
        return before.seen if job.is_kept else seen, False  # format 1 did not store every file
    return seen, not Counter(seen) <= Counter(before.seen)


def _is_listed(student: Student, ids: Sequence[str]) -> bool:
    return student.id.casefold() in map(str.casefold, ids)


def _copying(copied: Copied, source: str, is_barred: bool) -> Flag:
    count, parts = len(copied.parts), ", ".join(copied.parts)
    are = "1 answer is" if count == 1 else f"{count} answers are"
    reason = f"{are} right for the sheet of {copied.owner}: {parts}."
    if not is_barred:
        return Flag(source, reason, note=True)
    return Flag(source, f"{reason} Those problems had no follow-through. {_TO_CARRY}")


def _withheld(one: Marked, copied: Container[int]) -> Iterator[Flag]:
    for part in one.marks.parts:
        if "not-carried" in part.causes and part.problem not in copied:
            earlier = [p for p in one.marks.parts if p.problem == part.problem and p.id < part.id]
            evidence = "; ".join(
                f"{p.id} is {quote(p.read_as)} for {p.expected}"
                for p in earlier
                if p.read_as and p.verdict != "correct"
            )
            reason = f"{part.id} follows from answers that show no sign of work ({evidence})"
            yield Flag(one.source, f"{reason}, so it had no follow-through. {_TO_CARRY}", note=True)


def _sheet(store: Store, code: str, overrides: Overrides) -> list[Mended]:
    exam = store.exam_with(code)
    for message in marking.check_keys(exam, str(store.key(code))):
        warn(message)
    return stages(under(exam, overrides.rules), overrides.mends)


def _floor(job: Job, overrides: Overrides) -> Marks | None:
    """Adding someone else's submission takes away nothing that never-lower gave."""
    was_held = job.is_kept and job.before and any("kept" in p.causes for p in job.before.parts)
    return job.before.marks if job.before and (overrides.never_lower or was_held) else None


def _signed(decision: Decision, exam: Exam, answers: AnswerFile, before: Result | None) -> Decision:
    """A new decision was made on the answer that the last run showed, if it showed any."""
    if decision.action not in ("accepted", "set"):
        return decision
    for earlier in before.decisions if before else ():
        stamp = {"author": earlier.author, "at": earlier.at, "made_on": earlier.made_on}
        if replace(decision, reason=earlier.reason, **stamp) == earlier:
            return replace(decision, **stamp)
    names = [part.name for part in exam.problems[decision.problem - 1].parts]
    label = part_id(decision.problem, names.index(decision.part))
    shown = as_typed(before.marks, "") if before and before.marks else answers
    return replace(decision, made_on=fingerprint(shown.answers.get(label, marking.NOTHING).text))


def _status(flags: Sequence[Flag], marks: Marks | None) -> Status:
    if any(flag.is_duplicate for flag in flags):
        return "duplicate"
    if not all(flag.note for flag in flags):
        return "needs-review"
    if marks and marks.unmarked:
        return "to-be-marked"
    return "graded" if marks else "missing"


def _in_state(mark: PartMark, status: Status) -> PartMark:
    if status in ("graded", "to-be-marked", "excused"):
        return mark.settled()
    return mark.with_cause("submission") if mark.state == "final" else mark


def _doubts(one: Marked, is_handed_in: bool) -> Iterator[Flag]:
    """What a person could mark better, and whatever in the file was not marked."""
    parts = one.marks.parts
    reasons = [
        f"{part.id}, {quote(part.typed)}, is unreadable. {part.message}"
        for part in parts
        if "unreadable" in part.causes
    ]
    reasons += [
        f"{part.id} may not be shown whole. {fault}"
        for part in parts
        if part.verdict == "written"
        and (fault := one.answers.answers.get(part.id, marking.NOTHING).fault)
    ]
    reasons += [
        f"Their answer to {part.id} has changed since its mark was set."
        for part in parts
        if "answer-changed" in part.causes
    ]
    reasons += [
        f"Problem {number} had no follow-through. Grade with its --blueprint."
        for number in sorted({p.problem for p in parts if "no-follow-through" in p.causes})
    ]
    if unmarked := [part.id for part in parts if "not-handed-in" in part.causes]:
        reasons.append(f"A mark is set, but there are no answers for {', '.join(unmarked)}.")
    yield from (Flag(one.source, text) for text in [*reasons, *one.marks.warnings[:MAX_WARNINGS]])
    keyed = [part for part in parts if part.verdict != "written" or part.typed]
    if is_handed_in and keyed and all(p.verdict == "blank" and not p.note for p in keyed):
        yield Flag(one.source, "Every answer is blank. Was the file saved?", note=True)


def _repeated(candidates: list[Marked]) -> Flag:
    scores = ", ".join(format_points(one.marks.score) for one in candidates)
    is_same = len({tuple(part.typed for part in one.marks.parts) for one in candidates}) == 1
    which = "with the same answers." if is_same else f"which score {scores}. The best was used."
    sources = "; ".join(one.source for one in candidates)
    return Flag(sources, f"{len(candidates)} submissions, {which}", is_duplicate=True)
