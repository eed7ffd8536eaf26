"""Reads what a format 1 `marks.json` says only in words, and rebuilds its submissions."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from mlexam.classroom.overrides import Overrides
from mlexam.classroom.store import Class
from mlexam.classroom.submissions import NO_SUBMISSION, Claim, Submission, as_typed
from mlexam.records.exam import Exam
from mlexam.records.marks import Decided, Marks, PartMark
from mlexam.records.results import Flag, Result

_NOTES: dict[Decided, str] = {
    "credited": "This slip was given",
    "accepted": "This answer was",
    "set": "This mark was set",
    "dropped": "This part was",
    "kept": "Kept from",
}
# Flags that marking the same answers raises again, or else no longer should.
_FROM_MARKING = (", is unreadable. ", " had no follow-through. ", "Every answer is blank. ")


def are_variants(rows: Sequence[Result]) -> bool:
    """Format 1 did not say, but a variant's row is named by its number."""
    return all(re.match(r"v\d{3,4}( |$)", row.student.id) for row in rows)


def with_causes(row: Result) -> Result:
    marks = row.marks and replace(row.marks, parts=tuple(map(_with_causes, row.marks.parts)))
    return replace(row, marks=marks)


def with_sheet(row: Result, group: Class) -> Result:
    name = row.student.id.split(" ")[0] if group.variants else row.student.id
    code = next((sheet.code for sheet in group.sheets if sheet.student.id == name), "")
    return replace(row, sheet=code or (row.marks.exam if row.marks else ""))


def submissions(
    rows: Sequence[Result], strays: Sequence[Flag], variants: bool
) -> Iterator[Submission]:
    """The answers that were marked, and the name of each file that was not."""
    for row in rows:
        s = row.student
        claims = [Claim("its file name", (s.id.split(" ")[0] if variants else s.id,))]
        if variants:
            claims += [Claim("Canvas", (s.canvas_id,))] * bool(s.canvas_id)
            claims += [Claim("Moodle", (f"participant {s.participant}",))] * bool(s.participant)
            claims += [Claim("Gradescope", (s.email,), s.name)]
        flags = [
            replace(flag, is_duplicate=row.status == "duplicate" and flag is row.flags[-1])
            for flag in row.flags
            if not any(words in flag.reason for words in _FROM_MARKING)
            and not (row.marks and flag.reason in row.marks.warnings)
            and "are right for the sheet of" not in flag.reason
        ]
        if row.marks and row.source != NO_SUBMISSION:
            answers = as_typed(row.marks, row.source)
            own = tuple(claims) if row.marks.exam == row.sheet else ()
            yield Submission(row.source, own, answers, flags=tuple(flags))
        else:
            yield from (Submission(f.source, tuple(claims), None, f.reason) for f in flags)
    for flag in strays:
        yield Submission(flag.source, (), None, flag.reason.split("matched to it. ")[-1])


def covers(before: Result, sources: Sequence[str], marks: Marks | None) -> bool:
    """Whether a review covers these files. It knew them by name, and their answers by the marks."""
    is_named = {source.partition("/")[2] for source in sources} <= set(before.seen)
    then, now = ([part.typed for part in m.parts] if m else [] for m in (before.marks, marks))
    return is_named and then == now


def are_undone(rows: Sequence[Result], overrides: Overrides, exam: Exam) -> bool:
    """Whether the rows owe something to other overrides. Format 1 did not name their file."""
    owed = {(row.student.id, cause) for row in rows for part in row.parts for cause in part.causes}
    for_all = {"kept", *(mend.action for mend in overrides.mends)}
    return any(c not in {*for_all, *(d.action for d in overrides.on(id, exam))} for id, c in owed)


def _with_causes(mark: PartMark) -> PartMark:
    notes = _NOTES.items()
    return replace(mark, causes=tuple(cause for cause, words in notes if words in mark.note))
